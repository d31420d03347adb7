//! What must end as an error and never as a value. Source text has no rustc to refuse it first.

use crate::driver::text::lower;

/// `items` are on line 1, and `body` is on line 3.
#[track_caller]
fn assert_error(items: &str, body: &str, expected: &str) {
    let source = format!("{items}\nfn k(x: u32, table: &[u32]) -> u32 {{\n{body}\n}}");
    let error = lower(&source, "k").expect_err("an error").to_string();
    assert!(error.starts_with("line 3: ") && error.contains(expected), "{error}");
}

#[test]
fn a_surprise_in_lowering_asks_for_a_report() {
    for body in [
        "match (x, 1) { (0, a) | (_, _) => a }",
        "let zeros: [u32; _] = Default::default(); x + zeros[0]",
        "let [first, ..] = x; x",
    ] {
        assert_error("", body, "please report it");
    }
}

#[test]
fn a_false_bound_that_decides_a_type_is_an_error() {
    let items = "trait Code { type Out; } fn size<T: Code>(_: T) -> u32 { 1 } \
                 fn none<T: Code>(_: T) -> Option<T::Out> { None } \
                 fn call<F: Fn() -> u32>(_: F) -> u32 { 2 } fn truth() -> bool { true }";
    assert_error(items, "size(3)", "no `impl Code`");
    assert_error(items, "none(x); x", "no `impl Code` for `u32`");
    assert_error(items, "call(truth)", "a bound needs `u32` here, but a kernel finds `bool`");
    // The impl may be out of sight, and nothing here depends on it.
    lower(&format!("{items} fn k(x: u32) -> u32 {{ size(x) }}"), "k").unwrap();
}

#[test]
fn nothing_is_made_up_for_what_is_not_written() {
    assert_error("struct S { a: u32, b: u32 }", "S { a: x }.b", "lacks a field");
    assert_error("", &format!("x + 1{}", "0".repeat(40)), "does not fit");
    assert_error("", "size_of::<[u8; 1 << 27]>() as u32", "write the number out");
}

#[test]
fn the_unchecked_parts_of_the_library_are_out_of_reach() {
    for (body, expected) in [
        ("*::intrinsic::element(table, 9)", "not defined"),
        ("*intrinsic::element(table, 9)", "not defined"),
        ("::mirrored(1, 2) as u32", "not defined"),
        ("*Iterator::at(&table.iter(), 9)", "not available"),
        ("table.between(0, 9)[8]", "not available"),
        ("let mut rows = table.chunks_exact(2); rows.size = 9; x", "no field `size`"),
    ] {
        assert_error("", body, expected);
    }
    let generic = "fn first<intrinsic>(table: &[u32]) -> u32 { *intrinsic::element(table, 9) }
                   fn k(x: u32, table: &[u32]) -> u32 { first::<u8>(table) }";
    assert!(lower(generic, "k").unwrap_err().to_string().contains("not available"));
}

#[test]
fn a_capture_that_only_rustc_can_tell_is_refused() {
    let body =
        "let mut r = 0..x; let f = || { r.next(); r.count() }; if x > 1 { r = 0..1; } f() as u32";
    assert_error("", body, "write `move`");
}

#[test]
fn a_reference_is_not_cloned_in_place_of_its_referent() {
    let items = "struct Body(u32);";
    for value in ["Body(x)", "Some(Body(x))", "(x, [Body(x)])"] {
        assert_error(items, &format!("let _ = (&{value}).clone(); x"), "no `impl Clone`");
    }
}

#[test]
fn only_plain_types_are_taken_as_bytes() {
    let items = "struct Loose(u16, u16); #[repr(C)] struct Padded(u8, u16); enum Bare { A, B } \
                 #[repr(C, align(4))] struct Aligned(u16);";
    for (ty, expected) in [
        ("(u16, u16)", "does not specify its layout"),
        ("Loose", "give it `#[repr(C)]`"),
        ("Padded", "it has padding"),
        ("Aligned", "it has padding"),
        ("[Bare; 4]", "`#[repr]` such as `u8`"),
        ("Option<char>", "`#[repr]` such as `u8`"),
        ("std::num::NonZeroU32", "does not specify its layout"),
        ("&u32", "no addresses"),
    ] {
        let body = format!("unsafe {{ std::mem::transmute::<u32, {ty}>(x) }}; x");
        assert_error(items, &body, expected);
    }
    assert_error("", "unsafe { *table.as_ptr() }", "no raw pointers");
}

#[test]
fn a_type_that_kernels_lack_is_an_error_only_where_it_is_made() {
    let items = "#[derive(Clone, Default)] struct Named { name: String } enum Why { Code, Text(String) } \
                 fn fail(why: Why) -> Result<Vec<u8>, Why> { Err(why) }";
    for body in [
        "fail(Why::Text(\"bad\".into())); x",
        "fail(Why::Text(String::new())); x",
        "Named::default(); x",
        "let name: Option<String> = None; name.unwrap_or_default(); x",
        "match fail(Why::Code) { Err(Why::Text(text)) => text.len() as u32, _ => x }",
    ] {
        assert_error(items, body, "`String` is not available; use `&str`");
    }
    assert_error(items, "let all: Vec<_> = table.iter().collect(); x", "`arrayvec::ArrayVec`");
    lower(&format!("{items} fn k(x: u32) -> u32 {{ fail(Why::Code).map_or(x, |_| 0) }}"), "k")
        .unwrap();
}

#[test]
fn a_value_with_a_destructor_is_not_made() {
    let items = "struct Loud(u32); impl Drop for Loud { fn drop(&mut self) { panic!() } }";
    assert_error(items, "Loud(x).0", "`Loud` has a `Drop`");
    assert_error(items, "Some(x).map(Loud); x", "`Loud` has a `Drop`");
}
