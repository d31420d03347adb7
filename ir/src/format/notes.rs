//! What a thread leaves behind to explain its fault.

use super::{Formats, Piece, Renderer, word_count};
use crate::RecordId;

/// The numbers in one panic's message.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Notes {
    /// The records from before the check, each as its id and its words.
    pub records: Vec<u32>,
    /// The words of the failed check's own values.
    pub values: Vec<u32>,
}

impl Notes {
    /// A message whose records fill this many words is cut short.
    pub const MOST_WORDS: usize = 2048;

    pub fn push_record(&mut self, record: RecordId, words: impl IntoIterator<Item = u32>) {
        let room = Self::MOST_WORDS.saturating_sub(self.records.len());
        self.records.extend([record.0].into_iter().chain(words).take(room));
    }

    /// What Rust's panic would say at a site with this `ending`. `None` if that is just its message.
    pub fn details(&self, formats: &Formats, ending: &[Piece]) -> Option<String> {
        let (mut renderer, mut rest) = (Renderer::new(formats), &self.records[..]);
        while let Some(id) = rest.split_off_first() {
            let pieces = &formats.records.get(*id as usize)?.pieces;
            let Some(words) = rest.split_off(..word_count(pieces)) else { break };
            renderer.render(pieces, words)?;
        }
        let is_cut = self.records.len() >= Self::MOST_WORDS;
        if !is_cut {
            renderer.render(ending, &self.values)?;
        }
        let text = renderer.take();
        (!text.is_empty()).then(|| if is_cut { text + "…" } else { text })
    }
}
