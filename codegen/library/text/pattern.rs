//! What a `str` can be searched for. The defaults are those of a pattern that tests one character.

trait Pattern {
    #[internal]
    const CAN_BE_EMPTY: bool = false;

    #[internal]
    fn accepts(&self, character: char) -> bool;

    /// The length of a match at the start.
    #[internal]
    fn prefix_len(&self, text: &str) -> Option<usize> {
        let (first, width) = first_char(text.as_bytes())?;
        Self::accepts(self, first).then_some(width)
    }

    #[internal]
    fn suffix_len(&self, text: &str) -> Option<usize> {
        let (last, width) = last_char(text.as_bytes())?;
        Self::accepts(self, last).then_some(width)
    }

    #[internal]
    fn first_match(&self, text: &str) -> Option<Range<usize>> {
        let mut chars = text.char_indices();
        let (start, _) = chars.find(|(_, character)| Self::accepts(self, *character))?;
        Some(start..chars.offset)
    }

    #[internal]
    fn last_match(&self, text: &str) -> Option<Range<usize>> {
        let mut chars = text.chars();
        loop {
            let end = chars.0.len();
            if Self::accepts(self, chars.next_back()?) {
                return Some(chars.0.len()..end);
            }
        }
    }
}

impl Pattern for char {
    fn accepts(&self, character: char) -> bool {
        *self == character
    }

    fn first_match(&self, text: &str) -> Option<Range<usize>> {
        if self.is_ascii() {
            let start = text.bytes().position(|byte| byte == *self as u8)?;
            return Some(start..start + 1);
        }
        <[char; 1] as Pattern>::first_match(&[*self], text)
    }
}

impl<const N: usize> Pattern for [char; N] {
    fn accepts(&self, character: char) -> bool {
        self.contains(&character)
    }
}

impl<const N: usize> Pattern for &[char; N] {
    fn accepts(&self, character: char) -> bool {
        self.contains(&character)
    }
}

impl Pattern for &[char] {
    fn accepts(&self, character: char) -> bool {
        self.contains(&character)
    }
}

/// `&str` and `&&str`.
trait Needle {
    #[internal]
    fn needle(&self) -> &[u8];
}

impl Needle for &str {
    fn needle(&self) -> &[u8] {
        self.as_bytes()
    }
}

impl Needle for &&str {
    fn needle(&self) -> &[u8] {
        self.as_bytes()
    }
}

impl<N: Needle> Pattern for N {
    const CAN_BE_EMPTY: bool = true;

    fn prefix_len(&self, text: &str) -> Option<usize> {
        text.as_bytes().starts_with(N::needle(self)).then_some(N::needle(self).len())
    }

    fn suffix_len(&self, text: &str) -> Option<usize> {
        text.as_bytes().ends_with(N::needle(self)).then_some(N::needle(self).len())
    }

    fn first_match(&self, text: &str) -> Option<Range<usize>> {
        let needle = N::needle(self);
        let start = places_of(needle, text).find(|start| is_at(needle, text, *start))?;
        Some(start..start + needle.len())
    }

    fn last_match(&self, text: &str) -> Option<Range<usize>> {
        let needle = N::needle(self);
        let start = places_of(needle, text).rfind(|start| is_at(needle, text, *start))?;
        Some(start..start + needle.len())
    }
}

/// Where `needle` would fit.
fn places_of(needle: &[u8], text: &str) -> Range<usize> {
    0..(text.len() + 1).saturating_sub(needle.len())
}

fn is_at(needle: &[u8], text: &str, start: usize) -> bool {
    intrinsic::subslice(text.as_bytes(), start, needle.len()) == needle
}

#[derive(Clone, Copy)]
struct Whitespace {
    is_ascii: bool,
}

impl Pattern for Whitespace {
    fn accepts(&self, character: char) -> bool {
        if self.is_ascii { character.is_ascii_whitespace() } else { character.is_whitespace() }
    }
}

impl<F: FnMut(char) -> bool> Pattern for F {
    fn accepts(&self, character: char) -> bool {
        (*self)(character)
    }
}
