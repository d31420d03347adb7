//! Compares `public-api.txt` with what rustdoc shows. `TWINKERNEL_OVERWRITE=1` writes it anew.

use std::path::{Path, PathBuf};
use std::{env, fs, process::Command};

/// The last has one kernel of each form, for what the attribute generates.
const PACKAGES: [&str; 3] = ["twinkernel", "twinkernel-codegen", "twinkernel-ui-tests"];

#[test]
fn the_listing_is_current() {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["doc", "--quiet", "--no-deps", "--all-features", "--target-dir"]).arg(target());
    cargo.args(PACKAGES.map(|package| format!("--package={package}")));
    assert!(cargo.env("RUSTDOCFLAGS", "-D warnings").status().unwrap().success());

    let mut listing = String::new();
    for name in PACKAGES.map(|package| package.replace('-', "_")) {
        list_module(&target().join("doc").join(&name), &name, &mut listing);
    }
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("public-api.txt");
    if env::var_os("TWINKERNEL_OVERWRITE").is_some_and(|value| value == "1") {
        return fs::write(path, listing).unwrap();
    }
    let committed = fs::read_to_string(path).unwrap();
    let difference = committed.lines().zip(listing.lines()).find(|(old, new)| old != new);
    assert!(committed.lines().eq(listing.lines()), "the public API has changed: {difference:#?}");
}

fn target() -> &'static Path {
    Path::new(env!("CARGO_TARGET_TMPDIR")).parent().unwrap()
}

fn list_module(folder: &Path, module: &str, listing: &mut String) {
    let mut paths: Vec<PathBuf> = folder.read_dir().unwrap().map(|it| it.unwrap().path()).collect();
    paths.sort();
    for path in paths {
        let name = path.file_name().unwrap().to_str().unwrap();
        if path.is_dir() {
            list_module(&path, &format!("{module}::{name}"), listing);
        } else if name.ends_with(".html") {
            let lines = declarations(&fs::read_to_string(&path).unwrap());
            if !lines.is_empty() {
                *listing += &format!("{module}: {}\n\n", lines.join("\n    "));
            }
        }
    }
}

/// An item or a module's re-exports, then its impls and their own methods.
fn declarations(page: &str) -> Vec<String> {
    let page = page.split("id=\"blanket-implementations\"").next().unwrap();
    let mut lines = Vec::new();
    for part in page.split("<pre class=\"rust item-decl\">").skip(1) {
        lines.push(text(part.split("</pre>").next().unwrap()));
    }
    for part in page.split("<dt id=\"reexport.").skip(1) {
        lines.push(text(part.split_once('>').unwrap().1.split("</dt>").next().unwrap()));
    }
    for section in page.split("<section ").skip(1) {
        let (attributes, rest) = section.split_once('>').unwrap();
        let Some((_, header)) =
            rest.split("</section>").next().unwrap().split_once("class=\"code-header\">")
        else {
            continue;
        };
        // Which of these there are depends on the compiler's version.
        let is_unstable =
            ["Freeze", "Unpin", "UnwindSafe", "Structural"].iter().any(|it| header.contains(it))
                && header.starts_with("impl");
        if !attributes.contains("trait-impl") && !is_unstable {
            lines.push(text(header));
        }
    }
    lines
}

fn text(html: &str) -> String {
    let spaced = html.replace("<div", " <div");
    let plain: String =
        spaced.split('<').map(|it| it.split_once('>').map_or(it, |it| it.1)).collect();
    let entities =
        [("&lt;", "<"), ("&gt;", ">"), ("&#39;", "'"), ("&quot;", "\""), ("&amp;", "&"), ("ⓘ", "")];
    let plain = entities.iter().fold(plain, |text, (entity, plain)| text.replace(entity, plain));
    plain.split_whitespace().collect::<Vec<_>>().join(" ")
}
