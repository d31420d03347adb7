//! `random::Rng`.

use twinkernel::random::Rng;
use twinkernel_tests::prelude::*;

#[gpu_kernel]
fn block(seed: u64, stream: u64, number: u64) -> [u32; 4] {
    let mut rng = Rng::new(seed, stream).at_block(number);
    std::array::from_fn(|_| rng.next_u32())
}

/// From the file `kat_vectors` of D. E. Shaw Research's Random123.
#[test]
fn philox_gives_its_published_vectors() {
    let digits_of_pi = (0x299f_31d0_a409_3822, 0x0370_7344_1319_8a2e, 0x85a3_08d3_243f_6a88);
    let inputs = [(0, 0, 0), (u64::MAX, u64::MAX, u64::MAX), digits_of_pi];
    let expected = [
        [0x6627_e8d5, 0xe169_c58d, 0xbc57_ac4c, 0x9b00_dbd8],
        [0x408f_276d, 0x41c8_3b0e, 0xa20b_c7c6, 0x6d54_51fd],
        [0xd16c_fe09, 0x94fd_cceb, 0x5001_e420, 0x2412_6ea1],
    ];
    assert_eq!(inputs.map(|(seed, stream, number)| block(seed, stream, number)), expected);
    on_every_backend(|context| {
        assert_eq!(Block::new(context).execute_batch(&inputs).wait().unwrap(), expected);
    });
}

#[gpu_kernel]
fn draw(mut rng: Rng, n: u32) -> (Rng, (u32, u64, f32, f64), (f32, f64)) {
    let exact = (rng.below(n), rng.next_u64(), rng.uniform_f32(), rng.uniform_f64());
    let normal = (rng.normal_f32(), rng.normal_f64());
    (rng, exact, normal)
}

#[test]
fn a_generator_goes_on_where_the_host_left_it() {
    let start = |stream: u32| {
        // The low word of the block's number carries on the way.
        let mut rng = Rng::new(99, stream.into()).at_block(u64::from(u32::MAX) - 1);
        (0..stream % 4).for_each(|_| _ = rng.next_u32());
        (rng, 1 + stream * 1_000_003)
    };
    let inputs = Vec::from_iter((0..200).map(start));
    on_every_backend(|context| {
        let outputs = Draw::new(context).execute_batch(&inputs).wait().unwrap();
        for (&(rng, n), (next, exact, normal)) in inputs.iter().zip(outputs) {
            let plain = draw(rng, n);
            assert_eq!((next, exact), (plain.0, plain.1));
            assert!((normal.0 - plain.2.0).abs() < 1e-5 && (normal.1 - plain.2.1).abs() < 1e-13);
        }
        let never = Draw::new(context).execute((Rng::new(0, 0), 0)).wait();
        fault("no number is below 0", "rng.below(n)", 0).assert(never);
    });
}

#[test]
fn the_distributions_have_their_moments() {
    let mut rng = Rng::new(1, 2);
    let mut assert_moments = |draw: fn(&mut Rng) -> f64, mean: f64, variance: f64| {
        let values = Vec::from_iter((0..40_000).map(|_| (draw(&mut rng) - mean) / variance.sqrt()));
        let moment = |power| values.iter().map(|value| value.powi(power)).sum::<f64>() / 40_000.0;
        assert!(moment(1).abs() < 0.02 && (moment(2) - 1.0).abs() < 0.03, "{mean}, {variance}");
    };
    assert_moments(|rng| rng.below(6).into(), 2.5, 35.0 / 12.0);
    assert_moments(|rng| rng.uniform_f32().into(), 0.5, 1.0 / 12.0);
    assert_moments(Rng::uniform_f64, 0.5, 1.0 / 12.0);
    assert_moments(|rng| rng.normal_f32().into(), 0.0, 1.0);
    assert_moments(Rng::normal_f64, 0.0, 1.0);
}
