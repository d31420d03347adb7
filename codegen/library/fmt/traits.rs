//! The formatting traits, for primitives and references.
//!
//! Each is `#[assumed]`, so that a bound holds for a type whose impl kernels cannot see.

#[assumed]
trait Display {
    fn fmt(&self, f: &mut Formatter) -> FmtResult;
}

#[assumed]
trait Debug {
    fn fmt(&self, f: &mut Formatter) -> FmtResult;
}

#[assumed]
trait LowerHex {
    fn fmt(&self, f: &mut Formatter) -> FmtResult;
}

#[assumed]
trait UpperHex {
    fn fmt(&self, f: &mut Formatter) -> FmtResult;
}

#[assumed]
trait Binary {
    fn fmt(&self, f: &mut Formatter) -> FmtResult;
}

#[assumed]
trait Octal {
    fn fmt(&self, f: &mut Formatter) -> FmtResult;
}

#[assumed]
trait LowerExp {
    fn fmt(&self, f: &mut Formatter) -> FmtResult;
}

#[assumed]
trait UpperExp {
    fn fmt(&self, f: &mut Formatter) -> FmtResult;
}

impl<T: Primitive> Display for T {
    fn fmt(&self, f: &mut Formatter) -> FmtResult {
        Ok(intrinsic::show_display(self, f))
    }
}

impl<T: Primitive> Debug for T {
    fn fmt(&self, f: &mut Formatter) -> FmtResult {
        Ok(intrinsic::show_debug(self, f))
    }
}

impl<T: Integer> LowerHex for T {
    fn fmt(&self, f: &mut Formatter) -> FmtResult {
        Ok(intrinsic::show_lower_hex(self, f))
    }
}

impl<T: Integer> UpperHex for T {
    fn fmt(&self, f: &mut Formatter) -> FmtResult {
        Ok(intrinsic::show_upper_hex(self, f))
    }
}

impl<T: Integer> Binary for T {
    fn fmt(&self, f: &mut Formatter) -> FmtResult {
        Ok(intrinsic::show_binary(self, f))
    }
}

impl<T: Integer> Octal for T {
    fn fmt(&self, f: &mut Formatter) -> FmtResult {
        Ok(intrinsic::show_octal(self, f))
    }
}

impl<T: Number> LowerExp for T {
    fn fmt(&self, f: &mut Formatter) -> FmtResult {
        Ok(intrinsic::show_lower_exp(self, f))
    }
}

impl<T: Number> UpperExp for T {
    fn fmt(&self, f: &mut Formatter) -> FmtResult {
        Ok(intrinsic::show_upper_exp(self, f))
    }
}

impl Display for str {
    fn fmt(&self, f: &mut Formatter) -> FmtResult {
        Ok(intrinsic::show_display(self, f))
    }
}

impl Debug for str {
    fn fmt(&self, f: &mut Formatter) -> FmtResult {
        Ok(intrinsic::show_debug(self, f))
    }
}

impl<T> Display for &T {
    fn fmt(&self, f: &mut Formatter) -> FmtResult {
        <T as Display>::fmt(*self, f)
    }
}

impl<T> Debug for &T {
    fn fmt(&self, f: &mut Formatter) -> FmtResult {
        <T as Debug>::fmt(*self, f)
    }
}

impl<T> LowerHex for &T {
    fn fmt(&self, f: &mut Formatter) -> FmtResult {
        <T as LowerHex>::fmt(*self, f)
    }
}

impl<T> UpperHex for &T {
    fn fmt(&self, f: &mut Formatter) -> FmtResult {
        <T as UpperHex>::fmt(*self, f)
    }
}

impl<T> Binary for &T {
    fn fmt(&self, f: &mut Formatter) -> FmtResult {
        <T as Binary>::fmt(*self, f)
    }
}

impl<T> Octal for &T {
    fn fmt(&self, f: &mut Formatter) -> FmtResult {
        <T as Octal>::fmt(*self, f)
    }
}

impl<T> LowerExp for &T {
    fn fmt(&self, f: &mut Formatter) -> FmtResult {
        <T as LowerExp>::fmt(*self, f)
    }
}

impl<T> UpperExp for &T {
    fn fmt(&self, f: &mut Formatter) -> FmtResult {
        <T as UpperExp>::fmt(*self, f)
    }
}

impl<T> Display for &mut T {
    fn fmt(&self, f: &mut Formatter) -> FmtResult {
        <T as Display>::fmt(*self, f)
    }
}

impl<T> Debug for &mut T {
    fn fmt(&self, f: &mut Formatter) -> FmtResult {
        <T as Debug>::fmt(*self, f)
    }
}
