//! Rays, spheres and what light does at their surfaces.

use glam::Vec3;
use twinkernel::gpu;
use twinkernel::random::Rng;

#[derive(Clone, Copy)]
pub struct Ray {
    pub origin: Vec3,
    /// Of length 1.
    pub direction: Vec3,
}

#[gpu]
#[derive(Clone, Copy)]
pub struct Sphere {
    pub centre: Vec3,
    pub radius: f32,
    pub material: Material,
}

#[gpu]
#[derive(Clone, Copy)]
pub enum Material {
    Matte(Vec3),
    Metal { colour: Vec3, roughness: f32 },
    Glass { index: f32 },
}

impl Sphere {
    /// How far along the ray it is first met.
    pub fn distance(&self, ray: Ray) -> Option<f32> {
        let to_centre = self.centre - ray.origin;
        let middle = to_centre.dot(ray.direction);
        let square = self.radius.powi(2) - (to_centre - ray.direction * middle).length_squared();
        let half = (square >= 0.0).then(|| square.sqrt())?;
        [middle - half, middle + half].into_iter().find(|&distance| distance > 2e-3)
    }
}

impl Material {
    /// Where light goes on to, and the share of each colour that does.
    pub fn scatter(self, incoming: Vec3, outward: Vec3, random: &mut Rng) -> (Vec3, Vec3) {
        let (height, angle) = (2.0 * random.uniform_f32() - 1.0, random.uniform_f32());
        let around = glam::Vec2::from_angle(std::f32::consts::TAU * angle);
        let anywhere = (around * (1.0 - height * height).sqrt()).extend(height);
        match self {
            Self::Matte(colour) => (outward + anywhere, colour),
            Self::Metal { colour, roughness } => {
                (incoming.reflect(outward) + anywhere * roughness, colour)
            }
            Self::Glass { index } => {
                let enters = incoming.dot(outward) < 0.0;
                let (normal, ratio) =
                    if enters { (outward, 1.0 / index) } else { (-outward, index) };
                let head_on = ((1.0 - index) / (1.0 + index)).powi(2);
                let mirrored = head_on + (1.0 - head_on) * (1.0 + incoming.dot(normal)).powi(5);
                let bent = incoming.refract(normal, ratio);
                let reflects = bent == Vec3::ZERO || random.uniform_f32() < mirrored;
                (if reflects { incoming.reflect(normal) } else { bent }, Vec3::ONE)
            }
        }
    }
}
