//! Builds and runs a source file against the workspace's own build of `twinkernel`.
//!
//! Cargo runs once, and then each batch takes one call of rustc.

use crate::Result;
use serde_json::Value;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

const LIBRARIES: [&str; 3] = ["twinkernel", "twinkernel_tests", "arrayvec"];
const SOURCE: &str = "batch.rs";

/// A build, or the run of one program, that takes longer has hung.
const BUILD_PATIENCE: Duration = Duration::from_secs(600);
const RUN_PATIENCE: Duration = Duration::from_secs(120);

#[derive(Clone, Copy)]
pub enum Goal {
    /// Only rustc's verdict.
    Check,
    Build,
}

pub struct Toolchain {
    /// The file of each of [`LIBRARIES`].
    libraries: Vec<PathBuf>,
    dependencies: PathBuf,
    /// Holds the latest batch, for a look at the lines that a failure names. Each run has its own.
    folder: PathBuf,
}

impl Toolchain {
    pub fn prepare(is_optimised: bool, first_seed: u32) -> Result<Self> {
        let selection: &[&str] = match is_optimised {
            true => &["--profile=fuzz", "-p", "twinkernel", "-p", "twinkernel-tests"],
            // These alone have other features than the suite's build, so wgpu would be built again.
            false => &["--workspace"],
        };
        let build = Command::new(env!("CARGO"))
            .args(["build", "--lib", "--message-format=json-render-diagnostics"])
            .args(selection)
            .current_dir(env!("CARGO_MANIFEST_DIR"))
            .stderr(Stdio::inherit())
            .output()?;
        if !build.status.success() {
            return Err("the workspace does not build".into());
        }
        let messages = serde_json::Deserializer::from_slice(&build.stdout).into_iter();
        let messages: Vec<Value> = messages.collect::<serde_json::Result<_>>()?;
        let library = |name: &str| {
            let built = messages.iter().filter(|message| message["target"]["name"] == name);
            let mut files = built.filter_map(|message| message["filenames"].as_array()).flatten();
            let file = files.find_map(|file| file.as_str().filter(|it| it.ends_with(".rmeta")));
            // The attribute finds a library's source from its file in `deps`, and not from the copy.
            file.map(|file| Path::new(file).with_extension("rlib"))
                .ok_or_else(|| format!("cargo built no library `{name}`"))
        };
        let libraries =
            LIBRARIES.map(library).into_iter().collect::<std::result::Result<Vec<_>, _>>()?;
        let dependencies = libraries[0].with_file_name("");
        let folder = dependencies.with_file_name("fuzz").join(first_seed.to_string());
        fs::create_dir_all(&folder)?;
        Ok(Self { libraries, dependencies, folder })
    }

    /// The inner error is what rustc said.
    pub fn build(
        &self,
        source: &str,
        goal: Goal,
        overflow_checks: bool,
    ) -> Result<std::result::Result<(), String>> {
        fs::write(self.folder.join(SOURCE), source)?;
        let mut rustc = Command::new(std::env::var_os("RUSTC").unwrap_or("rustc".into()));
        rustc.args([SOURCE, "--edition=2024", "--error-format=short", "-Awarnings"]);
        rustc.args(matches!(goal, Goal::Check).then_some("--emit=metadata"));
        rustc.env("TWINKERNEL_TEST_LANES", "1");
        rustc.arg(format!("-Coverflow-checks={overflow_checks}"));
        rustc.arg(format!("-Ldependency={}", self.dependencies.display()));
        for (name, file) in LIBRARIES.iter().zip(&self.libraries) {
            rustc.arg(format!("--extern={name}={}", file.display()));
        }
        let (succeeded, output) = self.finish(rustc, BUILD_PATIENCE)?;
        Ok(if succeeded { Ok(()) } else { Err(output) })
    }

    /// Runs the last build's cases from `first` on, and gives all that it printed, however it ended.
    pub fn run(&self, first: usize) -> Result<String> {
        let program = self.folder.join(SOURCE).with_extension(std::env::consts::EXE_EXTENSION);
        let mut command = Command::new(program);
        command.arg(first.to_string());
        // Each shader runs once, so lavapipe gains nothing by caching it or by LLVM's passes.
        for (name, value) in [("GALLIVM_PERF", "nopt"), ("MESA_SHADER_CACHE_DISABLE", "true")] {
            command.env(name, std::env::var_os(name).unwrap_or(value.into()));
        }
        Ok(self.finish(command, RUN_PATIENCE)?.1)
    }

    /// Kills the command once it has printed nothing for as long as `patience`.
    fn finish(&self, mut command: Command, patience: Duration) -> Result<(bool, String)> {
        let path = self.folder.join("output.txt");
        let log = File::create(&path)?;
        let mut child =
            command.current_dir(&self.folder).stdout(log.try_clone()?).stderr(log).spawn()?;
        let (mut printed, mut silent_since) = (0, Instant::now());
        while child.try_wait()?.is_none() {
            let len = fs::metadata(&path)?.len();
            if len > printed {
                (printed, silent_since) = (len, Instant::now());
            }
            if silent_since.elapsed() > patience {
                child.kill()?;
            }
            std::thread::sleep(Duration::from_millis(20));
        }
        let status = child.wait()?;
        Ok((status.success(), format!("{}{status}", fs::read_to_string(path)?)))
    }
}

/// The line and the text of one of rustc's errors.
pub fn located_error(message: &str) -> Option<(usize, &str)> {
    let (line, _) = message.strip_prefix(SOURCE)?.strip_prefix(':')?.split_once(':')?;
    Some((line.parse().ok()?, message))
}
