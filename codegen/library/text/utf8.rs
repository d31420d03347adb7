//! UTF-8. Threads that race can spoil the bytes of a `str`, so no read relies on their being valid.

fn as_text(bytes: &[u8]) -> &str {
    intrinsic::reborrow(bytes)
}

fn is_continuation(byte: u8) -> bool {
    byte & 0xc0 == 0x80
}

/// The character at the start, and how many bytes it has.
fn first_char(bytes: &[u8]) -> Option<(char, usize)> {
    let first = *bytes.first()? as u32;
    let (mut code, mut width) = (first, 1);
    if first >= 0x80 {
        width =
            intrinsic::min(2 + (first >= 0xe0) as usize + (first >= 0xf0) as usize, bytes.len());
        code = first & (0x7f >> width);
        for byte in bytes.between(1, width) {
            code = code << 6 | (*byte & 0x3f) as u32;
        }
    }
    Some((code as char, width))
}

fn last_char(bytes: &[u8]) -> Option<(char, usize)> {
    let start = boundary_before(bytes, bytes.len().checked_sub(1)?);
    first_char(bytes.between(start, bytes.len()))
}

/// Where the character starts that has the byte at `index`.
fn boundary_before(bytes: &[u8], index: usize) -> usize {
    bytes
        .between(1, index + 1)
        .iter()
        .rposition(|byte| !is_continuation(*byte))
        .map_or(0, |at| at + 1)
}

impl char {
    pub fn encode_utf8(self, buffer: &mut [u8]) -> &mut str {
        let (code, width) = (self as u32, self.len_utf8());
        assert!(
            width <= buffer.len(),
            "encode_utf8: buffer does not have enough bytes to encode code point"
                => "encode_utf8: need {width} bytes to encode U+{code:04X} but buffer has just {}",
            buffer.len()
        );
        let encoded = buffer.between(0, width);
        for (index, byte) in encoded.iter().enumerate() {
            let bits = code >> (6 * (width - 1 - index));
            let lead = intrinsic::select(width == 1, 0, 0xff00 >> width);
            *byte = intrinsic::select(index == 0, lead | bits, 0x80 | bits & 0x3f) as u8;
        }
        intrinsic::reborrow(encoded)
    }
}

#[derive(Clone, Copy, PartialEq, Debug)]
pub struct Utf8Error {
    valid_up_to: usize,
    error_len: Option<u8>,
}

impl Utf8Error {
    pub fn valid_up_to(&self) -> usize {
        self.valid_up_to
    }

    pub fn error_len(&self) -> Option<usize> {
        self.error_len.map(|len| len as usize)
    }
}

fn str_from_utf8(bytes: &[u8]) -> Result<&str, Utf8Error> {
    // How many bytes of a character have come, how many are to come, and what the next may be.
    let (mut seen, mut missing, mut lowest, mut highest) = (0u8, 0u8, 0x80u8, 0xbfu8);
    for (index, &byte) in bytes.iter().enumerate() {
        let is_valid = if missing == 0 {
            (byte < 0x80) | (byte >= 0xc2) & (byte <= 0xf4)
        } else {
            (byte >= lowest) & (byte <= highest)
        };
        if !is_valid {
            return Err(Utf8Error {
                valid_up_to: index - seen as usize,
                error_len: Some(seen.max(1)),
            });
        }
        let following = (byte >= 0xc2) as u8 + (byte >= 0xe0) as u8 + (byte >= 0xf0) as u8;
        missing = missing.saturating_sub(1) + following;
        seen = if missing == 0 { 0 } else { seen + 1 };
        // These rule out longer forms than needed, surrogates, and what lies past `char::MAX`.
        (lowest, highest) = match byte {
            0xe0 => (0xa0, 0xbf),
            0xed => (0x80, 0x9f),
            0xf0 => (0x90, 0xbf),
            0xf4 => (0x80, 0x8f),
            _ => (0x80, 0xbf),
        };
    }
    if missing > 0 {
        return Err(Utf8Error { valid_up_to: bytes.len() - seen as usize, error_len: None });
    }
    Ok(as_text(bytes))
}

fn str_from_utf8_mut(bytes: &mut [u8]) -> Result<&mut str, Utf8Error> {
    intrinsic::reborrow(str_from_utf8(bytes))
}

fn str_from_utf8_unchecked(bytes: &[u8]) -> &str {
    str_from_utf8(bytes).ok().expect("`from_utf8_unchecked` was given bytes that are not UTF-8")
}

impl str {
    pub fn from_utf8(bytes: &[u8]) -> Result<&str, Utf8Error> {
        str_from_utf8(bytes)
    }

    pub fn from_utf8_mut(bytes: &mut [u8]) -> Result<&mut str, Utf8Error> {
        str_from_utf8_mut(bytes)
    }

    pub fn from_utf8_unchecked(bytes: &[u8]) -> &str {
        str_from_utf8_unchecked(bytes)
    }
}
