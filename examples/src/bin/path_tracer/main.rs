//! A path tracer, with glam's vectors, an enum of materials and a module of helpers.

mod optics;

use glam::{UVec2, Vec2, Vec3, vec3};
use optics::{Material, Ray, Sphere};
use std::{process::ExitCode, time::Instant};
use twinkernel::{prelude::*, random::Rng};
use twinkernel_examples::{Result, progress};

fn radiance(mut ray: Ray, scene: &[Sphere], random: &mut Rng) -> Vec3 {
    let mut share = Vec3::ONE;
    for _ in 0..10 {
        let hits = scene.iter().filter_map(|sphere| Some((sphere.distance(ray)?, sphere)));
        let Some((distance, sphere)) = hits.min_by(|a, b| a.0.total_cmp(&b.0)) else {
            let sun = ray.direction.dot(vec3(-0.6, 0.64, 0.48)).max(0.0).powi(16);
            let sky =
                vec3(0.85, 0.85, 0.8).lerp(vec3(0.15, 0.3, 0.6), ray.direction.y.max(0.0).sqrt());
            return share * (sky + vec3(7.0, 6.0, 4.5) * sun);
        };
        let origin = ray.origin + ray.direction * distance;
        let outward = (origin - sphere.centre) / sphere.radius;
        let (direction, kept) = sphere.material.scatter(ray.direction, outward, random);
        ray = Ray { origin, direction: direction.normalize_or(outward) };
        share *= kept;
    }
    Vec3::ZERO
}

/// Adds one sample to a pixel's sum.
#[gpu_kernel]
fn trace(
    pixel: u32,
    sum: Vec3,
    #[uniform] sample: u32,
    #[uniform] size: UVec2,
    scene: &[Sphere],
) -> Vec3 {
    let mut random = Rng::new(sample.into(), pixel.into());
    let corner = UVec2::new(pixel % size.x, pixel / size.x).as_vec2() - size.as_vec2() / 2.0;
    let at = (corner + Vec2::new(random.uniform_f32(), random.uniform_f32())) / size.x as f32;
    let direction = vec3(at.x, -at.y - 0.14, -1.15).normalize();
    sum + radiance(Ray { origin: vec3(0.0, 2.0, 9.0), direction }, scene, &mut random)
}

#[gpu_kernel]
fn develop(sum: Vec3, #[uniform] samples: f32) -> [u8; 3] {
    (sum / samples).to_array().map(|light| (light.powf(1.0 / 2.2) * 255.0).round() as u8)
}

fn scene() -> Vec<Sphere> {
    let ball = |x, z, radius, material| Sphere { centre: vec3(x, radius, z), radius, material };
    let mut scene = vec![
        Sphere {
            centre: Vec3::NEG_Y * 200.0,
            radius: 200.0,
            material: Material::Matte(Vec3::splat(0.4)),
        },
        ball(-2.1, 0.0, 1.0, Material::Matte(vec3(0.7, 0.15, 0.1))),
        ball(0.0, 0.5, 1.0, Material::Glass { index: 1.5 }),
        ball(2.1, 0.0, 1.0, Material::Metal { colour: vec3(0.9, 0.75, 0.45), roughness: 0.03 }),
    ];
    scene.extend([-2.0, -0.7, 0.7, 2.0].map(|x: f32| {
        let colour = vec3(0.15, 0.45 + 0.15 * x, 0.5 - 0.2 * x);
        let metal = Material::Metal { colour, roughness: 0.3 };
        ball(x, 2.6, 0.3, if x.abs() < 1.0 { metal } else { Material::Matte(colour) })
    }));
    scene
}

fn main() -> ExitCode {
    let about =
        "Renders spheres, checks a sample against the plain function, and writes spheres.png.";
    twinkernel_examples::run(about, [("WIDTH", 720), ("SAMPLES", 400)], render)
}

fn render([width, samples]: [u32; 2]) -> Result<()> {
    let size = UVec2::new(width, width.div_ceil(2));
    let pixels = size.x.checked_mul(size.y).ok_or("the picture is too large")?;
    let (context, scene, started) = (&ComputeContext::new()?, scene(), Instant::now());
    let (mut kernel, mut sums) =
        (Trace::new(context, 0, size, &scene), context.zeros(pixels as usize)?);
    let bar = progress(samples);
    for sample in bar.wrap_iter(0..samples) {
        kernel.set_sample(sample);
        kernel.map((0..pixels, InPlace), &mut sums)?;
        context.synchronize().wait()?;
    }
    let mut picture = context.zeros(sums.len())?;
    Develop::new(context, samples as f32).map(&sums, &mut picture)?;
    let picture = picture.read().wait()?;
    bar.finish_and_clear();
    println!("device  {}", context.device());
    println!("traced  {} x {} with {samples} samples in {:.2?}", size.x, size.y, started.elapsed());

    // A last bit can send a ray to the other side of an edge, so a few may differ.
    let items: Vec<_> =
        (0..pixels).step_by(sums.len().div_ceil(5000)).map(|p| (p, Vec3::ZERO)).collect();
    let plain = items.iter().map(|&(pixel, sum)| trace(pixel, sum, samples - 1, size, &scene));
    let results = kernel.execute_batch(&items).wait()?;
    let same = plain.zip(results).filter(|(plain, ours)| plain.abs_diff_eq(*ours, 0.01)).count();
    println!("check   {same} of {} paths match the plain function's", items.len());
    image::save_buffer(
        "spheres.png",
        picture.as_flattened(),
        size.x,
        size.y,
        image::ColorType::Rgb8,
    )?;
    println!("wrote   spheres.png");
    if same * 100 >= items.len() * 99 { Ok(()) } else { Err("too many differ".into()) }
}
