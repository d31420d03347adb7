//! Published crates, as ordinary dependencies that know nothing of kernels.

use twinkernel_tests::prelude::*;

fn seeds() -> Vec<u64> {
    [0, 1, u64::MAX].into_iter().chain(random(29, |r| r.random())).collect()
}

fn points() -> Vec<[f32; 3]> {
    random(32, |r| [(); 3].map(|()| r.random_range(0.05..0.95)))
}

fn prefixes() -> Vec<usize> {
    (0..20).chain([31, 32, 33, 64, 128, 129, 240, 241, 300, 1100]).collect()
}

fn message() -> Vec<u8> {
    random(1100, |r| r.random())
}

#[gpu_kernel]
fn pcg(seed: u64) -> (u32, u64, u64) {
    use rand_core::{Rng, SeedableRng};
    let (mut small, mut large) =
        (rand_pcg::Pcg32::new(seed, 7), rand_pcg::Pcg64::seed_from_u64(seed));
    small.advance(seed % 100);
    (small.next_u32(), large.next_u64(), rand_pcg::Pcg64Mcg::new(seed.into()).next_u64())
}

#[test]
fn rand_pcg() {
    check(Pcg::new, pcg, &seeds());
}

#[gpu_kernel]
fn xoshiro(seed: u64) -> (u64, u32, [u8; 5]) {
    use rand_core::{Rng, SeedableRng};
    let mut wide = rand_xoshiro::Xoshiro256PlusPlus::seed_from_u64(seed);
    let (mut narrow, mut bytes) = (rand_xoshiro::Xoroshiro64Star::seed_from_u64(seed), [0; 5]);
    wide.jump();
    wide.fill_bytes(&mut bytes);
    (wide.next_u64(), narrow.next_u32(), bytes)
}

#[test]
fn rand_xoshiro() {
    check(Xoshiro::new, xoshiro, &seeds());
}

#[gpu_kernel]
fn dice(seed: u64) -> (u32, i64, f32, bool, [u8; 6]) {
    let (mut rng, mut order) = (fastrand::Rng::with_seed(seed), [0, 1, 2, 3, 4, 5]);
    rng.shuffle(&mut order);
    (rng.u32(1..=6), rng.i64(..), rng.f32(), rng.bool(), order)
}

#[test]
fn fastrand() {
    check(Dice::new, dice, &seeds());
}

#[gpu_kernel]
fn siphash(len: usize, text: &[u8]) -> (u64, u64) {
    use std::hash::Hasher;
    let mut hasher = siphasher::sip::SipHasher24::new_with_keys(1, 2);
    hasher.write(&text[..len]);
    hasher.write_u32(len as u32);
    (hasher.finish(), siphasher::sip::SipHasher13::new().hash(&text[..len]))
}

#[test]
fn siphasher() {
    let text = message();
    check(|c| Siphash::new(c, &text), |len| siphash(len, &text), &prefixes());
}

#[gpu_kernel]
fn xxhash(len: usize, text: &[u8]) -> (u32, u64, u64) {
    use xxhash_rust::{const_xxh3::xxh3_64, xxh32::xxh32, xxh64::xxh64};
    (xxh32(&text[..len], 1), xxh64(&text[..len], 2), xxh3_64(&text[..len]))
}

#[test]
fn xxhash_rust() {
    let text = message();
    check(|c| Xxhash::new(c, &text), |len| xxhash(len, &text), &prefixes());
}

const CASTAGNOLI: crc::Crc<u32> = crc::Crc::<u32>::new(&crc::CRC_32_ISCSI);

#[gpu_kernel]
fn checksum(len: usize, text: &[u8]) -> (u32, u16) {
    static MODBUS: crc::Crc<u16> = crc::Crc::<u16>::new(&crc::CRC_16_MODBUS);
    let mut digest = MODBUS.digest();
    digest.update(&text[..len]);
    (CASTAGNOLI.checksum(&text[..len]), digest.finalize())
}

#[test]
fn crc() {
    let text = message();
    check(|c| Checksum::new(c, &text), |len| checksum(len, &text), &prefixes());
}

#[gpu_kernel]
fn compress(mut state: [u32; 8], block: [u8; 64]) -> [u32; 8] {
    sha2::block_api::compress256(&mut state, &[block]);
    state
}

#[test]
fn sha2() {
    check(Compress::new, compress, &random(8, |r| (r.random(), [(); 64].map(|()| r.random()))));
}

#[gpu_kernel]
fn approximate([x, y, _]: [f32; 3]) -> [f32; 6] {
    use micromath::{F32, F32Ext};
    let (a, b) = (F32(x), F32(y));
    [a.sin().0, a.sqrt().0, a.atan2(b).0, (a + b).exp().0, F32Ext::ln(x), x.invsqrt()]
}

#[test]
fn micromath() {
    Check::ulps(4).or_within(1e-6).run(Approximate::new, approximate, &points());
}

#[gpu_kernel]
fn lighten([r, g, b]: [u8; 3]) -> ([f32; 3], [u8; 3]) {
    let colour = oklab::srgb_to_oklab(oklab::Rgb { r, g, b });
    let back = oklab::oklab_to_srgb(colour);
    ([colour.l, colour.a, colour.b], [back.r, back.g, back.b])
}

#[test]
fn oklab() {
    Check::ulps(4).or_within(1e-6).run(Lighten::new, lighten, &random(32, |r| r.random()));
}

#[gpu_kernel]
fn orbit([re, im, power]: [f32; 3]) -> [f32; 4] {
    use num_complex::Complex;
    use num_traits::Zero;
    let (c, mut z) = (Complex::new(re, im), Complex::<f32>::zero());
    for _ in 0..2 {
        z = z * z + c;
    }
    let w = (z / c).conj().exp() * power + c.powi(3) + c.sqrt();
    [w.re, w.im, z.norm(), c.arg()]
}

#[test]
fn num_complex() {
    Check::ulps(16).or_within(1e-5).run(Orbit::new, orbit, &points());
}

#[gpu_kernel]
fn turn(point: [f32; 3]) -> [[f32; 3]; 3] {
    use ultraviolet::{Mat4, Rotor3, Vec3};
    let point = Vec3::from(point);
    let rotor = Rotor3::from_rotation_xy(point.z) * Rotor3::from_rotation_yz(0.5);
    let moved = Mat4::from_translation(Vec3::unit_x()).inversed().transform_point3(point);
    [rotor * point, moved, 2.0 * point.cross(Vec3::one()).normalized()].map(Into::into)
}

#[test]
fn ultraviolet() {
    Check::ulps(16).or_within(1e-5).run(Turn::new, turn, &points());
}

#[gpu_kernel]
fn terrain([x, y, z]: [f32; 3]) -> [f32; 2] {
    use fastnoise_lite::{FastNoiseLite, FractalType, NoiseType};
    let mut noise = FastNoiseLite::with_seed(7);
    let flat = noise.get_noise_2d(500.0 * x, 500.0 * y);
    noise.set_noise_type(Some(NoiseType::Perlin));
    noise.set_fractal_type(Some(FractalType::FBm));
    [flat, noise.get_noise_3d(500.0 * x, 500.0 * y, 500.0 * z)]
}

#[test]
fn fastnoise_lite() {
    Check::ulps(16).or_within(1e-5).run(Terrain::new, terrain, &points());
}

/// The first is the kernel library's, and the others are read from the crate.
#[gpu_kernel]
fn special([x, y, _]: [f32; 3]) -> [f32; 5] {
    [libm::sinf(x), libm::erff(x), libm::tgammaf(y), libm::ldexpf(x, 3), libm::remainderf(x, y)]
}

#[test]
fn libm() {
    Check::ulps(8).run(Special::new, special, &points());
}
