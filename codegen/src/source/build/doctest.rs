//! Recovers the source of a doc test that rustdoc has piped to rustc.
//!
//! rustdoc says only where the test's block starts. A wrong guess does no harm, since an attribute
//! uses the index only if it finds its own tokens there.

use std::path::{Path, PathBuf};
use std::{env, fs};

/// The documented file, and the test with each line where it is in that file.
pub(super) fn source() -> Option<(PathBuf, String)> {
    let path = PathBuf::from(env::var_os("UNSTABLE_RUSTDOC_TEST_PATH")?);
    let near: isize = env::var("UNSTABLE_RUSTDOC_TEST_LINE").ok()?.parse().ok()?;
    let package = PathBuf::from(env::var_os("CARGO_MANIFEST_DIR").unwrap_or_default());
    let mut folders = [Path::new("")].into_iter().chain(package.ancestors());
    let text = folders.find_map(|folder| fs::read_to_string(folder.join(&path)).ok())?;
    Some((path, test_after(&text, near.max(0).unsigned_abs())?))
}

/// rustdoc's line is that of the fence, less the few lines that it puts before a test.
fn test_after(text: &str, line: usize) -> Option<String> {
    let mut lines = text.lines().map(without_comment_mark).enumerate();
    let is_fence = |line: &str| line.starts_with("```") || line.starts_with("~~~");
    loop {
        let (start, _) = lines.find(|(_, line)| is_fence(line))?;
        let block = lines.by_ref().map(|(_, line)| line).take_while(|line| !is_fence(line));
        let code: Vec<_> = block.map(unhidden).collect();
        if start + 1 >= line {
            let (before, code) = ("\n".repeat(start + 1), code.join("\n"));
            return Some(match code.contains("fn main") {
                true => format!("{before}{code}"),
                false => format!("fn main() {{{before}{code}\n}}"),
            });
        }
    }
}

fn without_comment_mark(line: &str) -> &str {
    let line = line.trim_start();
    line.strip_prefix("///").or(line.strip_prefix("//!")).unwrap_or(line).trim_start()
}

fn unhidden(line: &str) -> &str {
    let rest = line.strip_prefix('#');
    rest.filter(|rest| rest.is_empty() || rest.starts_with([' ', '#'])).unwrap_or(line)
}
