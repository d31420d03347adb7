//! What is asked of one item.

use super::{Folders, Item, Meaning, Namespace, Scope, Site, WrittenPath};
use crate::source::leak;
use crate::source::syntax::{Attribute, Configuration, Delimiter, ItemKind, Token, split};

/// rustc's own attributes, none of which changes what an item does.
const INERT: &[&str] = &[
    "allow",
    "automatically_derived",
    "cold",
    "deny",
    "deprecated",
    "derive",
    "doc",
    "expect",
    "export_name",
    "forbid",
    "inline",
    "link_section",
    "macro_use",
    "must_use",
    "no_mangle",
    "non_exhaustive",
    "path",
    "repr",
    "target_feature",
    "track_caller",
    "unsafe",
    "used",
    "warn",
];
const TOOLS: &[&str] = &["clippy", "diagnostic", "rust_analyzer", "rustfmt"];

impl Item {
    /// The name that it declares.
    pub(crate) fn name(&self) -> &'static str {
        match (self.written.kind, self.written.after_name()) {
            (ItemKind::ExternCrate, [word, alias, ..]) if word.is("as") => alias.text,
            _ => self.written.name.text,
        }
    }

    pub(crate) fn kind(&self) -> ItemKind {
        self.written.kind
    }

    pub(crate) fn attribute(&self, name: &str) -> Option<&Attribute> {
        self.attributes.iter().find(|attribute| attribute.name() == name)
    }

    /// The site of its own code.
    pub(crate) fn inside(&'static self) -> Site {
        Site { owner: Some(self), ..self.site }
    }

    /// It, and then each item around it.
    pub(crate) fn and_owners(&'static self) -> impl Iterator<Item = &'static Self> {
        std::iter::successors(Some(self), |item| item.site.owner)
    }

    /// Its `#[gpu]` or `#[gpu_kernel]`.
    pub(crate) fn mark(&self) -> Option<&Attribute> {
        self.attribute("gpu").or(self.attribute("gpu_kernel"))
    }

    /// The macro that stands between its text and what rustc compiles, if we cannot expand that.
    pub(crate) fn unknown_macro(&'static self) -> Option<Token> {
        // Whoever marks an item says that it can be taken as it is written.
        if self.hidden_by.is_some() || self.and_owners().any(|item| item.mark().is_some()) {
            return self.hidden_by;
        }
        // A function's attribute, such as `#[test]`, leaves the items in its body alone.
        let holders = self.and_owners().skip(1).filter(|item| item.kind() != ItemKind::Function);
        [self].into_iter().chain(holders).find_map(|item| {
            let is_unknown = |attribute: &&Attribute| item.is_changed_by(attribute.path());
            item.attributes.iter().find(is_unknown)?.path().last().copied()
        })
    }

    fn is_changed_by(&self, attribute: &[Token]) -> bool {
        match attribute {
            [only] if INERT.contains(&only.text) => return false,
            [tool, _, ..] if TOOLS.contains(&tool.text) => return false,
            _ => {}
        }
        match self.site.resolve_whole(&WrittenPath::read(attribute), Namespace::Macros) {
            Some(Meaning::Library(_)) => false,
            // It is a helper of a derive, if there is one.
            None => self.attribute("derive").is_none(),
            Some(_) => true,
        }
    }

    /// The items of a `mod`.
    pub(crate) fn children(&'static self) -> Vec<&'static Self> {
        self.module().contents.borrow().items.clone()
    }

    /// Whether neither it nor an item around it comes from a macro.
    pub(crate) fn is_as_written(&'static self) -> bool {
        self.and_owners().all(|item| !item.is_expanded)
    }

    /// The name of one of an enum's variants.
    pub(super) fn variant(&self, name: &str) -> Option<Token> {
        split(self.written.body()?.inside(Delimiter::Brace)?).find_map(|variant| {
            let at =
                variant.iter().position(Token::is_word).filter(|at| variant[*at].text == name)?;
            self.site.scope.krate.configure(&variant[..at]).map(|_| variant[at])
        })
    }

    /// The inside of a `mod`.
    pub(super) fn module(&'static self) -> &'static Scope {
        if let Some(scope) = self.module.get() {
            return scope;
        }
        let krate = self.site.scope.krate;
        let scope = Scope::new(krate, Some(self.site.scope), false, self.key);
        self.module.get_or_init(|| scope);
        // A dependency's portable path may lead to a file that its package lacks.
        let (tokens, folders) = self.module_text().unwrap_or((&[], self.site.folders));
        Site { scope, folders, ..self.inside() }.collect(tokens);
        scope
    }

    fn module_text(&self) -> Option<(&'static [Token], &'static Folders)> {
        let (krate, Folders { by_name, by_path_attribute }) =
            (self.site.scope.krate, self.site.folders);
        let given =
            self.attribute("path").and_then(Attribute::value).map(|it| by_path_attribute.join(it));
        let folder = by_name.join(self.name());
        if let Some(body) = self.written.body() {
            return Some((body.group()?.tokens(), Folders::both(given.unwrap_or(folder))));
        } else if given.is_none()
            && let Some(tokens) = krate.read(&folder.with_extension("rs"))
        {
            return Some((
                tokens,
                leak(Folders { by_name: folder, by_path_attribute: by_name.clone() }),
            ));
        }
        let file = given.unwrap_or(folder.join("mod.rs"));
        Some((krate.read(&file)?, Folders::beside(&file)))
    }
}
