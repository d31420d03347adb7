//! What a build does again after an edit, and what it does only once.

use crate::projects::{Project, repository, succeed};
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::PathBuf;

/// Each kernel must agree with its plain function, and fault where that would panic.
const MAIN: &str = r#"#![allow(warnings)]
use twinkernel::prelude::*;
mod helpers;
const STEP: u32 = 3;
#[gpu_kernel]
fn first(x: u32) -> u32 {
    helpers::Wheel(x).turned() / x
}
#[gpu_kernel]
fn second(x: u32) -> u32 {
    let y = x + STEP + base::BASE + cfg!(feature = "more") as u32;
    y / x
}
#[gpu_kernel]
fn third(x: u32) -> u32 {
    helpers::share(x) + env!("WORD").len() as u32 + include_bytes!("table")[0] as u32
}
#[gpu_kernel]
fn fourth(x: u32) -> u32 {
    helpers::share(x) + 1
}
fn main() {
    let context = ComputeContext::cpu();
    macro_rules! check {
        ($($kernel:ident: $function:ident),*) => {$(
            let kernel = $kernel::new(&context);
            assert_eq!(kernel.execute(1).wait().unwrap(), $function(1));
            let Err(twinkernel::Error::Fault(fault)) = kernel.execute(0).wait() else { panic!() };
            let place = format!("{}:{}", fault.file(), fault.line());
            let usual = std::panic::take_hook();
            std::panic::set_hook(Box::new(|it| print!("{}:{} ", it.location().unwrap().file(), it.location().unwrap().line())));
            assert!(std::panic::catch_unwind(|| $function(0)).is_err());
            std::panic::set_hook(usual);
            println!("{place}");
        )*};
    }
    check!(First: first, Second: second, Third: third, Fourth: fourth);
}
"#;

const HELPERS: &str = "pub struct Wheel(pub u32);
pub trait Turn {
    fn turned(&self) -> u32 { 40 }
}
impl Wheel {
    pub fn turned(&self) -> u32 { self.0 + 7 }
}
pub fn unused() -> u32 { 1 }
fn before(x: u32) -> u32 { 1 / (x + 1) } fn idle() {} pub fn share(x: u32) -> u32 { before(x) + 60 / x }
";

struct Edited {
    project: Project,
    word: &'static str,
    arguments: &'static str,
}

impl Edited {
    fn new() -> Self {
        let manifest = "base = { path = 'base' }\n[features]\nmore = []";
        let project = Project::new("edited", 2024, manifest);
        project.package("base", "base", 2024, "");
        project.write("base/src/lib.rs", "pub const BASE: u32 = 100;");
        project.write("src/main.rs", MAIN);
        project.write("src/helpers.rs", HELPERS);
        project.write("src/table", "ab");
        Self { project, word: "one", arguments: "run --quiet" }
    }

    fn target(&self) -> PathBuf {
        self.project.0.with_file_name("target").join("debug")
    }

    fn cache(&self) -> BTreeMap<PathBuf, std::time::SystemTime> {
        let files = fs::read_dir(self.target().join("deps/twinkernel-cache")).into_iter().flatten();
        let stamp = |path: PathBuf| {
            // The other projects share the folder.
            let is_own = fs::read(&path).ok()?.windows(14).any(|it| it == b"src/helpers.rs");
            is_own.then_some((path.clone(), path.metadata().ok()?.modified().ok()?))
        };
        files.flatten().filter_map(|file| stamp(file.path())).collect()
    }

    /// Gives the program, and how many entries that name the helpers were written.
    #[track_caller]
    fn run(&self) -> (Vec<u8>, usize) {
        let before = self.cache();
        let mut cargo = self.project.cargo(self.arguments);
        let output = succeed(cargo.env("WORD", self.word).env("CARGO_INCREMENTAL", "0"));
        let places = Vec::from_iter(output.lines().take(4).filter_map(|it| it.split_once(' ')));
        assert!(places.len() == 4 && places.iter().all(|(a, b)| a == b), "{output}");
        let written = self.cache().into_iter().filter(|(file, at)| before.get(file) != Some(at));
        let program = self.target().join("edited").with_extension(std::env::consts::EXE_EXTENSION);
        (fs::read(program).unwrap(), written.count())
    }

    #[track_caller]
    fn edit(&self, file: &str, old: &str, new: &str) -> (Vec<u8>, usize) {
        let text = fs::read_to_string(self.project.0.join(file)).unwrap();
        assert!(text.contains(old), "{file} has no `{old}`");
        self.project.write(file, &text.replace(old, new));
        self.run()
    }
}

#[test]
fn an_edit_compiles_the_kernels_that_it_reaches() {
    let mut it = Edited::new();
    let (main, helpers) = ("src/main.rs", "src/helpers.rs");
    it.run();

    assert_eq!(it.edit(helpers, "{ 1 }", "{\n\n2\n}").1, 0);
    assert_eq!(it.edit(main, "let context", "\nlet context").1, 0);
    assert_eq!(it.edit(main, "u32 = 3", "u32 =\n\n4").1, 0);
    let (warm, written) = it.edit(main, "    y / x", "\n\n    y * 2 / x");
    assert_eq!(written, 0);
    it.cache().keys().for_each(|file| fs::remove_file(file).unwrap());
    let (cold, written) = it.edit(main, "mod helpers", "mod helpers");
    assert!(written > 0 && warm == cold);

    // Two divisions that had one line, and so one site, get a line each.
    it.edit(helpers, "idle() {}", "idle() {\n}");
    assert!(it.edit(helpers, "60 / x", "\n70 / x").1 > 0);
    it.edit(helpers, "self.0 + 7", "self.0 + 8");
    // A trait's method takes the place of the type's own, with no change to a body.
    it.edit(
        main,
        "mod helpers;",
        "mod helpers;\nuse helpers::Turn;\nimpl Turn for helpers::Wheel {}",
    );
    it.edit(helpers, "pub fn turned", "pub fn spun");
    // An impl counts though it stands in a function that no kernel calls.
    it.edit(helpers, "\n2\n", "impl Wheel { pub fn turned(&self) -> u32 { 50 } } 2");
    it.edit(helpers, "{ 50 }", "{ 51 }");

    it.edit("base/src/lib.rs", "100", "200");
    it.edit("src/table", "ab", "xyz");
    it.word = "three";
    it.run();
    it.arguments = "run --quiet --features more";
    it.run();
}

#[test]
fn the_macro_and_the_program_share_their_dependencies() {
    let project = Project::new("shared", 2024, "");
    let runtime = repository().join("runtime");
    project.package(".", "shared", 2024, &format!("twinkernel.path = {runtime:?}\n[workspace]"));
    project.write("src/lib.rs", "");
    let tree =
        succeed(&mut project.cargo("tree --quiet --edges normal --prefix none --format {p}:{f}"));
    let builds = BTreeSet::from_iter(tree.lines().map(|line| line.trim_end_matches(" (*)")));
    let packages =
        Vec::from_iter(builds.iter().filter_map(|build| Some(build.rsplit_once(':')?.0)));
    assert!(packages.iter().any(|package| package.starts_with("naga v")), "{tree}");
    assert_eq!(packages.windows(2).find(|pair| pair[0] == pair[1]), None);
}
