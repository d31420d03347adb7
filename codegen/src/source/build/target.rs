//! The `cfg` options that rustc sets by itself.

use super::{Setting, setting};
use std::cell::OnceCell;
use std::process::Command;

/// The options of rustc that change those.
const RELEVANT: &[&str] = &["--target", "--sysroot", "--codegen", "-C", "-O"];

pub(super) fn decides(name: &str) -> bool {
    name.starts_with("target_") || matches!(name, "unix" | "windows" | "panic" | "debug_assertions")
}

pub(super) struct Target {
    arguments: Vec<String>,
    /// Asking takes a process, so it waits for the first predicate that needs it.
    settings: OnceCell<Option<Vec<Setting>>>,
}

impl Target {
    pub(super) fn new(options: &[(String, String)]) -> Self {
        let relevant = options.iter().filter(|(name, _)| RELEVANT.contains(&name.as_str()));
        let words = relevant.flat_map(|(name, value)| [name, value]).filter(|it| !it.is_empty());
        Self { arguments: words.cloned().collect(), settings: OnceCell::new() }
    }

    pub(super) fn settings(&self) -> &[Setting] {
        let ask = || {
            let mut rustc = Command::new(std::env::current_exe().ok()?);
            let output = rustc.args(&self.arguments).arg("--print=cfg").output().ok()?;
            let lines =
                String::from_utf8(output.stdout).ok().filter(|_| output.status.success())?;
            Some(lines.lines().map(setting).collect())
        };
        self.settings.get_or_init(ask).as_deref().unwrap_or_default()
    }

    pub(super) fn has_failed(&self) -> bool {
        self.settings.get().is_some_and(Option::is_none)
    }
}
