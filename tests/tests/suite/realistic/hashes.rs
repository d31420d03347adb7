//! Non-cryptographic hashes and the structures built on them.

use twinkernel_tests::prelude::*;

#[gpu]
fn murmur_scramble(word: u32) -> u32 {
    word.wrapping_mul(0xcc9e_2d51).rotate_left(15).wrapping_mul(0x1b87_3593)
}

#[gpu_kernel]
fn murmur3(buffer: [u8; 24], len: usize, seed: u32) -> u32 {
    let mut blocks = buffer[..len].chunks_exact(4);
    let mut hash = seed;
    for block in &mut blocks {
        hash ^= murmur_scramble(u32::from_le_bytes(block.try_into().unwrap()));
        hash = hash.rotate_left(13).wrapping_mul(5).wrapping_add(0xe654_6b64);
    }
    let tail = blocks.remainder().iter().rev().fold(0, |word, &b| (word << 8) | u32::from(b));
    hash ^= murmur_scramble(tail) ^ len as u32;
    for (shift, factor) in [(16, 0x85eb_ca6b), (13, 0xc2b2_ae35)] {
        hash = (hash ^ (hash >> shift)).wrapping_mul(factor);
    }
    hash ^ (hash >> 16)
}

#[test]
fn murmur3_matches() {
    let inputs = random(100, |rng| (rng.random(), rng.random_range(0..=24), rng.random()));
    check(Murmur3::new, murmur3, &inputs);
}

#[gpu]
mod fnv {
    pub struct Fnv1a(u64);

    impl Default for Fnv1a {
        fn default() -> Self {
            Self(0xcbf2_9ce4_8422_2325)
        }
    }

    impl Fnv1a {
        const PRIME: u64 = 0x100_0000_01b3;

        pub fn update(&mut self, bytes: &[u8]) -> &mut Self {
            for &byte in bytes {
                self.0 = (self.0 ^ u64::from(byte)).wrapping_mul(Self::PRIME);
            }
            self
        }

        pub fn finish(&self) -> u64 {
            self.0
        }
    }
}

#[gpu_kernel]
fn cache_key(tenant: u32, name: [u8; 12], revision: Option<u16>) -> u64 {
    let end = name.iter().position(|&b| b == 0).unwrap_or(name.len());
    let mut hasher = fnv::Fnv1a::default();
    hasher.update(b"v2:").update(&tenant.to_be_bytes()).update(&name[..end]);
    if let Some(revision) = revision {
        hasher.update(&[0xff]).update(&revision.to_be_bytes());
    }
    hasher.finish()
}

#[test]
fn cache_key_matches() {
    let inputs = random(100, |rng| {
        let name = std::array::from_fn(|_| rng.random_range(0..20));
        (rng.random(), name, rng.random_bool(0.5).then(|| rng.random()))
    });
    check(CacheKey::new, cache_key, &inputs);
}

#[gpu]
fn mix64(mut x: u64) -> u64 {
    x = (x ^ (x >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    x = (x ^ (x >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    x ^ (x >> 31)
}

#[gpu]
#[derive(Clone, Copy, Debug, PartialEq)]
struct Server {
    id: u32,
    healthy: bool,
}

/// Rendezvous hashing: the healthy server with the highest score owns the key.
#[gpu_kernel]
fn pick_server(key: u64, servers: &[Server]) -> Option<u32> {
    let hashed = mix64(key);
    servers
        .iter()
        .filter(|server| server.healthy)
        .max_by_key(|server| mix64(hashed ^ u64::from(server.id)))
        .map(|server| server.id)
}

#[test]
fn pick_server_matches() {
    let servers: Vec<_> = (0..12).map(|i| Server { id: 100 + i, healthy: i % 5 != 2 }).collect();
    let inputs = random(100, |rng| rng.random::<u64>());
    check(|context| PickServer::new(context, &servers), |key| pick_server(key, &servers), &inputs);
}

#[gpu]
const ROLLING_BASE: u64 = 257;
#[gpu]
const ROLLING_MODULUS: u64 = 1_000_000_007;

#[gpu_kernel]
fn rabin_karp(text: [u8; 32], needle: [u8; 4]) -> Option<usize> {
    let push = |hash: u64, byte: &u8| (hash * ROLLING_BASE + *byte as u64) % ROLLING_MODULUS;
    let width = needle.len();
    let leading = ROLLING_BASE.pow(width as u32 - 1) % ROLLING_MODULUS;
    let wanted = needle.iter().fold(0, push);
    let mut hash = text[..width].iter().fold(0, push);
    for start in 0..=text.len() - width {
        if hash == wanted && text[start..start + width] == needle {
            return Some(start);
        }
        if let Some(next) = text.get(start + width) {
            let outgoing = text[start] as u64 * leading % ROLLING_MODULUS;
            hash = push(hash + ROLLING_MODULUS - outgoing, next);
        }
    }
    None
}

#[test]
fn rabin_karp_matches() {
    let inputs = random(120, |rng| {
        (
            rng.random::<[u8; 32]>().map(|b| b'a' + b % 3),
            rng.random::<[u8; 4]>().map(|b| b'a' + b % 3),
        )
    });
    check(RabinKarp::new, rabin_karp, &inputs);
}

#[gpu_kernel]
fn simhash(features: [(u32, u8); 8]) -> u64 {
    let mut votes = [0i32; 64];
    for (feature, weight) in features {
        let hash = mix64(feature.into());
        let weight = i32::from(weight);
        for (bit, vote) in votes.iter_mut().enumerate() {
            *vote += if (hash >> bit) & 1 == 1 { weight } else { -weight };
        }
    }
    votes
        .iter()
        .enumerate()
        .filter(|(_, vote)| vote.is_positive())
        .fold(0, |fingerprint, (bit, _)| fingerprint | (1 << bit))
}

#[test]
fn simhash_matches() {
    let inputs = random(80, |rng| std::array::from_fn(|_| (rng.random(), rng.random())));
    check(Simhash::new, simhash, &inputs);
}
