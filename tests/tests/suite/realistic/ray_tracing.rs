//! Intersection, scattering and shading.

use glam::{Mat4, Vec2, Vec3, Vec3Swizzles, vec2, vec3};
use twinkernel_tests::prelude::*;

#[gpu]
mod scene {
    use glam::Vec3;
    use std::ops::Range;

    #[derive(Clone, Copy, Debug)]
    pub struct Ray {
        pub origin: Vec3,
        pub direction: Vec3,
    }

    impl Ray {
        pub fn at(&self, t: f32) -> Vec3 {
            self.origin + t * self.direction
        }
    }

    #[derive(Clone, Copy, Debug)]
    pub struct Hit {
        pub t: f32,
        pub normal: Vec3,
    }

    pub trait Hittable {
        fn hit(&self, ray: &Ray, range: Range<f32>) -> Option<Hit>;
    }

    #[derive(Clone, Copy, Debug)]
    pub enum Shape {
        Sphere { center: Vec3, radius: f32 },
        Floor { height: f32 },
    }

    impl Hittable for Shape {
        fn hit(&self, ray: &Ray, range: Range<f32>) -> Option<Hit> {
            match *self {
                Self::Sphere { center, radius } => {
                    let offset = center - ray.origin;
                    let middle = offset.dot(ray.direction);
                    let square = middle * middle - offset.length_squared() + radius * radius;
                    if square < 0.0 {
                        return None;
                    }
                    let half = square.sqrt();
                    let t =
                        [middle - half, middle + half].into_iter().find(|t| range.contains(t))?;
                    Some(Hit { t, normal: (ray.at(t) - center) / radius })
                }
                Self::Floor { height } => {
                    let t = (height - ray.origin.y) / ray.direction.y;
                    range.contains(&t).then_some(Hit { t, normal: Vec3::Y })
                }
            }
        }
    }
}
use scene::{Hit, Hittable, Ray, Shape};

fn rays(count: usize) -> Vec<Ray> {
    random(count, |rng| {
        let origin = vec3(rng.random_range(-1.0..1.0), rng.random_range(0.0..1.0), 4.0);
        let target = vec3(rng.random_range(-1.5..1.5), rng.random_range(-1.5..1.2), 0.0);
        Ray { origin, direction: (target - origin).normalize() }
    })
}

#[gpu]
fn closest_hit<H: Hittable>(objects: &[H], ray: &Ray) -> Option<Hit> {
    objects
        .iter()
        .filter_map(|object| object.hit(ray, 1e-3..100.0))
        .min_by(|a, b| a.t.partial_cmp(&b.t).unwrap())
}

#[gpu_kernel]
fn direct_light(ray: Ray, shapes: &[Shape]) -> Vec3 {
    const SKY: Vec3 = Vec3::new(0.5, 0.7, 1.0);
    let Some(hit) = closest_hit(shapes, &ray) else {
        return Vec3::ONE.lerp(SKY, 0.5 * (ray.direction.y + 1.0));
    };
    let sun = vec3(1.0, 2.0, 1.0).normalize();
    let shadow = Ray { origin: ray.at(hit.t) + hit.normal * 1e-2, direction: sun };
    let lit = shapes.iter().all(|shape| shape.hit(&shadow, 0.0..f32::INFINITY).is_none());
    let diffuse = if lit { hit.normal.dot(sun).max(0.0) } else { 0.0 };
    (0.1 * SKY + Vec3::splat(diffuse)).min(Vec3::ONE).powf(1.0 / 2.2)
}

#[test]
fn direct_light_matches() {
    let shapes = [
        Shape::Sphere { center: Vec3::ZERO, radius: 0.8 },
        Shape::Sphere { center: vec3(1.2, -0.5, 0.5), radius: 0.5 },
        Shape::Floor { height: -1.0 },
    ];
    Check::ulps(256).or_within(1e-4).run(
        |context| DirectLight::new(context, &shapes),
        |ray| direct_light(ray, &shapes),
        &rays(120),
    );
}

/// The distance to a triangle and the texture coordinates there.
#[gpu_kernel]
fn triangle_uv(ray: Ray, corners: [Vec3; 3], uvs: [Vec2; 3]) -> Option<(f32, Vec2)> {
    let [a, b, c] = corners;
    let (ab, ac) = (b - a, c - a);
    let p = ray.direction.cross(ac);
    let determinant = ab.dot(p);
    if determinant.abs() < f32::EPSILON {
        return None;
    }
    let offset = ray.origin - a;
    let q = offset.cross(ab);
    let uv = vec2(offset.dot(p), ray.direction.dot(q)) / determinant;
    let weights = uv.extend(1.0 - uv.element_sum()).zxy();
    if weights.cmplt(Vec3::ZERO).any() {
        return None;
    }
    let texture = uvs.iter().zip(weights.to_array()).map(|(&uv, weight)| uv * weight).sum();
    Some((ac.dot(q) / determinant, texture)).filter(|&(t, _)| t > 0.0)
}

#[test]
fn triangle_uv_matches() {
    let corners = [vec3(-2.0, -1.5, 0.2), vec3(2.0, -1.0, -0.3), vec3(0.1, 1.8, 0.0)];
    let uvs = [Vec2::ZERO, Vec2::X, vec2(0.5, 1.0)];
    let inputs: Vec<_> = rays(100).into_iter().map(|ray| (ray, corners, uvs)).collect();
    Check::ulps(256).or_within(1e-4).run(TriangleUv::new, triangle_uv, &inputs);
}

/// Intersects a unit cube placed by `transform`.
#[gpu_kernel]
fn hit_oriented_box(ray: Ray, transform: Mat4) -> Option<Hit> {
    let to_local = transform.inverse();
    let origin = to_local.transform_point3(ray.origin);
    let direction = to_local.transform_vector3(ray.direction);
    let t0 = (Vec3::splat(-0.5) - origin) * direction.recip();
    let t1 = (Vec3::splat(0.5) - origin) * direction.recip();
    let (near, far) = (t0.min(t1), t0.max(t1));
    let t = near.max_element();
    if t < 0.0 || t > far.min_element() {
        return None;
    }
    let face = Vec3::select(near.cmpeq(Vec3::splat(t)), -direction.signum(), Vec3::ZERO);
    Some(Hit { t, normal: to_local.transpose().transform_vector3(face).normalize() })
}

#[test]
fn hit_oriented_box_matches() {
    let transforms = [0.3, 1.1].map(|angle| {
        let rotation = glam::Quat::from_axis_angle(vec3(0.6, 0.8, 0.0), angle);
        Mat4::from_scale_rotation_translation(vec3(2.0, 1.5, 1.0), rotation, vec3(0.1, -0.2, 0.0))
    });
    let inputs = pairs(&rays(60), &transforms);
    Check::ulps(256).or_within(1e-4).run(HitOrientedBox::new, hit_oriented_box, &inputs);
}

#[gpu]
#[derive(Clone, Copy, Debug)]
enum Material {
    Diffuse(Vec3),
    Mirror(Vec3),
    Glass { index: f32 },
}

/// The outgoing direction and its attenuation, for a `sample` in the unit square.
#[gpu_kernel]
fn scatter(material: Material, incoming: Vec3, normal: Vec3, sample: Vec2) -> (Vec3, Vec3) {
    let entering = incoming.dot(normal) < 0.0;
    let normal = if entering { normal } else { -normal };
    match material {
        Material::Diffuse(albedo) => {
            let (tangent, bitangent) = normal.any_orthonormal_pair();
            let disk = Vec2::from_angle(std::f32::consts::TAU * sample.x) * sample.y.sqrt();
            (tangent * disk.x + bitangent * disk.y + normal * (1.0 - sample.y).sqrt(), albedo)
        }
        Material::Mirror(tint) => (incoming.reflect(normal), tint),
        Material::Glass { index } => {
            let ratio = if entering { index.recip() } else { index };
            let r0 = ((1.0 - ratio) / (1.0 + ratio)).powi(2);
            let reflectance = r0 + (1.0 - r0) * (1.0 + incoming.dot(normal)).powi(5);
            let refracted = incoming.refract(normal, ratio);
            let reflects = refracted == Vec3::ZERO || sample.x < reflectance;
            (if reflects { incoming.reflect(normal) } else { refracted }, Vec3::ONE)
        }
    }
}

#[test]
fn scatter_matches() {
    let inputs = random(120, |rng| {
        let color = Vec3::from_array(rng.random());
        let materials =
            [Material::Diffuse(color), Material::Mirror(color), Material::Glass { index: 1.5 }];
        let [incoming, normal] =
            rng.random::<[[f32; 3]; 2]>().map(|v| (Vec3::from(v) - 0.5).normalize());
        (materials[rng.random_range(0..3)], incoming, normal, Vec2::from_array(rng.random()))
    });
    Check::ulps(256).or_within(1e-4).run(Scatter::new, scatter, &inputs);
}

#[gpu]
fn distance_to_scene(p: Vec3) -> f32 {
    let torus = vec2(p.xz().length() - 1.0, p.y).length() - 0.3;
    let q = (p + Vec3::Y).abs() - vec3(1.0, 0.3, 1.0);
    let slab = q.max(Vec3::ZERO).length() + q.max_element().min(0.0);
    let blend = (0.5 + (slab - torus) / 0.6).clamp(0.0, 1.0);
    slab + (torus - slab) * blend - 0.3 * blend * (1.0 - blend)
}

/// How much light passes the scene, with a penumbra for near misses.
#[gpu_kernel]
fn soft_shadow(ray: Ray) -> f32 {
    let mut light = 1.0f32;
    let mut t = 0.1;
    for _ in 0..48 {
        let distance = distance_to_scene(ray.at(t));
        light = light.min(8.0 * distance / t);
        t += distance.clamp(0.02, 0.4);
        if light < 0.0 || t > 8.0 {
            break;
        }
    }
    let light = light.max(0.0);
    light * light * (3.0 - 2.0 * light)
}

#[test]
fn soft_shadow_matches() {
    Check::ulps(256).or_within(1e-4).run(SoftShadow::new, soft_shadow, &rays(100));
}
