//! `arrayvec::ArrayString`.

pub struct ArrayString<const CAP: usize>(ArrayVec<u8, CAP>);

impl<const CAP: usize> ArrayString<CAP> {
    pub fn new() -> ArrayString<CAP> {
        ArrayString(ArrayVec::new())
    }

    pub fn new_const() -> ArrayString<CAP> {
        Self::new()
    }

    pub fn from(text: &str) -> Result<ArrayString<CAP>, CapacityError<&str>> {
        let mut copy = Self::new();
        copy.try_push_str(text).map(|_| copy)
    }

    pub fn from_byte_string(bytes: &[u8; CAP]) -> Result<ArrayString<CAP>, Utf8Error> {
        str_from_utf8(bytes).map(|_| ArrayString(ArrayVec { items: *bytes, len: CAP as u32 }))
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn capacity(&self) -> usize {
        CAP
    }

    pub fn is_full(&self) -> bool {
        self.0.is_full()
    }

    pub fn remaining_capacity(&self) -> usize {
        self.0.remaining_capacity()
    }

    pub fn as_str(&self) -> &str {
        as_text(self.0.as_slice())
    }

    pub fn as_mut_str(&mut self) -> &mut str {
        intrinsic::reborrow(self.as_str())
    }

    pub fn push(&mut self, character: char) {
        expect_room(self.try_push(character));
    }

    pub fn try_push(&mut self, character: char) -> Result<(), CapacityError<char>> {
        if character.len_utf8() > self.remaining_capacity() {
            return Err(CapacityError::new(character));
        }
        self.0.len += character.encode_utf8(self.0.items.between(self.len(), CAP)).len() as u32;
        Ok(())
    }

    pub fn push_str(&mut self, text: &str) {
        expect_room(self.try_push_str(text));
    }

    pub fn try_push_str(&mut self, text: &str) -> Result<(), CapacityError<&str>> {
        self.0.try_extend_from_slice(text.as_bytes()).map_err(|_| CapacityError::new(text))
    }

    pub fn pop(&mut self) -> Option<char> {
        let (last, width) = last_char(self.0.as_slice())?;
        self.0.len -= width as u32;
        Some(last)
    }

    pub fn remove(&mut self, index: usize) -> char {
        let (removed, width) = first_char(self.as_str()[index..].as_bytes())
            .expect("cannot remove a char from the end of a string");
        self.0.close_gap(index..index + width);
        removed
    }

    pub fn truncate(&mut self, len: usize) {
        assert!(
            len > self.len() || self.as_str().is_char_boundary(len),
            "assertion failed: self.is_char_boundary(new_len)"
        );
        self.0.truncate(len);
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }
}

impl<const CAP: usize> Deref for ArrayString<CAP> {
    type Target = str;

    fn deref(&self) -> &str {
        self.as_str()
    }
}

impl<const CAP: usize> DerefMut for ArrayString<CAP> {
    fn deref_mut(&mut self) -> &mut str {
        self.as_mut_str()
    }
}

impl<const CAP: usize> AsRef<str> for ArrayString<CAP> {
    fn as_ref(&self) -> &str {
        self.as_str()
    }
}

impl<const CAP: usize> Borrow<str> for ArrayString<CAP> {
    fn borrow(&self) -> &str {
        self.as_str()
    }
}

impl<const CAP: usize> Default for ArrayString<CAP> {
    fn default() -> ArrayString<CAP> {
        Self::new()
    }
}

impl<const CAP: usize> Clone for ArrayString<CAP> {
    fn clone(&self) -> ArrayString<CAP> {
        *self
    }
}

impl<const CAP: usize> FromStr for ArrayString<CAP> {
    type Err = CapacityError<()>;

    fn from_str(text: &str) -> Result<ArrayString<CAP>, CapacityError<()>> {
        Self::from(text).map_err(|error| error.simplify())
    }
}

impl<const CAP: usize> TryFrom<&str> for ArrayString<CAP> {
    type Error = CapacityError<&str>;

    fn try_from(text: &str) -> Result<ArrayString<CAP>, CapacityError<&str>> {
        Self::from(text)
    }
}

impl<const CAP: usize> PartialEq<ArrayString<CAP>> for ArrayString<CAP> {
    fn eq(&self, other: &ArrayString<CAP>) -> bool {
        <str as PartialEq<str>>::eq(self, other)
    }
}

impl<const CAP: usize> PartialEq<str> for ArrayString<CAP> {
    fn eq(&self, other: &str) -> bool {
        <str as PartialEq<str>>::eq(self, other)
    }
}

impl<const CAP: usize> PartialEq<ArrayString<CAP>> for str {
    fn eq(&self, other: &ArrayString<CAP>) -> bool {
        <str as PartialEq<str>>::eq(self, other)
    }
}

impl<const CAP: usize> PartialOrd<ArrayString<CAP>> for ArrayString<CAP> {
    fn partial_cmp(&self, other: &ArrayString<CAP>) -> Option<Ordering> {
        Some(<str as Ord>::cmp(self, other))
    }
}

impl<const CAP: usize> Ord for ArrayString<CAP> {
    fn cmp(&self, other: &ArrayString<CAP>) -> Ordering {
        <str as Ord>::cmp(self, other)
    }
}

impl<const CAP: usize> Hash for ArrayString<CAP> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        <str as Hash>::hash(self, state);
    }
}
