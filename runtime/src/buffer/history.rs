//! Whether a buffer's contents can be trusted.

use crate::{Result, backend::Outcome};

/// The launches that some contents were computed from, but for those known to have succeeded.
///
/// Each outcome already stands for all that its launch read, so this stays short.
#[derive(Clone, Default)]
pub(crate) struct History(Vec<Outcome>);

impl History {
    pub fn of(outcome: Outcome) -> Self {
        Self(vec![outcome])
    }

    pub fn join(&mut self, other: &Self) {
        self.0.retain(may_matter);
        for outcome in other.0.iter().filter(|outcome| may_matter(outcome)) {
            // Only the first failure is ever reported.
            if self.check().is_ok() && !self.0.iter().any(|known| known.is(outcome)) {
                self.0.push(outcome.clone());
            }
        }
    }

    /// The first failure so far. It is final once the queue has passed these launches.
    pub fn check(&self) -> Result<()> {
        self.0.iter().find_map(|outcome| outcome.get()?.err()).cloned().map_or(Ok(()), Err)
    }

    pub fn is_clean(&self) -> bool {
        !self.0.iter().any(may_matter)
    }

    pub fn into_outcomes(self) -> Vec<Outcome> {
        self.0
    }
}

fn may_matter(outcome: &Outcome) -> bool {
    !matches!(outcome.get(), Some(Ok(())))
}
