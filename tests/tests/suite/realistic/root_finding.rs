//! Solvers for equations in one and two unknowns.

use twinkernel_tests::prelude::*;

#[gpu]
#[derive(Clone, Copy, Debug)]
enum SolveError {
    NotBracketed,
    Singular,
    NoConvergence,
}

#[gpu]
fn bisect<F>(f: F, mut low: f64, mut high: f64) -> Result<f64, SolveError>
where
    F: Fn(f64) -> f64,
{
    let low_sign = f(low).signum();
    if low_sign == f(high).signum() {
        return Err(SolveError::NotBracketed);
    }
    while high - low > 1e-12 {
        let middle = low.midpoint(high);
        if f(middle).signum() == low_sign {
            low = middle;
        } else {
            high = middle;
        }
    }
    Ok(low.midpoint(high))
}

#[gpu_kernel]
fn internal_rate_of_return(cash_flows: [f64; 8]) -> Result<f64, SolveError> {
    let present_value = |rate: f64| {
        cash_flows.iter().zip(0..).map(|(flow, year)| flow / (1.0 + rate).powi(year)).sum()
    };
    bisect(present_value, 0.0, 1.0)
}

#[test]
fn internal_rate_of_return_matches() {
    let inputs = random(100, |rng| {
        std::array::from_fn(|year| if year == 0 { -1000.0 } else { rng.random_range(20.0..330.0) })
    });
    Check::ulps(256).or_within(1e-9).run(
        InternalRateOfReturn::new,
        internal_rate_of_return,
        &inputs,
    );
}

#[gpu]
mod dual {
    use std::ops::{Add, Mul, Sub};

    /// A value with its derivative.
    #[derive(Clone, Copy)]
    pub struct Dual {
        pub value: f64,
        pub slope: f64,
    }

    impl Dual {
        pub const fn variable(value: f64) -> Self {
            Self { value, slope: 1.0 }
        }

        pub fn sin(self) -> Self {
            Self { value: self.value.sin(), slope: self.slope * self.value.cos() }
        }
    }

    impl Add<f64> for Dual {
        type Output = Self;
        fn add(self, constant: f64) -> Self {
            Self { value: self.value + constant, ..self }
        }
    }

    impl Sub for Dual {
        type Output = Self;
        fn sub(self, other: Self) -> Self {
            Self { value: self.value - other.value, slope: self.slope - other.slope }
        }
    }

    impl Mul<Dual> for f64 {
        type Output = Dual;
        fn mul(self, dual: Dual) -> Dual {
            Dual { value: self * dual.value, slope: self * dual.slope }
        }
    }
}
use dual::Dual;

#[gpu]
fn newton(mut x: f64, f: impl Fn(Dual) -> Dual) -> Option<f64> {
    for _ in 0..40 {
        let Dual { value, slope } = f(Dual::variable(x));
        let step = value / slope;
        if !step.is_finite() {
            break;
        }
        x -= step;
        if step.abs() < 1e-12 {
            return Some(x);
        }
    }
    None
}

/// Solves Kepler's equation.
#[gpu_kernel]
fn eccentric_anomaly(mean: f64, eccentricity: f64) -> Option<f64> {
    let guess = if eccentricity > 0.8 { std::f64::consts::PI } else { mean };
    newton(guess, |e| e - (eccentricity * e.sin() + mean))
}

#[test]
fn eccentric_anomaly_matches() {
    let inputs = random(100, |rng| (rng.random_range(0.1..6.0), rng.random_range(0.0..0.95)));
    Check::ulps(256).or_within(1e-9).run(EccentricAnomaly::new, eccentric_anomaly, &inputs);
}

#[gpu]
#[derive(Clone, Copy, Debug)]
enum RealRoots {
    One(f64),
    Three([f64; 3]),
}

/// The real roots of `x³ + ax² + bx + c`, in rising order.
#[gpu_kernel]
fn solve_cubic(a: f64, b: f64, c: f64) -> RealRoots {
    use std::f64::consts::TAU;

    let shift = a / 3.0;
    let p = b - a * shift;
    let q = 2.0 * shift.powi(3) - shift * b + c;
    let discriminant = (q / 2.0).powi(2) + (p / 3.0).powi(3);
    if discriminant > 0.0 {
        let u = -(q / 2.0 + discriminant.sqrt().copysign(q)).cbrt();
        return RealRoots::One(u - p / (3.0 * u) - shift);
    }
    let radius = 2.0 * (-p / 3.0).sqrt();
    let angle = (3.0 * q / (p * radius)).clamp(-1.0, 1.0).acos();
    let mut roots = [0.0, 1.0, 2.0].map(|k| radius * ((angle + k * TAU) / 3.0).cos() - shift);
    roots.sort_unstable_by(f64::total_cmp);
    RealRoots::Three(roots)
}

#[test]
fn solve_cubic_matches() {
    let inputs = random(150, |rng| rng.random::<[f64; 3]>().map(|x| 10.0 * x - 5.0).into());
    Check::ulps(256).or_within(1e-9).run(SolveCubic::new, solve_cubic, &inputs);
}

/// The Darcy friction factor of a pipe, by the secant method.
#[gpu_kernel]
fn colebrook(reynolds: f64, roughness: f64) -> Result<f64, SolveError> {
    if reynolds < 2300.0 {
        return Ok(64.0 / reynolds);
    }
    let residual = |x: f64| x + 2.0 * (roughness / 3.7 + 2.51 * x / reynolds).log10();
    let (mut x0, mut x1) = (4.0, 9.0);
    let (mut f0, mut f1) = (residual(x0), residual(x1));
    let mut budget = 30u32;
    while f1.abs() > 1e-11 {
        budget = budget.checked_sub(1).ok_or(SolveError::NoConvergence)?;
        if (f1 - f0).abs() < f64::EPSILON {
            return Err(SolveError::Singular);
        }
        (x0, x1) = (x1, x1 - f1 * (x1 - x0) / (f1 - f0));
        (f0, f1) = (f1, residual(x1));
    }
    Ok(x1.powi(-2))
}

#[test]
fn colebrook_matches() {
    let inputs =
        random(100, |rng| (10f64.powf(rng.random_range(3.0..7.0)), rng.random_range(1e-5..0.03)));
    Check::ulps(256).or_within(1e-9).run(Colebrook::new, colebrook, &inputs);
}

#[gpu]
type Matrix = [[f64; 2]; 2];

#[gpu]
fn solve_linear([[a, b], [c, d]]: Matrix, [u, v]: [f64; 2]) -> Result<[f64; 2], SolveError> {
    match a * d - b * c {
        determinant if determinant.abs() < 1e-12 => Err(SolveError::Singular),
        determinant => Ok([(u * d - b * v) / determinant, (a * v - c * u) / determinant]),
    }
}

/// The point above the x axis at the given ranges from two beacons, by Newton's method.
#[gpu_kernel]
fn locate_receiver(ranges: [f64; 2]) -> Result<(f64, f64), SolveError> {
    const BEACONS: [(f64, f64); 2] = [(-3.0, 0.0), (3.0, 0.0)];
    let (mut x, mut y) = (0.0, 5.0);
    for _ in 0..30 {
        let mut jacobian = Matrix::default();
        let mut errors = [0.0; 2];
        for (i, (bx, by)) in BEACONS.iter().enumerate() {
            let distance = f64::hypot(x - bx, y - by);
            jacobian[i] = [(x - bx) / distance, (y - by) / distance];
            errors[i] = distance - ranges[i];
        }
        if errors.iter().all(|error| error.abs() < 1e-11) {
            return Ok((x, y));
        }
        let [dx, dy] = solve_linear(jacobian, errors)?;
        x -= dx;
        y -= dy;
    }
    Err(SolveError::NoConvergence)
}

#[test]
fn locate_receiver_matches() {
    let inputs = random(100, |rng| [rng.random_range(4.0..8.0), rng.random_range(4.0..8.0)]);
    Check::ulps(256).or_within(1e-9).run(LocateReceiver::new, locate_receiver, &inputs);
}
