//! What rustc is compiling, and how each dependency was compiled.

mod arguments;
mod cargo;
mod doctest;
mod fingerprint;
mod manifest;
mod target;

pub(crate) use arguments::{Host, Invocation, has_debug_assertions};
pub(super) use cargo::{Artifact, Compiled};

use super::syntax::Edition;
use std::path::PathBuf;

/// `name` or `name = "value"`.
type Setting = (String, Option<String>);

/// One crate as it is compiled.
pub(super) struct Unit {
    pub(super) name: String,
    pub(super) version: String,
    pub(super) edition: Edition,
    pub(super) is_proc_macro: bool,
    /// The root file, as rustc was given it.
    pub(super) root: PathBuf,
    /// The folder in which rustc ran.
    pub(super) folder: PathBuf,
    /// A doc test's source, which is in no file of its own.
    pub(super) root_text: Option<String>,
    settings: Vec<Setting>,
    /// What `env!` gave. `None` for the crate that is being compiled, whose process this is.
    environment: Option<Vec<(String, String)>>,
    /// By the name that this crate has for each.
    pub(super) dependencies: Vec<(String, Artifact)>,
}

impl Unit {
    pub(super) fn variable(&self, name: &str) -> Option<String> {
        let Some(all) = &self.environment else { return std::env::var(name).ok() };
        all.iter().find(|(own, _)| own == name).map(|(_, value)| value.clone())
    }
}

/// The crate that is being compiled.
pub(super) struct Build {
    pub(super) own: Unit,
    /// `--remap-path-prefix`, in the order given.
    remaps: Vec<(PathBuf, PathBuf)>,
    target: target::Target,
}

impl Build {
    /// The path that `file!()` would give.
    pub(super) fn shown(&self, path: &std::path::Path) -> String {
        let remapped = self
            .remaps
            .iter()
            .rev()
            .find_map(|(from, to)| path.strip_prefix(from).ok().map(|rest| to.join(rest)));
        remapped.as_deref().unwrap_or(path).display().to_string()
    }

    /// A dependency takes its portable path, as on a processor that it has never heard of.
    pub(super) fn is_set(&self, unit: &Unit, name: &str, value: Option<&str>) -> bool {
        let is_asked = |setting: &Setting| setting.0 == name && setting.1.as_deref() == value;
        let is_hidden =
            !std::ptr::eq(unit, &self.own) && matches!(name, "target_arch" | "target_feature");
        unit.settings.iter().any(is_asked)
            || (!is_hidden && target::decides(name) && self.target.settings().iter().any(is_asked))
    }

    /// Whether a `cfg` has been taken as false only because rustc could not be asked.
    pub(super) fn has_guessed(&self) -> bool {
        self.target.has_failed()
    }
}

fn edition(year: &str) -> Edition {
    match year {
        "2015" => Edition::E2015,
        "2018" => Edition::E2018,
        "2021" => Edition::E2021,
        _ => Edition::E2024,
    }
}

/// Reads `name` or `name="value"`.
fn setting(text: &str) -> Setting {
    match text.split_once('=') {
        Some((name, value)) => (name.trim().into(), Some(value.trim().trim_matches('"').into())),
        None => (text.trim().into(), None),
    }
}
