//! Joins a source and its dependencies into one text, and knows where each line came from.

use super::{KernelLanguage, KernelSource, SourceError, unreadable};
use crate::{Error, Result};
use std::{fs, path::PathBuf};

/// All that the result of compiling depends on.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Assembled {
    /// Its code is the whole text.
    pub source: KernelSource,
    parts: Vec<Part>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Part {
    file: String,
    /// Lines before the part, in the whole and in its own file.
    start: u32,
    skipped: u32,
}

impl Assembled {
    pub fn of(source: &KernelSource) -> Result<Self> {
        let blank = KernelSource { code: String::new(), ..source.clone() };
        let mut whole = Self { source: blank, parts: Vec::new() };
        if source.language == KernelLanguage::SpirV {
            let mistake = match (&source.binary, &source.dependencies[..]) {
                (None, _) => "SPIR-V is not text: give its bytes to `KernelSource::from_spirv`",
                (_, [_, ..]) => "a SPIR-V module has no dependencies: link it first",
                _ => return Ok(whole),
            };
            return Err(whole.error([(None, mistake.into())]));
        }
        let code = without_mark(&source.code);
        let (head, body) = code.split_at(head_len(code, source.language));
        let head_lines = whole.append(&source.file, head, 0);
        let mut seen = Vec::new();
        for dependency in &source.dependencies {
            let path = find(source, dependency)?;
            if !seen.contains(&path) {
                let text = fs::read_to_string(&path).map_err(|error| unreadable(&path, &error))?;
                whole.append(&path.display().to_string(), without_mark(&text), 0);
                seen.push(path);
            }
        }
        whole.append(&source.file, body, head_lines);
        Ok(whole)
    }

    /// Gives how many lines `text` has.
    fn append(&mut self, file: &str, text: &str, skipped: u32) -> u32 {
        let start = self.source.code.lines().count() as u32;
        self.parts.push(Part { file: file.into(), start, skipped });
        self.source.code.extend(text.lines().flat_map(|line| [line, "\n"]));
        text.lines().count() as u32
    }

    /// The file and the line that a line of the whole came from.
    pub fn locate(&self, line: u32) -> (&str, u32) {
        match self.parts.iter().rfind(|part| part.start < line) {
            Some(part) => (&part.file, line - part.start + part.skipped),
            None => (&self.source.file, line),
        }
    }

    /// One error for some messages, each with its line in the whole.
    pub fn error(&self, mistakes: impl IntoIterator<Item = (Option<u32>, String)>) -> Error {
        let place = |(line, message): (Option<u32>, String)| {
            let (file, line) = line.map(|line| self.locate(line)).unzip();
            SourceError { file: file.unwrap_or(&self.source.file).into(), line, message }
        };
        let all = mistakes.into_iter().map(place).reduce(|first, next| SourceError {
            message: format!("{}\n{next}", first.message),
            ..first
        });
        Error::Source(all.unwrap_or_else(|| place((None, "it does not compile".into()))))
    }
}

fn without_mark(text: &str) -> &str {
    text.strip_prefix('\u{feff}').unwrap_or(text)
}

/// The bytes up to the last of the leading directives, which must stay ahead of any dependency.
fn head_len(code: &str, language: KernelLanguage) -> usize {
    let directives: &[&str] = match language {
        KernelLanguage::Glsl => &["#version", "#extension"],
        KernelLanguage::Wgsl => &["enable ", "requires ", "diagnostic("],
        _ => &["//!", "#!["],
    };
    let (mut end, mut head) = (0, 0);
    for line in code.split_inclusive('\n') {
        end += line.len();
        // An indented one is within some item.
        if directives.iter().any(|directive| line.starts_with(directive)) {
            head = end;
        }
    }
    head
}

fn find(source: &KernelSource, dependency: &str) -> Result<PathBuf> {
    let absolute = Some(PathBuf::from(dependency)).filter(|path| path.is_absolute());
    let candidates = source.include_paths.iter().map(|folder| folder.join(dependency));
    absolute.into_iter().chain(candidates).find(|path| path.is_file()).ok_or_else(|| {
        Error::InvalidArgument(format!(
            "the dependency `{dependency}` of `{}` is in none of the include paths {:?}",
            source.name, source.include_paths
        ))
    })
}
