//! Map kernels over data on the device.

use super::assert_refused;
use super::kernels::{Increment, Saxpy};
use twinkernel_tests::prelude::*;

#[test]
fn sources_are_buffers_views_and_the_output() {
    on_every_backend(|context| {
        let kernel = Saxpy::new(context, 10.0);
        let x = context.upload(&[1.0, 2.0, 3.0]).unwrap();
        let mut y = context.zeros(3).unwrap();
        kernel.map((&x, &x), &mut y).unwrap();
        kernel.map((&x, InPlace), &mut y).unwrap();
        assert_eq!(y.read().wait().unwrap(), [21.0, 42.0, 63.0]);
        kernel.map((InPlace, InPlace), &mut y.slice_mut(2..)).unwrap();
        kernel.map((&x.slice(1..), x.slice(..2)), &mut y.slice_mut(..2)).unwrap();
        assert_eq!(y.read().wait().unwrap(), [21.0, 32.0, 693.0]);
        kernel.map((&x.slice(..0), InPlace), &mut context.zeros(0).unwrap()).unwrap();
    });
}

#[test]
fn a_range_of_any_integer_is_a_source() {
    #[gpu_kernel]
    fn gather(a: u8, b: i16, c: usize, d: i64) -> (u8, i16, usize, i64) {
        (a, b, c, d)
    }

    let wide = (1 << 32) - 100;
    let expected: Vec<_> =
        (0..=255).map(|i| (i, i16::from(i) - 9, usize::from(i) + 5, i64::from(i) + wide)).collect();
    on_able_backends(Backend::ALL, Gather::new, |context| {
        let mut output = context.zeros(256).unwrap();
        Gather::new(context)
            .map((0..=255, -9..247, 5..261, wide..wide + 256), &mut output)
            .unwrap();
        assert_eq!(output.read().wait().unwrap(), expected);
    });
}

#[test]
fn a_map_into_a_view_leaves_its_neighbours_alone() {
    #[gpu_kernel]
    fn add_bytes(a: u8, b: u8) -> u8 {
        a + b
    }

    let source: Vec<u8> = (0..40).collect();
    on_every_backend(|context| {
        let (kernel, input) = (AddBytes::new(context), context.upload(&source).unwrap());
        for (start, len) in pairs(&[0, 1, 3, 6], &[1, 2, 5, 33]) {
            let (mut output, mut expected) = (context.filled(40, 100u8).unwrap(), [100; 40]);
            let mut view = output.slice_mut(start..start + len);
            kernel.map((&input.slice(2..2 + len), InPlace), &mut view).unwrap();
            (0..len).for_each(|i| expected[start + i] += source[2 + i]);
            assert_eq!(output.read().wait().unwrap(), expected, "{len} from {start}");
        }
    });
}

#[test]
fn work_runs_in_order() {
    on_every_backend(|context| {
        let kernel = Increment::new(context);
        let (mut a, mut b) = (context.zeros::<u32>(3).unwrap(), context.zeros(3).unwrap());
        for round in 0..1200 {
            if round == 700 {
                a.write(&[1, 2, 3]).unwrap();
            }
            kernel.map(&a, &mut b).unwrap();
            std::mem::swap(&mut a, &mut b);
        }
        assert_eq!(a.read().wait().unwrap(), [501, 502, 503]);
    });
}

#[test]
fn mismatched_sources_are_refused() {
    on_every_backend(|context| {
        let kernel = Saxpy::new(context, 1.0);
        let (short, long) = (context.zeros(2).unwrap(), context.zeros(3).unwrap());
        let mut foreign = ComputeContext::cpu().zeros(3).unwrap();
        let mut output = context.filled(3, 7.0).unwrap();
        assert_refused(kernel.map((&long, &short), &mut output), &["`y` has 2", "output has 3"]);
        assert_refused(kernel.map((&foreign, &long), &mut output), &["`x`", "another context"]);
        assert_refused(kernel.map((&long, &long), &mut foreign), &["`output`", "another context"]);
        assert_refused(kernel.map((&long.slice(1..4), &long), &mut output), &["1..4"]);
        assert_eq!(output.read().wait().unwrap(), [7.0; 3]);
        let mut counts = context.zeros(3).unwrap();
        assert_refused(Increment::new(context).map(0..4, &mut counts), &["`x` has 4"]);
    });
}
