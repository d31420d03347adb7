//! glam's matrices and quaternions.

use super::compare::{compare, equal};
use super::vectors::{all_near, near, operands};
use glam::{Affine2, Affine3A, DMat2, DMat3, DMat4, DQuat, DVec3, Vec4Swizzles};
use glam::{EulerRot, Mat2, Mat3, Mat4, Quat, Vec2, Vec3, Vec3A, Vec3Swizzles, Vec4, mat2, quat};

/// Far from singular.
fn matrix(v: glam::DVec4) -> Mat4 {
    let v = v.as_vec4();
    let entries = Mat4::from_cols(v, (v * 3.0).sin(), (v * 5.0).cos(), (v * 7.0).fract());
    entries * 0.3 + Mat4::IDENTITY * 3.0
}

macro_rules! any_matrix {
    ($($test:ident: $m:ident, $v:ident, $make:expr;)*) => {$(compare! {
        fn $test(a: $m, b: $m, t: f32) in operands($make, |t| t as f32);
        matrices: [$m; 24] = [
            a + b, a - b, a * b, -a, a * t, 2.0 * a, a / 2.0, t / a, $m::ZERO, $m::default(),
            { let mut a = a; a *= b; a += $m::IDENTITY; a -= b; a /= 2.0; a },
            a.transpose(), a.inverse(), a.try_inverse().unwrap(), (a * 0.0).inverse_or_zero(),
            a.abs(), a.recip(), a.mul_diagonal_scale(b.y_axis), $m::from_diagonal(a.x_axis),
            $m::from_cols_array(&a.to_rows_array()), $m::from_rows_array(&a.to_cols_array()),
            $m::from_cols_array_2d(&a.to_cols_array_2d()),
            { let mut a = a; a.set_row(1, b.x_axis); a.col_mut(0).x = t; a },
            { let mut slice = [0.0; 16]; a.write_cols_to_slice(&mut slice); $m::from_rows_slice(&slice) },
        ] by all_near;
        vectors: [$v; 4] = [
            a * b.y_axis, a.col((t > 0.5) as usize), a.row((t > 0.5) as usize), a.diagonal(),
        ] by all_near;
        scalars: [f32; 1] = [a.determinant()] by near;
        tests: [bool; 5] = [
            a == b, a.is_finite(), a.is_nan(), $m::NAN.is_nan(), a.abs_diff_eq(b, 1.0),
        ] by equal;
    })*};
}

any_matrix! {
    methods_of_mat2: Mat2, Vec2, |v| Mat2::from_mat3(Mat3::from_mat4(matrix(v)));
    methods_of_mat3: Mat3, Vec3, |v| Mat3::from_mat4(matrix(v));
    methods_of_mat4: Mat4, Vec4, matrix;
}

fn rotations() -> Vec<(Quat, Vec3, f32)> {
    let operands = operands(|v| v.as_vec4(), |t| t as f32).into_iter();
    operands.map(|(a, b, t)| (Quat::from_vec4(a.normalize()), b.truncate(), t)).collect()
}

compare! {
    fn affine_maps(q: Quat, v: Vec3, t: f32) in rotations();
    two: [Mat2; 3] = [
        Mat2::from_angle(t).mul_mat2(&mat2(v.xy(), v.yz())), Mat2::from_scale_angle(v.xy(), t),
        Mat2::from_mat3(Mat3::from_quat(q)).add_mat2(&Mat2::from_rows(v.xy(), v.zx())),
    ] by all_near;
    three: [Mat3; 8] = [
        Mat3::from_quat(q), Mat3::from_axis_angle(v.normalize(), t), Mat3::from_angle(t),
        Mat3::from_scale(v.xy()).sub_mat3(&Mat3::from_translation(v.yz())),
        Mat3::from_scale_angle_translation(v.xy(), t, v.yz()), Mat3::from_mat2(Mat2::from_angle(t)),
        Mat3::from_mat4(Mat4::from_quat(q)), Mat3::from_euler(EulerRot::ZXZ, v.x, v.y, v.z),
    ] by all_near;
    four: [Mat4; 9] = [
        Mat4::from_rotation_x(t), Mat4::from_rotation_y(t), Mat4::from_rotation_z(t),
        Mat4::from_axis_angle(v.normalize(), t), Mat4::from_translation(v), Mat4::from_scale(v),
        Mat4::from_rotation_translation(q, v), Mat4::from_scale_rotation_translation(v, q, v.zxy()),
        Mat4::from_euler(EulerRot::YXZEx, v.x, v.y, v.z),
    ] by all_near;
    points: [Vec3; 9] = [
        Mat4::from_rotation_translation(q, v).transform_point3(v),
        Mat4::from_rotation_translation(q, v).transform_vector3(v),
        (Mat4::from_rotation_translation(q, v * 0.01).transpose()).project_point3(v),
        Mat4::from_translation(v).transform_point3a(Vec3A::X).into(),
        Mat4::from_scale_rotation_translation(v, q, v).to_scale_rotation_translation().0,
        Mat3::from_quat(q).transpose_mul_vec3(v), (Mat3::from_quat(q) * v.to_vec3a()).into(),
        Mat3::from_scale_angle_translation(v.xy(), t, v.yz()).transform_point2(v.zx()).extend(0.0),
        Mat3::from_angle(t).transform_vector2(v.zx()).extend(0.0),
    ] by all_near;
}

compare! {
    fn quaternions(q: Quat, v: Vec3, t: f32) in rotations();
    quaternions: [Quat; 21] = [
        Quat::default(), q * Quat::from_rotation_x(t), Quat::from_rotation_y(t) - q,
        -q + Quat::from_rotation_z(t) * 2.0, (quat(v.x, v.y, v.z, t) / 3.0).normalize(), q.inverse(),
        { let mut q = q; q *= q; q }, Quat::from_array(q.to_array()), Quat::from_slice(&[t, 1.0, 2.0, 3.0]),
        Quat::from_axis_angle(v.normalize(), t), Quat::from_scaled_axis(v),
        Quat::from_mat4(&Mat4::from_quat(q)), Quat::from_rotation_arc(v.normalize(), Vec3::Y),
        Quat::from_rotation_arc(Vec3::X * t.signum(), Vec3::NEG_X),
        Quat::from_rotation_arc_colinear(v.normalize(), Vec3::Y),
        Quat::from_euler(EulerRot::YXZ, v.x, v.y, v.z), Quat::from_euler(EulerRot::XYXEx, v.x, v.y, v.z),
        q.lerp(Quat::IDENTITY, t), q.slerp(Quat::IDENTITY, t), q.slerp_long(Quat::IDENTITY, t), q.slerp(q, t),
    ] by all_near;
    vectors: [Vec3; 5] = [
        q * v, (q * v.to_vec3a()).into(), q.xyz(), q.to_scaled_axis(), Vec4::from(q).truncate(),
    ] by all_near;
    scalars: [f32; 5] = [
        q.dot(q * 2.0), q.length(), q.length_squared(), q.length_recip(), q.angle_between(Quat::IDENTITY),
    ] by near;
    tests: [bool; 5] = [
        q.is_finite(), Quat::NAN.is_nan(), q.is_normalized(), q.is_near_identity(),
        q.abs_diff_eq(Quat::IDENTITY, t),
    ] by equal;
}

compare! {
    fn affine_types(a: Vec3, b: Vec3, t: f32) in operands(|v| v.as_vec4().xyz(), |t| t as f32);
    space: [Vec3; 5] = [
        (Affine3A::from_rotation_y(t) * Affine3A::from_translation(a)).transform_point3(b),
        (Affine3A::from_rotation_x(t) * Affine3A::from_scale(a)).transform_vector3(b),
        Affine3A::from_rotation_translation(Quat::from_rotation_z(t), a).inverse().translation.into(),
        Affine3A::from_scale_rotation_translation(a, Quat::from_rotation_x(t), b).transform_point3(a),
        Affine3A::default().transform_point3a(b.into()).into(),
    ] by all_near;
    plane: [Vec2; 3] = [
        (Affine2::from_angle(t) * Affine2::from_translation(a.xy())).transform_point2(b.xy()),
        Affine2::from_angle_translation(t, a.xy()).inverse().transform_point2(b.xy()),
        Affine2::from_scale_angle_translation(a.xy(), t, b.xy()).transform_vector2(b.yz()),
    ] by all_near;
}

compare! {
    fn of_f64(a: DVec3, b: DVec3, t: f64) in operands(|v| v.xyz(), |t| t);
    vectors: [DVec3; 4] = [
        (DMat3::from_diagonal(a.abs() + 1.0) * DMat3::from_rotation_x(t)).inverse() * b,
        (DMat4::from_translation(a) * 2.0).transpose().row(3).xyz(),
        DQuat::from_rotation_y(t).slerp(DQuat::from_euler(EulerRot::XYZ, t, 0.5, 1.0), 0.25) * a,
        (DMat2::from_angle(t) * a.xy()).extend(DMat2::from_cols(a.xy(), b.xy()).determinant()),
    ] by all_near;
}

#[twinkernel::gpu]
fn angles(a: DVec3, b: DVec3, t: f64, order: EulerRot) -> DVec3 {
    DQuat::from_euler(EulerRot::YXZ, a.x + 0.1, b.y + 0.2, t + 0.3).to_euler(order).into()
}

compare! {
    fn euler_angles_of_a_rotation(a: DVec3, b: DVec3, t: f64) in operands(|v| v.xyz(), |t| t);
    found: [DVec3; 8] = [
        angles(a, b, t, EulerRot::XYZ), angles(a, b, t, EulerRot::ZYX),
        angles(a, b, t, EulerRot::YXY), angles(a, b, t, EulerRot::ZXZ),
        angles(a, b, t, EulerRot::YZXEx), angles(a, b, t, EulerRot::XZYEx),
        angles(a, b, t, EulerRot::XYXEx), angles(a, b, t, EulerRot::ZYZEx),
    ] by all_near;
    locked: [DVec3; 2] = [
        DQuat::from_rotation_x(t).to_euler(EulerRot::XZX).into(),
        DQuat::from_rotation_y(t).to_euler(EulerRot::YXYEx).into(),
    ] by all_near;
}
