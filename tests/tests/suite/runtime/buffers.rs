//! Transfers, views and their errors.

use super::{assert_refused, kernels::Increment};
use twinkernel::{Error, Result};
use twinkernel_tests::prelude::*;

#[test]
fn odd_sizes_come_back() {
    on_every_backend(|context| {
        for len in [0, 1, 3, 25] {
            let bytes: Vec<u8> = (1..=len).collect();
            let buffer = context.upload(&bytes).unwrap();
            assert_eq!((buffer.len(), buffer.is_empty()), (bytes.len(), len == 0));
            assert_eq!(buffer.read().wait().unwrap(), bytes);
            let mut back = vec![0; bytes.len()];
            buffer.read_into(&mut back).wait().unwrap();
            assert_eq!(back, bytes);
        }
    });
}

#[test]
fn a_read_has_the_contents_as_of_the_call() {
    on_backends(Backend::COMPILED, |context| {
        // The second is more than one transfer.
        for len in [5, 20 << 20] {
            let mut buffer = context.filled(len, 7u32).unwrap();
            let (before, part) = (buffer.read(), buffer.slice(1..3).read());
            Increment::new(context).map(InPlace, &mut buffer.slice_mut(..5)).unwrap();
            let after = buffer.slice(..5).read();
            drop(buffer);
            assert_eq!(after.wait().unwrap(), [8; 5]);
            assert_eq!(part.wait().unwrap(), [7; 2]);
            assert!(pollster::block_on(before).unwrap() == vec![7; len]);
        }
    });
}

#[test]
fn large_transfers_keep_their_order() {
    let values: Vec<u64> = (0..5_000_003).collect();
    on_backends(Backend::DEVICES_AND_CPU, |context| {
        let buffer = context.upload(&values).unwrap();
        assert!(buffer.read().wait().unwrap() == values);
        let mut back = vec![0; values.len() - 1];
        pollster::block_on(buffer.slice(1..).read_into(&mut back)).unwrap();
        assert!(back == values[1..]);
    });
}

/// Applies random operations to views of bytes, whose edges fall inside words.
#[test]
fn views_behave_as_slices_do() {
    const LEN: usize = 37;
    let steps = random(150, |rng| {
        let len = rng.random_range(0..12);
        let [to, from] = [(); 2].map(|()| rng.random_range(0..=LEN - len));
        (rng.random_range(0..3), to..to + len, from..from + len)
    });
    let source: Vec<u8> = (100..).take(LEN).collect();
    on_every_backend(|context| {
        let other = context.upload(&source).unwrap();
        let (mut buffer, mut model) = (context.zeros::<u8>(LEN).unwrap(), [0; LEN]);
        for (step, (operation, to, from)) in steps.iter().cloned().enumerate() {
            let (mut view, expected) = (buffer.slice_mut(to.clone()), &mut model[to]);
            match operation {
                0 => expected.fill(step as u8),
                _ => expected.copy_from_slice(&source[from.clone()]),
            }
            match operation {
                0 => view.fill(step as u8).unwrap(),
                1 => view.write(&source[from]).unwrap(),
                _ => view.copy_from(&other.slice(from)).unwrap(),
            }
            if step % 5 == 0 {
                assert_eq!(view.read().wait().unwrap(), expected, "step {step}");
                assert_eq!(buffer.read().wait().unwrap(), model, "step {step}");
            }
        }
    });
}

#[test]
fn a_view_of_a_view_counts_from_its_own_start() -> Result<()> {
    let mut buffer = ComputeContext::cpu().upload(&[0, 1, 2, 3, 4, 5])?;
    buffer.slice_mut(2..).slice_mut(1..=2).fill(9)?;
    assert_eq!(buffer.slice(1..5).slice(1..).read().wait()?, [2, 9, 9]);
    assert_refused(buffer.slice(1..3).slice(..3).read().wait(), &["0..3", "2 elements"]);
    Ok(())
}

#[test]
fn mistakes_are_errors_that_change_nothing() {
    on_every_backend(|context| {
        let mut buffer = context.upload(&[1u32, 2, 3]).unwrap();
        let foreign = ComputeContext::cpu().upload(&[0u32; 3]).unwrap();
        let (start, end) = (2, 1);
        assert_refused(buffer.write(&[1, 2]), &["2 elements", "3"]);
        assert_refused(buffer.read_into(&mut [0; 4]).wait(), &["4 elements", "3"]);
        assert_refused(buffer.copy_from(&context.zeros(4).unwrap()), &["4 elements", "3"]);
        assert_refused(buffer.copy_from(&foreign), &["another context"]);
        assert_refused(buffer.slice_mut(1..4).fill(0), &["1..4", "3 elements"]);
        assert_refused(buffer.slice(start..end).read().wait(), &["2..1"]);
        assert_refused(buffer.slice(..=usize::MAX).read().wait(), &["3 elements"]);
        for len in [usize::MAX, 1 << 58] {
            assert!(matches!(context.zeros::<u32>(len), Err(Error::OutOfMemory)));
        }
        assert_eq!(buffer.read().wait().unwrap(), [1, 2, 3]);
    });
}

#[test]
fn a_buffer_and_its_read_outlive_the_context() {
    for backend in Backend::selected() {
        let read = backend.context().upload(&[4, 5]).unwrap().read();
        assert_eq!(read.wait().unwrap(), [4, 5]);
    }
}

#[test]
fn a_cast_keeps_the_bytes_or_gives_the_buffer_back() {
    on_every_backend(|context| {
        let bytes = context.upload(&[1u8, 0, 2, 0, 3, 0]).unwrap();
        let refused = bytes.cast::<u32>().unwrap_err();
        assert_eq!(refused.to_string(), "a buffer of 6 bytes does not divide into elements of 4");
        let mut halves =
            refused.into_buffer().cast::<()>().unwrap_err().into_buffer().cast().unwrap();
        halves.slice_mut(2..).fill(9u16).unwrap();
        assert_eq!(halves.cast::<[u16; 3]>().unwrap().read().wait().unwrap(), [[1, 2, 9]]);
    });
}
