//! Compiles GLSL to SPIR-V with glslang. naga's own reader gets `&&`, `switch` and more wrong.

use super::assemble::{Assembled, MOST_TEXT_BYTES};
use crate::{Error, Result, SourceError};
use glslang::error::GlslangError;
use glslang::include::{IncludeHandler, IncludeResult, IncludeType};
use glslang::{Compiler, CompilerOptions, Shader, ShaderInput, ShaderStage};
use glslang::{SpirvVersion, Target, VulkanVersion};

const MOST_NESTED_INCLUDES: usize = 64;
/// What an `#include` counts as at least, towards the limit on text.
const LEAST_HEADER_BYTES: usize = 1024;

struct Headers<'a> {
    text: &'a Assembled,
    /// A header with no guard counts each time that it is included.
    bytes: usize,
}

impl IncludeHandler for Headers<'_> {
    fn include(
        &mut self,
        _: IncludeType,
        name: &str,
        includer: &str,
        depth: usize,
    ) -> Option<IncludeResult> {
        let header = self.text.header(name, includer)?;
        // glslang goes on after a failure, so all that follow must fail too.
        let is_too_deep = depth > MOST_NESTED_INCLUDES;
        let cost = if is_too_deep { usize::MAX } else { header.text.len().max(LEAST_HEADER_BYTES) };
        self.bytes = self.bytes.saturating_add(cost);
        (self.bytes <= MOST_TEXT_BYTES)
            .then(|| IncludeResult { name: header.file.clone(), data: header.text.clone() })
    }
}

pub(super) fn compile(text: &Assembled) -> Result<Vec<u32>> {
    text.refuse_nul()?;
    let options = CompilerOptions {
        // The first with subgroups.
        target: Target::Vulkan {
            version: VulkanVersion::Vulkan1_1,
            spirv_version: SpirvVersion::SPIRV1_3,
        },
        ..CompilerOptions::default()
    };
    let (source, mut headers) = (with_preamble(text).into(), Headers { text, bytes: 0 });
    let compiler =
        Compiler::acquire().ok_or_else(|| Error::Unsupported("glslang cannot start".into()))?;
    let mut compile = || {
        let input = ShaderInput::new(
            &source,
            ShaderStage::Compute,
            &options,
            None::<&[(&str, Option<&str>)]>,
            Some(&mut headers),
        )?;
        Shader::new(compiler, input).parse()?.compile()
    };
    compile().map_err(|error| match error {
        GlslangError::PreprocessError(log)
        | GlslangError::ParseError(log)
        | GlslangError::LinkError(log) => {
            Assembled::joined(log.log.lines().filter_map(|line| mistake(text, line)))
                .unwrap_or_else(|| text.error([(None, log.log.trim().to_owned())]))
        }
        other => text.error([(Some(1), format!("{other}; use `#version 450`"))]),
    })
}

/// glslang's own preamble would end up before `#version`, and shift the lines.
fn with_preamble(text: &Assembled) -> String {
    let is_version = |line: &str| {
        let directive = line.rsplit("*/").next().unwrap_or(line).trim_start().strip_prefix('#');
        directive.is_some_and(|directive| directive.trim_start().starts_with("version"))
    };
    let lines: Vec<_> = text.source.source_code().split_inclusive('\n').collect();
    let (head, rest) =
        lines.split_at(lines.iter().position(|line| is_version(line)).map_or(0, |at| at + 1));
    let mut whole = if head.is_empty() { "#version 450\n".to_owned() } else { head.concat() };
    whole += "#extension GL_GOOGLE_include_directive : enable\n";
    whole.extend(
        text.source.defines.iter().map(|(name, value)| format!("#define {name} {value}\n")),
    );
    format!("{whole}#line {}\n{}", head.len() + 1, rest.concat())
}

/// Reads `ERROR: file:line: message`, where the source itself is the file `0`.
fn mistake(text: &Assembled, line: &str) -> Option<SourceError> {
    let (place, message) = line.strip_prefix("ERROR: ")?.split_once(": ")?;
    let (file, line) = place.rsplit_once(':')?;
    let (file, line) = match (file, line.parse().ok()?) {
        ("0" | "", line) => text.locate(line),
        elsewhere => elsewhere,
    };
    let message = match message.trim().trim_start_matches("'' :").trim() {
        "compilation terminated" => return None,
        "memory exhausted" => "this nests deeper than the 10000 levels that glslang allows",
        message => message,
    };
    Some(SourceError::new(file, Some(line), message.to_owned()))
}
