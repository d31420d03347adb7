//! Encoders and decoders for short blocks.

use twinkernel_tests::prelude::*;

/// Pairs of length and byte, and how many of them are used.
#[gpu_kernel]
fn run_length_encode(data: [u8; 32]) -> Option<([(u8, u8); 12], usize)> {
    let mut runs = [(0, 0); 12];
    let mut used = 0;
    let mut bytes = data.iter().copied().peekable();
    while let Some(byte) = bytes.next() {
        let mut length = 1;
        while bytes.next_if_eq(&byte).is_some() {
            length += 1;
        }
        *runs.get_mut(used)? = (length, byte);
        used += 1;
    }
    Some((runs, used))
}

#[test]
fn run_length_encode_matches() {
    let inputs = random(100, |rng| std::array::from_fn(|_| rng.random::<u8>() / 210));
    check(RunLengthEncode::new, run_length_encode, &inputs);
}

#[gpu]
#[derive(Clone, Copy, Debug)]
enum Token {
    Literal(u8),
    Match { distance: u8, length: u8 },
}

#[gpu]
fn common_prefix(a: &[u8], b: &[u8]) -> usize {
    std::iter::zip(a, b).take_while(|(x, y)| x == y).count()
}

#[gpu_kernel]
fn lz77_tokens(data: [u8; 24]) -> [Option<Token>; 24] {
    const WINDOW: usize = 12;
    let mut tokens = [None; 24];
    let mut position = 0;
    for token in tokens.iter_mut() {
        let ahead = &data[position..];
        if ahead.is_empty() {
            break;
        }
        let best = (position.saturating_sub(WINDOW)..position)
            .map(|start| (common_prefix(&data[start..], ahead), start))
            .max();
        *token = Some(match best {
            Some((length @ 3.., start)) => {
                let distance = (position - start) as u8;
                position += length;
                Token::Match { distance, length: length as u8 }
            }
            _ => {
                position += 1;
                Token::Literal(ahead[0])
            }
        });
    }
    tokens
}

#[test]
fn lz77_tokens_matches() {
    let inputs = random(80, |rng| std::array::from_fn(|_| rng.random_range(b'a'..=b'c')));
    check(Lz77Tokens::new, lz77_tokens, &inputs);
}

#[gpu]
mod bits {
    pub struct BitReader<'a> {
        bytes: &'a [u8],
        position: usize,
    }

    impl<'a> BitReader<'a> {
        pub fn new(bytes: &'a [u8]) -> Self {
            Self { bytes, position: 0 }
        }

        pub fn bit(&mut self) -> Option<bool> {
            let byte = self.bytes.get(self.position / 8)?;
            let mask = 0x80 >> (self.position % 8);
            self.position += 1;
            Some(byte & mask != 0)
        }

        pub fn bits(&mut self, count: u32) -> Option<u32> {
            (0..count).try_fold(0, |value, _| Some(value << 1 | self.bit()? as u32))
        }
    }
}
use bits::BitReader;

/// Decodes Rice-coded, zigzagged differences. The first two bits are the Rice parameter.
#[gpu_kernel]
fn rice_decode(packed: [u8; 8]) -> Option<[i32; 12]> {
    let mut reader = BitReader::new(&packed);
    let k = reader.bits(2)?;
    let mut samples = [0; 12];
    let mut previous = 0;
    for sample in &mut samples {
        let mut quotient = 0;
        while reader.bit()? {
            quotient += 1;
        }
        let zigzag = quotient << k | reader.bits(k)?;
        previous += (zigzag >> 1) as i32 ^ -((zigzag & 1) as i32);
        *sample = previous;
    }
    Some(samples)
}

#[test]
fn rice_decode_matches() {
    check(RiceDecode::new, rice_decode, &random(150, |rng| rng.random::<[u8; 8]>()));
}

#[gpu_kernel]
fn huffman_code_lengths(counts: [u16; 12]) -> [u8; 12] {
    #[derive(Clone, Copy)]
    struct Tree {
        weight: u32,
        leaves: u16,
    }

    fn take_lightest(forest: &mut [Option<Tree>]) -> Option<(usize, Tree)> {
        let (index, slot) = forest
            .iter_mut()
            .enumerate()
            .min_by_key(|(_, slot)| slot.map_or(u32::MAX, |tree| tree.weight))?;
        Some((index, slot.take()?))
    }

    let mut forest: [_; 12] = std::array::from_fn(|i| {
        (counts[i] > 0).then(|| Tree { weight: counts[i].into(), leaves: 1 << i })
    });
    let mut lengths = [0; 12];
    while let (Some((index, a)), Some((_, b))) =
        (take_lightest(&mut forest), take_lightest(&mut forest))
    {
        let leaves = a.leaves | b.leaves;
        for (symbol, length) in lengths.iter_mut().enumerate() {
            *length += (leaves >> symbol & 1) as u8;
        }
        forest[index] = Some(Tree { weight: a.weight + b.weight, leaves });
    }
    lengths
}

#[test]
fn huffman_code_lengths_matches() {
    let inputs =
        random(100, |rng| std::array::from_fn(|_| rng.random::<u16>() >> rng.random_range(4..16)));
    check(HuffmanCodeLengths::new, huffman_code_lengths, &inputs);
}

#[gpu]
#[derive(Clone, Copy, Debug)]
enum VarintError {
    Truncated,
    TooLarge,
}

#[gpu]
fn read_varint(input: &mut &[u8]) -> Result<u64, VarintError> {
    let mut value = 0;
    for shift in (0..64).step_by(7) {
        let (&byte, rest) = input.split_first().ok_or(VarintError::Truncated)?;
        *input = rest;
        value |= u64::from(byte & 0x7F) << shift;
        if byte < 0x80 {
            return Ok(value);
        }
    }
    Err(VarintError::TooLarge)
}

/// Decodes document numbers stored as LEB128 gaps.
#[gpu_kernel]
fn decode_postings(block: [u8; 14]) -> Result<[u32; 6], VarintError> {
    let mut input = &block[..];
    let mut documents = [0; 6];
    let mut current = 0;
    for document in &mut documents {
        current += read_varint(&mut input)?;
        *document = u32::try_from(current).map_err(|_| VarintError::TooLarge)?;
    }
    Ok(documents)
}

#[test]
fn decode_postings_matches() {
    check(DecodePostings::new, decode_postings, &random(150, |rng| rng.random::<[u8; 14]>()));
}
