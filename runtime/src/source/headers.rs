//! Finds the files that `#include` may ask for, so that a change in one is a change of the source.

use super::unreadable;
use crate::Result;
use std::fs;
use std::path::{Path, PathBuf};

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Header {
    pub file: String,
    pub text: String,
    /// Each `#include` that leads here: the header that it is in, if any, and the name in it.
    pub uses: Vec<(Option<String>, String)>,
}

#[cfg(feature = "__native")]
impl Header {
    pub fn full_name(&self) -> String {
        std::path::absolute(&self.file).map_or(self.file.clone(), |path| path.display().to_string())
    }
}

fn included(text: &str) -> impl Iterator<Item = String> {
    text.lines().filter_map(|line| Some(directive(line)?.0.to_owned()))
}

/// The name in an `#include`, and the rest of its line.
fn directive(line: &str) -> Option<(&str, &str)> {
    let rest = line.trim_start().strip_prefix('#')?.trim_start().strip_prefix("include")?;
    rest.trim_start().strip_prefix(['"', '<'])?.split_once(['"', '>'])
}

/// The text of `includer`, or of the source, with each of `headers` included by its full name.
/// Some drivers take no include path with a space in it.
#[cfg(feature = "__native")]
pub(super) fn with_full_names(text: &str, includer: Option<&str>, headers: &[Header]) -> String {
    let rewritten = |line: &str| {
        let (name, rest) = directive(line)?;
        let wanted = (includer.map(str::to_owned), name.to_owned());
        let file = headers.iter().find(|header| header.uses.contains(&wanted))?.full_name();
        (!file.contains(['"', '\n'])).then(|| format!("#include \"{file}\"{rest}"))
    };
    text.lines().map(|line| rewritten(line).unwrap_or(line.into()) + "\n").collect()
}

/// A file that is missing is left to the preprocessor, which may never get to its line. Reading
/// stops once the files have more than `most_bytes`.
pub(super) fn reachable(code: &str, folders: &[PathBuf], most_bytes: usize) -> Result<Vec<Header>> {
    let mut pending: Vec<(Option<String>, String)> =
        included(code).map(|name| (None, name)).collect();
    let (mut headers, mut identities, mut bytes) = (Vec::<Header>::new(), Vec::new(), 0);
    while let Some((includer, name)) = pending.pop().filter(|_| bytes <= most_bytes) {
        let beside = includer.as_deref().and_then(|file| Path::new(file).parent());
        let absolute = Path::new(&name).is_absolute().then_some(Path::new(""));
        let folders =
            absolute.into_iter().chain(beside).chain(folders.iter().map(PathBuf::as_path));
        let Some(path) = folders.map(|folder| folder.join(&name)).find(|path| path.is_file())
        else {
            continue;
        };
        let identity = fs::canonicalize(&path).map_err(|error| unreadable(&path, &error))?;
        let position =
            identities.iter().position(|known| *known == identity).unwrap_or(headers.len());
        if position == headers.len() {
            let text = fs::read_to_string(&path).map_err(|error| unreadable(&path, &error))?;
            let (file, text) =
                (path.display().to_string(), text.trim_start_matches('\u{feff}').to_owned());
            pending.extend(included(&text).map(|name| (Some(file.clone()), name)));
            bytes += text.len();
            identities.push(identity);
            headers.push(Header { file, text, uses: Vec::new() });
        }
        headers[position].uses.push((includer, name));
    }
    Ok(headers)
}
