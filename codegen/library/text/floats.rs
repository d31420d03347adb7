//! `parse` for floats. It divides long integers, so it rounds exactly on any device.

#[derive(Clone, PartialEq)]
pub struct ParseFloatError {
    is_empty: bool,
}

impl FromStr for f32 {
    type Err = ParseFloatError;

    fn from_str(text: &str) -> Result<f32, ParseFloatError> {
        parse_float::<f32, 14>(text, 114)
    }
}

impl FromStr for f64 {
    type Err = ParseFloatError;

    fn from_str(text: &str) -> Result<f64, ParseFloatError> {
        parse_float::<f64, 82>(text, 768)
    }
}

/// No value halfway between two floats has more than `most_digits`.
fn parse_float<T: Float, const LIMBS: usize>(
    text: &str,
    most_digits: i32,
) -> Result<T, ParseFloatError> {
    let (is_negative, rest) = without_sign(text.as_bytes());
    let bits = match Decimal::<LIMBS>::read(rest, most_digits) {
        Some(decimal) => decimal.nearest_bits::<T>(),
        None if rest.eq_ignore_ascii_case(b"nan") => T::NAN.to_bits(),
        None if matches!(rest.len(), 3 | 8)
            && rest.eq_ignore_ascii_case(b"infinity".between(0, rest.len())) =>
        {
            T::INFINITY.to_bits()
        }
        None => return Err(ParseFloatError { is_empty: text.is_empty() }),
    };
    Ok(T::from_bits(bits | (is_negative as T::Bits).rotate_right(1)))
}

fn without_sign(bytes: &[u8]) -> (bool, &[u8]) {
    match bytes {
        [sign @ (b'+' | b'-'), rest @ ..] => (*sign == b'-', rest),
        _ => (false, bytes),
    }
}

/// `digits * 10^exponent`.
struct Decimal<const LIMBS: usize> {
    digits: Natural<LIMBS>,
    /// Without leading zeros.
    count: i32,
    exponent: i32,
}

impl<const LIMBS: usize> Decimal<LIMBS> {
    fn read(bytes: &[u8], most_digits: i32) -> Option<Decimal<LIMBS>> {
        let end = bytes.iter().position(|byte| *byte | 0x20 == b'e').unwrap_or(bytes.len());
        let mut decimal = Decimal { digits: Natural(ArrayVec::new()), count: 0, exponent: 0 };
        let mut has_point = false;
        for byte in bytes.between(0, end) {
            if *byte == b'.' && !mem_replace(&mut has_point, true) {
                continue;
            }
            let digit = (*byte as char).to_digit(10)?;
            // Later digits only break a tie, so one stands for them all.
            let is_kept = decimal.count < most_digits;
            if is_kept {
                decimal.digits.multiply_add(10, digit);
                decimal.count += !decimal.digits.0.is_empty() as i32;
            } else {
                *decimal.digits.0.slot(0) |= (digit > 0) as u32;
            }
            decimal.exponent += !is_kept as i32 - has_point as i32;
        }
        (end > has_point as usize).then_some(())?;
        if end < bytes.len() {
            let (is_negative, digits) = without_sign(bytes.between(end + 1, bytes.len()));
            digits.first()?;
            let mut written = 0;
            for byte in digits {
                let digit = (*byte as char).to_digit(10)? as i32;
                written = if written < 0x1_0000 { written * 10 + digit } else { written };
            }
            decimal.exponent += if is_negative { -written } else { written };
        }
        Some(decimal)
    }

    fn nearest_bits<T: Float>(self) -> T::Bits {
        let (precision, lowest) = (T::MANTISSA_DIGITS as i32, T::MIN_EXP - 1);
        let magnitude = self.count + self.exponent;
        if self.count == 0 || magnitude < T::MIN_10_EXP - precision / 3 - 2 {
            return 0;
        } else if magnitude > T::MAX_10_EXP + 1 {
            return T::INFINITY.to_bits();
        }
        // The value is `above / below * 2^power`, and that quotient is made to lie from 1 to 2.
        let (mut above, mut below) = (self.digits, Natural::<LIMBS>(ArrayVec::new()));
        below.0.append(1);
        let fives = if self.exponent < 0 { &mut below } else { &mut above };
        fives.multiply_by_power(5, self.exponent.unsigned_abs());
        let excess = above.bit_len() - below.bit_len() - 1;
        let twos = if excess < 0 { &mut above } else { &mut below };
        twos.multiply_by_power(2, excess.unsigned_abs());
        below.multiply_add(2, 0);
        let is_short = above.is_less(&below);
        above.multiply_add(1 + is_short as u32, 0);
        let power = self.exponent + excess + !is_short as i32;
        if power >= T::MAX_EXP {
            return T::INFINITY.to_bits();
        }
        // One more bit than the float keeps, which is fewer if it is subnormal.
        let mut quotient: T::Bits = 0;
        for _ in 0..=precision - (lowest - power).max(0) {
            let fits = !above.is_less(&below);
            if fits {
                above.subtract(&below);
            }
            quotient = quotient << 1 | fits as T::Bits;
            above.multiply_add(2, 0);
        }
        let rounds_up = (quotient & 1 == 1) & (!above.0.is_empty() | (quotient & 2 == 2));
        (((power - lowest).max(0) as T::Bits) << (precision - 1))
            + (quotient >> 1)
            + rounds_up as T::Bits
    }
}

/// Its lowest limb comes first, and its highest is not zero.
struct Natural<const LIMBS: usize>(ArrayVec<u32, LIMBS>);

impl<const LIMBS: usize> Natural<LIMBS> {
    /// Both are below 2¹⁶, so that halves of a limb need no wider integer.
    fn multiply_add(&mut self, factor: u32, addend: u32) {
        let mut carry = addend;
        for limb in self.0.as_mut_slice() {
            let low = (*limb & 0xffff) * factor + carry;
            let high = (*limb >> 16) * factor + (low >> 16);
            (*limb, carry) = (high << 16 | low & 0xffff, high >> 16);
        }
        if carry > 0 {
            self.0.push(carry);
        }
    }

    fn multiply_by_power(&mut self, base: u32, exponent: u32) {
        let mut factor = 1;
        for done in 1..=exponent {
            factor *= base;
            if factor * base > 0xffff || done == exponent {
                self.multiply_add(mem_replace(&mut factor, 1), 0);
            }
        }
    }

    fn bit_len(&self) -> i32 {
        self.0.last().map_or(0, |top| self.0.len as i32 * 32 - top.leading_zeros() as i32)
    }

    fn is_less(&self, other: &Natural<LIMBS>) -> bool {
        let by_limbs = || Iterator::cmp(self.0.iter().rev(), other.0.iter().rev());
        order_of(self.0.len, other.0.len).then_with(by_limbs).is_lt()
    }

    fn subtract(&mut self, other: &Natural<LIMBS>) {
        let (mut borrow, mut len) = (false, 0);
        for (index, limb) in self.0.iter_mut().enumerate() {
            (*limb, borrow) = limb.borrowing_sub(other.0.get(index).map_or(0, |it| *it), borrow);
            len = if *limb == 0 { len } else { index as u32 + 1 };
        }
        self.0.len = len;
    }
}
