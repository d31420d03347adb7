//! Rotations from Euler angles.

/// Those that end in `Ex` turn about fixed axes, and the others about the turned ones.
#[derive(Clone, Copy, PartialEq, Debug)]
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

impl EulerRot {
    fn axes(self) -> (usize, usize, usize) {
        match self {
            EulerRot::ZYX | EulerRot::ZYXEx => (2, 1, 0),
            EulerRot::ZXY | EulerRot::ZXYEx => (2, 0, 1),
            EulerRot::YXZ | EulerRot::YXZEx => (1, 0, 2),
            EulerRot::YZX | EulerRot::YZXEx => (1, 2, 0),
            EulerRot::XYZ | EulerRot::XYZEx => (0, 1, 2),
            EulerRot::XZY | EulerRot::XZYEx => (0, 2, 1),
            EulerRot::ZYZ | EulerRot::ZYZEx => (2, 1, 2),
            EulerRot::ZXZ | EulerRot::ZXZEx => (2, 0, 2),
            EulerRot::YXY | EulerRot::YXYEx => (1, 0, 1),
            EulerRot::YZY | EulerRot::YZYEx => (1, 2, 1),
            EulerRot::XYX | EulerRot::XYXEx => (0, 1, 0),
            EulerRot::XZX | EulerRot::XZXEx => (0, 2, 0),
        }
    }

    fn is_extrinsic(self) -> bool {
        self as u32 >= EulerRot::ZYXEx as u32
    }
}

impl Quat {
    fn euler_axes(order: EulerRot) -> (Vec3, Vec3, Vec3) {
        let (first, second, third) = order.axes();
        (Vec3::axis(first, 1), Vec3::axis(second, 1), Vec3::axis(third, 1))
    }

    pub fn from_euler(order: EulerRot, a: f32, b: f32, c: f32) -> Quat {
        let (first, second, third) = Quat::euler_axes(order);
        let first = Quat::from_axis_angle(first, a);
        let second = Quat::from_axis_angle(second, b);
        let third = Quat::from_axis_angle(third, c);
        if order.is_extrinsic() { third * second * first } else { first * second * third }
    }

    pub fn to_euler(self, order: EulerRot) -> (f32, f32, f32) {
        Mat3::from_quat(self).to_euler(order)
    }
}

impl Mat3 {
    pub fn to_euler(&self, order: EulerRot) -> (f32, f32, f32) {
        // Turns about fixed axes are those about turned ones, backwards.
        let (first, y, third) = Quat::euler_axes(order);
        let (x, last) = if order.is_extrinsic() { (third, first) } else { (first, third) };
        let z = x.cross(y);
        let entry = |row: Vec3, column: Vec3| row.dot(self.apply(column));
        let (xx, xy, xz) = (entry(x, x), entry(x, y), entry(x, z));
        let (freedom, a, b, c) = if last == x {
            // glam takes the middle angle as negative where the axes are in their usual order.
            let (sine, sign) = ((xy * xy + xz * xz).sqrt(), -z.element_sum());
            let a = (sign * entry(y, x)).atan2(-sign * entry(z, x));
            (sine, a, sign * sine.atan2(xx), (sign * xy).atan2(sign * xz))
        } else {
            let (cosine, a) = ((xx * xx + xy * xy).sqrt(), (-entry(y, z)).atan2(entry(z, z)));
            (cosine, a, xz.atan2(cosine), last.dot(z) * (-xy).atan2(xx))
        };
        let is_locked = freedom <= 16.0 * f32::EPSILON;
        let (a, c) = if is_locked { (entry(z, y).atan2(entry(y, y)), 0.0) } else { (a, c) };
        if order.is_extrinsic() { (c, b, a) } else { (a, b, c) }
    }
}
