//! Compiles HLSL for Vulkan with glslang, whose reader of HLSL has gaps.

use std::{fs, path::Path, process::Command};

/// Why glslang cannot compile some valid HLSL rightly, if it cannot.
fn gap(hlsl: &str) -> Option<&'static str> {
    let is_signed_extreme =
        |line: &str| line.trim().starts_with("int ") && line.contains(".InterlockedM");
    [
        (hlsl.contains("int64_t"), "glslang reads no 64-bit integers in HLSL"),
        (hlsl.contains("WavePrefixSum"), "glslang makes WavePrefixSum inclusive"),
        (hlsl.lines().any(is_signed_extreme), "glslang makes InterlockedMin on a buffer unsigned"),
    ]
    .into_iter()
    .find_map(|(applies, reason)| applies.then_some(reason))
}

/// The SPIR-V, or the gap that is in its way. It leaves its files at `path`, with extensions.
pub fn compile(hlsl: &str, path: &Path) -> Result<Vec<u8>, &'static str> {
    gap(hlsl).map_or(Ok(()), Err)?;
    let [source, binary] = ["glslang.hlsl", "spv"].map(|extension| path.with_extension(extension));
    let rewrite = |line| zeros_as_list(line).or(table_as_list(line)).unwrap_or(line.to_owned());
    fs::write(&source, Vec::from_iter(hlsl.lines().map(rewrite)).join("\n")).unwrap();
    let mut glslang = Command::new("glslangValidator");
    glslang.args(["-D", "-V", "-Od", "--target-env", "vulkan1.1", "-S", "comp", "-e", "main"]);
    let output =
        glslang.arg(&source).arg("-o").arg(&binary).output().expect("glslang is installed");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stdout));
    Ok(fs::read(binary).unwrap())
}

/// glslang cannot read a zero that is cast to an array, as in `(uint[3])0`.
fn zeros_as_list(line: &str) -> Option<String> {
    let (before, ty) = line.strip_suffix("])0;")?.rsplit_once('(')?;
    let (element, lengths) = ty.split_once('[')?;
    let zeros = lengths.rsplit("][").fold(format!("({element})0"), |inner, len| {
        format!("{{{}}}", vec![inner; len.parse().unwrap()].join(", "))
    });
    Some(match before.trim() {
        "return" => format!("{element} zeros[{lengths}] = {zeros}; return zeros;"),
        _ => format!("{before}{zeros};"),
    })
}

/// It takes a call in the initialiser of a `static` for recursion.
fn table_as_list(line: &str) -> Option<String> {
    let (declared, call) = line.strip_prefix("static ")?.split_once(" = Constructarray")?;
    let words = call.split_once('(')?.1.strip_suffix(");")?;
    Some(format!("static {declared} = {{{words}}};"))
}
