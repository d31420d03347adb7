//! Kinds of fault that compilers like this one are known to have.

use super::small;
use twinkernel_tests::prelude::*;

#[gpu]
fn next(calls: &mut u32) -> u32 {
    *calls += 1;
    *calls * 10
}

#[gpu]
fn raised(mut x: u32) -> u32 {
    x += 5;
    x
}

#[gpu]
fn first_factor_pair(n: u32) -> u32 {
    for a in 2..n {
        for b in 2..n {
            if a * b == n {
                return a;
            }
        }
    }
    0
}

#[gpu_kernel]
fn variables(zero: u32) -> [u32; 9] {
    let shadowed = {
        let x = 2.5f32 + zero as f32;
        let x = x as u32;
        {
            let x = 9;
            assert_eq!(x, 9);
        }
        x
    };
    let mut fresh_in_each_round = zero;
    for k in 0..4 + zero as usize {
        let mut a = [0; 4];
        a[k] += 1;
        fresh_in_each_round += a.iter().sum::<u32>();
    }
    let mut left_from_a_match = 0;
    for k in zero..9 {
        match k % 3 {
            0 => continue,
            1 if k > 5 => break,
            _ => left_from_a_match += k,
        }
    }
    let (mut x, mut calls) = (zero, zero);
    x += next(&mut calls);
    let (mut a, mut b) = (zero, 1);
    for _ in 0..10 {
        (a, b) = (b, a + b);
    }
    let unchanged = x;
    raised(unchanged);
    let (mut step, mut halvings) = (256 / 2, zero);
    while step > 0 {
        step /= 2;
        halvings += 1;
    }
    let mut written_after_return = first_factor_pair(15 + zero);
    written_after_return += 100;
    [
        shadowed,
        fresh_in_each_round,
        left_from_a_match,
        calls,
        a,
        b,
        unchanged,
        halvings,
        written_after_return,
    ]
}

#[test]
fn variables_behave_as_in_rust() {
    assert_eq!(variables(0), [2, 4, 12, 1, 55, 89, 10, 8, 103]);
    check(Variables::new, variables, &[0]);
}

#[gpu_kernel]
fn short_circuit(i: usize, table: &[i32]) -> (bool, bool) {
    (i == 0 || table[i - 1] > 0, i < table.len() && table[i] > 0)
}

#[test]
fn the_right_side_of_a_logical_operator_may_not_run() {
    check(|c| ShortCircuit::new(c, &[1, -1]), |i| short_circuit(i, &[1, -1]), &[0, 1, 2]);
}

#[gpu]
#[derive(Clone, Copy, Debug)]
struct Reserved {
    sin: u32,
    var: u32,
    r#type: u32,
}

#[gpu]
fn select(r#fn: u32, größe: u32) -> u32 {
    r#fn * 3 + größe
}

#[gpu_kernel]
fn names(target: u32, #[uniform] uniform: u32, main: &[u32]) -> Reserved {
    let (filter, min, __x, f32, vec3, _e1) = (target + 1, 2, 3, 4, 5, main[0]);
    let chosen = if target % 2 == 0 {
        Reserved { sin: filter + min, var: __x + f32, r#type: vec3 }
    } else {
        Reserved { sin: 0, var: select(_e1, uniform), r#type: 1 }
    };
    Reserved { sin: chosen.sin + chosen.r#type, ..chosen }
}

#[test]
fn any_identifier_works() {
    check(|c| Names::new(c, 7, &[9]), |x| names(x, 7, &[9]), &small());
}

#[gpu_kernel]
fn precedence(a: u32, s: u32) -> (bool, u32, i32, i32) {
    (a & 1 == 0, a << s | a >> 32 - s, -(a as i32 & 7) % 3, -(s as i32).pow(2))
}

#[test]
fn operators_bind_as_in_rust() {
    check(Precedence::new, precedence, &pairs(&[0, 1, 0x8000_0001, u32::MAX], &[1, 7, 31]));
}

#[gpu_kernel]
fn extremes(x: f32, table: &[f32]) -> (u32, i32, u8, f32, usize) {
    let mut most = f32::NEG_INFINITY;
    for &value in table {
        most = most.max(value);
    }
    (x as u32, x as i32, x as u8, most, table.len())
}

#[test]
fn casts_saturate_and_constants_may_be_infinite() {
    assert_eq!(
        (extremes(-1e8, &[]).0, extremes(1e20, &[]).1, extremes(f32::NAN, &[]).2),
        (0, i32::MAX, 0)
    );
    for table in [&[][..], &[-3.0, -2.0]] {
        check(|c| Extremes::new(c, table), |x| extremes(x, table), &[-1e8, 1e20, f32::NAN, 200.5]);
    }
}

#[gpu_kernel]
fn evaluation_order(n: u32) -> (u32, [u32; 3], u32, u32) {
    let mut x = n;
    let sum = x + {
        x += 1;
        x
    } * 2;
    let (mut a, mut i) = ([0; 3], 0);
    a[{
        i += 1;
        i
    }] = {
        i += 1;
        i as u32 * 7
    };
    let copy = a;
    a[2] = 1;
    let mut y = n;
    y += {
        y *= 2;
        3
    };
    (sum, copy, y, a[2])
}

#[test]
fn operands_are_evaluated_in_rusts_order() {
    check(EvaluationOrder::new, evaluation_order, &small());
}
