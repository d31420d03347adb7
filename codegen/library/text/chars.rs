//! The iterators over the characters of a `str`.

impl str {
    pub fn bytes(&self) -> Bytes {
        self.as_bytes().iter().copied()
    }

    pub fn chars(&self) -> Chars {
        Chars(self)
    }

    pub fn char_indices(&self) -> CharIndices {
        CharIndices { chars: Chars(self), offset: 0 }
    }

    pub fn encode_utf16(&self) -> EncodeUtf16 {
        EncodeUtf16 { chars: Chars(self), low: None }
    }
}

pub type Bytes = Referents<Elements<u8, &u8>, u8, ByCopy>;

#[derive(Clone)]
pub struct Chars(&str);

impl Chars {
    pub fn as_str(&self) -> &str {
        self.0
    }
}

impl Iterator for Chars {
    type Item = char;

    const IS_FUSED: bool = true;
    const IS_PURE: bool = true;

    fn next(&mut self) -> Option<char> {
        let (first, width) = first_char(self.0.as_bytes())?;
        self.0 = self.0.after(width);
        Some(first)
    }

    fn next_back(&mut self) -> Option<char> {
        let (last, width) = last_char(self.0.as_bytes())?;
        self.0 = self.0.between(0, self.0.len() - width);
        Some(last)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.0.len().div_ceil(4), Some(self.0.len()))
    }

    fn count(self) -> usize {
        self.0.bytes().filter(|byte| !is_continuation(*byte)).count()
    }

    fn last(mut self) -> Option<char> {
        Self::next_back(&mut self)
    }
}

#[derive(Clone)]
pub struct CharIndices {
    chars: Chars,
    offset: usize,
}

impl CharIndices {
    pub fn as_str(&self) -> &str {
        self.chars.0
    }

    pub fn offset(&self) -> usize {
        self.offset
    }
}

impl Iterator for CharIndices {
    type Item = (usize, char);

    const IS_FUSED: bool = true;
    const IS_PURE: bool = true;

    fn next(&mut self) -> Option<(usize, char)> {
        let (start, len) = (self.offset, self.chars.0.len());
        let first = self.chars.next()?;
        self.offset += len - self.chars.0.len();
        Some((start, first))
    }

    fn next_back(&mut self) -> Option<(usize, char)> {
        let last = self.chars.next_back()?;
        Some((self.offset + self.chars.0.len(), last))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.chars.size_hint()
    }
}

#[derive(Clone)]
pub struct EncodeUtf16 {
    chars: Chars,
    /// The second of a pair of surrogates.
    low: Option<u16>,
}

impl Iterator for EncodeUtf16 {
    type Item = u16;

    fn next(&mut self) -> Option<u16> {
        if let Some(low) = self.low.take() {
            return Some(low);
        }
        let code = self.chars.next()? as u32;
        let Some(beyond) = code.checked_sub(0x1_0000) else { return Some(code as u16) };
        self.low = Some(0xdc00 | beyond as u16 & 0x3ff);
        Some(0xd800 | (beyond >> 10) as u16)
    }
}
