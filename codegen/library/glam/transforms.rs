//! The operators of matrices and quaternions.

impl<M: Matrix> Add<M> for M {
    type Output = M;

    fn add(self, other: M) -> M {
        M::from_fn(|index| self.col(index) + other.col(index))
    }
}

impl<M: Matrix> Sub<M> for M {
    type Output = M;

    fn sub(self, other: M) -> M {
        M::from_fn(|index| self.col(index) - other.col(index))
    }
}

impl<M: Matrix> Neg for M {
    type Output = M;

    fn neg(self) -> M {
        M::from_fn(|index| -self.col(index))
    }
}

impl<M: Matrix> Mul<M> for M {
    type Output = M;

    fn mul(self, other: M) -> M {
        M::from_fn(|index| self.apply(other.col(index)))
    }
}

impl<M: Matrix> Mul<M::Column> for M {
    type Output = M::Column;

    fn mul(self, other: M::Column) -> M::Column {
        self.apply(other)
    }
}

impl Mul<Vec3A> for Mat3 {
    type Output = Vec3A;

    fn mul(self, other: Vec3A) -> Vec3A {
        self.mul_vec3a(other)
    }
}

impl<M: Matrix> Mul<f32> for M {
    type Output = M;

    fn mul(self, other: f32) -> M {
        self.mul_scalar(other)
    }
}

impl<M: Matrix> Mul<M> for f32 {
    type Output = M;

    fn mul(self, other: M) -> M {
        other.mul_scalar(self)
    }
}

impl<M: Matrix> Div<f32> for M {
    type Output = M;

    fn div(self, other: f32) -> M {
        self.div_scalar(other)
    }
}

impl<M: Matrix> Div<M> for f32 {
    type Output = M;

    fn div(self, other: M) -> M {
        M::from_fn(|index| self / other.col(index))
    }
}

impl Add<Quat> for Quat {
    type Output = Quat;

    fn add(self, other: Quat) -> Quat {
        Quat::from_vec4(self.to_vec4() + other.to_vec4())
    }
}

impl Sub<Quat> for Quat {
    type Output = Quat;

    fn sub(self, other: Quat) -> Quat {
        Quat::from_vec4(self.to_vec4() - other.to_vec4())
    }
}

impl Mul<f32> for Quat {
    type Output = Quat;

    fn mul(self, other: f32) -> Quat {
        Quat::from_vec4(self.to_vec4() * other)
    }
}

impl Div<f32> for Quat {
    type Output = Quat;

    fn div(self, other: f32) -> Quat {
        Quat::from_vec4(self.to_vec4() / other)
    }
}

impl Neg for Quat {
    type Output = Quat;

    fn neg(self) -> Quat {
        Quat::from_vec4(-self.to_vec4())
    }
}

impl Mul<Quat> for Quat {
    type Output = Quat;

    fn mul(self, other: Quat) -> Quat {
        self.mul_quat(other)
    }
}

impl Mul<Vec3> for Quat {
    type Output = Vec3;

    fn mul(self, other: Vec3) -> Vec3 {
        self.mul_vec3(other)
    }
}

impl Mul<Vec3A> for Quat {
    type Output = Vec3A;

    fn mul(self, other: Vec3A) -> Vec3A {
        self.mul_vec3a(other)
    }
}
