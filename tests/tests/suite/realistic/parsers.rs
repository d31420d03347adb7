//! Small parsers over zero-padded byte arrays.

use twinkernel_tests::prelude::*;

/// The samples, zero-padded, then copies of them with one byte replaced.
fn mutated<const N: usize>(samples: &[&str], alphabet: &[u8]) -> Vec<[u8; N]> {
    let pad = |text: &str| std::array::from_fn(|i| text.as_bytes().get(i).copied().unwrap_or(0));
    let mut inputs: Vec<[u8; N]> = samples.iter().map(|text| pad(text)).collect();
    inputs.extend(random(100, |rng| {
        let text = samples[rng.random_range(0..samples.len())];
        let mut bytes = pad(text);
        bytes[rng.random_range(0..=text.len())] = alphabet[rng.random_range(0..alphabet.len())];
        bytes
    }));
    inputs
}

#[gpu]
fn unpadded(buffer: &[u8]) -> &[u8] {
    match buffer.iter().position(|&b| b == 0) {
        Some(end) => &buffer[..end],
        None => buffer,
    }
}

#[gpu]
#[derive(Clone, Copy, Debug, PartialEq)]
enum NumberError {
    Empty,
    InvalidDigit { at: usize },
    Overflow,
}

#[gpu_kernel]
fn parse_integer(buffer: [u8; 16]) -> Result<i32, NumberError> {
    let (sign, text) = match unpadded(&buffer) {
        [b'-', rest @ ..] => (-1, rest),
        [b'+', rest @ ..] => (1, rest),
        text => (1, text),
    };
    let (radix, digits) = match text {
        [b'0', b'x' | b'X', rest @ ..] => (16, rest),
        [b'0', b'b', rest @ ..] => (2, rest),
        _ => (10, text),
    };
    if digits.is_empty() {
        return Err(NumberError::Empty);
    }
    let mut value = 0i32;
    for (at, &byte) in digits.iter().enumerate() {
        let digit = (byte as char).to_digit(radix).ok_or(NumberError::InvalidDigit { at })?;
        value = value
            .checked_mul(radix as i32)
            .and_then(|shifted| shifted.checked_add(sign * digit as i32))
            .ok_or(NumberError::Overflow)?;
    }
    Ok(value)
}

#[test]
fn parse_integer_matches() {
    let samples = ["", "42", "-2147483648", "2147483648", "+0x7fE", "0b1011", "-", "0x"];
    check(ParseInteger::new, parse_integer, &mutated(&samples, b"0123456789ax-"));
}

#[gpu]
#[derive(Clone, Copy, PartialEq)]
enum CsvState {
    FieldStart,
    Bare,
    Quoted,
    QuoteInQuoted,
}

/// The number of fields and the widest one's length, or the offset of a misplaced quote.
#[gpu_kernel]
fn scan_csv_record(line: [u8; 32]) -> Result<(u32, u32), usize> {
    let mut state = CsvState::FieldStart;
    let (mut fields, mut width, mut widest) = (1, 0, 0);
    for (offset, byte) in line.into_iter().take_while(|&b| b != 0).enumerate() {
        state = match (state, byte) {
            (CsvState::FieldStart, b'"') => CsvState::Quoted,
            (CsvState::Quoted, b'"') => CsvState::QuoteInQuoted,
            (CsvState::Quoted, _) | (CsvState::QuoteInQuoted, b'"') => {
                width += 1;
                CsvState::Quoted
            }
            (_, b',') => {
                fields += 1;
                widest = widest.max(std::mem::take(&mut width));
                CsvState::FieldStart
            }
            (CsvState::Bare, b'"') | (CsvState::QuoteInQuoted, _) => return Err(offset),
            _ => {
                width += 1;
                CsvState::Bare
            }
        };
    }
    if state == CsvState::Quoted { Err(line.len()) } else { Ok((fields, widest.max(width))) }
}

#[test]
fn scan_csv_record_matches() {
    let samples = ["a,b,c", "\"Doe, Jane\",31,Leeds", ",,", "\"say \"\"hi\"\"\",x", "\"open"];
    check(ScanCsvRecord::new, scan_csv_record, &mutated(&samples, b"abc ,\""));
}

/// Reads durations such as `1h30m` as milliseconds.
#[gpu_kernel]
fn parse_duration(buffer: [u8; 20]) -> Option<u64> {
    let mut rest = unpadded(&buffer);
    let mut total = 0u64;
    while !rest.is_empty() {
        let digits = rest.iter().take_while(|b| b.is_ascii_digit()).count();
        if digits == 0 {
            return None;
        }
        let (number, tail) = rest.split_at(digits);
        let amount = number
            .iter()
            .try_fold(0u64, |n, b| n.checked_mul(10)?.checked_add(u64::from(b - b'0')))?;
        let (scale, unit_len) = match tail.first()? {
            b'm' if tail.starts_with(b"ms") => (1, 2),
            b's' => (1_000, 1),
            b'm' => (60_000, 1),
            b'h' => (3_600_000, 1),
            b'd' => (86_400_000, 1),
            _ => return None,
        };
        total = total.checked_add(amount.checked_mul(scale)?)?;
        rest = &tail[unit_len..];
    }
    Some(total)
}

#[test]
fn parse_duration_matches() {
    let samples = ["1h30m", "250ms", "400d12h5s", "90", "999999999999999d", "2m15s500ms"];
    check(ParseDuration::new, parse_duration, &mutated(&samples, b"0123456789smh"));
}

#[gpu]
mod scanner {
    pub struct Cursor<'a> {
        bytes: &'a [u8],
        position: usize,
    }

    impl<'a> Cursor<'a> {
        pub fn new(bytes: &'a [u8]) -> Self {
            Cursor { bytes, position: 0 }
        }

        pub fn peek(&self) -> Option<u8> {
            self.bytes.get(self.position).copied()
        }

        pub fn eat(&mut self, wanted: u8) -> bool {
            let found = self.peek() == Some(wanted);
            self.position += usize::from(found);
            found
        }

        pub fn number(&mut self) -> Option<u16> {
            let start = self.position;
            let mut value: u16 = 0;
            while let Some(digit @ b'0'..=b'9') = self.peek() {
                value = value.checked_mul(10)?.checked_add((digit - b'0').into())?;
                self.position += 1;
            }
            (self.position > start).then_some(value)
        }
    }
}

#[gpu]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Version {
    major: u16,
    minor: u16,
    patch: u16,
    prerelease: bool,
}

#[gpu_kernel]
fn parse_version(buffer: [u8; 20]) -> Option<Version> {
    let mut cursor = scanner::Cursor::new(unpadded(&buffer));
    cursor.eat(b'v');
    let mut version = Version { major: cursor.number()?, ..Default::default() };
    if cursor.eat(b'.') {
        version.minor = cursor.number()?;
        if cursor.eat(b'.') {
            version.patch = cursor.number()?;
        }
    }
    version.prerelease = cursor.eat(b'-');
    match cursor.peek() {
        Some(byte) if version.prerelease && byte.is_ascii_alphanumeric() => Some(version),
        None if !version.prerelease => Some(version),
        _ => None,
    }
}

#[test]
fn parse_version_matches() {
    let samples = ["1.2.3", "v10.0", "0.14.2-rc1", "7", "1.70000.0", "3.1.4-"];
    check(ParseVersion::new, parse_version, &mutated(&samples, b"0123456789.-v"));
}

#[gpu]
#[derive(Clone, Copy, Debug, PartialEq)]
enum RpnError {
    Underflow,
    TooDeep,
    Arithmetic,
    Unknown(u8),
    Leftover(usize),
}

#[gpu_kernel]
fn evaluate_rpn(program: [u8; 24]) -> Result<i64, RpnError> {
    let mut stack = [0i64; 6];
    let mut depth = 0;
    for token in unpadded(&program).split(|&b| b == b' ').filter(|token| !token.is_empty()) {
        if token.iter().all(u8::is_ascii_digit) {
            let slot = stack.get_mut(depth).ok_or(RpnError::TooDeep)?;
            *slot = token
                .iter()
                .fold(0i64, |n, &b| n.saturating_mul(10).saturating_add((b - b'0') as i64));
            depth += 1;
            continue;
        }
        let [.., left, right] = stack[..depth] else {
            return Err(RpnError::Underflow);
        };
        let result = match token {
            b"+" => left.checked_add(right),
            b"-" => left.checked_sub(right),
            b"*" => left.checked_mul(right),
            b"/" => left.checked_div(right),
            _ => return Err(RpnError::Unknown(token[0])),
        };
        depth -= 1;
        stack[depth - 1] = result.ok_or(RpnError::Arithmetic)?;
    }
    if depth == 1 { Ok(stack[0]) } else { Err(RpnError::Leftover(depth)) }
}

#[test]
fn evaluate_rpn_matches() {
    let samples = ["3 4 + 12 *", "100 7 / 250 -", "1 0 /", "1 2 3 4 5 6 7", "99999 88888 *", "+"];
    check(EvaluateRpn::new, evaluate_rpn, &mutated(&samples, b"0123456789 +*"));
}
