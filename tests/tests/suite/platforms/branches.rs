//! Long runs of branches, which Mesa nests one inside the other. `build.rs` writes the kernels.

use twinkernel_tests::prelude::*;

include!(concat!(env!("OUT_DIR"), "/long_kernels.rs"));

#[test]
fn a_match_of_2000_arms() {
    check(ManyArms::new, many_arms, &Vec::from_iter(0..4100));
}

#[test]
fn five_hundred_early_returns() {
    check(ManyReturns::new, many_returns, &Vec::from_iter(0..600));
}

#[test]
fn five_hundred_checks_in_a_row() {
    let ring: Vec<usize> = (0..601).map(|at| (at + 1) % 601).collect();
    check(|c| ManyChecks::new(c, &ring), |at| many_checks(at, &ring), &[0, 7, 600]);
    on_every_backend(|context| {
        let line = |start| {
            let result = ManyChecks::new(context, &ring[..500]).execute(start).wait();
            result.unwrap_err().as_fault().unwrap().line()
        };
        let first = line(500);
        assert_eq!([499, 420, 1].map(|start| line(start) - first), [1, 80, 499]);
    });
}

#[test]
fn a_hundred_exits_from_nested_loops() {
    check(ManyExits::new, many_exits, &Vec::from_iter(0..400));
}

#[test]
fn sixty_ifs_inside_each_other() {
    check(ManyLevels::new, many_levels, &Vec::from_iter(0..560));
}
