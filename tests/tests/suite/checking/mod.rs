//! The reference backend and `verify`.

mod overflow;
mod race_rules;
mod removed_barriers;
mod verify_grid;
mod verify_map;

use std::fs;
use twinkernel::{Finding, FindingKind, Report};

/// The text of a line that a finding names.
fn source_line(file: &str, line: u32) -> String {
    let path = twinkernel_tests::paths::in_repository(file);
    let source = fs::read_to_string(path).expect("a finding names a file of the suite");
    source.lines().nth(line as usize - 1).expect("and a line of that file").to_owned()
}

#[track_caller]
fn assert_at(finding: &Finding, kind: FindingKind, code: &str) {
    let line = source_line(finding.file().unwrap(), finding.line().unwrap());
    assert!(finding.kind() == kind && line.contains(code), "{finding}\non the line `{line}`");
}

/// Asserts that the report has these races and nothing else. Each is a parameter's name and some
/// code of both lines, in either order.
#[track_caller]
fn assert_races(report: &Report, races: &[(&str, &str, &str)]) {
    assert_eq!(report.findings().len(), races.len(), "{report}");
    for &(memory, one, other) in races {
        let is_found = report.findings().iter().filter_map(Finding::race).any(|race| {
            let [first, second] =
                race.accesses().each_ref().map(|it| source_line(it.file(), it.line()));
            let are_at = |one, other| first.contains(one) && second.contains(other);
            race.memory() == memory && (are_at(one, other) || are_at(other, one))
        });
        assert!(is_found, "no race on `{memory}` between `{one}` and `{other}`: {report}");
    }
}
