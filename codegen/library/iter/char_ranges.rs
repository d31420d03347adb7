//! Ranges of characters as iterators. They pass over the surrogates.

fn char_after(character: char) -> char {
    char::from_u32(character as u32 + 1).unwrap_or('\u{e000}')
}

fn char_before(character: char) -> char {
    char::from_u32(character as u32 - 1).unwrap_or('\u{d7ff}')
}

impl Iterator for Range<char> {
    type Item = char;

    const IS_FUSED: bool = true;

    fn next(&mut self) -> Option<char> {
        (self.start < self.end).then(|| mem_replace(&mut self.start, char_after(self.start)))
    }

    fn next_back(&mut self) -> Option<char> {
        (self.start < self.end).then(|| {
            self.end = char_before(self.end);
            self.end
        })
    }
}

impl Iterator for RangeInclusive<char> {
    type Item = char;

    const IS_FUSED: bool = true;

    fn next(&mut self) -> Option<char> {
        if self.is_empty() {
            return None;
        }
        let item = self.start;
        self.is_exhausted = item == self.end;
        if !self.is_exhausted {
            self.start = char_after(item);
        }
        Some(item)
    }

    fn next_back(&mut self) -> Option<char> {
        if self.is_empty() {
            return None;
        }
        let item = self.end;
        self.is_exhausted = item == self.start;
        if !self.is_exhausted {
            self.end = char_before(item);
        }
        Some(item)
    }
}
