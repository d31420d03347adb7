//! Compiles a user's CUDA or PTX, and finds what its kernel takes.

use super::handles::{Context, Function};
use super::nvrtc::{Compiler, Input};
use super::ptx::{self, Entry};
use super::{api, dwarf::DebugInfo, headers};
use crate::backend::foreign::{Declared, Language, Passing, Refusal, Text};
use crate::{Error, SourceError};
use std::sync::Arc;

/// With its parameters, and any size that it fixes for a workgroup.
type Kernel = (Function, Vec<Declared>, Option<[u32; 3]>);

pub fn compile(
    context: &Arc<Context>,
    compiler: &Compiler,
    text: &Text,
) -> Result<Kernel, Refusal> {
    if text.language == Language::Ptx {
        return assemble(context, text);
    }
    let include =
        |folder: &std::path::PathBuf| format!("--include-path={}", folder.join(".").display());
    let mut options = Vec::from_iter(text.include_paths.iter().map(include));
    options.push("--device-as-default-execution-space".into());
    let mut headers = headers::missing_from(text.include_paths);
    for [file, code] in text.headers {
        if headers.iter().all(|[known, _]| known != file) {
            headers.push([file, code]);
        }
    }
    let input = Input {
        code: text.code,
        options: &options,
        headers: &headers,
        kernel: qualified_name(text)?,
    };

    // Only debug information has the names, and code with that is not optimised. So it compiles twice.
    let debug_options = [&options[..], &["--device-debug".into()]].concat();
    let described = compiler
        .ptx(&Input { options: &debug_options, ..input })
        .map_err(refusal(nvrtc_mistake))?;
    let ptx = api::text(&described.bytes);
    let info = DebugInfo::read(&ptx).map_err(Error::internal)?;
    let entries = ptx::entries(&ptx);
    let entry = match &described.symbol {
        Some(symbol) => {
            choose(&Text { entry_point: Some(symbol), ..*text }, entries, |it| it.into())?
        }
        None => choose(text, entries, |symbol| info.name(symbol).unwrap_or(symbol).into())?,
    };
    let size =
        |it: &Declared| if it.passing == Passing::Value { it.size } else { size_of::<u64>() };
    let agrees =
        |named: &Vec<Declared>| named.iter().map(size).eq(entry.parameters.iter().map(size));
    let parameters = info.parameters(&entry.symbol).filter(agrees).ok_or_else(|| {
        Refusal::unplaced(
            "the types of this kernel's parameters are too large or unusual to be checked".into(),
        )
    })?;
    let image = compiler.image(&input).map_err(refusal(nvrtc_mistake))?;
    let function =
        Function::load(context, &image.bytes, &entry.symbol).map_err(refusal(|_| None))?;
    Ok((function, parameters, entry.workgroup_size))
}

fn assemble(context: &Arc<Context>, text: &Text) -> Result<Kernel, Refusal> {
    let chosen = choose(text, ptx::entries(text.code), |symbol| symbol.into());
    let symbol = chosen.as_ref().map_or(text.name, |entry| &entry.symbol);
    let image = [text.code.as_bytes(), &[0]].concat();
    match (Function::load(context, &image, symbol), chosen) {
        // The assembler's log explains a kernel that was not found better.
        (Err(log @ Error::Unsupported(_)), _) => Err(refusal(assembler_mistake)(log)),
        (_, Err(refusal)) => Err(refusal),
        (function, Ok(entry)) => Ok((function?, entry.parameters, entry.workgroup_size)),
    }
}

/// The entry point, if only the compiler can look it up: one in a namespace, or of a template.
fn qualified_name<'a>(text: &Text<'a>) -> Result<Option<&'a str>, Refusal> {
    let Some(name) = text.entry_point.filter(|name| name.contains([':', '<'])) else {
        return Ok(None);
    };
    match name.chars().all(|letter| letter.is_ascii_alphanumeric() || "_:<>, *-".contains(letter)) {
        true => Ok(Some(name)),
        false => Err(Refusal::unplaced(format!("{name:?} is no name for a kernel"))),
    }
}

fn choose(
    text: &Text,
    mut entries: Vec<Result<Entry, String>>,
    name: impl Fn(&str) -> String,
) -> Result<Entry, Refusal> {
    let names =
        entries.iter().map(|entry| name(entry.as_ref().map_or_else(|it| it, |it| &it.symbol)));
    let names = Vec::from_iter(names);
    let position = text.choose(&Vec::from_iter(names.iter().map(String::as_str)))?;
    entries.swap_remove(position).map_err(|_| {
        Refusal::unplaced(format!(
            "`{}` has a parameter that is neither a value nor a pointer",
            names[position]
        ))
    })
}

fn refusal(read: fn(&str) -> Option<SourceError>) -> impl Fn(Error) -> Refusal {
    move |error| match error {
        Error::Unsupported(log) => Refusal::of_log(&log, read),
        other => other.into(),
    }
}

/// Reads `file(12): error: message`.
fn nvrtc_mistake(line: &str) -> Option<SourceError> {
    let (place, rest) = line.split_once("): ")?;
    let ((file, number), (kind, message)) = (place.rsplit_once('(')?, rest.split_once(": ")?);
    // The line that NVRTC adds for a qualified name is no line of the user's.
    let (file, number) = match file {
        "__nv_name_map" => (Text::FILE, None),
        _ => (file, Some(number.parse().ok()?)),
    };
    kind.contains("error")
        .then(|| SourceError::new(&file.replace("/./", "/"), number, message.into()))
}

/// Reads `ptxas application ptx input, line 12; error   : message`.
fn assembler_mistake(line: &str) -> Option<SourceError> {
    let (number, rest) = line.split_once(", line ")?.1.split_once("; ")?;
    let (kind, message) = rest.split_once(": ")?;
    let is_error = matches!(kind.trim(), "error" | "fatal");
    is_error.then(|| SourceError::new(Text::FILE, number.parse().ok(), message.into()))
}
