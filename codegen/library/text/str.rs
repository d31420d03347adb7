//! `str` as bytes: its parts, and its comparisons.

impl str {
    pub fn as_bytes(&self) -> &[u8] {
        intrinsic::reborrow(self)
    }

    pub fn len(&self) -> usize {
        intrinsic::len(self.as_bytes())
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn is_char_boundary(&self, index: usize) -> bool {
        match self.as_bytes().get(index) {
            Some(byte) if index > 0 => !is_continuation(*byte),
            _ => index <= self.len(),
        }
    }

    pub fn floor_char_boundary(&self, index: usize) -> usize {
        if index < self.len() { boundary_before(self.as_bytes(), index) } else { self.len() }
    }

    pub fn ceil_char_boundary(&self, index: usize) -> usize {
        (index..self.len()).find(|at| self.is_char_boundary(*at)).unwrap_or(self.len())
    }

    pub fn get<I: SliceIndex<u8>>(&self, index: I) -> Option<&str> {
        let start = <I as SliceIndex<u8>>::first_index(&index, self.as_bytes());
        let part: &[u8] = self.as_bytes().get(index)?;
        (self.is_char_boundary(start) && self.is_char_boundary(start + part.len()))
            .then_some(as_text(part))
    }

    pub fn get_mut<I: SliceIndex<u8>>(&mut self, index: I) -> Option<&mut str> {
        intrinsic::reborrow(self.get(index))
    }

    pub fn split_at(&self, middle: usize) -> (&str, &str) {
        (&self[..middle], self.after(middle))
    }

    pub fn split_at_checked(&self, middle: usize) -> Option<(&str, &str)> {
        Some((self.get(..middle)?, self.after(middle)))
    }

    pub fn is_ascii(&self) -> bool {
        self.as_bytes().is_ascii()
    }

    pub fn eq_ignore_ascii_case(&self, other: &str) -> bool {
        self.as_bytes().eq_ignore_ascii_case(other.as_bytes())
    }

    pub fn make_ascii_uppercase(&mut self) {
        self.as_bytes().make_ascii_uppercase();
    }

    pub fn make_ascii_lowercase(&mut self) {
        self.as_bytes().make_ascii_lowercase();
    }

    fn between(&self, start: usize, end: usize) -> &str {
        as_text(self.as_bytes().between(start, end))
    }

    fn after(&self, start: usize) -> &str {
        self.between(start, self.len())
    }
}

impl<I: SliceIndex<u8>> Index<I> for str {
    type Output = str;

    fn index(&self, index: I) -> &str {
        assert!(
            <I as SliceIndex<u8>>::is_inside(&index, self.len()),
            "byte range is out of bounds of the string" => "{}",
            BadTextRange(self, <I as SliceIndex<u8>>::bad_range(&index, self.len()))
        );
        match self.get(index) {
            Some(part) => part,
            None => panic!(
                "byte index is not a char boundary" => "{}",
                BadTextRange(self, <I as SliceIndex<u8>>::bad_range(&index, self.len()))
            ),
        }
    }
}

impl<I: SliceIndex<u8>> IndexMut<I> for str {
    fn index_mut(&mut self, index: I) -> &mut str {
        intrinsic::reborrow(<str as Index<I>>::index(self, index))
    }
}

impl Default for &str {
    fn default() -> &str {
        ""
    }
}

impl AsRef<str> for str {
    fn as_ref(&self) -> &str {
        self
    }
}

impl AsRef<[u8]> for str {
    fn as_ref(&self) -> &[u8] {
        self.as_bytes()
    }
}

impl PartialEq<str> for str {
    fn eq(&self, other: &str) -> bool {
        self.as_bytes() == other.as_bytes()
    }
}

impl PartialOrd<str> for str {
    fn partial_cmp(&self, other: &str) -> Option<Ordering> {
        Some(<str as Ord>::cmp(self, other))
    }
}

impl Ord for str {
    fn cmp(&self, other: &str) -> Ordering {
        <[u8] as Ord>::cmp(self.as_bytes(), other.as_bytes())
    }
}
