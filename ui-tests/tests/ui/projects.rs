//! Users' projects under the real tools.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::{env, fs};

const RUN: &str = "fn main() {
    let kernel = Mixed::new(&twinkernel::ComputeContext::cpu());
    assert_eq!(twinkernel::GpuKernel::execute(&kernel, 5).wait().unwrap(), mixed(5));
}";

pub struct Project(pub PathBuf);

pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

fn text(output: &Output) -> String {
    String::from_utf8_lossy(&[&output.stdout[..], &output.stderr].concat()).into_owned()
}

#[track_caller]
pub fn succeed(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{command:?}\n{}", text(&output));
    text(&output)
}

impl Project {
    /// A workspace whose root is the package `name`. `manifest` goes on from its dependencies.
    pub fn new(name: &str, edition: u32, manifest: &str) -> Self {
        let project = Self(Path::new(env!("CARGO_TARGET_TMPDIR")).join("projects").join(name));
        let _ = fs::remove_dir_all(&project.0);
        project.package(".", name, edition, &format!("{}{manifest}\n[workspace]", twinkernel()));
        project.write("Cargo.lock", &fs::read_to_string(repository().join("Cargo.lock")).unwrap());
        project
    }

    pub fn write(&self, file: &str, text: &str) {
        fs::create_dir_all(self.0.join(file).parent().unwrap()).unwrap();
        fs::write(self.0.join(file), text).unwrap();
    }

    pub fn package(&self, folder: &str, name: &str, edition: u32, rest: &str) {
        let package =
            format!("[package]\nname = '{name}'\nversion = '0.1.0'\nedition = '{edition}'");
        self.write(&format!("{folder}/Cargo.toml"), &format!("{package}\n[dependencies]\n{rest}"));
    }

    pub fn cargo(&self, arguments: &str) -> Command {
        let target = Path::new(env!("CARGO_TARGET_TMPDIR")).join("projects/target");
        let mut cargo = Command::new(env!("CARGO"));
        cargo
            .args(arguments.split(' '))
            .envs([("CARGO_NET_OFFLINE", "true"), ("CARGO_PROFILE_DEV_DEBUG", "false")]);
        cargo.current_dir(&self.0).env("CARGO_TARGET_DIR", target);
        cargo
    }

    #[track_caller]
    fn errors(&self, arguments: &str) -> String {
        let output = self.cargo(arguments).output().unwrap();
        assert!(!output.status.success(), "{}", text(&output));
        text(&output)
    }

    /// rustc, with the libraries that a build of the project has made.
    fn rustc(&self, libraries: &[&str]) -> Command {
        let messages = succeed(&mut self.cargo("build --message-format=json"));
        let mut rustc = Command::new("rustc");
        for name in libraries {
            let is_it =
                |word: &&str| word.ends_with(".rmeta") && word.contains(&format!("lib{name}-"));
            let library =
                Path::new(messages.split('"').find(is_it).unwrap()).with_extension("rlib");
            rustc.arg(format!("--extern={name}={}", library.display()));
            rustc.arg("-L").arg(library.parent().unwrap());
        }
        rustc.args(["--edition=2024", "--error-format=short", "-Awarnings", "-o", "program"]);
        rustc.current_dir(&self.0);
        rustc
    }
}

fn twinkernel() -> String {
    format!(
        "twinkernel = {{ path = {:?}, default-features = false }}\n",
        repository().join("runtime")
    )
}

fn piped(mut rustc: Command, source: &str) -> Output {
    let mut child = rustc.arg("-").stdin(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(source.as_bytes()).unwrap();
    child.wait_with_output().unwrap()
}

#[test]
fn every_cargo_command_works() {
    // Before 2024, rustdoc pipes each doc test to rustc. Since then, it merges them in one file.
    for edition in [2021, 2024] {
        let name = format!("commands{edition}");
        let project = Project::new(
            &name,
            edition,
            "base = { path = 'base', features = ['wide'] }
            [build-dependencies]\nbase = { path = 'base', features = ['other'] }",
        );
        project.package("base", "base", 2018, "[features]\nwide = []\nother = []");
        project.write("build.rs", "fn main() {}");
        project.write(
            "base/src/lib.rs",
            r#"pub const STEP: u32 = cfg!(feature = "wide") as u32 + 10 * cfg!(feature = "other") as u32;"#,
        );
        project.write("src/helpers.rs", "pub fn mix(x: u32) -> u32 {\n    x + base::STEP\n}\n");
        let kernel = |helper: &str| {
            format!("#[twinkernel::gpu_kernel]\npub fn mixed(x: u32) -> u32 {{ {helper}(x) }}")
        };
        let outside =
            format!("fn own(x: u32) -> u32 {{ {name}::helpers::mix(x) }}\n{}\n", kernel("own"));
        let example: String =
            format!("```\n# {outside}{RUN}\n```").lines().map(|it| format!("//! {it}\n")).collect();
        let test = format!("#[test]\n{RUN}");
        project.write(
            "src/lib.rs",
            &format!(
                "//! Docs.\n//!\n{example}\npub mod helpers;\n{}\n{test}",
                kernel("helpers::mix")
            ),
        );
        project.write("tests/outside.rs", &format!("{outside}{test}"));
        assert_eq!(succeed(&mut project.cargo("test")).matches("1 passed").count(), 3);
        for command in ["check --all-targets", "clippy --all-targets", "doc --no-deps"] {
            succeed(&mut project.cargo(command));
        }
        project.write("src/helpers.rs", "pub fn mix(x: u32) -> u32 {\n    x * 3\n}\n");
        assert_eq!(succeed(&mut project.cargo("test --lib")).matches("1 passed").count(), 1);
    }
}

#[test]
fn check_gives_one_error_for_one_cause() {
    let project = Project::new("checked", 2024, "");
    for (body, message) in [
        ("c.escape_unicode().len()", "`escape_unicode` of `char` is not available"),
        ("c.misspelt()", "no method named `misspelt`"),
        ("misspelt(c)", "cannot find function `misspelt`"),
        ("misspelt!(c)", "cannot find macro `misspelt`"),
        ("String::from(c).len()", "at src/lib.rs:1: fn far"),
    ] {
        let kernel = "#[twinkernel::gpu_kernel]\npub fn near(c: char) -> usize { far(c) }";
        project.write("src/lib.rs", &format!("fn far(c: char) -> usize {{ {body} }}\n{kernel}"));
        let errors = project.errors("check");
        assert!(errors.contains(message) && errors.contains("due to 1 previous error"), "{errors}");
    }
}

#[test]
fn what_a_procedural_macro_makes_is_never_guessed() {
    let project = Project::new("guessed", 2024, "maker = { path = 'maker' }");
    project.package("maker", "maker", 2024, "[lib]\nproc-macro = true");
    project.write(
        "maker/src/lib.rs",
        r#"use proc_macro::TokenStream;
        #[proc_macro] pub fn change(code: TokenStream) -> TokenStream { code.to_string().replace('1', "2").parse().unwrap() }
        #[proc_macro_attribute] pub fn changed(_: TokenStream, code: TokenStream) -> TokenStream { change(code) }"#,
    );
    let with = |items: &str, body: &str| {
        let kernel = format!("#[twinkernel::gpu_kernel] fn mixed(x: u32) -> u32 {{ x + {body} }}");
        project.write("src/main.rs", &format!("#![allow(unused)]\n{items}\n{kernel}\n{RUN}"));
    };
    let other = "mod other { pub fn one() -> u32 { 7 } } use other::*;";
    let (ty, one) =
        ("struct S; trait T { fn one() -> u32 { 7 } } impl T for S {}", "fn one() -> u32 { 1 }");
    for (items, body) in [
        (format!("#[maker::changed] {one}"), "one()"),
        (format!("{other} maker::change! {{ {one} }}"), "one()"),
        (format!("{ty} maker::change! {{ impl S {{ {one} }} }}"), "S::one()"),
        (format!("{ty} impl S {{ maker::change! {{ {one} }} }}"), "S::one()"),
        (String::new(), "maker::change!(1)"),
    ] {
        with(&items, body);
        let errors = project.errors("build");
        assert!(
            errors.contains("only `macro_rules!` can be") && errors.contains("due to 1 prev"),
            "{errors}"
        );
    }
    with(&format!("#[maker::changed] {one} maker::change! {{ const A: u32 = 1; }}"), "3");
    succeed(&mut project.cargo("run"));
}

#[test]
fn marks_serve_where_a_dependencys_source_is_gone() {
    let project = Project::new("gone", 2024, "shapes = { path = 'shapes' }");
    project.package("shapes", "shapes", 2024, &twinkernel());
    project.write("src/lib.rs", "");
    project.write(
        "shapes/src/lib.rs",
        "#[twinkernel::gpu] const SIDES: u32 = 4;
        #[twinkernel::gpu] pub mod square {
            pub struct Square(pub u32);
            pub trait Around { fn around(&self) -> u32; }
            impl Around for Square { fn around(&self) -> u32 { self.0 * super::SIDES } }
        }",
    );
    let program = format!(
        "use shapes::square::{{Around, Square}};
        #[twinkernel::gpu] fn own(x: u32) -> u32 {{ Square(x).around() }}
        #[twinkernel::gpu_kernel] fn mixed(x: u32) -> u32 {{ own(x) + 1 }}\n{RUN}"
    );
    project.write("program.rs", &program);
    let [mut from_file, from_pipe] = [(); 2].map(|()| project.rustc(&["twinkernel", "shapes"]));
    fs::remove_dir_all(project.0.join("shapes")).unwrap();
    succeed(from_file.arg("program.rs"));
    succeed(&mut Command::new(project.0.join("program")));
    let output = piped(from_pipe, &program);
    assert!(output.status.success(), "{}", text(&output));
    succeed(&mut Command::new(project.0.join("program")));
}

/// With no source, the macro has to assume what names mean. rustc must catch each wrong assumption.
#[test]
fn without_source_no_assumption_goes_unchecked() {
    let project = Project::new("piped", 2024, "");
    project.write("src/lib.rs", "");
    let files = fs::read_dir(repository().join("ui-tests/tests/without_source")).unwrap();
    for file in
        files.map(|entry| entry.unwrap().path()).filter(|it| it.extension().unwrap() == "rs")
    {
        let errors =
            text(&piped(project.rustc(&["twinkernel"]), &fs::read_to_string(&file).unwrap()));
        let snapshot = file.with_extension("stderr");
        if env::var("TRYBUILD").is_ok_and(|mode| mode == "overwrite") {
            fs::write(&snapshot, &errors).unwrap();
        }
        assert_eq!(errors, fs::read_to_string(snapshot).unwrap(), "{}", file.display());
    }
}
