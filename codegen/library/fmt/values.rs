//! How the library's own types are shown, where that is not derived.

impl<T> Debug for [T] {
    fn fmt(&self, f: &mut Formatter) -> FmtResult {
        intrinsic::open_list("", f);
        for item in self {
            debug_entry("", item, f);
        }
        Ok(intrinsic::close())
    }
}

impl<T, const N: usize> Debug for [T; N] {
    fn fmt(&self, f: &mut Formatter) -> FmtResult {
        <[T] as Debug>::fmt(self, f)
    }
}

impl<T, const CAP: usize> Debug for ArrayVec<T, CAP> {
    fn fmt(&self, f: &mut Formatter) -> FmtResult {
        <[T] as Debug>::fmt(self.as_slice(), f)
    }
}

impl<const CAP: usize> Display for ArrayString<CAP> {
    fn fmt(&self, f: &mut Formatter) -> FmtResult {
        <str as Display>::fmt(self.as_str(), f)
    }
}

impl<const CAP: usize> Debug for ArrayString<CAP> {
    fn fmt(&self, f: &mut Formatter) -> FmtResult {
        <str as Debug>::fmt(self.as_str(), f)
    }
}

impl<T> Display for Wrapping<T> {
    fn fmt(&self, f: &mut Formatter) -> FmtResult {
        <T as Display>::fmt(&self.0, f)
    }
}

impl<T> Debug for Wrapping<T> {
    fn fmt(&self, f: &mut Formatter) -> FmtResult {
        <T as Debug>::fmt(&self.0, f)
    }
}

impl<T> LowerHex for Wrapping<T> {
    fn fmt(&self, f: &mut Formatter) -> FmtResult {
        <T as LowerHex>::fmt(&self.0, f)
    }
}

impl<T> Display for Saturating<T> {
    fn fmt(&self, f: &mut Formatter) -> FmtResult {
        <T as Display>::fmt(&self.0, f)
    }
}

impl<T> Debug for Saturating<T> {
    fn fmt(&self, f: &mut Formatter) -> FmtResult {
        <T as Debug>::fmt(&self.0, f)
    }
}

impl<T> LowerHex for Saturating<T> {
    fn fmt(&self, f: &mut Formatter) -> FmtResult {
        <T as LowerHex>::fmt(&self.0, f)
    }
}

impl<T> Display for NonZero<T> {
    fn fmt(&self, f: &mut Formatter) -> FmtResult {
        <T as Display>::fmt(&self.0, f)
    }
}

impl<T> Debug for NonZero<T> {
    fn fmt(&self, f: &mut Formatter) -> FmtResult {
        <T as Debug>::fmt(&self.0, f)
    }
}

impl<T> LowerHex for NonZero<T> {
    fn fmt(&self, f: &mut Formatter) -> FmtResult {
        <T as LowerHex>::fmt(&self.0, f)
    }
}

impl Display for f16 {
    fn fmt(&self, f: &mut Formatter) -> FmtResult {
        <f32 as Display>::fmt(&self.to_f32(), f)
    }
}

impl Debug for f16 {
    fn fmt(&self, f: &mut Formatter) -> FmtResult {
        <f32 as Debug>::fmt(&self.to_f32(), f)
    }
}

impl<T> Debug for Cell<T> {
    fn fmt(&self, f: &mut Formatter) -> FmtResult {
        f.debug_struct("Cell").field("value", &self.0).finish()
    }
}

impl<T> Debug for Atomic<T> {
    fn fmt(&self, f: &mut Formatter) -> FmtResult {
        <T as Debug>::fmt(&intrinsic::atomic_load(self), f)
    }
}

impl<T> Debug for Range<T> {
    fn fmt(&self, f: &mut Formatter) -> FmtResult {
        <T as Debug>::fmt(&self.start, f);
        f.write_str("..");
        <T as Debug>::fmt(&self.end, f)
    }
}

impl<T> Debug for RangeInclusive<T> {
    fn fmt(&self, f: &mut Formatter) -> FmtResult {
        <T as Debug>::fmt(&self.start, f);
        f.write_str("..=");
        <T as Debug>::fmt(&self.end, f);
        f.write_str(if self.is_exhausted { " (exhausted)" } else { "" })
    }
}

impl<T> Debug for RangeFrom<T> {
    fn fmt(&self, f: &mut Formatter) -> FmtResult {
        <T as Debug>::fmt(&self.start, f);
        f.write_str("..")
    }
}

impl<T> Debug for RangeTo<T> {
    fn fmt(&self, f: &mut Formatter) -> FmtResult {
        f.write_str("..");
        <T as Debug>::fmt(&self.end, f)
    }
}

impl<T> Debug for RangeToInclusive<T> {
    fn fmt(&self, f: &mut Formatter) -> FmtResult {
        f.write_str("..=");
        <T as Debug>::fmt(&self.end, f)
    }
}

impl Debug for RangeFull {
    fn fmt(&self, f: &mut Formatter) -> FmtResult {
        f.write_str("..")
    }
}
