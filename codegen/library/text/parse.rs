//! `parse` and `from_str_radix`.

#[imported]
trait FromStr {
    type Err;
    fn from_str(text: &str) -> Result<Self, Self::Err>;
}

impl str {
    pub fn parse<T: FromStr>(&self) -> Result<T, T::Err> {
        <T as FromStr>::from_str(self)
    }
}

#[derive(Clone, Copy, PartialEq, Hash, Debug)]
pub enum IntErrorKind {
    Empty,
    InvalidDigit,
    PosOverflow,
    NegOverflow,
    Zero,
}

#[derive(Clone, PartialEq, Debug)]
pub struct ParseIntError {
    kind: IntErrorKind,
}

impl ParseIntError {
    pub fn kind(&self) -> &IntErrorKind {
        &self.kind
    }
}

impl<T: Integer> T {
    pub fn from_str_radix(text: &str, radix: u32) -> Result<T, ParseIntError> {
        assert!(
            (radix >= 2) & (radix <= 36),
            "from_ascii_radix: radix must lie in the range `[2, 36]`"
                => "from_ascii_radix: radix must lie in the range `[2, 36]` - found {radix}"
        );
        T::from_digits(text.as_bytes(), radix).map_err(|kind| ParseIntError { kind })
    }

    fn from_digits(bytes: &[u8], radix: u32) -> Result<T, IntErrorKind> {
        let first = *bytes.first().ok_or(IntErrorKind::Empty)?;
        let is_negative = T::IS_SIGNED && first == b'-';
        let has_sign = (is_negative | (first == b'+')) & (bytes.len() > 1);
        let overflow =
            if is_negative { IntErrorKind::NegOverflow } else { IntErrorKind::PosOverflow };
        let mut number: T = 0;
        for byte in bytes.between(has_sign as usize, bytes.len()) {
            let digit = (*byte as char).to_digit(radix).ok_or(IntErrorKind::InvalidDigit)? as T;
            let shifted = number.checked_mul(radix as T).ok_or(overflow)?;
            let next =
                if is_negative { shifted.checked_sub(digit) } else { shifted.checked_add(digit) };
            number = next.ok_or(overflow)?;
        }
        Ok(number)
    }
}

impl<T: Integer> FromStr for T {
    type Err = ParseIntError;

    fn from_str(text: &str) -> Result<T, ParseIntError> {
        T::from_str_radix(text, 10)
    }
}

#[derive(Clone, PartialEq, Debug)]
pub struct ParseBoolError;

impl FromStr for bool {
    type Err = ParseBoolError;

    fn from_str(text: &str) -> Result<bool, ParseBoolError> {
        match text {
            "true" => Ok(true),
            "false" => Ok(false),
            _ => Err(ParseBoolError),
        }
    }
}

#[derive(Clone, PartialEq)]
pub struct ParseCharError {
    is_empty: bool,
}

impl FromStr for char {
    type Err = ParseCharError;

    fn from_str(text: &str) -> Result<char, ParseCharError> {
        match first_char(text.as_bytes()) {
            Some((only, width)) if width == text.len() => Ok(only),
            _ => Err(ParseCharError { is_empty: text.is_empty() }),
        }
    }
}
