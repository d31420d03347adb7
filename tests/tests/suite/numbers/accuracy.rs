//! Each float function's worst error against `std`, on each backend.
//!
//! `TWINKERNEL_SAMPLES` makes the sweep larger, and `--nocapture` shows its table.

use rand::{Rng, SeedableRng, rngs::SmallRng};
use std::f64::consts::FRAC_PI_2;
use twinkernel::prelude::*;
use twinkernel_tests::{Backend, is_refused};

/// `x` from every range in which some function is hard, and `y` such that `x^y` is often finite.
fn arguments(min_exp: i32, max_exp: i32, digits: i32) -> Vec<(f64, f64)> {
    let count = std::env::var("TWINKERNEL_SAMPLES").map_or(1500, |count| count.parse().unwrap());
    let edges = [0.0, 0.5, 1.0, 2.0, 3.0, 44.0, 1000.0, 1e9, f64::INFINITY, f64::NAN];
    let edges: Vec<f64> = edges.into_iter().flat_map(|x| [x, -x]).collect();
    let mut random = SmallRng::seed_from_u64(6);
    let mut draw = || {
        let unit = random.random_range(-1.0..1.0);
        match random.random_range(0..6) {
            0 | 1 => unit * f64::from(random.random_range(min_exp - digits..max_exp)).exp2() * 2.0,
            2 => unit * 2.0,
            3 => unit * f64::from(max_exp) * 1.2,
            4 => (1.0 + unit * 0.5f64.powi(random.random_range(0..digits))).copysign(unit - 0.5),
            _ => (unit * 2f64.powi(random.random_range(0..26))).round() * FRAC_PI_2,
        }
    };
    let mut pairs = super::compare::edges_and_random(&edges, count, &mut draw);
    for (x, y) in pairs.iter_mut().skip(edges.len().pow(2)).step_by(2) {
        *y = random.random_range(-1.1..1.1) * f64::from(max_exp) / x.abs().log2();
    }
    pairs
}

macro_rules! sweep {
    ($test:ident: $t:ident) => {
        sweep! {
            $test($t, x, y):
            4 x.sqrt(), 4 x.cbrt(), 4 x.hypot(y), 16 x.powf(y),
            4 x.exp(), 4 x.exp2(), 4 x.exp_m1(),
            4 x.ln(), 4 x.ln_1p(), 4 x.log2(), 4 x.log10(), 4 x.log(y),
            4 x.sin(), 4 x.cos(), 4 x.tan(), 4 x.asin(), 4 x.acos(), 4 x.atan(), 4 x.atan2(y),
            4 x.sinh(), 4 x.cosh(), 4 x.tanh(), 4 x.asinh(), 4 x.acosh(), 4 x.atanh(),
            0 x % y, 0 x.mul_add(y, 1.0)
        }
    };
    ($test:ident($t:ident, $x:ident, $y:ident): $($limit:literal $call:expr),*) => {
        #[test]
        fn $test() {
            #[gpu_kernel]
            fn functions($x: $t, $y: $t) -> [$t; 27] {
                [$($call),*]
            }

            /// How many floats apart they are. A wrong sign, also of zero, is very far.
            fn distance(actual: $t, expected: $t) -> u64 {
                let both_nan = actual.is_nan() && expected.is_nan();
                if both_nan { 0 } else { actual.to_bits().abs_diff(expected.to_bits()).into() }
            }

            let flush = |x: $t| if x.is_subnormal() { $t::copysign(0.0, x) } else { x };
            let inputs = arguments($t::MIN_EXP, $t::MAX_EXP, $t::MANTISSA_DIGITS as i32);
            let inputs: Vec<_> = inputs.into_iter().map(|(x, y)| (x as $t, y as $t)).collect();
            let mut table = Table::new(stringify!($t), [$((stringify!($call), $limit)),*]);
            for backend in Backend::selected() {
                let context = backend.context();
                let outputs = Functions::new(&context).execute_batch(&inputs).wait();
                if is_refused(&context, &outputs) {
                    continue;
                }
                table.add_column(backend);
                for (&(x, y), actual) in inputs.iter().zip(outputs.unwrap()) {
                    let expected = functions(x, y);
                    let mut errors: [u64; 27] = std::array::from_fn(|i| distance(actual[i], expected[i]));
                    if backend.is_device() {
                        // It may take a subnormal argument or result for zero.
                        for (x, y) in [(x, y), (flush(x), y), (x, flush(y)), (flush(x), flush(y))] {
                            for (i, allowed) in functions(x, y).into_iter().enumerate() {
                                let error = distance(actual[i], allowed);
                                errors[i] = errors[i].min(error).min(distance(actual[i], flush(allowed)));
                            }
                        }
                    }
                    table.record(errors, |i| format!("{:?} gives {:?}, not {:?}", (x, y), actual[i], expected[i]));
                }
            }
            table.check();
        }
    };
}

sweep!(worst_errors_in_f32: f32);
sweep!(worst_errors_in_f64: f64);

struct Row {
    function: &'static str,
    limit: u64,
    /// By backend: the error, and where it is.
    worst: Vec<(u64, String)>,
}

struct Table {
    headings: Vec<String>,
    rows: Vec<Row>,
}

impl Table {
    fn new<const N: usize>(float: &str, limits: [(&'static str, u64); N]) -> Self {
        let rows = limits.map(|(function, limit)| Row { function, limit, worst: Vec::new() });
        Self { headings: vec![float.to_owned()], rows: rows.into() }
    }

    fn add_column(&mut self, backend: Backend) {
        self.headings.push(format!("{backend:?}"));
        self.rows.iter_mut().for_each(|row| row.worst.push((0, String::new())));
    }

    fn record<const N: usize>(&mut self, errors: [u64; N], describe: impl Fn(usize) -> String) {
        for (index, row) in self.rows.iter_mut().enumerate() {
            let worst = row.worst.last_mut().unwrap();
            if errors[index] > worst.0 {
                *worst = (errors[index], describe(index));
            }
        }
    }

    fn check(&self) {
        let mut text = format!("| {} |\n", self.headings.join(" | "));
        let mut failures = String::new();
        for Row { function, limit, worst } in &self.rows {
            let cells: Vec<_> = worst.iter().map(|(error, _)| error.to_string()).collect();
            text += &format!("| `{function}` | {} |\n", cells.join(" | "));
            for (backend, (error, case)) in self.headings[1..].iter().zip(worst) {
                if error > limit {
                    failures += &format!("\n{function} on {backend}: {case}");
                }
            }
        }
        println!("{text}");
        assert!(failures.is_empty(), "{failures}");
    }
}
