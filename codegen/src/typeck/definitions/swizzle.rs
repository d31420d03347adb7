//! Writes glam's swizzles, such as `v.zyx()` and `v.with_xz(pair)`, as library text. There are
//! hundreds, so each is made from its name.

use super::{Definitions, MemberSource, Origin};
use crate::library::index;
use crate::typeck::ty::DefId;

fn method(name: &str) -> Option<String> {
    let replaced = name.strip_prefix("with_");
    let axes = replaced.unwrap_or(name);
    if !(2..=4).contains(&axes.len()) || !axes.chars().all(|axis| "xyzw".contains(axis)) {
        return None;
    }
    let part = format!("V::Of{}", axes.len());
    Some(if replaced.is_some() {
        let pairs = axes.chars().zip("xyzw".chars());
        let fields: String = pairs.map(|(to, from)| format!("{to}: part.{from},")).collect();
        format!("pub fn {name}(self, part: {part}) -> V {{ Self {{ {fields} ..self }} }}")
    } else {
        let components: String = axes.chars().map(|axis| format!("self.{axis},")).collect();
        format!("pub fn {name}(self) -> {part} {{ <{part}>::new({components}) }}")
    })
}

impl Definitions {
    pub(super) fn swizzle(&self, name: &str) -> Option<DefId> {
        let member = (name.to_owned().into(), method(name)?.into());
        let header = index::parse("impl<V: NumberVector> V {}");
        self.member(
            self.define(
                header,
                Origin::Library,
                vec![(member.0, MemberSource::LibraryText(member.1))],
            )?,
            name,
        )
    }
}
