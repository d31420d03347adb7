//! Reads the command line of the process that has loaded the macro.

use super::target::Target;
use super::{Artifact, Build, Unit, doctest, edition, setting};
use crate::hash::hash;
use std::path::{Path, PathBuf};
use std::{env, fs, sync::LazyLock};

/// The options of rustc that take no value.
const FLAGS: &[&str] = &["--test", "--verbose", "-O", "-g", "-v"];

/// What runs the macro.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Host {
    /// rustc, which will generate code.
    Build,
    /// rustc as in `cargo check`.
    Check,
    /// rustdoc or an editor. Neither runs a kernel, and an editor's files may be unsaved.
    Reader,
}

impl Host {
    pub(crate) fn current() -> Self {
        let program = PathBuf::from(env::args_os().next().unwrap_or_default());
        let program = program.file_stem().unwrap_or_default().to_string_lossy();
        if ["rustdoc", "rust-analyzer", "proc-macro-srv"].iter().any(|name| program.contains(name))
        {
            return Self::Reader;
        }
        let options = options();
        let mut outputs = values(options, "--emit").flat_map(|list| list.split(',')).peekable();
        let is_unasked = outputs.peek().is_none();
        let makes_code =
            outputs.any(|it| !it.starts_with("metadata") && !it.starts_with("dep-info"));
        if is_unasked || makes_code { Self::Build } else { Self::Check }
    }
}

/// What a cache needs to know of this run of rustc.
pub(crate) struct Invocation {
    pub(crate) outputs: PathBuf,
    /// Tells the crate, with its features and profile, from others in `outputs`.
    pub(crate) unit: Vec<String>,
    /// A hash of the options, and of the size and time of each dependency. Cargo builds one of those
    /// anew whenever it builds this macro anew.
    pub(crate) compiler: u64,
}

impl Invocation {
    /// `None` unless a build tool such as cargo gives the folder for the outputs.
    pub(crate) fn current() -> Option<&'static Self> {
        static CURRENT: LazyLock<Option<Invocation>> = LazyLock::new(Invocation::read);
        CURRENT.as_ref()
    }

    fn read() -> Option<Self> {
        let options = options();
        let codegen = |name| values(options, "-C").find_map(|option| option.strip_prefix(name));
        let stamp = |option: &str| {
            let file = fs::metadata(option.split_once('=')?.1).ok()?;
            Some((file.len(), file.modified().ok()?))
        };
        let stamps: Vec<_> = values(options, "--extern").filter_map(stamp).collect();
        let is_shown = |name: &str| name == "--json" || name == "--diagnostic-width";
        let deciding = Vec::from_iter(options.iter().filter(|(name, _)| !is_shown(name)));
        let unit = values(options, "--crate-name").chain([codegen("metadata=")?]);
        Some(Self {
            outputs: values(options, "--out-dir").last().filter(|_| !stamps.is_empty())?.into(),
            unit: unit.map(str::to_owned).collect(),
            compiler: hash((stamps, deciding)),
        })
    }
}

/// Whether `cfg(debug_assertions)` is sure to hold.
pub(crate) fn has_debug_assertions() -> bool {
    let options = options();
    let codegen = || values(options, "-C").chain(values(options, "--codegen"));
    let is_optimised = values(options, "-O").next().is_some()
        || codegen().any(|option| option.starts_with("opt") && !option.ends_with("=0"));
    let given = codegen().filter(|option| option.replace('_', "-").starts_with("debug-assertions"));
    let is_cargos = values(options, "--out-dir").next().is_some();
    is_cargos && given.last().map_or(!is_optimised, |option| option.ends_with("=on"))
}

/// Each option with its value. An argument that is no option has an empty name.
fn options() -> &'static [(String, String)] {
    static OPTIONS: LazyLock<Vec<(String, String)>> = LazyLock::new(read_options);
    &OPTIONS
}

fn read_options() -> Vec<(String, String)> {
    let expand = |word: std::ffi::OsString| {
        let word = word.to_string_lossy().into_owned();
        match word.strip_prefix('@').map(fs::read_to_string) {
            Some(Ok(lines)) => lines.lines().map(str::to_owned).collect(),
            _ => vec![word],
        }
    };
    let (mut words, mut options) = (env::args_os().skip(1).flat_map(expand), Vec::new());
    while let Some(word) = words.next() {
        let attached = match word.starts_with("--") {
            true => word.split_once('='),
            false => word.split_at_checked(2).filter(|(_, value)| !value.is_empty()),
        };
        options.push(match attached {
            _ if word == "-" || !word.starts_with('-') => (String::new(), word),
            Some((name, value)) => (name.to_owned(), value.to_owned()),
            None if FLAGS.contains(&word.as_str()) => (word, String::new()),
            None => (word, words.next().unwrap_or_default()),
        });
    }
    options
}

fn values<'a>(options: &'a [(String, String)], name: &'a str) -> impl Iterator<Item = &'a str> {
    options.iter().filter(move |(own, _)| own == name).map(|(_, value)| value.as_str())
}

impl Build {
    /// `None` if the process is no compiler, or its input is no file.
    pub(in crate::source) fn current() -> Option<Self> {
        let options = options();
        let values = |name| values(options, name);
        // clippy's first argument is the path of rustc.
        let (root, root_text) = match values("").last()? {
            "-" => doctest::source().map(|(path, text)| (path, Some(text)))?,
            path => (Path::new(path).is_file().then(|| PathBuf::from(path))?, None),
        };
        let is_test = values("--test").map(|_| "test");
        let dependency = |option: &str| {
            let (name, path) = option.split_once('=')?;
            Some((name.rsplit(':').next()?.to_owned(), Artifact::File(path.into())))
        };
        let own = Unit {
            name: values("--crate-name").last().unwrap_or_default().to_owned(),
            version: String::new(),
            edition: edition(values("--edition").last().unwrap_or("2015")),
            is_proc_macro: false,
            root,
            folder: env::current_dir().ok()?,
            root_text,
            settings: values("--cfg").chain(is_test).map(setting).collect(),
            environment: None,
            dependencies: values("--extern").filter_map(dependency).collect(),
        };
        let remaps = values("--remap-path-prefix").filter_map(|pair| pair.rsplit_once('='));
        let remaps = remaps.map(|(from, to)| (from.into(), to.into())).collect();
        Some(Self { own, remaps, target: Target::new(options) })
    }
}
