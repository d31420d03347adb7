//! What kernels say: the lines that they print, and the details of their faults.

mod console;
mod log;

pub(crate) use console::Console;
pub(crate) use log::Log;

use crate::Fault;
use twinkernel_ir::format::{Formats, Notes, word_count};
use twinkernel_ir::{KernelForm, Program, Site, SiteId};

/// The part of a program that turns what a device reports into text.
#[derive(Default)]
pub(crate) struct Wording {
    pub name: String,
    pub sites: Vec<Site>,
    pub formats: Formats,
    pub is_map: bool,
    /// Each printed record starts with a word that tells the threads of one index apart.
    pub has_labels: bool,
}

impl Wording {
    pub fn of(program: &Program) -> Self {
        Self {
            name: program.name.clone(),
            sites: program.sites.clone(),
            formats: program.formats.clone(),
            is_map: matches!(program.form, KernelForm::Map { .. }),
            has_labels: program.is_padded,
        }
    }

    /// For code that says nothing.
    #[cfg(feature = "__scheduling")]
    pub fn named(name: &str) -> Self {
        Self { name: name.into(), ..Self::default() }
    }

    pub fn fault(&self, site: SiteId, index: usize, notes: Option<&Notes>) -> Fault {
        let site = &self.sites[site.index()];
        let details = notes.and_then(|notes| notes.details(&self.formats, &site.details));
        let item = |run: u32| {
            let noted = notes.and_then(|notes| notes.values.get(word_count(&site.details)));
            noted.map_or(index * run as usize, |&item| item as usize)
        };
        let index = site.run.map_or(index, item);
        Fault::new(&site.message, &site.file, site.line, index).with_details(details)
    }
}
