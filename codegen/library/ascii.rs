//! The ASCII methods that `u8` and `char` share.

trait Character {}
impl Character for u8 {}
impl Character for char {}

impl<T: Character> T {
    fn is_between(&self, first: u8, last: u8) -> bool {
        intrinsic::wrapping_sub(*self as u32, first as u32) <= (last - first) as u32
    }

    pub fn is_ascii(&self) -> bool {
        (*self as u32) < 0x80
    }

    pub fn is_ascii_uppercase(&self) -> bool {
        self.is_between(b'A', b'Z')
    }

    pub fn is_ascii_lowercase(&self) -> bool {
        self.is_between(b'a', b'z')
    }

    pub fn is_ascii_alphabetic(&self) -> bool {
        self.is_between(b'A', b'Z') | self.is_between(b'a', b'z')
    }

    pub fn is_ascii_digit(&self) -> bool {
        self.is_between(b'0', b'9')
    }

    pub fn is_ascii_hexdigit(&self) -> bool {
        self.is_between(b'0', b'9') | self.is_between(b'A', b'F') | self.is_between(b'a', b'f')
    }

    pub fn is_ascii_alphanumeric(&self) -> bool {
        self.is_ascii_alphabetic() | self.is_between(b'0', b'9')
    }

    pub fn is_ascii_graphic(&self) -> bool {
        self.is_between(b'!', b'~')
    }

    pub fn is_ascii_punctuation(&self) -> bool {
        self.is_between(b'!', b'~') & !self.is_ascii_alphanumeric()
    }

    pub fn is_ascii_whitespace(&self) -> bool {
        self.is_between(b'\t', b'\n') | self.is_between(0x0c, b'\r') | (*self as u32 == 0x20)
    }

    pub fn is_ascii_control(&self) -> bool {
        ((*self as u32) < 0x20) | (*self as u32 == 0x7f)
    }

    pub fn to_ascii_uppercase(&self) -> T {
        (*self as u32 ^ ((self.is_between(b'a', b'z') as u32) << 5)) as T
    }

    pub fn to_ascii_lowercase(&self) -> T {
        (*self as u32 ^ ((self.is_between(b'A', b'Z') as u32) << 5)) as T
    }

    pub fn make_ascii_uppercase(&mut self) {
        *self = self.to_ascii_uppercase();
    }

    pub fn make_ascii_lowercase(&mut self) {
        *self = self.to_ascii_lowercase();
    }

    pub fn eq_ignore_ascii_case(&self, other: &T) -> bool {
        self.to_ascii_lowercase() == other.to_ascii_lowercase()
    }
}
