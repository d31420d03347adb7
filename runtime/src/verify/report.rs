//! All that one `verify` found.

use super::Finding;
use std::fmt;

/// A kernel that is wrong for one input is often wrong for millions.
const KEPT: usize = 1000;
const SHOWN: usize = 5;

/// What `verify` found. Its `Display` shows the first few findings.
#[derive(Clone, Debug)]
#[must_use = "a report says nothing unless you look at it, as in `assert!(report.is_ok(), \"{report}\")`"]
pub struct Report {
    kernel: String,
    inputs: usize,
    findings: Vec<Finding>,
    finding_count: usize,
    notes: Vec<String>,
}

impl Report {
    /// `kernel` names it and its device.
    pub(crate) fn new(kernel: String, inputs: usize) -> Self {
        Self { kernel, inputs, findings: Vec::new(), finding_count: 0, notes: Vec::new() }
    }

    /// Counts a finding, and makes it if there is room.
    pub(crate) fn add(&mut self, finding: impl FnOnce() -> Finding) {
        self.finding_count += 1;
        if self.findings.len() < KEPT {
            self.findings.push(finding());
        }
    }

    pub(super) fn note(&mut self, note: String) {
        if !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }

    /// Whether nothing was found.
    pub fn is_ok(&self) -> bool {
        self.findings.is_empty()
    }

    /// The first 1,000 findings, in the order of the inputs.
    pub fn findings(&self) -> &[Finding] {
        &self.findings
    }

    /// How many findings there were, kept or not.
    pub fn finding_count(&self) -> usize {
        self.finding_count
    }

    /// What could not be compared as it was, since Rust and the GPU leave it open, and where
    /// a NaN in the results was made.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let counted = |count, noun| format!("{count} {noun}{}", if count == 1 { "" } else { "s" });
        let (findings, inputs) =
            (counted(self.finding_count, "finding"), counted(self.inputs, "input"));
        write!(f, "{}: {findings} in {inputs}", self.kernel)?;
        for finding in self.findings.iter().take(SHOWN) {
            write!(f, "\n\n{finding}")?;
        }
        if self.finding_count > SHOWN {
            write!(f, "\n\nand {} more", self.finding_count - SHOWN)?;
        }
        self.notes.iter().try_for_each(|note| write!(f, "\n\nnote: {note}"))
    }
}
