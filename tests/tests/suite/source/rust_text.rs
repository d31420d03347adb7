use super::{compile, folder};
use twinkernel::{Arguments, KernelLanguage::Rust, KernelSource};
use twinkernel_tests::{assert_refused, prelude::*};

#[test]
fn a_map_takes_its_items_as_buffers_and_faults_on_the_line_of_a_dependency() {
    let folder = folder(
        "rust",
        &[("pick.rs", "fn pick(from: &[u8], at: u32) -> u8 {\n from[at as usize] }")],
    );
    let text = "fn shift(at: u32, #[uniform] by: u8, table: &[u8]) -> u8 { pick(table, at) + by }";
    let source = KernelSource::new("shift", text, Rust);
    let source = source.with_include_paths([folder]).with_dependencies(["pick.rs"]);
    on_every_backend(|context| {
        let (kernel, table) = (compile(context, &source), context.upload(b"abc").unwrap());
        let run = |threads: usize, items: &[u32]| {
            let (items, mut out) = (context.upload(items)?, context.zeros::<u8>(items.len())?);
            let given =
                Arguments::new().buffer("at", &items).value("by", 1u8).buffer("table", &table);
            kernel.launch(threads, given.buffer_mut("return", &mut out))?;
            out.read().wait()
        };
        assert_eq!(run(3, &[2, 0, 1]).unwrap(), b"dbc");
        assert_eq!(run(0, &[]).unwrap(), b"");
        assert_refused(run(2, &[2, 0, 1]), &["`at` has 3", "the grid has 2"]);
        assert_refused(run(2, &[0, 3]), &["pick.rs:2", "thread 1", "out of bounds"]);
    });
}

#[test]
fn a_map_wraps_and_clears_an_old_fault() {
    let source = KernelSource::new("mix", "fn mix(x: u32) -> u32 { 6 / x * 4_000_000_000 }", Rust);
    on_backends(Backend::COMPILED, |context| {
        let (kernel, mut out) = (compile(context, &source), context.zeros::<u32>(1).unwrap());
        let mut run = |x: u32| {
            let x = context.upload(&[x])?;
            kernel.launch(1, Arguments::new().buffer("x", &x).buffer_mut("return", &mut out))?;
            out.read().wait()
        };
        assert_refused(run(0), &["divide by zero"]);
        assert_eq!(run(2).unwrap(), [4_000_000_000u32.wrapping_mul(3)]);
    });
}

#[test]
fn a_grid_has_shared_memory_and_barriers() {
    let text = "
        use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

        #[gpu_kernel(workgroup_size(4))]
        fn reverse(t: Thread, values: &mut [i32], groups: &[AtomicU32], #[shared] tile: &mut [i32]) {
            tile[t.local_index()] = values[t.index()];
            t.barrier();
            values[t.index()] = tile[3 - t.local_index()];
            groups[0].fetch_max(t.group_index() as u32 + 1, Relaxed);
        }";
    on_every_backend(|context| {
        let mut values = context.upload(&[1, 2, 3, 4, 5, 6, 7, 8]).unwrap();
        let mut groups = context.zeros::<u32>(1).unwrap();
        let given =
            Arguments::new().buffer_mut("values", &mut values).buffer_mut("groups", &mut groups);
        let grid = KernelLaunchParameters::new(8).with_dynamic_shared_bytes(16);
        compile(context, &KernelSource::new("reverse", text, Rust)).launch(grid, given).unwrap();
        assert_eq!(values.read().wait().unwrap(), [4, 3, 2, 1, 8, 7, 6, 5]);
        assert_eq!(groups.read().wait().unwrap(), [2]);
    });
}

#[test]
fn text_that_rustc_would_refuse_is_an_error() {
    for (text, cause) in [
        ("fn other(x: u32) -> u32 { x }", "k: there is no function `k`"),
        ("fn k(x: u32) -> f32 {\nx }", "k:2: "),
        ("fn k(x: u32) -> u32 {\nx.sqr() }", "k:2: "),
        ("fn k(x: u32) -> u32 { x ", "k:1: "),
        ("fn k(x: u32) -> u32 {\nvec![x];\nBox::new(x) }", "\nk:3: a kernel has no heap"),
        ("fn k(t: Thread, table: &[u32]) {\ntable[0] = 1; }", "k:2: "),
        ("fn k(x: u32, table: &[u32]) -> u32 {\ntable[0] = 1; x }", "k:2: "),
        ("fn k(r#return: u32) -> u32 { r#return }", "names the output"),
        (&format!("fn k(x: u32) -> u32 {{ {}x }}", "return ".repeat(8000)), "k:1: "),
        (&format!("fn k(x: u32) -> u32 {{\nx{} }}", ".max(1)".repeat(300)), "k:2: "),
        (&format!("fn k(x: u32) -> u32 {{\nx{} }}", " as u32".repeat(300)), "k:2: "),
        (&format!("fn k(x: u32) -> u32 {{ {}x }}", "x = ".repeat(500_000)), "8192 tokens"),
    ] {
        let source = KernelSource::new("k", text, Rust);
        assert_refused(ComputeContext::cpu().compile(&source).wait(), &[cause]);
    }
}
