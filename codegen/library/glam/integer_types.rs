//! The vectors of integers.

#[derive(Clone, Copy, Default, PartialEq)]
#[repr(C)]
pub struct IVec2 {
    pub x: i32,
    pub y: i32,
}

pub fn ivec2(x: i32, y: i32) -> IVec2 {
    IVec2 { x, y }
}

impl Components2 for IVec2 {}
impl IntegerVector for IVec2 {}
impl SignedVector for IVec2 {}
impl Vector for IVec2 {
    type Scalar = i32;
}
impl NumberVector for IVec2 {
    type Mask = BVec2;
    type Of2 = IVec2;
    type Of3 = IVec3;
    type Of4 = IVec4;
}

#[derive(Clone, Copy, Default, PartialEq)]
#[repr(C)]
pub struct IVec3 {
    pub x: i32,
    pub y: i32,
    pub z: i32,
}

pub fn ivec3(x: i32, y: i32, z: i32) -> IVec3 {
    IVec3 { x, y, z }
}

impl Components3 for IVec3 {}
impl IntegerVector for IVec3 {}
impl SignedVector for IVec3 {}
impl Vector for IVec3 {
    type Scalar = i32;
}
impl NumberVector for IVec3 {
    type Mask = BVec3;
    type Of2 = IVec2;
    type Of3 = IVec3;
    type Of4 = IVec4;
}

#[derive(Clone, Copy, Default, PartialEq)]
#[repr(C)]
pub struct IVec4 {
    pub x: i32,
    pub y: i32,
    pub z: i32,
    pub w: i32,
}

pub fn ivec4(x: i32, y: i32, z: i32, w: i32) -> IVec4 {
    IVec4 { x, y, z, w }
}

impl Components4 for IVec4 {}
impl IntegerVector for IVec4 {}
impl SignedVector for IVec4 {}
impl Vector for IVec4 {
    type Scalar = i32;
}
impl NumberVector for IVec4 {
    type Mask = BVec4;
    type Of2 = IVec2;
    type Of3 = IVec3;
    type Of4 = IVec4;
}

#[derive(Clone, Copy, Default, PartialEq)]
#[repr(C)]
pub struct UVec2 {
    pub x: u32,
    pub y: u32,
}

pub fn uvec2(x: u32, y: u32) -> UVec2 {
    UVec2 { x, y }
}

impl Components2 for UVec2 {}
impl IntegerVector for UVec2 {}
impl Vector for UVec2 {
    type Scalar = u32;
}
impl NumberVector for UVec2 {
    type Mask = BVec2;
    type Of2 = UVec2;
    type Of3 = UVec3;
    type Of4 = UVec4;
}

#[derive(Clone, Copy, Default, PartialEq)]
#[repr(C)]
pub struct UVec3 {
    pub x: u32,
    pub y: u32,
    pub z: u32,
}

pub fn uvec3(x: u32, y: u32, z: u32) -> UVec3 {
    UVec3 { x, y, z }
}

impl Components3 for UVec3 {}
impl IntegerVector for UVec3 {}
impl Vector for UVec3 {
    type Scalar = u32;
}
impl NumberVector for UVec3 {
    type Mask = BVec3;
    type Of2 = UVec2;
    type Of3 = UVec3;
    type Of4 = UVec4;
}

#[derive(Clone, Copy, Default, PartialEq)]
#[repr(C)]
pub struct UVec4 {
    pub x: u32,
    pub y: u32,
    pub z: u32,
    pub w: u32,
}

pub fn uvec4(x: u32, y: u32, z: u32, w: u32) -> UVec4 {
    UVec4 { x, y, z, w }
}

impl Components4 for UVec4 {}
impl IntegerVector for UVec4 {}
impl Vector for UVec4 {
    type Scalar = u32;
}
impl NumberVector for UVec4 {
    type Mask = BVec4;
    type Of2 = UVec2;
    type Of3 = UVec3;
    type Of4 = UVec4;
}
