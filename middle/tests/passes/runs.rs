//! The version of a map for a run gives each lane's own result, unless it gives up.

use crate::generate::Random;
use crate::stages::{lower, samples};
use twinkernel_ir::interpreter::{Buffer, Mapper};
use twinkernel_ir::{KernelForm, Program};
use twinkernel_middle::passes::{Pipeline, RUN_LANES, RunProgram};

const TYPES: [&str; 5] = ["u32", "i32", "u64", "i64", "usize"];
const TABLE_LEN: u32 = 5000;

fn pick<T: Copy>(random: &mut Random, choices: &[T]) -> T {
    choices[random.below(choices.len())]
}

/// An expression that counts up with `i`, for the most part.
fn position(random: &mut Random, depth: u32) -> String {
    let Some(depth) = depth.checked_sub(1) else { return "i".into() };
    let (a, b, fixed) =
        (position(random, depth), position(random, depth / 2), shared(random, depth));
    match random.below(13) {
        0 | 1 => {
            let methods = ["wrapping_add", "wrapping_sub", "saturating_add", "saturating_sub"];
            format!("{a}.{}({fixed})", pick(random, &methods))
        }
        2 => format!("{a}.{}({})", pick(random, &["min", "max"]), pick(random, &[&fixed, &b])),
        3 => format!("({a} % {})", pick(random, &["w", "100"])),
        4 => format!("{a}.rem_euclid(w)"),
        5 => format!("({a} & {})", pick(random, &["w.wrapping_sub(1)", "255", "0x1fe"])),
        6 => format!("({a} as {} as T)", pick(random, &TYPES)),
        7 => format!("(if {} {{ {a} }} else {{ {fixed} }})", test(random, depth)),
        8 => format!("(if {} {{ {b} }} else {{ {a}.wrapping_add(7 / w) }})", test(random, depth)),
        9 => format!("stepped(({a}, {fixed}), w)"),
        10 => {
            format!("{{ let v = {a}; (v..=v.wrapping_add(2)).fold(0 as T, |all, at| all ^ at) }}")
        }
        11 => format!("{{ let mut v = 0 as T; if {} {{ v = {a} / 1 }} v }}", test(random, depth)),
        _ => a,
    }
}

/// An expression on which neighbours agree, for the most part.
fn shared(random: &mut Random, depth: u32) -> String {
    let inner = position(random, depth / 2);
    match random.below(7) {
        0 => format!("({inner} / w)"),
        1 => format!("({inner} >> 8)"),
        2 => format!("{inner}.wrapping_sub(i)"),
        _ => pick(random, &["w", "(0 as T)", "(1 as T)", "(90 as T)", "T::MAX", "T::MIN"]).into(),
    }
}

fn test(random: &mut Random, depth: u32) -> String {
    let (a, b, fixed) = (position(random, depth), position(random, 1), shared(random, depth));
    let (left, right) = pick(random, &[(&a, &fixed), (&fixed, &a), (&a, &b)]);
    format!("({left}) {} ({right})", pick(random, &["<", "<=", ">", ">=", "==", "!="]))
}

fn specialised(source: &str) -> (Program, Option<RunProgram>) {
    let program = lower(source);
    let optimised = Pipeline::new(program.clone()).optimise().unwrap();
    (program, Pipeline::new(optimised).specialise_for_runs().unwrap())
}

/// How many lanes the version for a run has done. All numbers are cut to the item's size.
#[track_caller]
fn lanes_done(general: &Program, run: &RunProgram, first: u64, uniforms: &[u64]) -> u32 {
    let KernelForm::Map { items, output } = &general.form else { panic!("not a map kernel") };
    let bytes = |number: u64| number.to_le_bytes()[..items[0].ty.size() as usize].to_vec();
    let uniforms: Vec<_> = uniforms.iter().flat_map(|&number| bytes(number)).collect();
    let table: Vec<_> = (0..TABLE_LEN).flat_map(|at| (at * at).to_le_bytes()).collect();
    let [mut general, mut run] = [general, &run.program].map(|program| {
        Mapper::new(program, &uniforms, vec![Buffer::Table { bytes: &table, len: TABLE_LEN }])
    });
    let result = |mapper: &mut Mapper| {
        let mut result = vec![0; output.size() as usize];
        mapper.run(0, &mut result, &|| false).unwrap().is_none().then_some(result)
    };
    let is_done = |lane: &u32| {
        general.set_item(0, &bytes(first.wrapping_add((*lane).into())));
        run.set_item(0, &bytes(first));
        run.set_item(1, &lane.to_le_bytes());
        let Some(actual) = result(&mut run) else { return false };
        assert_eq!(Some(actual), result(&mut general), "lane {lane} from {first}, {uniforms:?}");
        true
    };
    (0..RUN_LANES).filter(is_done).count() as u32
}

#[test]
fn generated_positions_agree() {
    const EDGES: [u64; 7] = [0, 90, 256, 1000, 1 << 31, 1 << 32, 1 << 63];
    const WIDTHS: [u64; 9] = [0, 1, 16, 90, 100, 256, 1000, 1 << 31, u64::MAX];
    let (kernels, mut done) = (samples(100), 0);
    for seed in 0..kernels {
        let random = &mut Random::new(seed as u64);
        let source = format!(
            "type T = {};
            #[inline(never)]
            fn stepped((at, by): (T, T), w: T) -> T {{ if at < w {{ return at }} at.wrapping_sub(by) }}
            fn kernel(i: T, #[uniform] w: T, #[uniform] start: T, table: &[u32]) -> (u64, u32) {{
                (({}) as u64, table[i.wrapping_sub(start) as usize])
            }}",
            pick(random, &TYPES),
            position(random, 3)
        );
        println!("{source}");
        let (general, Some(run)) = specialised(&source) else { continue };
        for _ in 0..40 {
            let near = pick(random, &[40, 400]);
            let first =
                pick(random, &EDGES).wrapping_add(random.below(near) as u64).wrapping_sub(20);
            let start = first.wrapping_sub(random.below(TABLE_LEN as usize + 20) as u64);
            done += lanes_done(&general, &run, first, &[pick(random, &WIDTHS), start]) as usize;
        }
    }
    assert!(done > 50 * kernels, "only {done} lanes passed their guards");
}

#[test]
fn usual_stencils_pass_their_guards_inside_a_row() {
    let bodies = [
        "if x == 0 || x + 1 >= w { 0 } else { table[i - 1] + table[i + 1] + table[i - w] }",
        "table[(y + 1) % w * w + (x + w - 1) % w]",
        "table[y * w + x.saturating_sub(1)] + table[y * w + (x + 1).min(w - 1)]",
        "let mut sum = 0; for at in x - 1..=x + 1 { sum += table[y * w + at] } sum",
        "let at = |dx: i32| table[y * w + (x as i32 + dx).clamp(0, w as i32 - 1) as usize]; at(-1) + at(1)",
        "table[y * w + (x as i32 - 1).rem_euclid(w as i32) as usize]",
    ];
    for body in bodies {
        let (general, run) = specialised(&format!(
            "fn kernel(i: usize, #[uniform] w: usize, table: &[u32]) -> u32 {{
                let (x, y) = (i % w, i / w); {body}
            }}"
        ));
        let run = run.unwrap_or_else(|| panic!("no version for a run: {body}"));
        assert_eq!(lanes_done(&general, &run, 3 * 70 + 20, &[70]), RUN_LANES, "{body}");
        assert_eq!(lanes_done(&general, &run, 3 * 70 + 60, &[70]), 0, "{body}");
    }
}
