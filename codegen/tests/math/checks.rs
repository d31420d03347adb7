// The comparison with `std`, for one float type `T`.

use crate::random;

const EDGES: [T; 14] = [
    0.0,
    0.5,
    1.0,
    2.0,
    3.0,
    2.5,
    1.0 + T::EPSILON,
    1.0 - T::EPSILON / 2.0,
    T::from_bits(1),
    T::MIN_POSITIVE,
    T::MAX,
    1e9,
    T::INFINITY,
    T::NAN,
];

fn uniform() -> T {
    (random() as i64 as f64 / i64::MAX as f64) as T
}

/// A mixture of edge values, any bits at all, and the places where cancellation is worst.
fn argument() -> T {
    let sign = if random() % 2 == 0 { 1.0 } else { -1.0 };
    let scale = |powers: u64| (2.0 as T).powi((random() % powers) as i32);
    sign * match random() % 8 {
        0 => EDGES[random() as usize % EDGES.len()],
        // C libraries single out signalling NaNs, which Rust does not specify.
        1 | 2 => Some(T::from_bits(random() as Bits)).filter(|x| !x.is_nan()).unwrap_or(T::NAN),
        3 => uniform() * 2.0,
        4 => uniform() * scale(11),
        5 => 1.0 + uniform() / scale(T::MANTISSA_DIGITS as u64),
        6 => ((uniform() * scale(26)).round() as f64 * std::f64::consts::FRAC_PI_2) as T,
        _ => (uniform() * scale(8)).round(),
    }
}

/// How many floats apart two results are. A wrong sign, also of zero, is very far.
fn distance(actual: T, expected: T) -> Bits {
    match (actual.is_nan(), expected.is_nan()) {
        (true, true) => 0,
        (false, false) => actual.to_bits().abs_diff(expected.to_bits()),
        _ => Bits::MAX,
    }
}

struct Sweep {
    samples: usize,
    passed: bool,
}

impl Sweep {
    /// `sample` gives its arguments, the library's result and the right one.
    fn run<const N: usize>(&mut self, name: &str, limit: Bits, sample: fn() -> ([T; N], T, T)) {
        let samples = (0..self.samples).map(|_| sample());
        let (arguments, actual, expected) = samples.max_by_key(|s| distance(s.1, s.2)).unwrap();
        let worst = distance(actual, expected);
        print!("{name} {worst}, ");
        if worst > limit {
            self.passed = false;
            println!("\nFAILED: {name}{arguments:?} gives {actual:?}, not {expected:?}");
        }
    }
}

pub fn check(samples: usize) -> bool {
    let mut sweep = Sweep { samples, passed: true };
    print!("f{}: ", Bits::BITS);
    macro_rules! compare {
        ($limit:literal, $arguments:tt: $($function:ident)*) => {
            $(compare!($limit, $function $arguments, T::$function);)*
        };
        ($limit:literal, $function:ident($($x:ident),*), $expected:expr) => {
            sweep.run(stringify!($function), $limit, || {
                $(let $x = argument();)*
                ([$($x),*], $function($($x),*), $expected($($x),*))
            })
        };
    }
    compare!(4, (x): exp exp2 exp_m1 ln ln_1p log2 log10 cbrt sin cos tan asin acos atan);
    compare!(4, (x): sinh cosh tanh asinh acosh atanh);
    compare!(4, (x, y): atan2 hypot powf);
    compare!(0, float_remainder(x, y), std::ops::Rem::rem);
    compare!(0, fused_mul_add(x, y, z), T::mul_add);

    sweep.run("cancelling mul_add", 0, || {
        let (x, y) = (argument(), argument());
        let z = -x * y * [1.0, 1.0 + T::EPSILON, 0.5, T::EPSILON][random() as usize % 4];
        ([x, y, z], fused_mul_add(x, y, z), x.mul_add(y, z))
    });
    sweep.run("powf over the range", 4, || {
        let x = argument().abs();
        let y = uniform() * T::MAX.ln() * 1.1 / x.ln();
        ([x, y], powf(x, y), x.powf(y))
    });
    sweep.run("whole powers", 0, || {
        let x = (2 + random() % 200) as T;
        let y = (random() % (T::MANTISSA_DIGITS as T / x.log2()) as u64) as T;
        ([x, y], powf(x, y), x.powi(y as i32))
    });
    sweep.run("whole cube roots", 0, || {
        let x = (random() % (1 << (T::MANTISSA_DIGITS / 3))) as T;
        ([x * x * x], cbrt(x * x * x), x)
    });
    sweep.run("log10 of powers of ten", 0, || {
        let exponent = (random() % 20) as u32;
        let x = 10u64.pow(exponent) as T;
        ([x], log10(x), exponent as T)
    });
    println!();
    sweep.passed
}
