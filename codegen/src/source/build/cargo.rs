//! Finds a dependency's source and features in what Cargo keeps beside its compiled form.
//!
//! `cargo metadata` would merge the features of all builds of a crate, and so select code that the
//! plain function does not run. A fingerprint has those of the very build that is linked.

use super::Unit;
use super::fingerprint::Fingerprint;
use super::manifest::Manifest;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};
use std::{env, fs, thread};

/// Cargo starts a crate while its dependencies still generate code, and writes their fingerprints
/// only when they are done.
const PATIENCE: Duration = Duration::from_secs(600);

/// The compiled form of a crate.
#[derive(Clone)]
pub(in crate::source) enum Artifact {
    /// As `--extern` names it: `deps/lib<name>-<hash>.rlib`.
    File(PathBuf),
    /// As another's fingerprint names it, with the folder of that one's profile.
    Fingerprint { profile: PathBuf, hash: u64 },
}

/// One build of one library.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(in crate::source) struct Compiled {
    profile: PathBuf,
    pub(in crate::source) name: String,
    hash: String,
}

impl Artifact {
    pub(in crate::source) fn find(&self) -> Option<Compiled> {
        match self {
            Self::File(path) => {
                let stem = path.file_stem()?.to_str()?;
                // On Windows, the file of a procedural macro has no prefix.
                let stem =
                    if path.extension()? == "dll" { stem } else { stem.strip_prefix("lib")? };
                let (name, hash) = stem.rsplit_once('-').unwrap_or((stem, ""));
                let profile = path.parent()?.parent()?.to_owned();
                Some(Compiled { profile, name: name.to_owned(), hash: hash.to_owned() })
            }
            Self::Fingerprint { profile, hash } => {
                let wanted = format!("{:016x}", hash.swap_bytes());
                // Under `--target`, procedural macros are in the host's folder.
                let host = profile.parent()?.with_file_name(profile.file_name()?);
                waiting(|| {
                    [profile, &host].into_iter().find_map(|it| with_fingerprint(it, &wanted))
                })
            }
        }
    }
}

fn waiting<T>(attempt: impl Fn() -> Option<T>) -> Option<T> {
    let start = Instant::now();
    loop {
        match attempt() {
            // Without Cargo at work, nothing will change.
            None if start.elapsed() < PATIENCE && env::var_os("CARGO_MAKEFLAGS").is_some() => {
                thread::sleep(Duration::from_millis(25));
            }
            outcome => return outcome,
        }
    }
}

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}

fn hash_of(unit: &Path) -> Option<&str> {
    Some(unit.file_name()?.to_str()?.rsplit_once('-')?.1)
}

fn with_fingerprint(profile: &Path, wanted: &str) -> Option<Compiled> {
    let files = entries(&profile.join(".fingerprint")).flat_map(|unit| entries(&unit));
    files.filter(|file| file.extension().is_none()).find_map(|file| {
        let name = file.file_name()?.to_str()?.strip_prefix("lib-")?.replace('-', "_");
        let hash = hash_of(file.parent()?)?.to_owned();
        (fs::read_to_string(&file).ok()? == wanted).then(|| Compiled {
            profile: profile.to_owned(),
            name,
            hash,
        })
    })
}

impl Compiled {
    /// `None` if the source is gone, or Cargo did not build it.
    pub(in crate::source) fn unit(&self) -> Option<Unit> {
        let Self { profile, name, hash } = self;
        let rules = fs::read_to_string(profile.join(format!("deps/{name}-{hash}.d"))).ok()?;
        let root = first_prerequisite(&rules)?;
        // A path is relative if the package is in the workspace.
        let package = PathBuf::from(env::var_os("CARGO_MANIFEST_DIR").unwrap_or_default());
        let here = env::current_dir().ok()?;
        let folders = here.ancestors().chain(package.ancestors()).chain(profile.ancestors());
        let (folder, manifest) = folders.filter(|it| it.join(&root).is_file()).find_map(|it| {
            Some((it, Manifest::around(&it.join(&root)).filter(|found| found.library == *name)?))
        })?;
        let Fingerprint { features, dependencies } = self.fingerprint()?;
        let dependency =
            |(name, hash)| (name, Artifact::Fingerprint { profile: profile.clone(), hash });
        let variables =
            rules.lines().filter_map(|it| it.strip_prefix("# env-dep:")?.split_once('='));
        Some(Unit {
            name: name.clone(),
            version: manifest.version,
            edition: manifest.edition,
            is_proc_macro: manifest.is_proc_macro,
            root,
            folder: folder.to_owned(),
            root_text: None,
            settings: features.into_iter().map(|it| ("feature".to_owned(), Some(it))).collect(),
            environment: Some(
                variables.map(|(name, value)| (name.into(), value.replace("\\\\", "\\"))).collect(),
            ),
            dependencies: dependencies.into_iter().map(dependency).collect(),
        })
    }

    fn fingerprint(&self) -> Option<Fingerprint> {
        let mut units = entries(&self.profile.join(".fingerprint"));
        let unit = units.find(|unit| hash_of(unit) == Some(&self.hash))?;
        let file = unit.join(format!("lib-{}", self.name));
        let json = waiting(|| {
            // Cargo empties this file while it rebuilds.
            fs::metadata(&file).ok().filter(|it| it.len() > 0)?;
            fs::read_to_string(file.with_extension("json")).ok().filter(|text| text.ends_with('}'))
        })?;
        Fingerprint::read(&json)
    }
}

/// The root file, which the first rule of a dep-info file lists first.
fn first_prerequisite(rules: &str) -> Option<PathBuf> {
    let (_, files) = rules.lines().next()?.split_once(".d: ")?;
    let end = files.match_indices(' ').find(|(at, _)| !files[..*at].ends_with('\\'));
    Some(files[..end.map_or(files.len(), |(at, _)| at)].replace("\\ ", " ").into())
}
