//! The values that `with_constant` gives to a shader.

use naga::back::PipelineConstants;
use naga::{Module, Override, ScalarKind};
use std::collections::BTreeMap;

pub(super) fn unknown(key: &str, known: impl Iterator<Item = String>) -> String {
    match &Vec::from_iter(known)[..] {
        [] => format!("there is no constant `{key}` to set, nor any other"),
        known => format!("there is no constant `{key}` to set, only `{}`", known.join("`, `")),
    }
}

pub(super) fn misfit(key: &str, value: &str) -> String {
    format!("the constant `{key}` has a type that cannot hold {value}")
}

/// As naga takes them for WGSL's overrides. An error is the message for the user.
pub(super) fn for_overrides(
    module: &Module,
    given: &BTreeMap<String, String>,
) -> Result<PipelineConstants, String> {
    let all = || module.overrides.iter().map(|(_, declared)| declared);
    let keys = |it: &Override| it.id.map(|id| id.to_string()).into_iter().chain(it.name.clone());
    let convert = |(key, value): (&String, &String)| {
        let found = all().find(|it| keys(it).any(|own| own == *key));
        let found = found.ok_or_else(|| unknown(key, all().filter_map(|it| it.name.clone())))?;
        let number = match module.types[found.ty].inner.scalar_kind() {
            Some(ScalarKind::Bool) => value.parse::<bool>().ok().map(f64::from),
            Some(ScalarKind::Uint) => value.parse::<u32>().ok().map(f64::from),
            Some(ScalarKind::Sint) => value.parse::<i32>().ok().map(f64::from),
            _ => value.parse().ok(),
        };
        Ok((keys(found).next().unwrap_or_default(), number.ok_or_else(|| misfit(key, value))?))
    };
    given.iter().map(convert).collect()
}
