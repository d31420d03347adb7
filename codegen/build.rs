//! Indexes the kernel library, so that a macro call parses only the parts that it uses.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

struct Item {
    /// For an impl, the name of its trait.
    name: String,
    /// A Rust expression of the type `Form`.
    form: String,
    /// For an impl or a trait, only the header.
    text: String,
    members: Vec<(String, String)>,
}

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=library");
    let mut files = Vec::new();
    find_sources(Path::new("library"), &mut files)?;
    files.sort();
    let mut items = Vec::new();
    for file in files {
        let prefix = if file.ends_with("intrinsic.rs") { "intrinsic::" } else { "" };
        let source = fs::read_to_string(file)?;
        let lines: Vec<_> = source.lines().filter(|line| !is_blank_or_comment(line)).collect();
        items.extend(split(&lines, "").into_iter().filter_map(|lines| item(lines, prefix)));
    }
    let twins: Vec<_> = items.iter().filter_map(double_twin).collect();
    items.extend(twins);
    // Stable, so that impls stay in the order in which they are written.
    items.sort_by(|a, b| a.name.cmp(&b.name));
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    fs::write(out.join("library.rs"), tables(&items))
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

fn is_blank_or_comment(line: &str) -> bool {
    line.trim().is_empty() || line.trim_start().starts_with("//")
}

/// Cuts lines into the items that start at `indent`, each with its attributes.
fn split<'a>(lines: &'a [&'a str], indent: &str) -> Vec<&'a [&'a str]> {
    let own = |index: usize| lines[index].strip_prefix(indent).unwrap_or(" ");
    let starts_item = |index: usize| {
        let opens = own(index).starts_with(|c: char| c.is_alphabetic() || c == '#');
        opens && own(index) != "where" && (index == 0 || !own(index - 1).starts_with('#'))
    };
    let mut starts: Vec<_> = (0..lines.len()).filter(|index| starts_item(*index)).collect();
    starts.push(lines.len());
    starts.windows(2).map(|pair| &lines[pair[0]..pair[1]]).collect()
}

fn is_in_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

fn words(line: &str) -> impl Iterator<Item = &str> {
    line.split(|c| !is_in_word(c)).filter(|word| !word.is_empty())
}

/// The position of the line after the attributes, and the name that it declares.
fn declaration<'a>(lines: &[&'a str]) -> Option<(usize, &'a str)> {
    const KEYWORDS: &[&str] =
        &["pub", "super", "crate", "const", "fn", "struct", "enum", "type", "trait"];
    let first = lines.iter().position(|line| !line.trim_start().starts_with('#'))?;
    Some((first, words(lines[first]).find(|word| !KEYWORDS.contains(word))?))
}

fn item(lines: &[&str], prefix: &str) -> Option<Item> {
    let (first, name) = declaration(lines).filter(|(_, name)| !matches!(*name, "use" | "mod"))?;
    let header = lines[first].split('{').next()?;
    let (name, form) = if name == "impl" {
        let (implemented, subject) = impl_header(header);
        (implemented.to_owned(), format!("Form::Impl(Subject::{subject})"))
    } else if words(header).any(|word| word == "trait") {
        (name.to_owned(), "Form::Trait".to_owned())
    } else {
        let (name, form) = (format!("{prefix}{name}"), "Form::Plain".to_owned());
        return Some(Item { name, form, text: lines.join("\n"), members: Vec::new() });
    };
    let inside = lines.get(first + 1..lines.len() - 1).unwrap_or_default();
    let member = |lines: &[&str]| Some((declaration(lines)?.1.to_owned(), lines.join("\n")));
    let members = split(inside, "    ").into_iter().filter_map(member).collect();
    Some(Item { name, form, text: format!("{} {header}{{}}", lines[..first].join(" ")), members })
}

/// The trait's name, if any, and a variant of `Subject`. A parameter has a name of one letter.
fn impl_header(header: &str) -> (&str, String) {
    let header = &header["impl".len()..];
    let mut depth = 0;
    let generics_end = header.char_indices().find(|&(at, c)| {
        depth += i32::from(c == '<') - i32::from(c == '>' && !header[..at].ends_with('-'));
        depth == 0
    });
    let rest = &header[generics_end.map_or(0, |(at, _)| at + 1)..];
    let (implemented, ty) = rest.split_once(" for ").unwrap_or(("", rest));
    let ty = ty.trim();
    let head = match ty.chars().next() {
        Some('[') if ty.contains(';') && !ty.ends_with("]]") => "[;]",
        Some('[') => "[]",
        Some('&') => "&",
        Some('(') => "()",
        _ => words(ty).next().unwrap_or(""),
    };
    let subject = if head.len() > 1 || head == "&" {
        format!("Named({head:?})")
    } else {
        let bounds = header.split_once(&format!("{head}: ")).map_or("", |(_, bounds)| bounds);
        format!("Bounded({:?})", words(bounds).next().unwrap_or(""))
    };
    (words(implemented).next().unwrap_or(""), subject)
}

/// glam's matrices and quaternion of `f64` are those of `f32`, under other names.
fn double_twin(item: &Item) -> Option<Item> {
    const OWN: [&str; 9] =
        ["Mat2", "Mat3", "Mat4", "Quat", "Matrix", "mat2", "mat3", "mat4", "quat"];
    const USED: [&str; 6] = ["Vec2", "Vec3", "Vec4", "vec2", "vec3", "vec4"];
    let has_twin =
        |text: &str| !words(text).any(|word| word == "Vec3A" || word.starts_with("Affine"));
    let header = item.text.split('{').next()?;
    if !has_twin(header) || !words(header).any(|word| OWN.contains(&word)) {
        return None;
    }
    let rename = |word: &str| match word {
        "f32" => "f64".to_owned(),
        _ if !OWN.contains(&word) && !USED.contains(&word) => word.to_owned(),
        _ if word.starts_with(char::is_uppercase) => format!("D{word}"),
        _ => format!("d{word}"),
    };
    let twin = |text: &str| -> String {
        let pieces = text.split_inclusive(|c| !is_in_word(c));
        let parts =
            pieces.map(|piece| piece.split_at(piece.trim_end_matches(|c| !is_in_word(c)).len()));
        parts.map(|(word, rest)| rename(word) + rest).collect()
    };
    let members = item.members.iter().filter(|(_, text)| has_twin(text));
    Some(Item {
        name: twin(&item.name),
        form: twin(&item.form),
        text: twin(&item.text),
        members: members.map(|(name, text)| (name.clone(), twin(text))).collect(),
    })
}

fn tables(items: &[Item]) -> String {
    let mut code = String::from("static ITEMS: &[Item] = &[\n");
    let mut owners = Vec::new();
    for (index, Item { name, form, text, members }) in items.iter().enumerate() {
        let _ = writeln!(
            code,
            "Item {{ name: {name:?}, form: {form}, text: {text:?}, members: &{members:?} }},"
        );
        if name.is_empty() || form == "Form::Trait" {
            owners.extend(members.iter().map(|(member, _)| (member, index)));
        }
    }
    owners.sort();
    let _ = writeln!(code, "];\nstatic OWNERS: &[(&str, usize)] = &{owners:?};");
    code
}
