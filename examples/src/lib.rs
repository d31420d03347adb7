//! What several examples share.

use indicatif::{ProgressBar, ProgressStyle};
use std::{error::Error, process::ExitCode};

pub type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// Runs a program whose arguments are whole numbers, each with a name and a default.
pub fn run<const N: usize>(
    about: &str,
    parameters: [(&str, u32); N],
    program: impl FnOnce([u32; N]) -> Result<()>,
) -> ExitCode {
    let list = parameters.map(|(name, default)| format!("[{name}, by default {default}]"));
    let usage = format!("{about}\n\narguments: {}", list.join(" "));
    let words: Vec<_> = std::env::args_os().skip(1).collect();
    if words.iter().any(|word| word == "-h" || word == "--help") {
        println!("{usage}");
        return ExitCode::SUCCESS;
    }
    let mut numbers = parameters.map(|(_, default)| default);
    for (position, word) in words.iter().map(|word| word.to_string_lossy()).enumerate() {
        match (numbers.get_mut(position), word.replace('_', "").parse()) {
            (Some(number), Ok(given @ 1..)) => *number = given,
            (Some(_), _) => {
                return fail(format!("`{word}` is not from 1 to {}\n{usage}", u32::MAX));
            }
            (None, _) => return fail(format!("too many arguments\n{usage}")),
        }
    }
    program(numbers).map_or_else(fail, |()| ExitCode::SUCCESS)
}

fn fail(error: impl std::fmt::Display) -> ExitCode {
    eprintln!("error: {error}");
    ExitCode::FAILURE
}

/// It shows only on a terminal.
pub fn progress(steps: u32) -> ProgressBar {
    let style = ProgressStyle::with_template("{wide_bar} {percent}%, {eta} left");
    ProgressBar::new(steps.into())
        .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
}
