//! The vectors of `bool` that comparisons give.

#[derive(Clone, Copy, Default, PartialEq)]
pub struct BVec2 {
    pub x: bool,
    pub y: bool,
}

pub fn bvec2(x: bool, y: bool) -> BVec2 {
    BVec2 { x, y }
}

impl Components2 for BVec2 {}
impl MaskVector for BVec2 {}
impl Vector for BVec2 {
    type Scalar = bool;
}

#[derive(Clone, Copy, Default, PartialEq)]
pub struct BVec3 {
    pub x: bool,
    pub y: bool,
    pub z: bool,
}

pub fn bvec3(x: bool, y: bool, z: bool) -> BVec3 {
    BVec3 { x, y, z }
}

impl Components3 for BVec3 {}
impl MaskVector for BVec3 {}
impl Vector for BVec3 {
    type Scalar = bool;
}

#[derive(Clone, Copy, Default, PartialEq)]
pub struct BVec3A {
    pub x: bool,
    pub y: bool,
    pub z: bool,
}

pub fn bvec3a(x: bool, y: bool, z: bool) -> BVec3A {
    BVec3A { x, y, z }
}

impl Components3 for BVec3A {}
impl MaskVector for BVec3A {}
impl Vector for BVec3A {
    type Scalar = bool;
}

#[derive(Clone, Copy, Default, PartialEq)]
pub struct BVec4 {
    pub x: bool,
    pub y: bool,
    pub z: bool,
    pub w: bool,
}

pub fn bvec4(x: bool, y: bool, z: bool, w: bool) -> BVec4 {
    BVec4 { x, y, z, w }
}

impl Components4 for BVec4 {}
impl MaskVector for BVec4 {}
impl Vector for BVec4 {
    type Scalar = bool;
}

#[derive(Clone, Copy, Default, PartialEq)]
pub struct BVec4A {
    pub x: bool,
    pub y: bool,
    pub z: bool,
    pub w: bool,
}

pub fn bvec4a(x: bool, y: bool, z: bool, w: bool) -> BVec4A {
    BVec4A { x, y, z, w }
}

impl Components4 for BVec4A {}
impl MaskVector for BVec4A {}
impl Vector for BVec4A {
    type Scalar = bool;
}

impl<V: MaskVector> V {
    pub const FALSE: V = V::splat(false);
    pub const TRUE: V = V::splat(true);

    pub fn any(self) -> bool {
        self.reduce(|a, b| a | b)
    }

    pub fn all(self) -> bool {
        self.reduce(|a, b| a & b)
    }

    pub fn bitmask(self) -> u32 {
        self.fold_indexed(0u32, |bits, index, a| bits | (a as u32) << index)
    }

    pub fn test(self, index: usize) -> bool {
        *self.component(index)
    }

    pub fn set(&mut self, index: usize, value: bool) {
        *self.component(index) = value;
    }
}
