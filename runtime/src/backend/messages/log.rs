//! The records that one call has printed, of which only the first so many are kept.

use super::Wording;
use std::ops::Range;
use std::sync::Arc;
use twinkernel_ir::RecordId;
use twinkernel_ir::format::{Channel, Renderer};
use twinkernel_ir::shader::MessageArea;

const CAPACITY: usize = MessageArea::LOG_CAPACITY as usize;
/// As on a GPU, a record takes two words more than its values.
const HEADER_WORDS: usize = 2;

pub(crate) struct Log {
    wording: Arc<Wording>,
    /// Those of one thread are in its order.
    entries: Vec<Entry>,
    words: Vec<u32>,
    /// The first thread that has lost a record. No more are taken of it, or of a later one.
    cutoff: Option<Author>,
    /// Whole calls of `print!` and its kin.
    lost: u64,
}

/// The index of an item or a thread, and its label.
type Author = (usize, u32);

struct Entry {
    author: Author,
    record: RecordId,
    words: Range<usize>,
}

impl Log {
    pub const BYTES: usize = CAPACITY * 4;

    pub fn new(wording: &Arc<Wording>) -> Self {
        Self {
            wording: wording.clone(),
            entries: Vec::new(),
            words: Vec::new(),
            cutoff: None,
            lost: 0,
        }
    }

    pub fn push(&mut self, index: usize, record: RecordId, words: &[u32]) {
        let (label, words) = words.split_at(usize::from(self.wording.has_labels));
        self.add((index, label.first().copied().unwrap_or(0)), record, words);
    }

    fn add(&mut self, author: Author, record: RecordId, words: &[u32]) {
        if self.cutoff.is_some_and(|cutoff| author >= cutoff) {
            self.lost += u64::from(self.wording.formats.records[record.index()].is_last);
            return;
        }
        let start = self.words.len();
        self.words.extend(words);
        self.entries.push(Entry { author, record, words: start..self.words.len() });
        if self.size() > 2 * CAPACITY {
            self.sort();
        }
    }

    /// Counts messages that a device had no room for.
    #[cfg(feature = "__scheduling")]
    pub fn lose(&mut self, count: u64) {
        self.lost += count;
    }

    /// Adds what a part of the same call has printed.
    pub fn append(&mut self, part: &Self, first_index: usize) {
        for &Entry { author: (index, label), record, ref words } in &part.entries {
            self.add((first_index + index, label), record, &part.words[words.clone()]);
        }
        self.lost += part.lost;
    }

    /// The items after a fault may or may not have run, so their lines are never shown.
    pub fn end_at_fault(&mut self, index: usize) {
        if self.wording.is_map {
            self.entries.retain(|entry| entry.author.0 <= index);
        }
    }

    pub fn emptied(&self) -> Self {
        Self::new(&self.wording)
    }

    fn size(&self) -> usize {
        self.words.len() + HEADER_WORDS * self.entries.len()
    }

    /// Puts the records in order, and drops those past the capacity.
    fn sort(&mut self) {
        let (mut entries, words) =
            (std::mem::take(&mut self.entries), std::mem::take(&mut self.words));
        entries.sort_by_key(|entry| entry.author);
        let mut cutoff = self.cutoff.take();
        for Entry { author, record, words: own } in entries {
            if self.size() + HEADER_WORDS + own.len() > CAPACITY && self.cutoff.is_none() {
                (self.cutoff, cutoff) = (Some(author), Some(author));
            }
            self.add(author, record, &words[own]);
        }
        self.cutoff = cutoff;
    }

    /// Gives `write` each message in turn.
    pub fn render(mut self, write: &mut dyn FnMut(Channel, &str)) {
        self.sort();
        let (formats, mut last) = (&self.wording.formats, (Channel::Stdout, true));
        for entries in self.entries.chunk_by(|a, b| a.author == b.author) {
            // A message that was cut off is among the lost ones, and goes with its renderer.
            let mut renderer = Renderer::new(formats);
            for entry in entries {
                let record = &formats.records[entry.record.index()];
                renderer.render(&record.pieces, &self.words[entry.words.clone()]);
                if record.is_last {
                    let text = renderer.take();
                    last = (
                        record.channel,
                        if text.is_empty() { last.1 } else { text.ends_with('\n') },
                    );
                    write(record.channel, &text);
                }
            }
        }
        if self.lost > 0 {
            let ((channel, ends_line), name) = (last, &self.wording.name);
            let (start, lines) =
                (if ends_line { "" } else { "\n" }, if self.lost == 1 { "line" } else { "lines" });
            write(
                channel,
                &format!("{start}[{} more {lines} from `{name}` did not fit]\n", self.lost),
            );
        }
    }
}
