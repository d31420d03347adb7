//! Mechanics, optics and heat.

use twinkernel_tests::prelude::*;

#[gpu]
mod vector {
    use std::iter::Sum;
    use std::ops::{Add, Div, Mul, Neg, Sub};

    #[derive(Clone, Copy, Debug, PartialEq)]
    pub struct Vector(pub f64, pub f64, pub f64);

    impl Vector {
        pub const ZERO: Vector = Vector(0.0, 0.0, 0.0);

        pub fn dot(&self, other: &Vector) -> f64 {
            self.0 * other.0 + self.1 * other.1 + self.2 * other.2
        }

        pub fn norm(&self) -> f64 {
            self.dot(self).sqrt()
        }
    }

    impl Add for Vector {
        type Output = Vector;
        fn add(self, rhs: Vector) -> Self::Output {
            Vector(self.0 + rhs.0, self.1 + rhs.1, self.2 + rhs.2)
        }
    }

    impl Neg for Vector {
        type Output = Vector;
        fn neg(self) -> Self::Output {
            Vector(-self.0, -self.1, -self.2)
        }
    }

    impl Sub for Vector {
        type Output = Vector;
        fn sub(self, rhs: Vector) -> Self::Output {
            self + -rhs
        }
    }

    impl Mul<Vector> for f64 {
        type Output = Vector;
        fn mul(self, rhs: Vector) -> Self::Output {
            Vector(self * rhs.0, self * rhs.1, self * rhs.2)
        }
    }

    impl Div<f64> for Vector {
        type Output = Vector;
        fn div(self, rhs: f64) -> Self::Output {
            Vector(self.0 / rhs, self.1 / rhs, self.2 / rhs)
        }
    }

    impl Sum for Vector {
        fn sum<I: Iterator<Item = Vector>>(iter: I) -> Vector {
            iter.fold(Vector::ZERO, |total, v| total + v)
        }
    }
}

use vector::Vector;

#[gpu]
const GRAVITY: f64 = 9.806_65;

#[gpu]
#[derive(Clone, Copy, Debug, PartialEq)]
struct Ball {
    position: Vector,
    velocity: Vector,
    mass: f64,
}

fn balls(count: usize) -> Vec<Ball> {
    random(count, |rng| {
        let [position, velocity] =
            rng.random::<[[f64; 3]; 2]>().map(|[x, y, z]| 4.0 * Vector(x - 0.5, y - 0.5, z - 0.5));
        Ball { position, velocity, mass: rng.random_range(0.5..5.0) }
    })
}

#[gpu]
fn apply_impulse(ball: &mut Ball, impulse: Vector) {
    ball.velocity = ball.velocity + impulse / ball.mass;
}

#[gpu_kernel]
fn collide_balls(mut a: Ball, mut b: Ball) -> Option<(Ball, Ball)> {
    const RADIUS: f64 = 1.5;
    const RESTITUTION: f64 = 0.85;
    let offset = b.position - a.position;
    let normal = offset / offset.norm();
    let closing = (a.velocity - b.velocity).dot(&normal);
    if offset.norm() > 2.0 * RADIUS || closing <= 0.0 {
        return None;
    }
    let impulse = (1.0 + RESTITUTION) * closing / (a.mass.recip() + b.mass.recip()) * normal;
    apply_impulse(&mut a, -impulse);
    apply_impulse(&mut b, impulse);
    Some((a, b))
}

#[test]
fn collide_balls_matches() {
    Check::ulps(256).or_within(1e-9).run(
        CollideBalls::new,
        collide_balls,
        &pairs(&balls(10), &balls(11)),
    );
}

/// Leapfrog steps of a probe in the softened field of fixed masses.
#[gpu_kernel]
fn drift_probe(probe: Ball, attractors: &[Ball]) -> Ball {
    let dt = 0.01;
    let field = |at: Vector| -> Vector {
        attractors
            .iter()
            .map(|body| {
                let offset = body.position - at;
                body.mass * (offset.dot(&offset) + 0.25).powf(-1.5) * offset
            })
            .sum()
    };
    let Ball { mut position, mut velocity, .. } = probe;
    for _ in 0..30 {
        position = position + 0.5 * dt * velocity;
        velocity = velocity + dt * field(position);
        position = position + 0.5 * dt * velocity;
    }
    Ball { position, velocity, ..probe }
}

#[test]
fn drift_probe_matches() {
    let attractors = balls(6);
    Check::ulps(256).or_within(1e-9).run(
        |context| DriftProbe::new(context, &attractors),
        |probe| drift_probe(probe, &attractors),
        &balls(60),
    );
}

#[gpu]
fn runge_kutta<const N: usize, F>(state: [f64; N], dt: f64, derivative: F) -> [f64; N]
where
    F: Fn(&[f64; N]) -> [f64; N],
{
    let ahead = |slope: &[f64; N], by: f64| std::array::from_fn(|i| state[i] + slope[i] * by);
    let k1 = derivative(&state);
    let k2 = derivative(&ahead(&k1, dt / 2.0));
    let k3 = derivative(&ahead(&k2, dt / 2.0));
    let k4 = derivative(&ahead(&k3, dt));
    std::array::from_fn(|i| state[i] + dt / 6.0 * (k1[i] + 2.0 * (k2[i] + k3[i]) + k4[i]))
}

/// The range and highest point of a throw with quadratic drag.
#[gpu_kernel]
fn projectile_range(speed: f64, elevation_degrees: f64, drag: f64) -> (f64, f64) {
    let (sin, cos) = elevation_degrees.to_radians().sin_cos();
    let mut state = [0.0, 1.8, speed * cos, speed * sin];
    let mut apex = f64::NEG_INFINITY;
    loop {
        let next = runge_kutta(state, 0.05, |&[_, _, vx, vy]| {
            let braking = drag * vx.hypot(vy);
            [vx, vy, -braking * vx, -braking * vy - GRAVITY]
        });
        apex = apex.max(state[1]);
        if next[1] < 0.0 {
            let fraction = state[1] / (state[1] - next[1]);
            return (state[0] + fraction * (next[0] - state[0]), apex);
        }
        state = next;
    }
}

#[test]
fn projectile_range_matches() {
    let inputs = random(60, |rng| {
        (rng.random_range(5.0..40.0), rng.random_range(10.0..80.0), rng.random_range(0.0..0.03))
    });
    Check::ulps(256).or_within(1e-9).run(ProjectileRange::new, projectile_range, &inputs);
}

#[gpu]
#[derive(Clone, Copy, Debug)]
enum Optic {
    Gap(f32),
    Lens { focal_length: f32 },
    Surface { from: f32, to: f32 },
    Aperture { radius: f32 },
}

/// A paraxial ray's final height and slope, or the index of the aperture that stops it.
#[gpu_kernel]
fn trace_ray(height: f32, slope: f32, bench: &[Optic]) -> Result<(f32, f32), usize> {
    let mut ray = (height, slope);
    for (index, optic) in bench.iter().enumerate() {
        let (y, u) = ray;
        ray = match optic {
            Optic::Gap(length) => (y + u * length, u),
            Optic::Lens { focal_length } => (y, u - y / focal_length),
            Optic::Surface { from, to } => (y, u * from / to),
            Optic::Aperture { radius } if y.abs() > *radius => return Err(index),
            Optic::Aperture { .. } => continue,
        };
    }
    Ok(ray)
}

#[test]
fn trace_ray_matches() {
    let bench = [
        Optic::Gap(10.0),
        Optic::Aperture { radius: 2.0 },
        Optic::Lens { focal_length: 15.0 },
        Optic::Surface { from: 1.0, to: 1.52 },
        Optic::Gap(12.0),
        Optic::Aperture { radius: 1.2 },
    ];
    let inputs =
        random(100, |rng| (rng.random_range(-2.0f32..2.0), rng.random_range(-0.15f32..0.15)));
    Check::ulps(256).or_within(1e-4).run(
        |context| TraceRay::new(context, &bench),
        |height, slope| trace_ray(height, slope, &bench),
        &inputs,
    );
}

#[gpu]
#[derive(Clone, Copy, Debug)]
enum Boundary {
    Insulated,
    Held(f32),
}

#[gpu_kernel]
fn cool_rod(mut cells: [f32; 12], left: Boundary, right: Boundary, steps: u16) -> [f32; 12] {
    const DIFFUSION: f32 = 0.2;
    let ghost = |boundary, edge| {
        if let Boundary::Held(temperature) = boundary { temperature } else { edge }
    };
    for _ in 0..steps {
        let [first, .., last] = cells;
        let mut padded = [ghost(left, first); 14];
        padded[1..=12].copy_from_slice(&cells);
        *padded.last_mut().unwrap() = ghost(right, last);
        for (cell, near) in cells.iter_mut().zip(padded.windows(3)) {
            *cell += DIFFUSION * (near[0] - 2.0 * near[1] + near[2]);
        }
    }
    cells
}

#[test]
fn cool_rod_matches() {
    let inputs = random(60, |rng| {
        let [left, right] = [0.0, 100.0]
            .map(|t| if rng.random() { Boundary::Held(t) } else { Boundary::Insulated });
        (
            std::array::from_fn(|_| rng.random_range(20.0..90.0)),
            left,
            right,
            rng.random_range(0..40),
        )
    });
    Check::ulps(256).or_within(1e-4).run(CoolRod::new, cool_rod, &inputs);
}
