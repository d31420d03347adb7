//! Where the tests' files are. The variables are read at run time, so that a test binary can move.

use std::{env, path::PathBuf};

/// A path in the repository, such as the one that a fault names.
pub fn in_repository(path: &str) -> PathBuf {
    let package = env::var_os("CARGO_MANIFEST_DIR").unwrap_or(env!("CARGO_MANIFEST_DIR").into());
    PathBuf::from(package).join("..").join(path)
}

/// A folder to write in. Cargo gives `built_with` only to a test binary, and only while building it.
pub fn scratch(built_with: &str) -> PathBuf {
    env::var_os("CARGO_TARGET_TMPDIR").unwrap_or(built_with.into()).into()
}
