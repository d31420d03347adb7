//! The methods of `char` that need no Unicode tables.

impl char {
    pub const MIN: char = '\0';
    pub const MAX: char = '\u{10ffff}';
    pub const REPLACEMENT_CHARACTER: char = '\u{fffd}';

    pub fn from_u32(code: u32) -> Option<char> {
        let is_surrogate = code >> 11 == 0xd800 >> 11;
        if (code > 0x10_ffff) | is_surrogate { None } else { Some(code as char) }
    }

    pub fn from_digit(digit: u32, radix: u32) -> Option<char> {
        assert!(radix <= 36, "from_digit: radix is too high (maximum 36)");
        if digit < radix {
            Some((digit + if digit < 10 { '0' as u32 } else { 'a' as u32 - 10 }) as char)
        } else {
            None
        }
    }

    pub fn to_digit(self, radix: u32) -> Option<u32> {
        assert!(
            (radix >= 2) & (radix <= 36),
            "to_digit: invalid radix -- radix must be in the range 2 to 36 inclusive"
        );
        let decimal = intrinsic::wrapping_sub(self as u32, '0' as u32);
        let letter = intrinsic::wrapping_sub(self as u32 | 0x20, 'a' as u32);
        let digit = if decimal < 10 { decimal } else { intrinsic::min(letter, 26) + 10 };
        if digit < radix { Some(digit) } else { None }
    }

    pub fn is_digit(self, radix: u32) -> bool {
        self.to_digit(radix).is_some()
    }

    pub fn is_whitespace(self) -> bool {
        matches!(self as u32, 0x09..=0x0d | 0x20 | 0x85 | 0xa0 | 0x1680 | 0x2000..=0x200a)
            || matches!(self as u32, 0x2028 | 0x2029 | 0x202f | 0x205f | 0x3000)
    }

    pub fn is_control(self) -> bool {
        matches!(self as u32, 0..=0x1f | 0x7f..=0x9f)
    }

    pub fn len_utf8(self) -> usize {
        let code = self as u32;
        1 + (code >= 0x80) as usize + (code >= 0x800) as usize + (code >= 0x1_0000) as usize
    }

    pub fn len_utf16(self) -> usize {
        1 + (self as u32 >= 0x1_0000) as usize
    }
}
