//! `From` and `TryFrom` between primitives.
//!
//! rustc has already refused a conversion that does not exist, so these impls may cover more than
//! `core`'s. They never overlap: between numbers, `From` always leads to a larger type.

impl<T> From<T> for T {
    fn from(value: T) -> T {
        value
    }
}

impl<T> From<T> for Option<T> {
    fn from(value: T) -> Option<T> {
        Some(value)
    }
}

impl<T: OneByte, U: TwoBytes> From<T> for U {
    fn from(value: T) -> U {
        value as U
    }
}

impl<T: OneByte, U: FourBytes> From<T> for U {
    fn from(value: T) -> U {
        value as U
    }
}

impl<T: OneByte, U: EightBytes> From<T> for U {
    fn from(value: T) -> U {
        value as U
    }
}

impl<T: TwoBytes, U: FourBytes> From<T> for U {
    fn from(value: T) -> U {
        value as U
    }
}

impl<T: TwoBytes, U: EightBytes> From<T> for U {
    fn from(value: T) -> U {
        value as U
    }
}

impl<T: FourBytes, U: EightBytes> From<T> for U {
    fn from(value: T) -> U {
        value as U
    }
}

impl<T: OneByte, U: SixteenBytes> From<T> for U {
    fn from(value: T) -> U {
        value as U
    }
}

impl<T: TwoBytes, U: SixteenBytes> From<T> for U {
    fn from(value: T) -> U {
        value as U
    }
}

impl<T: FourBytes, U: SixteenBytes> From<T> for U {
    fn from(value: T) -> U {
        value as U
    }
}

impl<T: EightBytes, U: SixteenBytes> From<T> for U {
    fn from(value: T) -> U {
        value as U
    }
}

impl<T: Number> From<bool> for T {
    fn from(value: bool) -> T {
        value as u32 as T
    }
}

impl<T: Unsigned> From<char> for T {
    fn from(value: char) -> T {
        value as T
    }
}

impl From<u8> for char {
    fn from(value: u8) -> char {
        value as char
    }
}

#[derive(Clone, Copy, PartialEq)]
pub struct TryFromIntError;

impl<T: Integer, U: Integer> TryFrom<T> for U {
    type Error = TryFromIntError;

    fn try_from(value: T) -> Result<U, TryFromIntError> {
        let converted: U = intrinsic::truncate(value);
        let restored: T = intrinsic::truncate(converted);
        let is_negative = T::IS_SIGNED && value < 0;
        let fits = (restored == value) & (is_negative == (U::IS_SIGNED && converted < 0));
        if fits { Ok(converted) } else { Err(TryFromIntError) }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub struct TryFromCharError;

impl<T: Unsigned> TryFrom<char> for T {
    type Error = TryFromCharError;

    fn try_from(value: char) -> Result<T, TryFromCharError> {
        let converted = value as T;
        if converted as u32 == value as u32 { Ok(converted) } else { Err(TryFromCharError) }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub struct CharTryFromError;

impl TryFrom<u32> for char {
    type Error = CharTryFromError;

    fn try_from(code: u32) -> Result<char, CharTryFromError> {
        char::from_u32(code).ok_or(CharTryFromError)
    }
}
