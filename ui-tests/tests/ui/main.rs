//! `TRYBUILD=overwrite cargo test --test ui` writes the expected messages anew.

mod projects;
mod public_api;
mod rebuilds;

#[test]
fn messages() {
    let cases = trybuild::TestCases::new();
    // With a passing case, trybuild builds and does not just check. Some messages need that.
    cases.pass("tests/accepted/*.rs");
    cases.compile_fail("tests/refused/*.rs");
}
