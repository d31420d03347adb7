//! Work past a device's dispatch and binding limits.

use super::assert_refused;
use super::kernels::{Increment, LookUp};
use twinkernel::__private::gpu_context_with_fallback;
use twinkernel_tests::prelude::*;

#[test]
fn each_item_past_the_dispatch_limit_runs_once() {
    #[gpu_kernel(workgroup_size(64))]
    fn bump(t: Thread, counts: &mut [u32]) {
        counts[t.index()] += 1;
    }

    let len = 65_535 * 64 + 1;
    on_backends(Backend::COMPILED, |context| {
        let mut counts = context.zeros(len).unwrap();
        Bump::new(context).launch(len, &mut counts).unwrap();
        Increment::new(context).map(InPlace, &mut counts).unwrap();
        assert!(counts.read().wait().unwrap() == vec![2; len]);
    });
}

#[test]
fn a_grid_with_more_private_memory_than_one_dispatch_has_runs_whole() {
    #[gpu_kernel(workgroup_size(16, 4))]
    fn recall(t: Thread, counts: &mut [u32]) {
        let mut notes = [0; 4096];
        notes[t.index() % 4096] = 1;
        counts[t.index()] += notes[(t.index() + counts.len()) % 4096];
    }

    // The first launch is sliced, and the later ones are not.
    on_backends(Backend::DEVICES, |context| {
        let mut counts = context.zeros(8192).unwrap();
        (0..4).for_each(|_| Recall::new(context).launch([128, 64], &mut counts).unwrap());
        assert!(counts.read().wait().unwrap() == [4; 8192]);
    });
}

#[test]
fn a_map_past_the_binding_limit_gives_all_results() {
    let len = (1 << 25) + 1;
    let numbers: Vec<u32> = (0..len + 2).collect();
    on_backends(Backend::DEVICES, |context| {
        let (kernel, len) = (Increment::new(context), len as usize);
        let (input, mut output) = (context.upload(&numbers).unwrap(), context.zeros(len).unwrap());
        kernel.map(&input.slice(1..=len), &mut output).unwrap();
        assert!(output.read().wait().unwrap() == numbers[2..]);
        assert!(kernel.execute_batch(&numbers[..len]).wait().unwrap() == numbers[1..=len]);
    });
}

#[test]
fn a_table_that_the_gpu_cannot_bind_is_run_on_the_cpu_only_by_execute() {
    needs_gpu!();
    let (strict, lenient) = (ComputeContext::gpu().unwrap(), gpu_context_with_fallback().unwrap());
    let limit = strict.device().limits().slice_bytes;
    let (len, limit) = (limit / 4 + 1, limit.to_string());
    let mut table = vec![0; len];
    table[len - 1] = 7;

    let kernel = LookUp::new(&strict, vec![0; len]);
    assert_eq!(kernel.fallback_reason(), None);
    assert_refused(kernel.execute(0).wait(), &["`table`", &limit]);

    let mut kernel = LookUp::new(&lenient, table);
    assert!(kernel.fallback_reason().unwrap().contains(&limit));
    assert_eq!((kernel.backend_provider(), kernel.is_gpu_accelerated()), ("CPU", false));
    assert_eq!(kernel.execute(len - 1).wait().unwrap(), 7);
    assert_refused(kernel.map(0..1, &mut lenient.zeros(1).unwrap()), &["`table`", &limit]);
    kernel.set_table(&[5]);
    assert_eq!((kernel.fallback_reason(), kernel.execute(0).wait().unwrap()), (None, 5));
    assert_eq!(kernel.backend_provider(), lenient.device().backend());
}

macro_rules! many_tables {
    ($function:ident, $kernel:ident: $($table:ident)+) => {{
        #[gpu_kernel(name = $kernel)]
        #[allow(clippy::too_many_arguments)]
        fn $function(index: usize, $($table: &[u32]),+) -> u32 {
            0 $(+ $table[index])+
        }

        |context: &ComputeContext| {
            let mut number = 0;
            $(number += 1; let $table = context.upload(&[0, number]).unwrap();)+
            $kernel::new(context, $($table),+).execute(1).wait()
        }
    }};
}

#[test]
fn many_slices_give_the_sum_or_name_the_limit() {
    let nine = many_tables!(nine, Nine: a b c d e f g h i);
    let forty = many_tables!(forty, Forty:
        a0 a1 a2 a3 a4 a5 a6 a7 a8 a9 b0 b1 b2 b3 b4 b5 b6 b7 b8 b9
        c0 c1 c2 c3 c4 c5 c6 c7 c8 c9 d0 d1 d2 d3 d4 d5 d6 d7 d8 d9);
    on_every_backend(|context| {
        for (sum, expected) in [(nine(context), 45), (forty(context), 820)] {
            if !is_refused(context, &sum) {
                assert_eq!(sum.unwrap(), expected);
            }
        }
    });
    needs_gpu!();
    assert_eq!(forty(&gpu_context_with_fallback().unwrap()).unwrap(), 820);
}
