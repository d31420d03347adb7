pub mod beside;

type Length = super::far::Metres;

impl core::ops::Add for Length {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }
}
