//! Builds a job's ISPC and loads it, if `ispc` is on the path.

#![allow(unsafe_code)]

use crate::error::Result;
use libloading::Library;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::process::Command;
use std::sync::LazyLock;
use std::{env, ffi::c_void, fs};
#[cfg(target_arch = "x86_64")]
use twinkernel::__private::best_level;

/// Its version, if it is there.
static ISPC: LazyLock<Option<Vec<u8>>> = LazyLock::new(|| {
    let version = Command::new("ispc").arg("--version").output();
    let version = version.inspect_err(|error| eprintln!("No ISPC, so no rows for it: {error}"));
    version.ok().map(|output| output.stdout)
});

/// A `run` that declares fewer inputs is given this many all the same, which C's conventions allow.
const MOST_INPUTS: usize = 4;

type Input = *const c_void;
type Run = unsafe extern "C" fn(i32, i32, i32, *mut c_void, Input, Input, Input, Input);

pub struct Build {
    run: Run,
    _library: Library,
}

impl Build {
    /// `size` and `inputs` are those of the job whose source this is.
    pub fn run<T>(&self, first: usize, size: usize, part: &mut [T], inputs: &[&[u8]]) {
        let [first_item, end, size] = [first, first + part.len(), size]
            .map(|it| it.try_into().expect("ISPC counts in `int`"));
        let output = part.as_mut_ptr().wrapping_sub(first).cast();
        let [a, b, c, d]: [Input; MOST_INPUTS] = std::array::from_fn(|at| {
            inputs.get(at).map_or(std::ptr::null(), |input| input.as_ptr().cast())
        });
        // SAFETY: each source writes `output[first..end]` alone, and reads what the job's checked
        // plain function has read from the same inputs.
        unsafe { (self.run)(first_item, end, size, output, a, b, c, d) }
    }
}

/// One for each of the targets that a user would try on this processor.
pub fn builds(source: &str) -> Result<Vec<Build>> {
    let Some(version) = &*ISPC else { return Ok(Vec::new()) };
    targets().into_iter().map(|target| build(source, target, version)).collect()
}

fn targets() -> Vec<&'static str> {
    #[cfg(target_arch = "x86_64")]
    match (best_level().as_avx512().is_some(), best_level().as_avx2().is_some()) {
        (true, _) => {
            return vec!["avx2-i32x8", "avx2-i32x16", "avx512skx-i32x8", "avx512skx-i32x16"];
        }
        (_, true) => return vec!["avx2-i32x8", "avx2-i32x16"],
        _ => {}
    }
    vec!["host"]
}

/// The libraries are kept beside this program.
fn build(source: &str, target: &str, version: &[u8]) -> Result<Build> {
    let mut hasher = DefaultHasher::new();
    (source, version).hash(&mut hasher);
    let folder = env::current_exe()?.with_file_name("ispc-builds");
    let file = |extension| folder.join(format!("{:x}-{target}.{extension}", hasher.finish()));
    let [text, object, library] = ["ispc", "o", env::consts::DLL_EXTENSION].map(file);
    if !library.exists() {
        fs::create_dir_all(&folder)?;
        fs::write(&text, source)?;
        let options = ["-O3", "--pic", "--woff", &format!("--target={target}"), "-o"];
        succeed(Command::new("ispc").args(options).args([&object, &text]))?;
        succeed(Command::new("cc").args(["-shared", "-o"]).args([&library, &object]))?;
    }
    // SAFETY: the library has no code that runs when it is loaded, and `Job::ISPC` fixes `run`'s type.
    unsafe {
        let library = Library::new(library)?;
        Ok(Build { run: *library.get(b"run")?, _library: library })
    }
}

fn succeed(command: &mut Command) -> Result<()> {
    match command.status()? {
        status if status.success() => Ok(()),
        status => Err(format!("{command:?} ended with {status}").into()),
    }
}
