//! Writes kernels that print with random format strings.

use rand::{Rng, SeedableRng, rngs::SmallRng, seq::IndexedRandom};

const INTEGER: &[&str] = &["", "?", "x", "X", "b", "o", "e", "E", "x?", "X?"];
const FLOAT: &[&str] = &["", "?", "e", "E"];
const TEXT: &[&str] = &["", "?"];
const COMPOUND: &[&str] = &["?", "?", "x?"];

/// An expression made of `bits` and `x`, with the traits that it has.
type Argument = (&'static str, &'static [&'static str]);

const KERNELS: &[(&str, &[Argument])] = &[
    (
        "integers",
        &[
            ("bits as u8", INTEGER),
            ("bits as i8", INTEGER),
            ("bits as i16", INTEGER),
            ("bits as u32", INTEGER),
            ("bits as i32", INTEGER),
            ("bits", INTEGER),
            ("bits as i64", INTEGER),
            ("bits as usize", INTEGER),
            ("(bits as i64 as i128) << 37", INTEGER),
        ],
    ),
    (
        "floats_and_text",
        &[
            ("x", FLOAT),
            ("x", FLOAT),
            ("f64::from_bits(bits)", FLOAT),
            ("bits % 2 == 0", TEXT),
            ("['a', 'é', '\\n', '🦀'][bits as usize % 4]", TEXT),
            ("[\"\", \"naïve\", \"a \\\"b\\\"\\n\"][bits as usize % 3]", TEXT),
        ],
    ),
    (
        "compounds",
        &[
            ("[bits as u8, 7, (bits >> 8) as u8]", COMPOUND),
            ("&[x; 6][..bits as usize % 4]", COMPOUND),
            ("(x, (bits as i16,), ())", COMPOUND),
            ("(bits % 3 > 0).then_some(x)", COMPOUND),
            ("shape(bits as u32, x)", COMPOUND),
            (
                "Scene { r#type: bits as u8, shapes: [shape(bits as u32, x), Shape::Empty], unit: Unit }",
                COMPOUND,
            ),
            ("u8::try_from(bits % 512)", COMPOUND),
        ],
    ),
];

const LINES: usize = 40;

pub fn source() -> String {
    let random = &mut SmallRng::seed_from_u64(18);
    let kernel = |(name, arguments): &(&str, &[(&str, &[&str])])| {
        let line = |position: usize| {
            let (argument, traits) = arguments[position % arguments.len()];
            let format = options(random) + traits.choose(random).unwrap();
            format!("    println!(\"{format} [{{:{format}}}]\", {argument});\n")
        };
        let lines: String = (0..LINES).map(line).collect();
        format!(
            "#[gpu_kernel]\nfn {name}(bits: u64, x: f32) -> u8 {{\n    let (width, digits) = \
             (bits as usize % 13, (bits >> 4) as usize % 5);\n{lines}    (width + digits) as u8 + u8::from(x > 0.0)\n}}\n"
        )
    };
    KERNELS.iter().map(kernel).collect()
}

fn options(random: &mut SmallRng) -> String {
    let choices: [&[&str]; 6] = [
        &["", "", "", "<", "^", ">", "*<", "é^", "0>"],
        &["", "", "+"],
        &["", "", "#"],
        &["", "", "0"],
        &["", "1", "9", "14", "width$"],
        &["", "", ".0", ".3", ".digits$"],
    ];
    choices.iter().map(|options| options[random.random_range(0..options.len())]).collect()
}
