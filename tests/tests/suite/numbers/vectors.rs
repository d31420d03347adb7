//! glam's vectors.

use super::compare::{compare, equal};
use glam::{BVec2, BVec3, BVec3A, BVec4, BVec4A, Vec2Swizzles, Vec3Swizzles, Vec4Swizzles};
use glam::{
    DVec2, DVec3, DVec4, IVec2, IVec3, IVec4, UVec2, UVec3, UVec4, Vec2, Vec3, Vec3A, Vec4,
};
use glam::{bvec3, dvec3, ivec2, uvec4, vec2, vec3, vec3a, vec4};
use rand::{Rng, SeedableRng, rngs::SmallRng};

/// Two vectors with components from -4 to 4, and a number from 0 to 1.
pub fn operands<V, S>(vector: impl Fn(DVec4) -> V, scalar: fn(f64) -> S) -> Vec<(V, V, S)> {
    let mut random = SmallRng::seed_from_u64(5);
    let mut operands = |_| {
        let [a, b] = random.random::<[[f64; 4]; 2]>().map(|unit| DVec4::from(unit) * 8.0 - 4.0);
        (vector(a), vector(b), scalar(random.random()))
    };
    (0..60).map(&mut operands).collect()
}

/// Sums cancel, and a GPU may regroup them, so the margin is relative to the operands.
pub fn near<T: Into<f64>>(actual: T, expected: T) -> bool {
    let margin = if size_of::<T>() == 4 { 2e-5 } else { 1e-13 };
    let (actual, expected) = (actual.into(), expected.into());
    actual == expected || (actual - expected).abs() <= margin * expected.abs().max(1.0)
}

pub fn all_near<V: AsRef<[T; N]>, T: Copy + Into<f64>, const N: usize>(
    actual: V,
    expected: V,
) -> bool {
    actual.as_ref().iter().zip(expected.as_ref()).all(|(a, e)| near(*a, *e))
}

macro_rules! any_float_vector {
    ($($test:ident: $v:ident, $s:ident, $mask:ident, $make:expr;)*) => {$(compare! {
        fn $test(a: $v, b: $v, t: $s) in operands($make, |t| t as $s);
        operators: [$v; 21] = [
            a + b, a - b, a * b, a / b, a % b, -a, a + t, a - 2.0, a * 2.0, a / t, a % 1.5,
            t + a, 1.0 - a, 2.0 * a, t / a, 5.0 % a,
            { let mut a = a; a += b; a -= 1.0; a *= t; a /= 2.0; a %= b; a[1] = t; a.x += 1.0; a },
            [a, b].iter().map(|v| v * t - b).sum(), [a, b].iter().product(),
            [a, b].iter().fold(b, |sum, v| -v + sum * v), $v::default(),
        ] by all_near;
        constants: [$v; 10] = [
            $v::ZERO, $v::ONE, $v::NEG_ONE, $v::X, $v::NEG_Y, $v::AXES[1], $v::MIN, $v::MAX,
            $v::INFINITY, $v::NEG_INFINITY,
        ] by equal;
        componentwise: [$v; 36] = [
            $v::splat(t), $v::from_array(a.to_array()), $v::from_slice(&[t, 2.0, 3.0, 4.0]),
            $v::from(a.cmplt(b)), a.with_y(t), a.map(|c| c * t), $v::select(a.cmplt(b), a, -b),
            a.min(b), a.max(b), a.clamp(-$v::ONE, b.abs()), a.signum(), a.copysign(b),
            a.div_euclid(b), a.rem_euclid(b), a.round(), a.floor(), a.ceil(), a.trunc(), a.fract(),
            a.fract_gl(), a.recip(), a.abs().sqrt(), a.exp().ln(), a.exp2().log2(), a.abs().powf(t),
            a.sin(), a.cos(), a.sin_cos().1, a.mul_add(b, a), a.saturate(), a.step(b),
            a.smoothstep(-$v::ONE, b.abs()), a.lerp(b, t), a.lerp_monotonic(b, t), a.midpoint(b),
            a.dot_into_vec(b),
        ] by all_near;
        geometry: [$v; 16] = [
            a.normalize(), a.normalize_or_zero(), (a * 0.0).normalize_or(b),
            a.try_normalize().unwrap_or(b), a.normalize_and_length().0,
            (a * 0.0).normalize_and_length().0, a.project_onto(b), a.reject_from(b),
            a.project_onto_normalized(b.normalize()), a.reject_from_normalized(b.normalize()),
            a.move_towards(b, 6.0 * t), a.clamp_length(2.0, 4.0), a.clamp_length_min(3.0),
            a.clamp_length_max(3.0), a.reflect(b.normalize()),
            a.normalize().refract(b.normalize(), 2.0 * t),
        ] by all_near;
        scalars: [$s; 12] = [
            a.dot(b), a.length(), a.length_squared(), a.length_recip(), a.distance(b),
            a.distance_squared(b), a.min_element(), a.max_element(), a.element_sum(),
            a.element_product(), a[(t > 0.5) as usize],
            { let mut slice = [0.0; 4]; a.write_to_slice(&mut slice); slice[1] + slice[3] },
        ] by near;
        masks: [u32; 14] = [
            a.round().cmpeq(b.round()).bitmask(), a.round().cmpne(b.round()).bitmask(),
            a.round().cmple(b.round()).bitmask(), a.round().cmpge(b.round()).bitmask(),
            (a.cmpgt(b) & !a.is_negative_mask() | $mask::FALSE ^ b.cmplt($v::X)).bitmask(),
            a.sqrt().is_nan_mask().bitmask(), a.ln().is_finite_mask().bitmask(),
            a.is_negative_bitmask(), a.min_position() as u32, a.max_position() as u32,
            $mask::TRUE.bitmask(), $mask::splat(t > 0.5).bitmask(), $mask::default().bitmask(),
            { let mut mask = a.cmplt(b); mask.set(1, t > 0.5); mask |= b.cmplt($v::ZERO); mask.bitmask() },
        ] by equal;
        tests: [bool; 10] = [
            a == b, a.round() != b.round(), a.cmplt(b).any(), a.cmplt(b).all(), a.cmplt(b).test(1),
            a.sqrt().is_nan(), a.ln().is_finite(), $v::NAN.is_nan(), a.normalize().is_normalized(),
            a.abs_diff_eq(b, 4.0),
        ] by equal;
    })*};
}

any_float_vector! {
    methods_of_vec2: Vec2, f32, BVec2, |v| v.as_vec4().xy();
    methods_of_vec3: Vec3, f32, BVec3, |v| v.as_vec4().xyz();
    methods_of_vec4: Vec4, f32, BVec4A, |v| v.as_vec4();
    methods_of_dvec3: DVec3, f64, BVec3, |v| v.xyz();
}

compare! {
    fn planes_and_spaces(a: Vec3, b: Vec3, t: f32) in operands(|v| v.as_vec4().xyz(), |t| t as f32);
    plane: [Vec2; 10] = [
        a.truncate().perp(), a.xy().rotate(b.zx()), Vec2::from_angle(t), a.yz().rotate_angle(t),
        a.xy().rotate_towards(b.xy(), t), vec2(a.z, t).yx(), Vec2::from([t, 2.0]), (1.0, t).into(),
        DVec2::new(1.0, t.into()).as_vec2(), a.xz().as_dvec2().normalize().as_vec2(),
    ] by all_near;
    space: [Vec3; 21] = [
        a.cross(b), a.xy().extend(t), vec3(t, 1.0, 2.0).zxy(), a.with_z(t), a.with_zx(b.xy()),
        a.rotate_x(t), a.rotate_y(t), a.rotate_z(t), a.rotate_axis(b.normalize(), t),
        a.rotate_towards(b, t), a.slerp(b, t), a.slerp(2.0 * a, t), a.any_orthogonal_vector(),
        a.normalize().any_orthonormal_vector(), a.normalize().any_orthonormal_pair().0,
        a.extend(t).project(), Vec3::from((b.yy(), t)), Vec3::from(vec3a(t, 2.0, 3.0)),
        a.to_vec3a().zyx().to_vec3(), dvec3(1.0, 2.0, t.into()).as_vec3(), bvec3(true, t > 0.5, false).into(),
    ] by all_near;
    aligned: [Vec3A; 4] = [
        Vec3A::from(a).cross(b.into()).normalize() * t, Vec3A::from_vec4(b.extend(t)),
        Vec3A::select(BVec3A::new(true, t > 0.5, false), a.into(), Vec3A::NEG_Z), a.as_ivec3().as_vec3a(),
    ] by all_near;
    four: [Vec4; 9] = [
        a.to_homogeneous(), a.zzyx(), vec4(t, 1.0, 2.0, 3.0).wzyx().with_w(5.0), (a, t).into(),
        (t, a).into(), (a.xy(), b.yz()).into(), (a.xy(), t, 1.0).into(), Vec4::W + Vec4::NEG_W * t,
        DVec4::select(BVec4::from_array([true, false, t > 0.5, true]), DVec4::ONE, DVec4::Z).as_vec4(),
    ] by all_near;
    scalars: [f32; 7] = [
        a.xy().perp_dot(b.xy()), a.xy().to_angle(), a.xy().angle_to(b.xy()), a.angle_between(b),
        a.angle_to(b, Vec3::Z), <[f32; 3]>::from(a)[2], <(f32, f32, f32)>::from(a).1,
    ] by near;
}

compare! {
    fn integer_vectors(a: IVec3, b: IVec3, n: u32) in operands(|v| (v.xyz() * 3.0).as_ivec3(), |t| (t * 9.0) as u32);
    signed: [IVec3; 28] = [
        a + b, a - 1, 2 * a, a / (b | 1), a % 5, -a, !a, a & b, a ^ 3, a << n, a >> 1,
        a << UVec3::splat(n), { let mut a = a; a <<= 2; a |= b; a ^= 5; a &= -2; a >>= n; a },
        a.abs(), a.signum(), a.cross(b), a.clamp(IVec3::NEG_ONE, b.abs()), a.div_euclid(b | 1),
        a.rem_euclid(b | 1), a.wrapping_mul(IVec3::MAX), a.wrapping_add(IVec3::MIN).wrapping_sub(b),
        a.saturating_mul(IVec3::MAX), a.saturating_add(IVec3::MAX).saturating_sub(b),
        a.wrapping_div(b | 1), a.saturating_div(b | 1), a.wrapping_add_unsigned(b.as_uvec3()),
        a.saturating_sub_unsigned(b.as_uvec3()), ivec2(n as i32, 2).perp().rotate(IVec2::Y).extend(1),
    ] by equal;
    unsigned: [UVec3; 5] = [
        a.as_uvec3() / (n + 1), a.abs().as_uvec3().saturating_add_signed(b),
        a.as_uvec3().wrapping_add_signed(b), uvec4(n, 1, 2, 3).wxy().max(UVec2::ONE.xxy()),
        (IVec4::ONE.as_uvec4() + UVec4::W * n).yzw(),
    ] by equal;
    checked: [Option<IVec3>; 5] = [
        a.checked_add(IVec3::MAX - 5), a.checked_sub(IVec3::MAX), a.checked_mul(b << 25),
        a.checked_div(b), a.checked_add_unsigned(b.as_uvec3()),
    ] by equal;
    scalars: [i32; 7] = [
        a.dot(b), a.distance_squared(b), a.min_element(), a.element_product(),
        a.manhattan_distance(b) as i32, a.chebyshev_distance(b) as i32, a.is_negative_bitmask() as i32,
    ] by equal;
    distances: [Option<u32>; 1] = [(a << 27u32).checked_manhattan_distance(b << 27)] by equal;
}
