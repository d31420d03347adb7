use std::path::Path;
use std::{env, fs};

fn main() {
    let file = Path::new(&env::var_os("OUT_DIR").unwrap()).join("generated.rs");
    // As an editor on Windows would save it.
    fs::write(file, "\u{feff}pub const GENERATED: u32 = \"a\r\nb\".len() as u32;\r\n").unwrap();
}
