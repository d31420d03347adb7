//! Kinematics, estimation and control.

use glam::{Affine3A, DMat2, DVec2, EulerRot, Mat2, Quat, Vec2, Vec3};
use std::f32::consts::{PI, TAU};
use twinkernel_tests::prelude::*;

#[gpu]
#[derive(Clone, Copy, Debug)]
struct Link {
    length: f32,
    twist: f32,
    offset: f32,
    prismatic: bool,
}

/// The tool's position and approach direction, from Denavit-Hartenberg parameters.
#[gpu_kernel]
fn forward_kinematics(joints: [f32; 4], links: &[Link]) -> (Vec3, Vec3) {
    let mut pose = Affine3A::IDENTITY;
    for (link, &joint) in links.iter().zip(&joints) {
        let (angle, offset) =
            if link.prismatic { (0.0, link.offset + joint) } else { (joint, link.offset) };
        pose = pose
            * Affine3A::from_rotation_z(angle)
            * Affine3A::from_translation(Vec3::new(link.length, 0.0, offset))
            * Affine3A::from_rotation_x(link.twist);
    }
    (pose.translation.into(), pose.transform_vector3(Vec3::Z))
}

#[test]
fn forward_kinematics_matches() {
    let links = [
        Link { length: 0.0, twist: PI / 2.0, offset: 0.4, prismatic: false },
        Link { length: 0.5, twist: 0.0, offset: 0.0, prismatic: false },
        Link { length: 0.3, twist: -PI / 2.0, offset: 0.1, prismatic: false },
        Link { length: 0.0, twist: 0.0, offset: 0.2, prismatic: true },
    ];
    Check::ulps(256).or_within(1e-4).run(
        |context| ForwardKinematics::new(context, &links),
        |joints| forward_kinematics(joints, &links),
        &random(100, |rng| std::array::from_fn(|_| rng.random_range(-2.0..2.0))),
    );
}

#[gpu]
#[derive(Clone, Copy, Debug)]
struct ImuSample {
    gyro: Vec3,
    accel: Vec3,
}

/// Yaw, pitch and roll in degrees, from a Mahony filter.
#[gpu_kernel]
fn estimate_attitude(samples: [ImuSample; 10], dt: f32) -> [f32; 3] {
    const KP: f32 = 2.0;
    const KI: f32 = 0.1;
    let mut attitude = Quat::IDENTITY;
    let mut bias = Vec3::ZERO;
    for sample in &samples {
        let mut rate = sample.gyro;
        if let Some(measured_up) = sample.accel.try_normalize() {
            let error = measured_up.cross(attitude.inverse() * Vec3::Z);
            bias += KI * error * dt;
            rate += KP * error + bias;
        }
        attitude = (attitude * Quat::from_scaled_axis(rate * dt)).normalize();
    }
    let (yaw, pitch, roll) = attitude.to_euler(EulerRot::ZYX);
    [yaw, pitch, roll].map(f32::to_degrees)
}

#[test]
fn estimate_attitude_matches() {
    let inputs = random(80, |rng| {
        let samples = std::array::from_fn(|_| ImuSample {
            gyro: Vec3::from_array(rng.random()) - 0.3,
            accel: Vec3::from_array(rng.random()) + 9.3 * Vec3::Z,
        });
        (samples, rng.random_range(0.01..0.05))
    });
    Check::ulps(256).or_within(1e-3).run(EstimateAttitude::new, estimate_attitude, &inputs);
}

#[gpu]
mod tracking {
    use glam::{DMat2, DVec2};

    /// Position and velocity along one axis.
    #[derive(Clone, Copy, Debug)]
    pub struct Kalman {
        pub state: DVec2,
        pub covariance: DMat2,
    }

    impl Kalman {
        pub fn predict(&mut self, dt: f64) {
            let motion = DMat2::from_cols(DVec2::X, DVec2::new(dt, 1.0));
            self.state = motion * self.state;
            self.covariance = motion * self.covariance * motion.transpose();
            self.covariance += DMat2::from_diagonal(DVec2::new(0.01, 0.1) * dt);
        }

        pub fn correct(&mut self, position: f64, variance: f64) {
            let gain = self.covariance.col(0) / (self.covariance.x_axis.x + variance);
            self.state += gain * (position - self.state.x);
            let kept = DMat2::IDENTITY - DMat2::from_cols(gain, DVec2::ZERO);
            self.covariance = kept * self.covariance;
        }
    }
}
use tracking::Kalman;

#[gpu_kernel]
fn track_range(readings: [Option<f64>; 12], dt: f64) -> Option<Kalman> {
    let mut filter: Option<Kalman> = None;
    for reading in readings {
        if let Some(filter) = &mut filter {
            filter.predict(dt);
        }
        if let Some(range) = reading {
            filter
                .get_or_insert(Kalman { state: DVec2::X * range, covariance: DMat2::IDENTITY })
                .correct(range, 0.04);
        }
    }
    filter
}

#[test]
fn track_range_matches() {
    let inputs = random(80, |rng| {
        let readings = std::array::from_fn(|i| {
            rng.random_bool(0.8).then(|| 0.3 * i as f64 + rng.random_range(1.8..2.2))
        });
        (readings, rng.random_range(0.05..0.5))
    });
    Check::ulps(256).or_within(1e-9).run(TrackRange::new, track_range, &inputs);
}

#[gpu]
#[derive(Clone, Copy, Debug)]
struct Pose {
    position: Vec2,
    heading: f32,
}

#[gpu]
#[derive(Clone, Copy, Debug)]
enum Drive {
    Stop,
    Turn(f32),
    Wheels { left: f32, right: f32 },
}

#[gpu]
fn wrap_angle(angle: f32) -> f32 {
    (angle + PI).rem_euclid(TAU) - PI
}

#[gpu_kernel]
fn pure_pursuit(pose: Pose, path: &[Vec2]) -> Drive {
    const LOOKAHEAD: f32 = 1.2;
    const HALF_TRACK: f32 = 0.2;
    let distance = |point: &Vec2| point.distance(pose.position);
    let nearest = (0..path.len())
        .min_by(|&a, &b| distance(&path[a]).total_cmp(&distance(&path[b])))
        .unwrap_or(0);
    let goal = path[nearest..].iter().find(|point| distance(point) >= LOOKAHEAD).or(path.last());
    let to_goal = match goal {
        Some(goal) if distance(goal) > 0.5 => *goal - pose.position,
        _ => return Drive::Stop,
    };
    let bearing = wrap_angle(to_goal.to_angle() - pose.heading);
    if bearing.abs() > PI / 2.0 {
        return Drive::Turn(bearing);
    }
    let curvature = 2.0 * (Mat2::from_angle(-pose.heading) * to_goal).y / to_goal.length_squared();
    let wheels = (1.0 + HALF_TRACK * curvature * Vec2::new(-1.0, 1.0)).clamp_length_max(1.4);
    Drive::Wheels { left: wheels.x, right: wheels.y }
}

#[test]
fn pure_pursuit_matches() {
    let path: Vec<_> = (0..10).map(|i| 0.5 * i as f32).map(|x| Vec2::new(x, x.sin())).collect();
    let poses = random(150, |rng| Pose {
        position: Vec2::new(rng.random_range(0.0..5.0), rng.random_range(-1.2..1.2)),
        heading: rng.random_range(-2.0..2.0),
    });
    Check::ulps(256).or_within(1e-4).run(
        |context| PurePursuit::new(context, &path),
        |pose| pure_pursuit(pose, &path),
        &poses,
    );
}

/// The rigid motion that best takes `scan` to `map`, and the largest error that remains.
#[gpu_kernel]
fn align_scan(scan: [Vec2; 8], map: [Vec2; 8]) -> (Pose, f32) {
    let centroid = |points: &[Vec2]| points.iter().sum::<Vec2>() / points.len() as f32;
    let (scan_center, map_center) = (centroid(&scan), centroid(&map));
    let (mut sin, mut cos) = (0.0f32, 0.0);
    for (&from, &to) in scan.iter().zip(&map) {
        let (a, b) = (from - scan_center, to - map_center);
        sin += a.perp_dot(b);
        cos += a.dot(b);
    }
    let heading = sin.atan2(cos);
    let rotation = Vec2::from_angle(heading);
    let position = map_center - rotation.rotate(scan_center);
    let worst = std::iter::zip(scan, map)
        .map(|(from, to)| (rotation.rotate(from) + position - to).length())
        .fold(0.0, f32::max);
    (Pose { position, heading }, worst)
}

#[test]
fn align_scan_matches() {
    let inputs = random(80, |rng| {
        let scan = rng.random::<[[f32; 2]; 8]>().map(|point| 4.0 * Vec2::from(point));
        let rotation = Mat2::from_angle(rng.random_range(-2.0..2.0));
        (scan, scan.map(|point| rotation * point + 0.1 * Vec2::from_array(rng.random()) + 1.0))
    });
    Check::ulps(256).or_within(1e-4).run(AlignScan::new, align_scan, &inputs);
}
