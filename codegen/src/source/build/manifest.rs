//! What a `Cargo.toml` says of its library.

use super::edition;
use crate::source::syntax::Edition;
use std::path::Path;
use toml_edit::{Document, Item};

pub(super) struct Manifest {
    pub(super) library: String,
    pub(super) version: String,
    pub(super) edition: Edition,
    pub(super) is_proc_macro: bool,
}

fn read(folder: &Path) -> Option<Document<String>> {
    Document::parse(std::fs::read_to_string(folder.join("Cargo.toml")).ok()?).ok()
}

impl Manifest {
    /// That of the package which a source file lies in.
    pub(super) fn around(file: &Path) -> Option<Self> {
        let (folder, manifest) = file.ancestors().find_map(|it| Some((it, read(it)?)))?;
        let (package, library) = (manifest.get("package")?, manifest.get("lib"));
        let inherited = |key: &str| {
            let named = package.get("workspace").and_then(Item::as_str).unwrap_or("");
            let root = folder
                .join(named)
                .ancestors()
                .filter_map(read)
                .find(|it| it.contains_key("workspace"))?;
            Some(root.get("workspace")?.get("package")?.get(key)?.as_str()?.to_owned())
        };
        let text = |key: &str| {
            let value = library.and_then(|library| library.get(key)).or(package.get(key))?;
            value.as_str().map(str::to_owned).or_else(|| inherited(key))
        };
        let flag = |key| library?.get(key)?.as_bool();
        Some(Self {
            library: text("name")?.replace('-', "_"),
            version: text("version").unwrap_or_default(),
            edition: edition(text("edition").as_deref().unwrap_or("2015")),
            is_proc_macro: flag("proc-macro").or(flag("proc_macro")).unwrap_or(false),
        })
    }
}
