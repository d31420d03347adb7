//! Map kernels over values on the host.

use super::assert_refused;
use super::kernels::{Increment, LookUp, Saxpy, Share, saxpy};
use std::sync::Arc;
use twinkernel::Error;
use twinkernel_tests::prelude::*;

#[test]
fn a_batch_of_any_length_is_in_order() {
    on_every_backend(|context| {
        let kernel = Saxpy::new(context, 3.0);
        for len in [0, 1, 2, 15, 16, 17, 255, 257, 5001] {
            let inputs: Vec<_> = (0..len).map(|i| (i as f32, 0.5)).collect();
            let expected: Vec<_> = inputs.iter().map(|&(x, y)| saxpy(x, y, 3.0)).collect();
            assert_eq!(kernel.execute_batch(&inputs).wait().unwrap(), expected);
            assert_eq!(pollster::block_on(kernel.execute_batch(&inputs)).unwrap(), expected);
            let mut outputs = vec![0.0; len];
            kernel.execute_batch_into(&inputs, &mut outputs).wait().unwrap();
            assert_eq!(outputs, expected);
        }
        assert_eq!(kernel.execute((1.0, 2.0)).wait().unwrap(), 5.0);
        let unequal = kernel.execute_batch_into(&[(0.0, 0.0)], &mut [0.0; 2]).wait();
        assert_refused(unequal, &["`inputs` has 1", "`outputs` has 2"]);
    });
}

#[test]
fn a_batch_of_many_pieces_gives_the_lowest_fault() {
    let mut inputs = vec![60; 2_500_000];
    on_backends(Backend::COMPILED, |context| {
        let kernel = Share::new(context);
        (inputs[2_200_001], inputs[2_400_000]) = (0, 0);
        let expected = fault("divide by zero", "120 / parts", 2_200_001);
        expected.assert(kernel.execute_batch(&inputs).wait().map(drop));
        expected.assert(pollster::block_on(kernel.execute_batch(&inputs)).map(drop));
        (inputs[2_200_001], inputs[2_400_000]) = (1, 2);
        let outputs = pollster::block_on(kernel.execute_batch(&inputs)).unwrap();
        assert!(outputs.iter().zip(&inputs).all(|(&output, input)| output == 120 / input));
        // The caller had the fault already.
        context.synchronize().wait().unwrap();
    });
}

#[test]
fn each_item_gets_its_own_result_or_fault() {
    let inputs: Vec<u32> =
        (0..700).map(|i| if [0, 1, 90, 699].contains(&i) { 0 } else { i }).collect();
    on_every_backend(|context| {
        let results = Share::new(context).execute_each(&inputs).wait().unwrap();
        assert_eq!(results.len(), inputs.len());
        for (item, (result, &parts)) in results.into_iter().zip(&inputs).enumerate() {
            match 120u32.checked_div(parts) {
                Some(expected) => assert_eq!(result.unwrap(), expected),
                None => fault("divide by zero", "120 / parts", item).assert(result),
            }
        }
    });
}

#[test]
fn twelve_parameters_each_get_their_column() {
    #[gpu_kernel]
    #[allow(clippy::too_many_arguments)]
    fn digits(
        a: u8,
        b: u16,
        c: u32,
        d: u64,
        e: i8,
        f: i16,
        g: i32,
        h: i64,
        (i, j): (u8, u8),
        k: bool,
        _: f32,
        l: f64,
    ) -> [u64; 12] {
        [
            a as u64, b as u64, c as u64, d, e as u64, f as u64, g as u64, h as u64, i as u64,
            j as u64, k as u64, l as u64,
        ]
    }

    let row = |n: u8| (n, 2, 3, 4, 5, 6, 7, 8, (9, n), n.is_multiple_of(2), 0.0, 12.0);
    check(Digits::new, digits, &(0..19).map(row).collect::<Vec<_>>());
}

#[test]
fn a_table_is_given_in_any_form() {
    on_every_backend(|context| {
        let values = vec![10, 20, 30];
        let upload = || context.upload(&values).unwrap();
        let (buffer, longer) = (upload(), context.upload(&[0, 10, 20, 30, 40]).unwrap());
        let owning: [LookUp<'static>; 6] = [
            LookUp::new(context, &values[..]),
            LookUp::new(context, &[10, 20, 30]),
            LookUp::new(context, &values),
            LookUp::new(context, values.clone()),
            LookUp::new(context, upload()),
            LookUp::new(context, Arc::new(upload())),
        ];
        let borrowing = [LookUp::new(context, &buffer), LookUp::new(context, longer.slice(1..4))];
        for kernel in owning.iter().chain(&borrowing) {
            assert_eq!(kernel.execute_batch(&[2, 0]).wait().unwrap(), [30, 10]);
            assert!(matches!(kernel.execute(3).wait(), Err(Error::Fault(_))));
        }
        let foreign = ComputeContext::cpu().upload(&values).unwrap();
        assert_refused(LookUp::new(context, &foreign).execute(0).wait(), &["`table`", "context"]);
    });
}

#[test]
fn a_shared_table_cannot_be_written_behind_the_kernel() {
    let context = ComputeContext::cpu();
    let mut table = Arc::new(context.upload(&[1]).unwrap());
    let kernel = LookUp::new(&context, Arc::clone(&table));
    assert!(Arc::get_mut(&mut table).is_none());
    drop(kernel);
    assert!(Arc::get_mut(&mut table).is_some());
}

#[test]
fn a_table_is_ready_before_the_batch_reads_it() {
    on_every_backend(|context| {
        let mut table = context.zeros::<u32>(3000).unwrap();
        for _ in 0..20 {
            Increment::new(context).map(InPlace, &mut table).unwrap();
        }
        assert_eq!(LookUp::new(context, &table).execute(2999).wait().unwrap(), 20);
    });
}

#[test]
fn setters_change_later_runs_only() {
    #[gpu_kernel]
    fn count(
        x: u32,
        context: &[u8],
        #[uniform] r#type: u8,
        unused: &[f32],
        #[uniform] id: u32,
    ) -> u32 {
        let _ = unused;
        x + context.len() as u32 * 10 + r#type as u32 * 100 + id * 1000
    }

    on_every_backend(|context| {
        let mut kernel = Count::new(context, &[], 0, &[], 0);
        let (mut first, copy) = (context.zeros(1).unwrap(), kernel.clone());
        kernel.map(1..2, &mut first).unwrap();
        kernel.set_context(vec![0, 0]);
        kernel.set_type(3);
        kernel.set_id(4);
        assert_eq!(kernel.execute(1).wait().unwrap(), 4321);
        assert_eq!((first.read().wait().unwrap()[0], copy.execute(1).wait().unwrap()), (1, 1));
    });
}

#[test]
fn each_instance_of_a_generic_kernel_has_its_own_code() {
    #[gpu_kernel(instances(<u8, 3>, <f32, 1>))]
    fn pick<T: Copy, const N: usize>(index: usize, table: &[T]) -> [T; N] {
        [table[index]; N]
    }

    on_every_backend(|context| {
        let (bytes, floats) =
            (Pick::<u8, 3>::new(context, &[4, 5]), Pick::<f32, 1>::new(context, &[0.5]));
        assert_eq!(bytes.execute(1).wait().unwrap(), [5; 3]);
        assert_eq!(floats.execute(0).wait().unwrap(), [0.5]);
        assert!(bytes.kernel_id().as_str().ends_with("::pick<u8, 3>"));
    });
}
