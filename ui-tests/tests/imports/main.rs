//! No two modules import each other, directly or through others, in any crate of the workspace.
//!
//! An import counts against the two siblings that its ends lie in. A module and those inside it may
//! use each other, but a name that a parent only re-exports belongs to the module that defines it.

mod tree;

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::fs;
use std::path::{Path, PathBuf};
use tree::{ModulePath, Tree};

/// Its modules test that kernels can use such a cycle.
const CYCLIC_ON_PURPOSE: &str = "tests/tests/suite/linking/modules";

/// For each module, the siblings that it imports, each with one such import as evidence.
type Graph = BTreeMap<ModulePath, BTreeMap<ModulePath, String>>;

fn sibling_imports(tree: &Tree) -> Graph {
    let mut graph = Graph::new();
    for (from, to, name) in tree.imports() {
        let shared = from.iter().zip(&to).take_while(|(a, b)| a == b).count();
        if let (Some(user), Some(used)) = (from.get(..=shared), to.get(..=shared)) {
            let evidence = format!("`{}` uses `{}::{name}`", from.join("::"), to.join("::"));
            graph.entry(user.to_vec()).or_default().entry(used.to_vec()).or_insert(evidence);
        }
    }
    graph
}

/// The evidence for each step of the shortest way from `start` back to itself.
fn cycle_through<'g>(graph: &'g Graph, start: &ModulePath) -> Option<BTreeSet<&'g str>> {
    let (mut pending, mut seen) = (VecDeque::from([(start, BTreeSet::new())]), BTreeSet::new());
    while let Some((module, way)) = pending.pop_front() {
        for (next, evidence) in graph.get(module).into_iter().flatten() {
            let way = way.iter().copied().chain([evidence.as_str()]).collect();
            if next == start {
                return Some(way);
            } else if seen.insert(next) {
                pending.push_back((next, way));
            }
        }
    }
    None
}

/// Describes each cycle, but those among the modules that are `exempt`.
fn cycles(tree: &Tree, exempt: impl Fn(&ModulePath) -> bool) -> BTreeSet<String> {
    let graph = sibling_imports(tree);
    let due = graph.keys().filter(|module| !exempt(module));
    let found = due.filter_map(|module| cycle_through(&graph, module));
    found.map(|steps| Vec::from_iter(steps).join(", ")).collect()
}

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).into_iter().flatten().map(|entry| entry.unwrap().path())
}

/// The library, the programs and the tests of a package. A crate in one file has no cycle.
fn crate_roots(package: &Path) -> impl Iterator<Item = PathBuf> {
    let folders = entries(&package.join("src/bin")).chain(entries(&package.join("tests")));
    let programs = folders.chain([package.join("src")]).map(|folder| folder.join("main.rs"));
    programs.chain([package.join("src/lib.rs")]).filter(|root| root.is_file())
}

#[test]
fn no_two_modules_import_each_other() {
    let workspace = Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap();
    let (mut crates, mut report) = (0, String::new());
    for package in entries(workspace).filter(|package| package.join("Cargo.toml").is_file()) {
        for root in crate_roots(&package) {
            let shown = root.strip_prefix(workspace).unwrap();
            let exempt = |module: &ModulePath| {
                shown.with_file_name(module.join("/")).starts_with(CYCLIC_ON_PURPOSE)
            };
            crates += 1;
            for cycle in cycles(&Tree::read(&root), exempt) {
                report += &format!("\n{}: {cycle}", shown.display());
            }
        }
    }
    assert!(crates > 0, "found no crate in {}", workspace.display());
    assert!(report.is_empty(), "these modules import each other:{report}");
}

#[test]
fn a_cycle_is_found_however_it_is_spelled() {
    let count = |source: &str| cycles(&Tree::parse(source, Path::new("")), |_| false).len();
    let beside = |b: &str| {
        count(&format!(
            "pub use a::A; struct Own; mod a {{ pub struct A; use crate::b::B; }}
             mod b {{ pub struct B; {b} }}"
        ))
    };
    assert_eq!(beside("use super::Own;"), 0);
    assert_eq!(beside("use crate::a::{self, A};"), 1);
    assert_eq!(beside("use super::A;"), 1);
    assert_eq!(beside("use super::*; fn f(_: A) {}"), 1);
    assert_eq!(beside("mod inner { fn f() { assert!(super::super::a::A); } }"), 1);
    assert_eq!(count("mod a { use crate::b; } mod b { use crate::c; } mod c { use crate::a; }"), 1);
}
