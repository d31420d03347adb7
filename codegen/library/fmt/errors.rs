//! How the library's errors are shown.

impl Debug for TryFromIntError {
    fn fmt(&self, f: &mut Formatter) -> FmtResult {
        f.debug_tuple("TryFromIntError").field(&()).finish()
    }
}

impl Debug for TryFromSliceError {
    fn fmt(&self, f: &mut Formatter) -> FmtResult {
        f.debug_tuple("TryFromSliceError").field(&()).finish()
    }
}

impl Debug for TryFromCharError {
    fn fmt(&self, f: &mut Formatter) -> FmtResult {
        f.debug_tuple("TryFromCharError").field(&()).finish()
    }
}

impl Debug for CharTryFromError {
    fn fmt(&self, f: &mut Formatter) -> FmtResult {
        f.debug_tuple("CharTryFromError").field(&()).finish()
    }
}

impl Display for TryFromIntError {
    fn fmt(&self, f: &mut Formatter) -> FmtResult {
        f.pad("out of range integral type conversion attempted")
    }
}

impl Display for ParseIntError {
    fn fmt(&self, f: &mut Formatter) -> FmtResult {
        f.pad(match self.kind {
            IntErrorKind::Empty => "cannot parse integer from empty string",
            IntErrorKind::InvalidDigit => "invalid digit found in string",
            IntErrorKind::PosOverflow => "number too large to fit in target type",
            IntErrorKind::NegOverflow => "number too small to fit in target type",
            IntErrorKind::Zero => "number would be zero for non-zero type",
        })
    }
}

impl Debug for ParseFloatError {
    fn fmt(&self, f: &mut Formatter) -> FmtResult {
        let kind = Verbatim(if self.is_empty { "Empty" } else { "Invalid" });
        f.debug_struct("ParseFloatError").field("kind", &kind).finish()
    }
}

impl Debug for ParseCharError {
    fn fmt(&self, f: &mut Formatter) -> FmtResult {
        let kind = Verbatim(if self.is_empty { "EmptyString" } else { "TooManyChars" });
        f.debug_struct("ParseCharError").field("kind", &kind).finish()
    }
}

impl<T> Debug for CapacityError<T> {
    fn fmt(&self, f: &mut Formatter) -> FmtResult {
        f.write_str("CapacityError: insufficient capacity")
    }
}

struct Verbatim(&str);

impl Debug for Verbatim {
    fn fmt(&self, f: &mut Formatter) -> FmtResult {
        f.write_str(self.0)
    }
}

/// The numbers that `core` words its panic by, for a range that does not fit.
struct BadRange {
    start: usize,
    end: usize,
    len: usize,
}

impl Display for BadRange {
    fn fmt(&self, f: &mut Formatter) -> FmtResult {
        Ok(intrinsic::show_bad_range(self.start, self.end, self.len))
    }
}

struct BadTextRange(&str, BadRange);

impl Display for BadTextRange {
    fn fmt(&self, f: &mut Formatter) -> FmtResult {
        Ok(intrinsic::show_bad_text_range(self.0, self.1.start, self.1.end))
    }
}
