//! Joins a source and its dependencies into one text, and knows where each line came from.

use super::headers::{self, Header};
use super::{KernelLanguage, KernelSource, unreadable};
use crate::{Error, Result, SourceError};
use std::{fs, path::PathBuf};

/// Of a source and its dependencies together.
pub(super) const MOST_TEXT_BYTES: usize = 64 << 20;

const MOST_MISTAKES: usize = 20;

/// All that the result of compiling depends on.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Assembled {
    /// Its code is the whole text.
    pub source: KernelSource,
    parts: Vec<Part>,
    pub headers: Vec<Header>,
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
        let mut whole = Self { source: blank, parts: Vec::new(), headers: Vec::new() };
        if let Some(mistake) = misused_option(source) {
            return Err(whole.error([(None, mistake)]));
        }
        if source.language == KernelLanguage::SpirV {
            let mistake = match (&source.binary, &source.dependencies[..]) {
                (None, _) => "SPIR-V is not text: give its bytes to `KernelSource::from_spirv`",
                (_, [_, ..]) => "a SPIR-V module has no dependencies: link it first",
                _ => return Ok(whole),
            };
            return Err(whole.error([(None, mistake.into())]));
        }
        let mut files = vec![];
        for dependency in &source.dependencies {
            let path = find(source, dependency)?;
            let name = path.display().to_string();
            if files.iter().all(|(known, _)| *known != name) {
                files.push((
                    name,
                    fs::read_to_string(&path).map_err(|error| unreadable(&path, &error))?,
                ));
            }
        }
        let texts = || files.iter().map(|(_, text)| text).chain([&source.code]);
        for text in texts().filter(|_| source.language.has_preprocessor()) {
            let text = text.trim_start_matches('\u{feff}');
            whole.headers.extend(headers::reachable(text, &source.include_paths, MOST_TEXT_BYTES)?);
        }
        let bytes: usize =
            texts().chain(whole.headers.iter().map(|it| &it.text)).map(String::len).sum();
        if bytes > MOST_TEXT_BYTES {
            let limit = MOST_TEXT_BYTES >> 20;
            let message = format!("the text is longer than the {limit} MiB that a source may have");
            return Err(whole.error([(None, message)]));
        }
        let dependencies =
            files.iter().map(|(name, text)| (name, split_head(text, source.language)));
        let own = (&source.file, split_head(&source.code, source.language));
        for (file, (head, _)) in [own].into_iter().chain(dependencies.clone()) {
            whole.append(file, head, 0);
        }
        for (file, (head, body)) in dependencies.chain([own]) {
            whole.append(file, body, head.lines().count() as u32);
        }
        Ok(whole)
    }

    fn append(&mut self, file: &str, text: &str, skipped: u32) {
        let start = self.source.code.lines().count() as u32;
        self.parts.push(Part { file: file.into(), start, skipped });
        self.source.code.extend(text.lines().flat_map(|line| [line, "\n"]));
    }

    /// The whole text, and that of each header.
    #[cfg(any(feature = "__scheduling", feature = "translate"))]
    pub fn texts(&self) -> impl Iterator<Item = &str> {
        [&self.source.code]
            .into_iter()
            .chain(self.headers.iter().map(|it| &it.text))
            .map(String::as_str)
    }

    /// What `#include "name"` means in a file, which is the whole text unless it is a header.
    #[cfg(all(feature = "glsl", any(feature = "gpu", feature = "translate")))]
    pub fn header(&self, name: &str, includer: &str) -> Option<&Header> {
        let is_header = self.headers.iter().any(|header| header.file == includer);
        let wanted = (is_header.then(|| includer.to_owned()), name.to_owned());
        self.headers.iter().find(|header| header.uses.contains(&wanted))
    }

    /// The file and the line that a line of the whole came from.
    pub fn locate(&self, line: u32) -> (&str, u32) {
        match self.parts.iter().rfind(|part| part.start < line) {
            Some(part) => (&part.file, line - part.start + part.skipped),
            None => (&self.source.file, line),
        }
    }

    pub fn placed(&self, line: Option<u32>, message: String) -> SourceError {
        let (file, line) = line.map(|line| self.locate(line)).unzip();
        SourceError::new(file.unwrap_or(&self.source.file), line, message)
    }

    /// A compiler that takes C strings would stop at one.
    #[cfg(any(
        feature = "__native",
        all(feature = "glsl", any(feature = "gpu", feature = "translate"))
    ))]
    pub fn refuse_nul(&self) -> Result<()> {
        match self.texts().any(|text| text.contains('\0')) {
            true => {
                Err(self.error([(None, "the text has a NUL character; save it as UTF-8".into())]))
            }
            false => Ok(()),
        }
    }

    /// One error for some messages, each with its line in the whole.
    pub fn error(&self, mistakes: impl IntoIterator<Item = (Option<u32>, String)>) -> Error {
        let place = |(line, message)| self.placed(line, message);
        let fallback = || Error::Source(place((None, "it does not compile".into())));
        Self::joined(mistakes.into_iter().map(place)).unwrap_or_else(fallback)
    }

    /// One error with the place of the first. `None` if there is none.
    pub fn joined(mistakes: impl Iterator<Item = SourceError>) -> Option<Error> {
        let all = mistakes.take(MOST_MISTAKES).reduce(|first, next| {
            SourceError::new(first.file(), first.line(), format!("{}\n{next}", first.message()))
        });
        all.map(Error::Source)
    }
}

fn misused_option(source: &KernelSource) -> Option<String> {
    use KernelLanguage::{Cuda, OpenCl, Ptx, Rust};
    let language = source.language;
    if matches!(language, Rust | Cuda | Ptx | OpenCl) && !source.constants.is_empty() {
        let instead = if language.has_preprocessor() { "`with_define`" } else { "a parameter" };
        return Some(format!(
            "{language} has no constants for `with_constant` to set; use {instead}"
        ));
    }
    if language == Ptx && !source.dependencies.is_empty() {
        return Some("a PTX module has no dependencies: link it first".into());
    }
    source.defines.iter().find_map(|(name, value)| {
        let is_word = name.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_');
        let runs_on = value.contains(['\n', '\r', '\0', '\\']) || value.contains("/*");
        Some(match language {
            _ if !language.has_preprocessor() => {
                format!("{language} has no preprocessor, so `{name}` cannot be defined")
            }
            _ if !is_word || !name.starts_with(|first: char| !first.is_ascii_digit()) => {
                format!("{name:?} is no name for a macro")
            }
            _ if runs_on => format!("the value of the macro `{name}` must stay on its line"),
            _ => return None,
        })
    })
}

/// Cuts a file after its leading directives, which must stay ahead of all other code.
fn split_head(text: &str, language: KernelLanguage) -> (&str, &str) {
    let text = text.strip_prefix('\u{feff}').unwrap_or(text);
    let directives: &[&str] = match language {
        KernelLanguage::Glsl => &["#"],
        KernelLanguage::Wgsl => &["enable ", "requires ", "diagnostic("],
        KernelLanguage::Rust => &["//!", "#!["],
        _ => &[],
    };
    let (mut end, mut head, mut open_conditions, mut is_in_comment) = (0, 0, 0, false);
    for line in text.split_inclusive('\n') {
        end += line.len();
        let line = line.trim();
        if is_in_comment || line.starts_with("/*") {
            is_in_comment = !line.ends_with("*/");
        } else if directives.iter().any(|directive| line.starts_with(directive)) {
            open_conditions +=
                i32::from(line.starts_with("#if")) - i32::from(line.starts_with("#endif"));
            head = if open_conditions == 0 && !line.ends_with('\\') { end } else { head };
        } else if !line.is_empty() && !line.starts_with("//") {
            break;
        }
    }
    text.split_at(head)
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

#[cfg(any(feature = "gpu", feature = "translate"))]
pub(super) fn with_causes(error: &dyn std::error::Error) -> String {
    let causes = std::iter::successors(Some(error), |error| error.source());
    causes.map(ToString::to_string).collect::<Vec<_>>().join(": ")
}
