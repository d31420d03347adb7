use super::INPUTS;
use library::shapes::Turn;
use library::{Square, mix};
use twinkernel_test_library as library;
use twinkernel_tests::prelude::*;

/// Has the name of a private helper in the other crate.
#[gpu]
fn step(x: u32) -> u32 {
    x + 1
}

#[gpu_kernel]
fn helpers(x: u32) -> (u32, u32) {
    (mix(step(x)) ^ library::mix(x), library::unit_length(x))
}

#[test]
fn helpers_keep_their_private_items_and_their_own_features() {
    assert_eq!(helpers(2).1, 2001);
    check(Helpers::new, helpers, INPUTS);
}

#[gpu_kernel]
fn types(square: Square, turn: Turn) -> (Square, u32) {
    use library::Area;
    use library::shapes::Turn::*;
    match turn {
        Left => (Square::new(square.area()), 0),
        Right(times) => (square, times.area()),
    }
}

#[test]
fn types_travel_with_their_impls_and_private_fields() {
    check(
        Types::new,
        types,
        &pairs(&[Square::new(3), Square::new(0)], &[Turn::Left, Turn::Right(4)]),
    );
}

#[gpu_kernel]
fn picked(index: usize, table: &[f32]) -> f32 {
    library::pick(index, 0.0, table) + 1.0
}

#[test]
fn a_kernel_is_a_helper_too_and_faults_in_its_own_file() {
    check(|c| Picked::new(c, &[4.0]), |i| picked(i, &[4.0]), &[0]);
    check_fault(
        |c| Picked::new(c, &[4.0]),
        &[0, 1],
        fault("out of bounds", "table[index] * scale", 1),
    );
}

#[test]
fn another_crates_kernel_runs() {
    on_every_backend(|context| {
        let (values, mut bins) = (context.upload(&[1, 65, 2]).unwrap(), context.zeros(64).unwrap());
        library::Tally::new(context).launch(3, &values, &mut bins).unwrap();
        assert_eq!(bins.read().wait().unwrap()[..4], [0, 2, 1, 0]);
    });
}
