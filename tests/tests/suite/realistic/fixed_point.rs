//! Arithmetic with fractions held in integers.

use twinkernel_tests::prelude::*;

#[gpu]
mod fixed {
    use std::ops::{AddAssign, Div, Mul, Neg, Sub};

    /// A number with `FRAC` bits after the point.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
    pub struct Fixed<const FRAC: u32>(pub i32);

    pub type Q16 = Fixed<16>;

    impl<const FRAC: u32> Fixed<FRAC> {
        pub const ZERO: Self = Self(0);
        pub const ONE: Self = Self(1 << FRAC);

        pub const fn from_f64(value: f64) -> Self {
            Self((value * Self::ONE.0 as f64) as i32)
        }
    }

    impl<const FRAC: u32> AddAssign for Fixed<FRAC> {
        fn add_assign(&mut self, rhs: Self) {
            self.0 = self.0.saturating_add(rhs.0);
        }
    }

    impl<const FRAC: u32> Sub for Fixed<FRAC> {
        type Output = Self;
        fn sub(self, rhs: Self) -> Self {
            Self(self.0.saturating_sub(rhs.0))
        }
    }

    impl<const FRAC: u32> Mul for Fixed<FRAC> {
        type Output = Self;
        fn mul(self, rhs: Self) -> Self {
            Self(((i64::from(self.0) * i64::from(rhs.0)) >> FRAC) as i32)
        }
    }

    impl<const FRAC: u32> Div for Fixed<FRAC> {
        type Output = Self;
        fn div(self, rhs: Self) -> Self {
            Self(((i64::from(self.0) << FRAC) / i64::from(rhs.0)) as i32)
        }
    }

    impl<const FRAC: u32> Neg for Fixed<FRAC> {
        type Output = Self;
        fn neg(self) -> Self {
            Self(self.0.saturating_neg())
        }
    }
}
use fixed::{Fixed, Q16};

/// The speed of a motor after forty steps of PI control.
#[gpu_kernel]
fn motor_speed(setpoint: Q16, kp: Q16, inertia: Q16) -> Q16 {
    const DT: Q16 = Q16::from_f64(0.05);
    const LIMIT: Q16 = Q16::from_f64(12.0);
    let (mut speed, mut integral) = (Q16::ZERO, Q16::ZERO);
    for _ in 0..40 {
        let error = setpoint - speed;
        let mut demand = kp * error;
        demand += integral;
        let voltage = demand.clamp(-LIMIT, LIMIT);
        if voltage == demand {
            integral += error * DT;
        }
        speed += (voltage - speed) * DT / inertia.max(Q16::ONE);
    }
    speed
}

#[test]
fn motor_speed_matches() {
    let inputs = random(100, |rng| {
        let mut within = |range| Fixed::from_f64(rng.random_range(range));
        (within(-10.0..10.0), within(0.5..4.0), within(0.5..3.0))
    });
    check(MotorSpeed::new, motor_speed, &inputs);
}

#[gpu]
const ARCTANGENTS: [i16; 14] = [8192, 4836, 2555, 1297, 651, 326, 163, 81, 41, 20, 10, 5, 3, 1];

/// Sine and cosine in Q15. A full turn is 65536.
#[gpu_kernel]
fn cordic_sin_cos(angle: i16) -> (i16, i16) {
    let flipped = !(-0x4000..=0x4000).contains(&angle);
    let mut rest = if flipped { angle.wrapping_add(i16::MIN) } else { angle };
    let (mut x, mut y) = (19_898i32, 0i32);
    for (shift, step) in ARCTANGENTS.iter().enumerate() {
        if rest.is_negative() {
            (x, y) = (x + (y >> shift), y - (x >> shift));
            rest += step;
        } else {
            (x, y) = (x - (y >> shift), y + (x >> shift));
            rest -= step;
        }
    }
    let narrow = |value: i32| {
        let value = if flipped { -value } else { value };
        value.clamp(i16::MIN.into(), i16::MAX.into()) as i16
    };
    (narrow(y), narrow(x))
}

#[test]
fn cordic_sin_cos_matches() {
    check(CordicSinCos::new, cordic_sin_cos, &random(200, |rng| rng.random::<i16>()));
}

/// The base-2 logarithm of a vector's length, all in Q16.
#[gpu_kernel]
fn log2_magnitude(x: i32, y: i32) -> Option<i32> {
    let square = |value: i32| u64::from(value.unsigned_abs()).pow(2);
    let length = (square(x) + square(y)).isqrt();
    if length == 0 {
        return None;
    }
    let exponent = u64::BITS - 1 - length.leading_zeros();
    let mut mantissa = (length << 31) >> exponent;
    let mut result = (exponent as i32 - 16) << 16;
    for bit in (0..16).rev() {
        mantissa = (mantissa * mantissa) >> 31;
        if mantissa >= 1 << 32 {
            mantissa >>= 1;
            result += 1 << bit;
        }
    }
    Some(result)
}

#[test]
fn log2_magnitude_matches() {
    let values = [0, 1, -3, 65_536, -98_304, 1_234_567, -400_000_000, i32::MAX, i32::MIN];
    check(Log2Magnitude::new, log2_magnitude, &pairs(&values, &values));
}

#[gpu]
mod rounding {
    pub trait DivRound: Sized {
        /// Divides by a positive number, with ties going to the even result.
        fn div_round(self, divisor: Self) -> Self;
    }

    impl DivRound for i64 {
        fn div_round(self, divisor: i64) -> i64 {
            use std::cmp::Ordering::{Equal, Greater, Less};
            let quotient = self.div_euclid(divisor);
            match (2 * self.rem_euclid(divisor)).cmp(&divisor) {
                Less => quotient,
                Equal => quotient + (quotient & 1),
                Greater => quotient + 1,
            }
        }
    }
}

/// Changes a decimal's number of places, unless the result does not fit.
#[gpu_kernel]
fn rescale_decimal(digits: i64, from: u8, to: u8) -> Option<i32> {
    use rounding::DivRound;

    let factor = 10i64.checked_pow(from.abs_diff(to).into())?;
    let scaled = if to >= from { digits.checked_mul(factor)? } else { digits.div_round(factor) };
    scaled.try_into().ok()
}

#[test]
fn rescale_decimal_matches() {
    let inputs = random(200, |rng| {
        let digits = rng.random::<i64>() >> rng.random_range(20..60);
        (digits, rng.random_range(0..10), rng.random_range(0..7))
    });
    check(RescaleDecimal::new, rescale_decimal, &inputs);
}

/// Filters Q15 samples and keeps every second result. Also counts the results that saturated.
#[gpu_kernel]
fn decimate_q15(samples: [i16; 24], taps: &[i16]) -> ([i16; 10], u8) {
    let mut output = [0; 10];
    let mut saturated = 0;
    for (out, window) in output.iter_mut().zip(samples.windows(taps.len()).step_by(2)) {
        let sum = window
            .iter()
            .zip(taps.iter().rev())
            .fold(1i32 << 14, |sum, (&x, &h)| sum.saturating_add(x as i32 * h as i32));
        *out = i16::try_from(sum >> 15).unwrap_or_else(|_| {
            saturated += 1;
            if sum.is_positive() { i16::MAX } else { i16::MIN }
        });
    }
    (output, saturated)
}

#[test]
fn decimate_q15_matches() {
    const TAPS: [i16; 6] = [-2500, 6000, 17_000, 15_000, 5000, -2000];
    check(
        |context| DecimateQ15::new(context, &TAPS),
        |samples| decimate_q15(samples, &TAPS),
        &random(100, |rng| rng.random::<[i16; 24]>()),
    );
}
