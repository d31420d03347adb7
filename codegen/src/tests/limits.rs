//! Text that would overflow the stack or never finish is refused, and long lists are not.

use crate::driver::text::lower;
use crate::link::check_nesting;

#[track_caller]
fn assert_refused(items: &str, body: &str, expected: &str) {
    let source = format!("{items}\nfn k(a: u32) -> u32 {{ {body} a }}");
    let error = lower(&source, "k").expect_err("an error").to_string();
    assert!(error.contains(expected), "{error:.500}");
}

/// Sixty items, of which each names the one before it twice.
fn doubling(first: &str, next: fn(u32, u32) -> String) -> String {
    (0..60).fold(first.to_owned(), |items, n| items + &next(n + 1, n))
}

#[test]
fn a_parameter_that_names_its_own_item_is_refused() {
    for items in [
        "struct S<T = S>(T);",
        "struct S<T = R>(T); struct R<T = (S, S)>(T);",
        "type S<T = S> = T;",
        "struct S<const N: S>;",
    ] {
        assert_refused(items, "let x: S;", "in terms of itself");
    }
    let finite = "struct S<T = u8, U = S<u8, u8>>(T, U); fn k(a: u32) -> u32 { let x: S; a }";
    lower(finite, "k").unwrap();
}

#[test]
fn commas_do_not_hide_nesting() {
    for closure in ["|p, q| ", "move |p, q| ", "|p,q|", "|p: S<u8, u8>, q| 1 | "] {
        assert_refused("", &format!("let f = {}1;", closure.repeat(3000)), "8192 tokens");
    }
    assert_refused("", &format!("let f = {}1;", "|p, q| ".repeat(1500)), "256");
    assert_refused("", &format!("let x: {}", "Result<u8, ".repeat(3000)), "2048 `<`");
}

#[test]
fn long_lists_are_not_taken_for_nesting() {
    for item in [
        "a | b,",
        "a || b,",
        "|p, q| p | q,",
        "|| 1,",
        "A << 2,",
        "a <= b,",
        "f::<A, B>(),",
        "| A | B | C => a < b,",
    ] {
        let tokens = item.repeat(5000).parse().unwrap();
        check_nesting(&tokens).unwrap_or_else(|error| panic!("{item} {error}"));
    }
}

#[test]
fn a_search_for_an_impl_that_forks_is_refused() {
    let items = "trait A { fn f(&self) -> u32 { 1 } } struct L<T>(T); struct R<T>(T);
                 impl<T> A for T where L<T>: A, R<T>: A {}";
    assert_refused(items, "a.f();", "65536 steps");
    let items = "trait A { type B; } struct L<T>(T); struct R<T>(T);
                 impl<T> A for T { type B = (<L<T> as A>::B, <R<T> as A>::B); }";
    assert_refused(items, "let x: <u8 as A>::B;", "65536 steps");
}

#[test]
fn a_type_that_doubles_is_refused() {
    let lets = |line: &str| format!("let x = a; {}", line.repeat(60));
    assert_refused("", &lets("let x = (x, x);"), "16384 parts");
    assert_refused("", &lets("let x = Some((x, x));"), "512 parts");
    let aliases = doubling("type A0 = u8;", |n, m| format!("type A{n} = (A{m}, A{m});"));
    assert_refused(&aliases, "let x: A60;", "16384 parts");
    let defaults = doubling("struct A0;", |n, m| format!("struct A{n}<T = (A{m}, A{m})>(T);"));
    assert_refused(&defaults, "let x: A60;", "16384 parts");
}
