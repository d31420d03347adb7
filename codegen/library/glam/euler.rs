//! Rotations from Euler angles.

/// Those that end in `Ex` turn about fixed axes, and the others about the turned ones.
#[derive(Clone, Copy, PartialEq)]
pub enum EulerRot {
    ZYX,
    ZXY,
    YXZ,
    YZX,
    XYZ,
    XZY,
    ZYZ,
    ZXZ,
    YXY,
    YZY,
    XYX,
    XZX,
    ZYXEx,
    ZXYEx,
    YXZEx,
    YZXEx,
    XYZEx,
    XZYEx,
    ZYZEx,
    ZXZEx,
    YXYEx,
    YZYEx,
    XYXEx,
    XZXEx,
}

impl Quat {
    pub fn from_euler(order: EulerRot, a: f32, b: f32, c: f32) -> Quat {
        let (first, second, third) = match order {
            EulerRot::ZYX | EulerRot::ZYXEx => (Vec3::Z, Vec3::Y, Vec3::X),
            EulerRot::ZXY | EulerRot::ZXYEx => (Vec3::Z, Vec3::X, Vec3::Y),
            EulerRot::YXZ | EulerRot::YXZEx => (Vec3::Y, Vec3::X, Vec3::Z),
            EulerRot::YZX | EulerRot::YZXEx => (Vec3::Y, Vec3::Z, Vec3::X),
            EulerRot::XYZ | EulerRot::XYZEx => (Vec3::X, Vec3::Y, Vec3::Z),
            EulerRot::XZY | EulerRot::XZYEx => (Vec3::X, Vec3::Z, Vec3::Y),
            EulerRot::ZYZ | EulerRot::ZYZEx => (Vec3::Z, Vec3::Y, Vec3::Z),
            EulerRot::ZXZ | EulerRot::ZXZEx => (Vec3::Z, Vec3::X, Vec3::Z),
            EulerRot::YXY | EulerRot::YXYEx => (Vec3::Y, Vec3::X, Vec3::Y),
            EulerRot::YZY | EulerRot::YZYEx => (Vec3::Y, Vec3::Z, Vec3::Y),
            EulerRot::XYX | EulerRot::XYXEx => (Vec3::X, Vec3::Y, Vec3::X),
            EulerRot::XZX | EulerRot::XZXEx => (Vec3::X, Vec3::Z, Vec3::X),
        };
        let first = Quat::from_axis_angle(first, a);
        let second = Quat::from_axis_angle(second, b);
        let third = Quat::from_axis_angle(third, c);
        if order as u32 >= EulerRot::ZYXEx as u32 {
            third * second * first
        } else {
            first * second * third
        }
    }
}
