//! Makes a failing program shorter, by delta debugging on its lines.
//!
//! A build costs about as much for one small program as for several, so many edits are tried at
//! once. An edit that breaks the program gives another failure than the first, and is dropped.

use crate::program::Program;
use std::collections::BTreeSet;
use std::ops::Range;

/// How many lines one build has, over all its edits. So the first cuts in a long program, which
/// make all later trials cheaper, are tried a few at a time.
const LINES_PER_BUILD: usize = 1200;

/// The lines that an edit takes away.
type Edit = BTreeSet<usize>;

/// Shrinks until no one edit keeps the failure. `still_fail` says of each program whether it fails
/// as the first did.
pub fn shrink<E>(
    mut program: Program,
    mut still_fail: impl FnMut(&[Program]) -> Result<Vec<bool>, E>,
) -> Result<Program, E> {
    loop {
        let mut removed = Edit::new();
        let mut edits = edits(&program.lines).into_iter();
        let mut keep_failure = |edits: Vec<Edit>| {
            let programs =
                edits.iter().zip(0..).map(|(edit, number)| without(&program, edit, number));
            let verdicts = still_fail(&programs.collect::<Vec<_>>())?;
            Ok(Vec::from_iter(
                edits.into_iter().zip(verdicts).filter_map(|(edit, fails)| fails.then_some(edit)),
            ))
        };
        loop {
            let count = LINES_PER_BUILD.div_ceil(program.lines.len() - removed.len() + 1);
            let untried = edits.by_ref().filter(|edit| !edit.is_subset(&removed));
            let trials: Vec<_> = untried.take(count).map(|edit| &edit | &removed).collect();
            if trials.is_empty() {
                break;
            }
            // Edits that each keep the failure may not do so together, so try ever more of them.
            let mut unions = keep_failure(trials)?;
            for index in 1..unions.len() {
                unions[index] = &unions[index] | &unions[index - 1];
            }
            unions.dedup();
            if unions.len() > 1 {
                let combined = keep_failure(unions.split_off(1))?;
                unions.extend(combined);
            }
            removed = unions.pop().unwrap_or(removed);
        }
        if removed.is_empty() {
            return Ok(program);
        }
        program = without(&program, &removed, program.number);
    }
}

fn without(program: &Program, edit: &Edit, number: u32) -> Program {
    let mut lines = Vec::new();
    // The ends of the blocks that are gone, though some of their lines are not.
    let mut unwrapped: Vec<usize> = Vec::new();
    for (index, line) in program.lines.iter().enumerate() {
        unwrapped.retain(|&end| index < end);
        if edit.contains(&index) {
            unwrapped.push(statement(&program.lines, index).end);
        } else {
            lines.push(line[depth(line).min(4 * unwrapped.len())..].to_owned());
        }
    }
    Program { lines, number, ..*program }
}

/// All edits, the largest first.
fn edits(lines: &[String]) -> Vec<Edit> {
    let mut edits = Vec::new();
    add_edits(lines, 0..lines.len(), &mut edits);
    edits.sort_by_key(|edit| std::cmp::Reverse(edit.len()));
    edits
}

fn add_edits(lines: &[String], block: Range<usize>, edits: &mut Vec<Edit>) {
    let first = (!block.is_empty()).then(|| statement(lines, block.start));
    let next = |last: &Range<usize>| (last.end < block.end).then(|| statement(lines, last.end));
    let statements: Vec<_> = std::iter::successors(first, next).collect();
    // Each statement, and then ever longer runs of them, so that a long block halves quickly.
    let run_lengths = std::iter::successors(Some(1), |len| Some(4 * len));
    for len in run_lengths.take_while(|&len| len == 1 || 2 * len <= statements.len()) {
        edits.extend(statements.chunks(len).map(|run| run.iter().cloned().flatten().collect()));
    }
    for Range { start, end } in statements.into_iter().filter(|statement| statement.len() > 2) {
        let heading = &lines[start];
        let is_open_loop = heading.contains("while ") || heading.ends_with("loop {");
        if !is_open_loop && depth(heading) > 0 && heading.ends_with('{') {
            edits.push([start, end - 1].into());
        }
        // The first line of an open loop is what makes it end.
        add_edits(lines, start + 1 + usize::from(is_open_loop)..end - 1, edits);
    }
}

/// A line, the deeper ones after it, and the line that closes those.
fn statement(lines: &[String], start: usize) -> Range<usize> {
    let is_deeper = |line: &&String| depth(line) > depth(&lines[start]);
    let end = start + 1 + lines[start + 1..].iter().take_while(is_deeper).count();
    let is_closed = lines.get(end).is_some_and(|line| {
        depth(line) == depth(&lines[start]) && line.trim_start().starts_with(['}', ';'])
    });
    start..end + usize::from(is_closed)
}

fn depth(line: &str) -> usize {
    line.len() - line.trim_start().len()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shrunk(text: &str, fails: impl Fn(&str) -> bool) -> String {
        let program =
            Program { lines: text.lines().map(str::to_owned).collect(), ..Program::new(0) };
        let still_fail = |programs: &[Program]| {
            Ok::<_, ()>(programs.iter().map(|program| fails(&program.lines.join("\n"))).collect())
        };
        shrink(program, still_fail).unwrap().lines.join("\n")
    }

    #[test]
    fn only_what_the_failure_needs_is_left() {
        let noise = "    noise();\n".repeat(100);
        let text = format!(
            "fn unused() {{\n}}\nfn run() {{\n{noise}    if x {{\n        other();\n        \
             first();\n    }}\n    second();\n}}"
        );
        let fails = |text: &str| text.contains("first") && text.contains("second");
        assert_eq!(shrunk(&text, fails), "fn run() {\n    first();\n    second();\n}");
    }

    #[test]
    fn one_of_two_causes_stays() {
        let text = "fn run() {\n    cause(1);\n    cause(2);\n}";
        assert_eq!(shrunk(text, |text| text.contains("cause")).lines().count(), 3);
    }

    #[test]
    fn a_loop_keeps_its_countdown() {
        let text = "fn run() {\n    while n > 0 {\n        n -= 1;\n        cause();\n    }\n}";
        assert_eq!(shrunk(text, |text| text.contains("cause")), text);
    }
}
