//! Indexes the kernel library, so that a macro call parses only the parts that it uses.

mod double;
mod libm;

use quote::ToTokens;
use std::error::Error;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs, io};
use syn::{Attribute, ImplItem, Item, ItemImpl, TraitItem, Type, TypeParamBound};

/// What becomes an `Item` of `src/library/index.rs`.
struct Entry {
    /// For an impl, the name of its trait, which is empty for an inherent one.
    name: String,
    /// A Rust expression of the type `Form`.
    form: String,
    /// An impl or a trait has no members here.
    text: String,
    /// The name and the text of each.
    members: Vec<(String, String)>,
    /// Whether a method call has to find it by the names of its members.
    is_owner: bool,
}

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=library");
    let mut files = Vec::new();
    find_sources(Path::new("library"), &mut files)?;
    files.sort();
    let mut items = Vec::new();
    for file in files {
        let parsed = syn::parse_file(&fs::read_to_string(&file)?);
        let place =
            |error: &syn::Error| format!("{}:{}", file.display(), error.span().start().line);
        items.extend(parsed.map_err(|error| format!("{}: {error}", place(&error)))?.items);
    }
    items.extend(libm::items()?);
    let twins = items.iter().filter_map(double::twin).collect::<syn::Result<Vec<_>>>()?;
    let mut entries = items.into_iter().chain(twins).map(entry).collect::<Result<Vec<_>, _>>()?;
    // Stable, so that impls stay in the order in which they are written.
    entries.sort_by(|a, b| a.name.cmp(&b.name));
    let out = PathBuf::from(env::var_os("OUT_DIR").ok_or("cargo sets OUT_DIR")?);
    Ok(fs::write(out.join("library.rs"), tables(&entries)?)?)
}

fn find_sources(folder: &Path, files: &mut Vec<PathBuf>) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        if path.is_dir() {
            find_sources(&path, files)?;
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            files.push(path);
        }
    }
    Ok(())
}

fn text(syntax: &dyn ToTokens) -> String {
    syntax.to_token_stream().to_string()
}

fn unsupported<T>(syntax: &dyn ToTokens) -> Result<T, String> {
    Err(format!("the kernel library cannot hold `{}`", text(syntax)))
}

fn has(attributes: &[Attribute], name: &str) -> bool {
    attributes.iter().any(|attribute| attribute.path().is_ident(name))
}

fn entry(mut item: Item) -> Result<Entry, String> {
    let (mut members, mut is_owner) = (Vec::new(), false);
    let (name, form) = match &mut item {
        Item::Impl(block) => {
            members = block.items.drain(..).map(impl_member).collect::<Result<_, _>>()?;
            is_owner = block.trait_.is_none();
            let name = block.trait_.as_ref().map(|(path, _)| first_name(path)).unwrap_or_default();
            (name, format!("Form::Impl(Subject::{})", subject(block)?))
        }
        Item::Trait(declared) => {
            members = declared.items.drain(..).map(trait_member).collect::<Result<_, _>>()?;
            is_owner = true;
            let is_family = has(&declared.attrs, "family");
            (declared.ident.to_string(), format!("Form::Trait {{ is_family: {is_family} }}"))
        }
        Item::Fn(function) if has(&function.attrs, "intrinsic") => {
            (function.sig.ident.to_string(), "Form::Intrinsic".to_owned())
        }
        Item::Fn(syn::ItemFn { sig: syn::Signature { ident, .. }, .. })
        | Item::Const(syn::ItemConst { ident, .. })
        | Item::Struct(syn::ItemStruct { ident, .. })
        | Item::Enum(syn::ItemEnum { ident, .. })
        | Item::Type(syn::ItemType { ident, .. }) => (ident.to_string(), "Form::Plain".to_owned()),
        other => return unsupported(other),
    };
    Ok(Entry { name, form, text: text(&item), members, is_owner })
}

fn impl_member(member: ImplItem) -> Result<(String, String), String> {
    let name = match &member {
        ImplItem::Fn(function) => &function.sig.ident,
        ImplItem::Const(constant) => &constant.ident,
        ImplItem::Type(ty) => &ty.ident,
        other => return unsupported(other),
    };
    Ok((name.to_string(), text(&member)))
}

fn trait_member(member: TraitItem) -> Result<(String, String), String> {
    let name = match &member {
        TraitItem::Fn(function) => &function.sig.ident,
        TraitItem::Const(constant) => &constant.ident,
        TraitItem::Type(ty) => &ty.ident,
        other => return unsupported(other),
    };
    Ok((name.to_string(), text(&member)))
}

/// All files share one namespace, so a path to an item has no modules.
fn first_name(path: &syn::Path) -> String {
    path.segments[0].ident.to_string()
}

/// The variant of `Subject` for the type that an impl is for.
fn subject(block: &ItemImpl) -> Result<String, String> {
    let name = match &*block.self_ty {
        Type::Array(_) => return Ok("Array".to_owned()),
        Type::Slice(_) => return Ok("Slice".to_owned()),
        Type::Reference(_) => return Ok("Reference".to_owned()),
        Type::Tuple(_) => return Ok("Tuple".to_owned()),
        Type::Path(ty) => first_name(&ty.path),
        other => return unsupported(other),
    };
    let parameter = block.generics.type_params().find(|parameter| parameter.ident == name);
    Ok(match parameter.map(|parameter| parameter.bounds.first()) {
        None => format!("Named({name:?})"),
        Some(Some(TypeParamBound::Trait(bound))) => {
            format!("Bounded({:?})", first_name(&bound.path))
        }
        Some(_) => "Any".to_owned(),
    })
}

fn tables(entries: &[Entry]) -> Result<String, std::fmt::Error> {
    let mut code = String::from("static ITEMS: &[Item] = &[\n");
    let mut owners = Vec::new();
    for (index, Entry { name, form, text, members, is_owner }) in entries.iter().enumerate() {
        writeln!(
            code,
            "Item {{ name: {name:?}, form: {form}, text: {text:?}, members: &{members:?} }},"
        )?;
        if *is_owner {
            owners.extend(members.iter().map(|(member, _)| (member, index)));
        }
    }
    owners.sort();
    writeln!(code, "];\nstatic OWNERS: &[(&str, usize)] = &{owners:?};")?;
    Ok(code)
}
