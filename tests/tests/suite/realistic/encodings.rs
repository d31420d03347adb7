//! Text and binary encodings into fixed buffers.

use twinkernel_tests::prelude::*;

#[gpu]
const BASE64_DIGITS: [u8; 64] =
    *b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
#[gpu]
const MAX_PLAIN: usize = 14;
#[gpu]
const MAX_ENCODED: usize = MAX_PLAIN.div_ceil(3) * 4;

#[gpu_kernel]
fn base64_encode(data: [u8; MAX_PLAIN], len: usize) -> ([u8; MAX_ENCODED], usize) {
    let mut out = [b'='; MAX_ENCODED];
    for (plain, encoded) in data[..len].chunks(3).zip(out.chunks_mut(4)) {
        let mut group = [0; 4];
        group[1..][..plain.len()].copy_from_slice(plain);
        let bits = u32::from_be_bytes(group);
        for (i, digit) in encoded.iter_mut().enumerate().take(plain.len() + 1) {
            *digit = BASE64_DIGITS[(bits >> (18 - 6 * i)) as usize & 63];
        }
    }
    (out, len.div_ceil(3) * 4)
}

#[test]
fn base64_encode_matches() {
    let inputs = random(100, |rng| (rng.random(), rng.random_range(0..=MAX_PLAIN)));
    check(Base64Encode::new, base64_encode, &inputs);
}

#[gpu]
#[derive(Clone, Copy, Debug, PartialEq)]
enum Utf8Error {
    BadLead,
    BadContinuation,
    Overlong,
    NotAScalar,
}

/// The first code point as UTF-16 units, and the number of bytes it took.
#[gpu_kernel]
fn utf8_to_utf16(bytes: [u8; 4]) -> Result<((u16, Option<u16>), u8), Utf8Error> {
    let [lead, tail @ ..] = bytes;
    let (len, smallest) = match lead.leading_ones() {
        0 => return Ok(((lead.into(), None), 1)),
        2 => (2, 0x80),
        3 => (3, 0x800),
        4 => (4, 0x1_0000),
        _ => return Err(Utf8Error::BadLead),
    };
    let mut code = u32::from(lead & (0x7f >> len));
    for byte in &tail[..len - 1] {
        if byte & 0xc0 != 0x80 {
            return Err(Utf8Error::BadContinuation);
        }
        code = (code << 6) | u32::from(byte & 0x3f);
    }
    let units = match code {
        _ if code < smallest => return Err(Utf8Error::Overlong),
        0xd800..=0xdfff | 0x11_0000.. => return Err(Utf8Error::NotAScalar),
        0..=0xffff => (code as u16, None),
        _ => (0xd800 | ((code - 0x1_0000) >> 10) as u16, Some(0xdc00 | (code & 0x3ff) as u16)),
    };
    Ok((units, len as u8))
}

#[test]
fn utf8_to_utf16_matches() {
    let inputs = random(200, |rng| {
        let lead: u8 = rng.random_range(0x70..=0xfa);
        std::array::from_fn(|i| if i == 0 { lead } else { rng.random_range(0x7c..0xc0) })
    });
    check(Utf8ToUtf16::new, utf8_to_utf16, &inputs);
}

#[gpu]
mod output {
    #[derive(Clone, Copy, Debug, PartialEq)]
    pub struct Full;

    pub struct Writer<'a> {
        buffer: &'a mut [u8],
        pub written: usize,
    }

    impl<'a> Writer<'a> {
        pub fn new(buffer: &'a mut [u8]) -> Self {
            Self { buffer, written: 0 }
        }

        pub fn put(&mut self, byte: u8) -> Result<(), Full> {
            *self.buffer.get_mut(self.written).ok_or(Full)? = byte;
            self.written += 1;
            Ok(())
        }

        pub fn put_varint(&mut self, mut value: u64) -> Result<(), Full> {
            while value >= 0x80 {
                self.put(value as u8 | 0x80)?;
                value >>= 7;
            }
            self.put(value as u8)
        }
    }
}

use output::{Full, Writer};

/// Differences between neighbours, zigzagged and written as varints.
#[gpu_kernel]
fn pack_deltas(values: [i64; 6]) -> Result<([u8; 20], usize), Full> {
    let mut packed = [0; 20];
    let mut writer = Writer::new(&mut packed);
    let deltas = values
        .iter()
        .scan(0, |previous, &value| Some(value.wrapping_sub(std::mem::replace(previous, value))));
    for delta in deltas {
        writer.put_varint(((delta << 1) ^ (delta >> 63)) as u64)?;
    }
    let len = writer.written;
    Ok((packed, len))
}

#[test]
fn pack_deltas_matches() {
    let inputs = random(100, |rng| {
        let shift = rng.random_range(34..62u32);
        rng.random::<[i64; 6]>().map(|value| value >> shift)
    });
    check(PackDeltas::new, pack_deltas, &inputs);
}

#[gpu]
const NUMERALS: [(u16, &[u8]); 13] = [
    (1000, b"M"),
    (900, b"CM"),
    (500, b"D"),
    (400, b"CD"),
    (100, b"C"),
    (90, b"XC"),
    (50, b"L"),
    (40, b"XL"),
    (10, b"X"),
    (9, b"IX"),
    (5, b"V"),
    (4, b"IV"),
    (1, b"I"),
];

#[gpu_kernel]
fn roman_numeral(mut number: u16) -> Option<[u8; 15]> {
    if !(1..4000).contains(&number) {
        return None;
    }
    let mut text = [b' '; 15];
    let mut end = 0;
    for (value, symbols) in NUMERALS {
        while number >= value {
            text[end..end + symbols.len()].copy_from_slice(symbols);
            end += symbols.len();
            number -= value;
        }
    }
    Some(text)
}

#[test]
fn roman_numeral_matches() {
    let mut inputs = random(100, |rng| rng.random_range(0..4200));
    inputs.extend([0, 1, 3888, 3999]);
    check(RomanNumeral::new, roman_numeral, &inputs);
}

#[gpu]
fn hex_value(digit: u8) -> Option<u8> {
    Some(match digit {
        b'0'..=b'9' => digit - b'0',
        b'a'..=b'f' | b'A'..=b'F' => (digit | 0x20) - b'a' + 10,
        _ => return None,
    })
}

#[gpu_kernel]
fn percent_decode(encoded: [u8; 20]) -> Option<([u8; 20], u8)> {
    let mut decoded = [0; 20];
    let mut len = 0;
    let mut bytes = encoded.iter().copied();
    while let Some(byte) = bytes.next() {
        decoded[len] = match byte {
            b'+' => b' ',
            b'%' => {
                let high = bytes.next().and_then(hex_value)?;
                let low = bytes.next().and_then(hex_value)?;
                high * 16 + low
            }
            plain => plain,
        };
        len += 1;
    }
    Some((decoded, len as u8))
}

#[test]
fn percent_decode_matches() {
    let inputs = random(100, |rng| {
        let mut text = *b"caf%C3%a9+au%20lait!";
        text[rng.random_range(0..20usize)] = b"%%+09aFxz"[rng.random_range(0..9usize)];
        text
    });
    check(PercentDecode::new, percent_decode, &inputs);
}
