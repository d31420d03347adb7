//! What the speed of a shader depends on, as far as its text shows it.

use twinkernel_codegen::{__private::compile_text, to_wgsl};

/// The statements of each loop in `fn kernel` that has no loop inside it.
fn innermost_loops(source: &str) -> Vec<String> {
    let wgsl = to_wgsl(source, "kernel").unwrap_or_else(|error| panic!("{error}"));
    let function = wgsl.split("\nfn kernel(").nth(1).unwrap().split("\n}").next().unwrap();
    let lines: Vec<_> = function.lines().collect();
    let body = |start: usize| {
        let end = lines[start].replace("loop {", "}");
        let inside = lines[start + 1..].iter().take_while(|line| **line != end);
        inside.map(|line| line.trim()).collect::<Vec<_>>().join("\n")
    };
    let starts = (0..lines.len()).filter(|&at| lines[at].trim() == "loop {");
    starts.map(body).filter(|body| !body.contains("loop {")).collect()
}

/// It has no check, no clamp, and no counter or exit but those that the kernel wrote.
#[track_caller]
fn assert_bare(body: &str, exits: usize) {
    let extras = ["fault", "select(", "min(", "rounds", "launch."];
    assert!(extras.iter().all(|extra| !body.contains(extra)), "{body}");
    assert_eq!(
        (body.matches("break").count(), body.matches("if ").count()),
        (exits, exits),
        "{body}"
    );
}

#[test]
fn an_escape_loop_is_counted() {
    let loops = innermost_loops(
        "fn kernel(re: f32, im: f32, #[uniform] limit: u32) -> u32 {
            let (mut x, mut y, mut steps) = (0.0, 0.0, 0);
            while steps < limit && x * x + y * y <= 4.0 {
                (x, y) = (x * x - y * y + re, 2.0 * x * y + im);
                steps += 1;
            }
            steps
        }",
    );
    assert_eq!(loops.len(), 1);
    assert_bare(&loops[0], 2);
}

#[test]
fn an_iterator_chain_is_a_plain_loop() {
    let loops = innermost_loops(
        "fn kernel(x: f32, a: &[f32], b: &[f32]) -> f32 {
            a.iter().zip(b).map(|(a, b)| a * x + b).sum()
        }",
    );
    assert_eq!(loops.len(), 1);
    assert_bare(&loops[0], 1);
}

#[test]
fn affine_checks_are_lifted_into_a_choice_of_two_loops() {
    let loops = innermost_loops(
        "fn kernel(t: Thread, side: usize, a: &[f32], b: &[f32], product: &mut [f32]) {
            let (id, mut sum) = (t.global_id(), 0.0);
            for k in 0..side {
                sum += a[id.y * side + k] * b[k * side + id.x];
            }
            product[id.y * side + id.x] = sum;
        }",
    );
    let [fast, checked] = &loops[..] else { panic!("{loops:#?}") };
    assert_bare(fast, 1);
    assert_eq!(checked.matches("fault =").count(), 2, "{checked}");
}

#[test]
fn a_loop_over_a_tile_has_no_check_and_takes_one_root() {
    let loops = innermost_loops(
        "#[gpu_kernel(workgroup_size(16, 16))]
        fn kernel(t: Thread, a: &[f32], out: &mut [f32], #[shared] tile: &mut [[f32; 16]; 16]) {
            let (own, mut sum) = (t.local_id(), 0.0);
            for block in 0..a.len() / 256 {
                tile[own.y][own.x] = a[block * 256 + t.local_index()];
                t.barrier();
                for k in 0..16 {
                    sum += tile[own.y][k] * tile[k][own.x].sqrt().recip();
                }
                t.barrier();
            }
            out[t.index()] = sum;
        }",
    );
    // The loop around it has a copy without its check.
    assert_eq!(loops.len(), 2);
    for body in loops {
        assert_bare(&body, 1);
        assert!(body.contains("inverseSqrt(") && !body.contains(" / "), "{body}");
    }
}

#[test]
fn a_light_map_loads_several_items_before_it_stores_one() {
    let items_per_thread =
        |source| compile_text(source, "kernel").unwrap().interface.items_per_thread;
    assert_eq!(items_per_thread("fn kernel(x: f32, y: f32) -> f32 { 2.0 * x + y }"), 4);
    assert_eq!(items_per_thread("fn kernel(n: u32) -> u32 { (0..n).sum() }"), 1);
}
