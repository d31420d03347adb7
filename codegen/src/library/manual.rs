//! Keeps the manual's lists true. It reads source text, so the features that are on do not matter.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::{env, fs};
use syn::visit::Visit;
use syn::{Attribute, Expr, ImplItem, Item, Lit, TraitItem, Type, Visibility};

/// What follows this line of `docs/methods.md` is generated.
const MARKER: &str = "<!-- The rest is generated from codegen/library: see contributing.md. -->\n";
const WIDTH: usize = 100;

/// A label, and the owners whose members it lists. Several owners must have the same members.
type Row = (&'static str, &'static [&'static str]);

/// Every owner of a public member: a type, an iterator's trait, or the bounds of a blanket impl.
const SECTIONS: &[(&str, &[Row])] = &[
    (
        "Numbers, `bool` and `char`",
        &[
            ("Integers", &["Integer"]),
            ("Signed integers", &["Signed"]),
            ("Unsigned integers", &["Unsigned"]),
            (
                "Integers and floats",
                &["OneByte", "TwoBytes", "FourBytes", "EightBytes", "SixteenBytes"],
            ),
            ("`f32` and `f64`", &["Float"]),
            ("`f32` and `f64`, further constants", &["f32", "f64"]),
            ("`half::f16`", &["f16"]),
            ("`NonZero`", &["NonZero"]),
            ("`bool`", &["bool"]),
            ("`char`", &["char"]),
            ("`char` and `u8`", &["Character"]),
        ],
    ),
    (
        "Enums, ranges, arrays and slices",
        &[
            ("`Option`", &["Option"]),
            ("`Result`", &["Result"]),
            ("`Ordering`", &["Ordering"]),
            ("`ControlFlow`", &["ControlFlow"]),
            ("`Bound`", &["Bound"]),
            ("`Cell`", &["Cell"]),
            ("`TypeId`", &["TypeId"]),
            ("`a..b`", &["Range"]),
            ("`a..=b`", &["RangeInclusive"]),
            ("`a..`, `..b` and `..=b`", &["RangeFrom", "RangeTo", "RangeToInclusive"]),
            ("Arrays", &["[T; N]"]),
            ("Slices and arrays", &["[T]"]),
            ("Slices and arrays of arrays", &["[[T; N]]"]),
            ("Slices and arrays of `u8`", &["[u8]"]),
        ],
    ),
    (
        "Iterators",
        &[
            ("All", &["Iterator"]),
            ("`Peekable`", &["Peekable"]),
            ("From a slice's `iter`", &["Elements"]),
            ("From `chunks_exact` and its kin", &["Pieces"]),
        ],
    ),
    (
        "Hashing",
        &[("`DefaultHasher` and `BuildHasherDefault`", &["DefaultHasher", "BuildHasherDefault"])],
    ),
    (
        "Text",
        &[
            ("`str`", &["str"]),
            ("From `chars`", &["Chars"]),
            ("From `char_indices`", &["CharIndices"]),
            ("`Utf8Error`", &["Utf8Error"]),
            ("`ParseIntError`", &["ParseIntError"]),
        ],
    ),
    (
        "arrayvec",
        &[
            ("`ArrayVec`", &["ArrayVec"]),
            ("`ArrayString`", &["ArrayString"]),
            ("`CapacityError`", &["CapacityError"]),
        ],
    ),
    (
        "Formatting",
        &[
            ("`fmt::Formatter`", &["Formatter"]),
            ("From `debug_struct`", &["DebugStruct"]),
            ("From `debug_tuple`", &["DebugTuple"]),
            ("From `debug_list` and `debug_set`", &["DebugList"]),
        ],
    ),
    ("Grid kernels", &[("`Thread`", &["Thread"]), ("Atomics", &["Atomic"])]),
    ("Random numbers", &[("`Rng`", &["Rng"])]),
    (
        "glam",
        &[
            ("Vectors and masks", &["Components2", "Components3", "Components4"]),
            ("Masks", &["MaskVector"]),
            ("Vectors", &["NumberVector"]),
            ("2D vectors", &["NumberVector + Components2"]),
            ("3D vectors", &["NumberVector + Components3"]),
            ("4D vectors", &["NumberVector + Components4"]),
            ("Integer vectors", &["IntegerVector"]),
            ("Float and `i32` vectors", &["SignedVector"]),
            ("2D float and `i32` vectors", &["SignedVector + Components2"]),
            ("Float vectors", &["FloatVector"]),
            ("2D float vectors", &["FloatVector + Components2"]),
            ("3D float vectors", &["FloatVector + Components3"]),
            ("4D float vectors", &["FloatVector + Components4"]),
            ("`Vec3`", &["Vec3"]),
            ("`Vec3A`", &["Vec3A"]),
            ("Matrices, also of `f64`", &["Matrix"]),
            ("`Mat2`, `DMat2`", &["Mat2"]),
            ("`Mat3`, `DMat3`", &["Mat3"]),
            ("`Mat4`, `DMat4`", &["Mat4"]),
            ("`Quat`, `DQuat`", &["Quat"]),
            ("`Affine2`", &["Affine2"]),
            ("`Affine3A`", &["Affine3A"]),
        ],
    ),
];

#[test]
fn methods_md_lists_the_library() {
    let path = in_package("../docs/methods.md");
    let page = read(&path);
    let (introduction, _) = page.split_once(MARKER).expect("methods.md has the marker line");
    let expected = format!("{introduction}{MARKER}{}{}", members(), known_names());
    if env::var_os("TWINKERNEL_OVERWRITE").is_some_and(|value| value == "1") {
        return fs::write(path, expected).unwrap();
    }
    let first = page.lines().zip(expected.lines()).find(|(written, due)| written != due);
    assert!(
        page == expected,
        "docs/methods.md is out of date, first at {first:#?}\nTo rewrite it, run\n\
         TWINKERNEL_OVERWRITE=1 cargo test -p twinkernel-codegen --lib manual"
    );
}

#[test]
fn language_md_states_each_limit() {
    let page = read(&in_package("../docs/language.md"));
    let section = page.split("\n## ").find(|section| section.starts_with("Limits\n"));
    let last_cell = |row: &str| Some(row.rsplit('|').nth(1)?.trim().replace(',', ""));
    let rows = section.expect("language.md has a section `Limits`").lines();
    let mut stated: Vec<_> = rows.filter_map(last_cell).collect();
    for item in parse(&in_package("src/limits.rs")).items {
        let Item::Const(limit) = item else { continue };
        let value = match product(&limit.expr) {
            bytes if limit.ident.to_string().ends_with("_BYTES") => format!("{} KiB", bytes / 1024),
            count => count.to_string(),
        };
        // Two limits of one value need a row each.
        let row = stated.iter().position(|cell| *cell == value);
        stated.remove(row.unwrap_or_else(|| panic!("no row gives {}, {value}", limit.ident)));
    }
}

fn product(expr: &Expr) -> u64 {
    match expr {
        Expr::Lit(syn::ExprLit { lit: Lit::Int(number), .. }) => number.base10_parse().unwrap(),
        Expr::Binary(syn::ExprBinary { left, op: syn::BinOp::Mul(_), right, .. }) => {
            product(left) * product(right)
        }
        _ => panic!("a limit is a product of literals"),
    }
}

fn in_package(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

fn read(path: &Path) -> String {
    let text = fs::read_to_string(path).unwrap_or_else(|e| panic!("{}: {e}", path.display()));
    text.replace("\r\n", "\n")
}

fn parse(path: &Path) -> syn::File {
    syn::parse_file(&read(path)).unwrap_or_else(|error| panic!("{}: {error}", path.display()))
}

/// The public members of the library.
#[derive(Default)]
struct Library {
    owners: BTreeMap<String, BTreeSet<String>>,
    /// Those of the traits that have no row of their own.
    of_traits: BTreeSet<String>,
}

impl Library {
    fn add_folder(&mut self, folder: &Path) {
        for entry in fs::read_dir(folder).unwrap() {
            let path = entry.unwrap().path();
            if path.is_dir() {
                self.add_folder(&path);
            } else if path.extension().is_some_and(|extension| extension == "rs") {
                self.visit_file(&parse(&path));
            }
        }
    }

    fn row(&mut self, (label, owners): Row) -> String {
        let mut take = |owner| self.owners.remove(owner).unwrap_or_else(|| panic!("no {owner}"));
        let names = take(owners[0]);
        for owner in &owners[1..] {
            assert_eq!(take(owner), names, "{owner} needs a row apart from {}", owners[0]);
        }
        let entry = |name: &String| format!("`{}`", name.replace("CONSTS_", "consts::"));
        bullet(label, names.iter().map(entry))
    }
}

impl Visit<'_> for Library {
    fn visit_item_impl(&mut self, block: &syn::ItemImpl) {
        for member in &block.items {
            let name = match member {
                ImplItem::Fn(f) if matches!(f.vis, Visibility::Public(_)) => {
                    f.sig.ident.to_string()
                }
                ImplItem::Const(c) if matches!(c.vis, Visibility::Public(_)) => c.ident.to_string(),
                _ => continue,
            };
            self.owners.entry(owner(block)).or_default().insert(name);
        }
    }

    fn visit_item_trait(&mut self, definition: &syn::ItemTrait) {
        let names = definition.items.iter().filter_map(|member| match member {
            TraitItem::Fn(f) if !has(&f.attrs, "internal") => Some(f.sig.ident.to_string()),
            _ => None,
        });
        if definition.ident == "Iterator" {
            self.owners.entry("Iterator".into()).or_default().extend(names);
        } else {
            self.of_traits.extend(names);
        }
    }
}

fn has(attributes: &[Attribute], name: &str) -> bool {
    attributes.iter().any(|attribute| attribute.path().is_ident(name))
}

/// How [`SECTIONS`] names the type of an impl.
fn owner(block: &syn::ItemImpl) -> String {
    let text = |tokens: &dyn quote::ToTokens| tokens.to_token_stream().to_string();
    let Type::Path(ty) = &*block.self_ty else { return text(&block.self_ty).replace(" ;", ";") };
    let name = &ty.path.segments[0].ident;
    let parameter = block.generics.type_params().find(|parameter| parameter.ident == *name);
    parameter.map_or_else(|| name.to_string(), |parameter| text(&parameter.bounds))
}

fn members() -> String {
    let mut library = Library::default();
    library.add_folder(&in_package("library"));
    let mut text = String::new();
    for (title, rows) in SECTIONS {
        text += &format!("\n## {title}\n\n");
        text.extend(rows.iter().map(|row| library.row(*row)));
    }
    assert!(library.owners.is_empty(), "`SECTIONS` has no row for {:?}", library.owners);
    let of_traits = library.of_traits.iter().map(|name| format!("`{name}`"));
    text + "\n## Other traits\n\n" + &bullet("Where the type has the trait", of_traits)
}

/// The names in `known.rs` by module, each with its mark.
#[derive(Default)]
struct Known(BTreeMap<String, BTreeMap<String, &'static str>>);

impl Visit<'_> for Known {
    fn visit_expr_call(&mut self, call: &syn::ExprCall) {
        let string = |argument: Option<&Expr>| match argument {
            Some(Expr::Lit(syn::ExprLit { lit: Lit::Str(text), .. })) => Some(text.value()),
            _ => None,
        };
        let mark = match &*call.func {
            Expr::Path(function) if function.path.is_ident("family") => "",
            Expr::Path(function) if function.path.is_ident("qualified") => "‡",
            _ => return,
        };
        if let Some((module, names)) = string(call.args.first()).zip(string(call.args.last())) {
            let names = names.split(' ').filter_map(|pair| pair.split('=').next());
            self.0.entry(module).or_default().extend(names.map(|name| (name.to_owned(), mark)));
        }
    }
}

fn known_names() -> String {
    let mut known = Known::default();
    known.visit_file(&parse(&in_package("src/library/known.rs")));
    let rows = known.0.into_iter().map(|(module, names)| {
        bullet(&format!("`{module}`"), names.iter().map(|(name, mark)| format!("`{name}`{mark}")))
    });
    format!("\n## Known names\n\n{}", rows.collect::<String>())
}

fn bullet(label: &str, entries: impl IntoIterator<Item = String>) -> String {
    let (mut text, mut line) = (String::new(), format!("- **{label}:**"));
    for entry in entries {
        if line.chars().count() + 1 + entry.chars().count() > WIDTH {
            text += &(std::mem::replace(&mut line, " ".into()) + "\n");
        }
        line += &format!(" {entry}");
    }
    text + &line + "\n"
}
