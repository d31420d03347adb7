//! A crate's modules, and which module each of their paths leads to.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;
use syn::punctuated::Punctuated;
use syn::visit::{self, Visit};
use syn::{Item, UseTree};

/// The names that lead from the crate's root to a module.
pub type ModulePath = Vec<String>;
/// A path as it is written.
type Segments = Vec<String>;

/// No chain of re-exports is longer, and globs that import each other would never end.
const MOST_REEXPORTS: u32 = 6;

#[derive(Default)]
pub struct Tree(BTreeMap<ModulePath, Module>);

#[derive(Default)]
struct Module {
    defined: BTreeSet<String>,
    imported: BTreeMap<String, Segments>,
    globs: Vec<Segments>,
    mentioned: BTreeSet<Segments>,
}

fn read(file: &Path) -> String {
    fs::read_to_string(file).unwrap_or_else(|error| panic!("{}: {error}", file.display()))
}

fn items(source: &str) -> Vec<Item> {
    syn::parse_file(source).unwrap().items
}

impl Tree {
    pub fn read(root: &Path) -> Self {
        Self::parse(&read(root), root.parent().unwrap())
    }

    /// `folder` has the files of the root's modules.
    pub fn parse(source: &str, folder: &Path) -> Self {
        let mut tree = Self::default();
        tree.add(ModulePath::new(), items(source), folder);
        tree
    }

    fn add(&mut self, path: ModulePath, contents: Vec<Item>, folder: &Path) {
        let mut module = Module::default();
        for item in contents {
            let Item::Mod(inner) = item else {
                module.defined.extend(declared_name(&item).map(ToString::to_string));
                module.visit_item(&item);
                continue;
            };
            let name = inner.ident.to_string();
            let folder = folder.join(&name);
            let contents = match inner.content {
                Some((_, inline)) => inline,
                // A file that is borrowed from elsewhere is checked where it belongs.
                None if inner.attrs.iter().any(|it| it.path().is_ident("path")) => continue,
                None if folder.join("mod.rs").is_file() => items(&read(&folder.join("mod.rs"))),
                None => items(&read(&folder.with_extension("rs"))),
            };
            self.add([&path[..], &[name]].concat(), contents, &folder);
        }
        self.0.insert(path, module);
    }

    /// Each module, a module that it takes something from, and the last name in that path.
    pub fn imports(&self) -> impl Iterator<Item = (&ModulePath, ModulePath, &String)> {
        self.0.iter().flat_map(move |(from, module)| {
            module.mentioned.iter().filter_map(move |path| {
                let target = self.resolve(from, path, 0)?;
                // A variable may have the name of a module.
                (target.is_item || path.len() > 1).then_some((from, target.module, path.last()?))
            })
        })
    }

    /// `None` for what is not an item of this crate.
    fn resolve(&self, from: &ModulePath, path: &[String], reexports: u32) -> Option<Target> {
        let mut target = Target { module: from.clone(), is_item: false };
        for name in path {
            match name.as_str() {
                _ if target.is_item => break,
                "crate" => target.module.clear(),
                "super" => drop(target.module.pop()),
                "self" => {}
                _ => target = self.look_up(&target.module, name, reexports)?,
            }
        }
        Some(target)
    }

    fn look_up(&self, inside: &ModulePath, name: &String, reexports: u32) -> Option<Target> {
        let child = [&inside[..], std::slice::from_ref(name)].concat();
        let module = self.0.get(inside).filter(|_| reexports <= MOST_REEXPORTS)?;
        if self.0.contains_key(&child) {
            Some(Target { module: child, is_item: false })
        } else if module.defined.contains(name) {
            Some(Target { module: inside.clone(), is_item: true })
        } else if let Some(path) = module.imported.get(name) {
            self.resolve(inside, path, reexports + 1)
        } else {
            // A glob of another crate would be looked up through itself, which finds nothing.
            let is_own = |glob: &&Segments| glob[0] != *name;
            module.globs.iter().filter(is_own).find_map(|glob| {
                let source = self.resolve(inside, glob, reexports + 1).filter(|it| !it.is_item)?;
                self.look_up(&source.module, name, reexports + 1)
            })
        }
    }
}

/// A module, or an item that it defines.
struct Target {
    module: ModulePath,
    is_item: bool,
}

fn declared_name(item: &Item) -> Option<&syn::Ident> {
    match item {
        Item::Fn(function) => Some(&function.sig.ident),
        Item::Macro(definition) => definition.ident.as_ref(),
        Item::Const(syn::ItemConst { ident, .. })
        | Item::Enum(syn::ItemEnum { ident, .. })
        | Item::Static(syn::ItemStatic { ident, .. })
        | Item::Struct(syn::ItemStruct { ident, .. })
        | Item::Trait(syn::ItemTrait { ident, .. })
        | Item::Type(syn::ItemType { ident, .. }) => Some(ident),
        _ => None,
    }
}

impl Module {
    fn import(&mut self, tree: &UseTree, mut path: Segments) {
        let (last, name) = match tree {
            UseTree::Path(step) => {
                path.push(step.ident.to_string());
                return self.import(&step.tree, path);
            }
            UseTree::Group(group) => {
                return group.items.iter().for_each(|tree| self.import(tree, path.clone()));
            }
            UseTree::Glob(_) => return self.globs.push(path),
            UseTree::Name(leaf) => (&leaf.ident, None),
            UseTree::Rename(leaf) => (&leaf.ident, Some(leaf.rename.to_string())),
        };
        path.extend((last != "self").then(|| last.to_string()));
        self.imported.extend(name.or(path.last().cloned()).map(|name| (name, path.clone())));
        self.mentioned.insert(path);
    }
}

impl Visit<'_> for Module {
    fn visit_item_use(&mut self, import: &syn::ItemUse) {
        if import.leading_colon.is_none() {
            self.import(&import.tree, Segments::new());
        }
    }

    fn visit_path(&mut self, path: &syn::Path) {
        if path.leading_colon.is_none() {
            self.mentioned.insert(path.segments.iter().map(|it| it.ident.to_string()).collect());
        }
        visit::visit_path(self, path);
    }

    fn visit_macro(&mut self, call: &syn::Macro) {
        self.visit_path(&call.path);
        let arguments =
            call.parse_body_with(Punctuated::<syn::Expr, syn::Token![,]>::parse_terminated);
        for argument in arguments.into_iter().flatten() {
            self.visit_expr(&argument);
        }
    }
}
