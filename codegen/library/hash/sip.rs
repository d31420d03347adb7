//! `DefaultHasher`, which is SipHash-1-3 with a key of zeros.

#[derive(Clone)]
pub struct DefaultHasher {
    state: [u64; 4],
    /// The bytes that make no whole word yet.
    tail: u64,
    len: u32,
}

impl DefaultHasher {
    pub fn new() -> DefaultHasher {
        let state =
            [0x736f6d6570736575, 0x646f72616e646f6d, 0x6c7967656e657261, 0x7465646279746573];
        DefaultHasher { state, tail: 0, len: 0 }
    }
}

impl Default for DefaultHasher {
    fn default() -> DefaultHasher {
        DefaultHasher::new()
    }
}

#[inline(never)]
fn sip_round([a, b, c, d]: [u64; 4]) -> [u64; 4] {
    let (a, c) = (a.wrapping_add(b), c.wrapping_add(d));
    let (b, d) = (b.rotate_left(13) ^ a, d.rotate_left(16) ^ c);
    let (a, c) = (a.rotate_left(32).wrapping_add(d), c.wrapping_add(b));
    [a, b.rotate_left(17) ^ c, c.rotate_left(32), d.rotate_left(21) ^ a]
}

fn sip_absorb([a, b, c, d]: [u64; 4], word: u64) -> [u64; 4] {
    let [a, b, c, d] = sip_round([a, b, c, d ^ word]);
    [a ^ word, b, c, d]
}

impl Hasher for DefaultHasher {
    fn finish(&self) -> u64 {
        let [a, b, c, d] = sip_absorb(self.state, self.tail | (self.len as u64) << 56);
        let [a, b, c, d] = sip_round(sip_round(sip_round([a, b, c ^ 0xff, d])));
        a ^ b ^ c ^ d
    }

    fn write(&mut self, bytes: &[u8]) {
        for byte in bytes {
            self.tail |= (*byte as u64) << (self.len % 8 * 8);
            self.len = self.len.wrapping_add(1);
            if self.len % 8 == 0 {
                self.state = sip_absorb(self.state, mem_replace(&mut self.tail, 0));
            }
        }
    }
}
