//! The vectors of floats.

#[derive(Clone, Copy, Default, PartialEq)]
#[repr(C)]
pub struct Vec2 {
    pub x: f32,
    pub y: f32,
}

pub fn vec2(x: f32, y: f32) -> Vec2 {
    Vec2 { x, y }
}

impl Components2 for Vec2 {}
impl FloatVector for Vec2 {}
impl SignedVector for Vec2 {}
impl Vector for Vec2 {
    type Scalar = f32;
}
impl NumberVector for Vec2 {
    type Mask = BVec2;
    type Of2 = Vec2;
    type Of3 = Vec3;
    type Of4 = Vec4;
}

#[derive(Clone, Copy, Default, PartialEq)]
#[repr(C)]
pub struct Vec3 {
    pub x: f32,
    pub y: f32,
    pub z: f32,
}

pub fn vec3(x: f32, y: f32, z: f32) -> Vec3 {
    Vec3 { x, y, z }
}

impl Components3 for Vec3 {}
impl FloatVector for Vec3 {}
impl SignedVector for Vec3 {}
impl Vector for Vec3 {
    type Scalar = f32;
}
impl NumberVector for Vec3 {
    type Mask = BVec3;
    type Of2 = Vec2;
    type Of3 = Vec3;
    type Of4 = Vec4;
}

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Vec3A {
    pub x: f32,
    pub y: f32,
    pub z: f32,
}

pub fn vec3a(x: f32, y: f32, z: f32) -> Vec3A {
    Vec3A { x, y, z }
}

impl Components3 for Vec3A {}
impl FloatVector for Vec3A {}
impl SignedVector for Vec3A {}
impl Vector for Vec3A {
    type Scalar = f32;
}
impl NumberVector for Vec3A {
    type Mask = BVec3A;
    type Of2 = Vec2;
    type Of3 = Vec3A;
    type Of4 = Vec4;
    const IS_SIMD: bool = true;
}

#[derive(Clone, Copy, Default, PartialEq)]
#[repr(C, align(16))]
pub struct Vec4 {
    pub x: f32,
    pub y: f32,
    pub z: f32,
    pub w: f32,
}

pub fn vec4(x: f32, y: f32, z: f32, w: f32) -> Vec4 {
    Vec4 { x, y, z, w }
}

impl Components4 for Vec4 {}
impl FloatVector for Vec4 {}
impl SignedVector for Vec4 {}
impl Vector for Vec4 {
    type Scalar = f32;
}
impl NumberVector for Vec4 {
    type Mask = BVec4A;
    type Of2 = Vec2;
    type Of3 = Vec3;
    type Of4 = Vec4;
    const IS_SIMD: bool = true;
}

#[derive(Clone, Copy, Default, PartialEq)]
#[repr(C)]
pub struct DVec2 {
    pub x: f64,
    pub y: f64,
}

pub fn dvec2(x: f64, y: f64) -> DVec2 {
    DVec2 { x, y }
}

impl Components2 for DVec2 {}
impl FloatVector for DVec2 {}
impl SignedVector for DVec2 {}
impl Vector for DVec2 {
    type Scalar = f64;
}
impl NumberVector for DVec2 {
    type Mask = BVec2;
    type Of2 = DVec2;
    type Of3 = DVec3;
    type Of4 = DVec4;
}

#[derive(Clone, Copy, Default, PartialEq)]
#[repr(C)]
pub struct DVec3 {
    pub x: f64,
    pub y: f64,
    pub z: f64,
}

pub fn dvec3(x: f64, y: f64, z: f64) -> DVec3 {
    DVec3 { x, y, z }
}

impl Components3 for DVec3 {}
impl FloatVector for DVec3 {}
impl SignedVector for DVec3 {}
impl Vector for DVec3 {
    type Scalar = f64;
}
impl NumberVector for DVec3 {
    type Mask = BVec3;
    type Of2 = DVec2;
    type Of3 = DVec3;
    type Of4 = DVec4;
}

#[derive(Clone, Copy, Default, PartialEq)]
#[repr(C)]
pub struct DVec4 {
    pub x: f64,
    pub y: f64,
    pub z: f64,
    pub w: f64,
}

pub fn dvec4(x: f64, y: f64, z: f64, w: f64) -> DVec4 {
    DVec4 { x, y, z, w }
}

impl Components4 for DVec4 {}
impl FloatVector for DVec4 {}
impl SignedVector for DVec4 {}
impl Vector for DVec4 {
    type Scalar = f64;
}
impl NumberVector for DVec4 {
    type Mask = BVec4;
    type Of2 = DVec2;
    type Of3 = DVec3;
    type Of4 = DVec4;
}
