//! Check digits, CRCs and error-correcting codes.

use twinkernel_tests::prelude::*;

#[gpu]
const fn crc_table(polynomial: u32) -> [u32; 256] {
    let mut table = [0; 256];
    let mut index = 0;
    while index < table.len() {
        let mut entry = index as u32;
        let mut bit = 0;
        while bit < 8 {
            entry = if entry & 1 != 0 { (entry >> 1) ^ polynomial } else { entry >> 1 };
            bit += 1;
        }
        table[index] = entry;
        index += 1;
    }
    table
}

#[gpu]
const CRC_TABLE: [u32; 256] = crc_table(0xedb8_8320);

#[gpu_kernel]
fn png_chunk_crc(kind: [u8; 4], data: [u8; 20], len: u8) -> [u8; 4] {
    let mut crc = u32::MAX;
    for byte in kind.iter().chain(&data[..usize::from(len)]) {
        crc = CRC_TABLE[usize::from(crc as u8 ^ byte)] ^ (crc >> 8);
    }
    (!crc).to_be_bytes()
}

#[test]
fn png_chunk_crc_matches() {
    let inputs = random(80, |rng| (*b"tEXt", rng.random(), rng.random_range(0..=20)));
    check(PngChunkCrc::new, png_chunk_crc, &inputs);
}

#[gpu]
#[derive(Clone, Copy, Debug, PartialEq)]
enum CardError {
    NotADigit(u8),
    WrongLength,
    Mismatch { expected: u8 },
}

#[gpu_kernel]
fn validate_card(text: [u8; 19]) -> Result<(), CardError> {
    let mut digits = text.iter().rev().filter(|b| !b.is_ascii_whitespace() && **b != b'-');
    if let Some(&bad) = digits.clone().find(|b| !b.is_ascii_digit()) {
        return Err(CardError::NotADigit(bad));
    }
    if !(13..=16).contains(&digits.clone().count()) {
        return Err(CardError::WrongLength);
    }
    let given = digits.next().ok_or(CardError::WrongLength)? - b'0';
    let sum = digits
        .map(|b| u32::from(b - b'0'))
        .enumerate()
        .map(|(i, digit)| if i % 2 == 0 { digit * 2 / 10 + digit * 2 % 10 } else { digit })
        .sum::<u32>();
    let expected = ((10 - sum % 10) % 10) as u8;
    if given == expected { Ok(()) } else { Err(CardError::Mismatch { expected }) }
}

#[test]
fn validate_card_matches() {
    let inputs = random(150, |rng| {
        let mut text = *b"4111 1111-1111 1111";
        text[rng.random_range(0..19usize)] = rng.random_range(b'/'..=b'9');
        text
    });
    check(ValidateCard::new, validate_card, &inputs);
}

#[gpu_kernel]
fn iban_check_digits(country: [u8; 2], account: [u8; 18]) -> Option<[u8; 2]> {
    let mut remainder = 0u32;
    let mut feed = |bytes: &[u8]| {
        for byte in bytes {
            remainder = match byte.to_ascii_uppercase() {
                digit @ b'0'..=b'9' => remainder * 10 + (digit - b'0') as u32,
                letter @ b'A'..=b'Z' => remainder * 100 + (letter - b'A') as u32 + 10,
                _ => return false,
            } % 97;
        }
        true
    };
    if !(feed(&account) && feed(&country) && feed(b"00")) {
        return None;
    }
    let value = (98 - remainder) as u8;
    Some([value / 10, value % 10].map(|digit| digit + b'0'))
}

#[test]
fn iban_check_digits_matches() {
    let inputs = random(100, |rng| {
        let mut account = rng.random::<[u8; 18]>().map(|b| b'0' + b % 10);
        account[0] = rng.random_range(b'A'..=b'z');
        (if rng.random() { *b"GB" } else { *b"de" }, account)
    });
    check(IbanCheckDigits::new, iban_check_digits, &inputs);
}

#[gpu]
mod running {
    pub trait Checksum {
        fn push(&mut self, byte: u8);
        fn value(&self) -> u16;

        fn extend(&mut self, bytes: &[u8]) {
            bytes.iter().for_each(|&byte| self.push(byte));
        }
    }

    #[derive(Default)]
    pub struct Fletcher {
        low: u16,
        high: u16,
    }

    impl Checksum for Fletcher {
        fn push(&mut self, byte: u8) {
            self.low = (self.low + u16::from(byte)) % 255;
            self.high = (self.high + self.low) % 255;
        }

        fn value(&self) -> u16 {
            (self.high << 8) | self.low
        }
    }

    #[derive(Default)]
    pub struct Bsd(u16);

    impl Checksum for Bsd {
        fn push(&mut self, byte: u8) {
            self.0 = self.0.rotate_right(1).wrapping_add(byte.into());
        }

        fn value(&self) -> u16 {
            self.0
        }
    }

    pub fn digest<C: Checksum + Default>(bytes: &[u8]) -> u16 {
        let mut state = C::default();
        state.extend(bytes);
        state.value()
    }
}

/// Writes the trailer. The header's low bit selects the algorithm.
#[gpu_kernel]
fn seal_frame(mut frame: [u8; 18]) -> [u8; 18] {
    let (body, trailer) = frame.split_at_mut(16);
    let sum = match body[0] & 1 {
        0 => running::digest::<running::Fletcher>(body),
        _ => running::digest::<running::Bsd>(body),
    };
    trailer.copy_from_slice(&sum.to_le_bytes());
    frame
}

#[test]
fn seal_frame_matches() {
    check(SealFrame::new, seal_frame, &random(100, |rng| rng.random::<[u8; 18]>()));
}

#[gpu]
#[derive(Clone, Copy, Debug, PartialEq)]
enum Received {
    Clean(u16),
    Corrected { data: u16, bit: u32 },
    Unrecoverable,
}

/// Extended Hamming (16, 11): corrects one flipped bit and detects two.
#[gpu_kernel]
fn decode_secded(word: u16) -> Received {
    let syndrome =
        (1..u16::BITS).filter(|bit| word & (1 << bit) != 0).fold(0, |acc, bit| acc ^ bit);
    let payload = |code: u16| {
        (1..u16::BITS)
            .filter(|bit| !bit.is_power_of_two())
            .rev()
            .fold(0u16, |data, bit| (data << 1) | ((code >> bit) & 1))
    };
    match (syndrome, word.count_ones().is_multiple_of(2)) {
        (0, true) => Received::Clean(payload(word)),
        (_, true) => Received::Unrecoverable,
        (bit, false) => Received::Corrected { data: payload(word ^ (1 << bit)), bit },
    }
}

#[test]
fn decode_secded_matches() {
    check(DecodeSecded::new, decode_secded, &random(200, |rng| rng.random::<u16>()));
}
