use super::*;
use std::path::{Path, PathBuf};

fn tokens(text: &str) -> &'static [Token] {
    lex(File::new(PathBuf::new(), text, CrateId(0), Edition::E2024)).leak()
}

fn rust_files(folder: &Path, found: &mut Vec<PathBuf>) {
    for path in folder.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            rust_files(&path, found);
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            found.push(path);
        }
    }
}

#[test]
fn tokens_and_items_are_those_that_syn_finds() {
    let awkward = r####"
        fn a() { ('{', b'\'', '\u{7b}', 'é', "\"}", r#"}"{"#, br##"#"}"##, c"(", /* /* } */ ' */ r#fn) }
        fn b<'r>(x: &'r u8) -> [u8; { 1 }] { 1..2; 1.; 1.0e-3; 1usize-1; 0xe+1; 1.max(2); x.0.1; 'l: {} }
        impl<const N: usize> T<{ N }> for S<fn() -> u8, { N }> where S: Into<Vec<u8>> {} // }
        pub(in crate::a) const unsafe extern "C" fn c() {} static mut D: u8 = { 1 }; m!(); n! {}
    "####;
    let mut files = Vec::new();
    rust_files(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"), &mut files);
    let texts = files.iter().map(|file| std::fs::read_to_string(file).unwrap());
    for text in texts.chain([awkward.to_owned()]) {
        assert!(pair_up(tokens(&text), text.parse().unwrap()).is_some(), "{text}");
        let mut ours = statements(tokens(&text));
        ours.retain(|statement| matches!(statement, Statement::Item(..)));
        assert_eq!(ours.len(), syn::parse_file(&text).unwrap().items.len(), "{text}");
    }
}

#[test]
fn a_fragment_ends_where_rustc_ends_it() {
    let parts = |rules: &str, input: &str| {
        let called = Macro::new(tokens(&format!("{{ {rules} }}"))[0].group().unwrap(), false);
        called.expand(tokens(input)).map(|made| made.len())
    };
    for (kind, separator, input, count) in [
        ("expr", ",", "f::<A, B>(), |a, b| a < b, x as M<A, B>, a < b, c > d", 5),
        ("ty", "", "u8 &'a [u8] Vec<Vec<u8>> fn(u8) -> u8", 4),
        ("pat", ",", "A | B, x @ 1..=2, S { a, .. }", 3),
        ("item", "", "#[a] struct A; fn b() -> C<{ 1 }> {} use d::{e, f};", 3),
        ("stmt", ";", "let A = b else { return }; c += 1; m!()", 3),
        ("literal", "", "-1 true 'a'", 3),
        ("meta", ",", "a, b = \"c\", d(e, f)", 3),
        ("tt", "", "a => 'b >>= (c d) ::", 6),
    ] {
        let rules = format!("($($x:{kind}){separator}*) => {{ $($x)* }}");
        assert_eq!(parts(&rules, input), Some(count), "{input}");
    }
    assert_eq!(parts("($x:ident) => {}", "_"), None);
    assert_eq!(parts("($($x:tt)+) => {}", ""), None);
}
