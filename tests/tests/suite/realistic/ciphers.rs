//! Classical and modern ciphers on single blocks.

use twinkernel_tests::prelude::*;

#[gpu]
fn quarter_round(state: &mut [u32; 16], [a, b, c, d]: [usize; 4]) {
    for (first, second) in [(16, 12), (8, 7)] {
        state[a] = state[a].wrapping_add(state[b]);
        state[d] = (state[d] ^ state[a]).rotate_left(first);
        state[c] = state[c].wrapping_add(state[d]);
        state[b] = (state[b] ^ state[c]).rotate_left(second);
    }
}

#[gpu_kernel]
fn chacha_block(key: [u32; 8], nonce: [u32; 3], counter: u32) -> [u8; 64] {
    let mut initial = [0; 16];
    for (word, bytes) in initial.iter_mut().zip(b"expand 32-byte k".chunks(4)) {
        *word = u32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]);
    }
    initial[4..12].copy_from_slice(&key);
    initial[12] = counter;
    initial[13..].copy_from_slice(&nonce);

    let mut state = initial;
    for round in 0..20 {
        for column in 0..4 {
            let lanes = std::array::from_fn(|row| 4 * row + (column + row * (round % 2)) % 4);
            quarter_round(&mut state, lanes);
        }
    }
    let mut stream = [0; 64];
    for ((out, mixed), start) in stream.chunks_exact_mut(4).zip(state).zip(initial) {
        out.copy_from_slice(&mixed.wrapping_add(start).to_le_bytes());
    }
    stream
}

#[test]
fn chacha_block_matches() {
    check(
        ChachaBlock::new,
        chacha_block,
        &random(50, |rng| (rng.random(), rng.random(), rng.random())),
    );
}

#[gpu]
#[derive(Clone, Copy, Debug, PartialEq)]
enum Direction {
    Encrypt,
    Decrypt,
}

#[gpu_kernel]
fn vigenere(mut text: [u8; 24], direction: Direction, key: &[u8]) -> [u8; 24] {
    let letters = text.iter_mut().filter(|byte| byte.is_ascii_alphabetic());
    for (letter, key_letter) in letters.zip(key.iter().cycle()) {
        let base = if letter.is_ascii_lowercase() { b'a' } else { b'A' };
        let amount = key_letter.to_ascii_lowercase() - b'a';
        let shift = match direction {
            Direction::Encrypt => amount,
            Direction::Decrypt => 26 - amount,
        };
        *letter = base + (*letter - base + shift) % 26;
    }
    text
}

#[test]
fn vigenere_matches() {
    let texts = random(50, |rng| rng.random::<[u8; 24]>().map(|b| b' ' + b % 95));
    check(
        |context| Vigenere::new(context, b"Orchard"),
        |text, direction| vigenere(text, direction, b"Orchard"),
        &pairs(&texts, &[Direction::Encrypt, Direction::Decrypt]),
    );
}

#[gpu]
mod block {
    pub trait BlockCipher {
        const ROUNDS: u32;
        fn encrypt(&self, block: u64) -> u64;
    }

    pub struct Xtea {
        pub key: [u32; 4],
    }

    impl BlockCipher for Xtea {
        const ROUNDS: u32 = 32;

        fn encrypt(&self, block: u64) -> u64 {
            let stir = |half: u32, sum: u32, index: u32| {
                ((half << 4) ^ (half >> 5)).wrapping_add(half)
                    ^ sum.wrapping_add(self.key[index as usize % 4])
            };
            let (mut left, mut right, mut sum) = ((block >> 32) as u32, block as u32, 0u32);
            for _ in 0..Self::ROUNDS {
                left = left.wrapping_add(stir(right, sum, sum));
                sum = sum.wrapping_add(0x9e37_79b9);
                right = right.wrapping_add(stir(left, sum, sum >> 11));
            }
            (u64::from(left) << 32) | u64::from(right)
        }
    }

    pub fn chain(cipher: &impl BlockCipher, iv: u64, blocks: &mut [u64]) {
        let mut previous = iv;
        for block in blocks {
            *block = cipher.encrypt(*block ^ previous);
            previous = *block;
        }
    }
}

#[gpu_kernel]
fn xtea_cbc(mut message: [u64; 4], iv: u64, #[uniform] key: [u32; 4]) -> [u64; 4] {
    block::chain(&block::Xtea { key }, iv, &mut message);
    message
}

#[test]
fn xtea_cbc_matches() {
    let key = [0x0123_4567, 0x89ab_cdef, 0xfedc_ba98, 0x7654_3210];
    let inputs = random(60, |rng| (rng.random::<[u64; 4]>(), rng.random::<u64>()));
    check(|context| XteaCbc::new(context, key), |message, iv| xtea_cbc(message, iv, key), &inputs);
}

#[gpu_kernel]
fn rc4(key: [u8; 5], message: [u8; 16]) -> [u8; 16] {
    let mut state: [u8; 256] = std::array::from_fn(|i| i as u8);
    let mut j = 0u8;
    for i in 0..state.len() {
        j = j.wrapping_add(state[i]).wrapping_add(key[i % key.len()]);
        state.swap(i, j.into());
    }

    let (mut i, mut j) = (0u8, 0u8);
    let mut next_byte = move || {
        i = i.wrapping_add(1);
        j = j.wrapping_add(state[i as usize]);
        state.swap(i as usize, j as usize);
        state[state[i as usize].wrapping_add(state[j as usize]) as usize]
    };
    message.map(|byte| byte ^ next_byte())
}

#[test]
fn rc4_matches() {
    check(Rc4::new, rc4, &random(60, |rng| (rng.random(), rng.random())));
}

#[gpu]
fn gf_double(byte: u8) -> u8 {
    let (doubled, carry) = byte.overflowing_mul(2);
    if carry { doubled ^ 0x1b } else { doubled }
}

/// The linear half of an AES round: shift rows, mix columns, add the key. The state is by rows.
#[gpu_kernel]
fn aes_diffuse(mut state: [[u8; 4]; 4], round_key: [u8; 16], last_round: bool) -> [[u8; 4]; 4] {
    for (shift, row) in state.iter_mut().enumerate() {
        row.rotate_left(shift);
    }
    if !last_round {
        for c in 0..4 {
            let column = state.map(|row| row[c]);
            let all = column.into_iter().reduce(|a, b| a ^ b).unwrap_or(0);
            for (r, row) in state.iter_mut().enumerate() {
                row[c] ^= all ^ gf_double(column[r] ^ column[(r + 1) % 4]);
            }
        }
    }
    state.iter_mut().flatten().zip(&round_key).for_each(|(byte, key)| *byte ^= key);
    state
}

#[test]
fn aes_diffuse_matches() {
    let inputs = random(100, |rng| (rng.random(), rng.random(), rng.random_bool(0.2)));
    check(AesDiffuse::new, aes_diffuse, &inputs);
}
