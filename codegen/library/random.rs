/// A stream of random numbers, the same in a kernel and on the host.
///
/// It is Philox4x32-10, which computes each *block* of four words from the seed, the stream and the
/// block's number alone. So making one costs nothing, and each item can have a stream of its own. It
/// is not for secrets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rng {
    key: [u32; 2],
    /// The number of the next block, and then the stream, each with its low word first.
    counter: [u32; 4],
    /// What is left of the last block is at the front.
    words: [u32; 4],
    words_left: u32,
}

impl Rng {
    /// Starts one of a seed's streams, which are independent of each other.
    #[inline]
    pub fn new(seed: u64, stream: u64) -> Self {
        Self {
            key: [seed as u32, (seed >> 32) as u32],
            counter: [0, 0, stream as u32, (stream >> 32) as u32],
            words: [0; 4],
            words_left: 0,
        }
    }

    /// The same stream from the start of this block on.
    #[inline]
    pub fn at_block(self, block: u64) -> Self {
        let counter = [block as u32, (block >> 32) as u32, self.counter[2], self.counter[3]];
        Self { key: self.key, counter, words: [0; 4], words_left: 0 }
    }

    /// The next word.
    #[inline]
    pub fn next_u32(&mut self) -> u32 {
        if self.words_left == 0 {
            (self.words, self.words_left) = (philox_block(self.counter, self.key), 4);
            self.counter[0] = self.counter[0].wrapping_add(1);
            self.counter[1] = self.counter[1].wrapping_add((self.counter[0] == 0) as u32);
        }
        let [next, second, third, fourth] = self.words;
        (self.words, self.words_left) = ([second, third, fourth, 0], self.words_left - 1);
        next
    }

    /// The next two words, the low one first.
    #[inline]
    pub fn next_u64(&mut self) -> u64 {
        let low = self.next_u32() as u64;
        (self.next_u32() as u64) << 32 | low
    }

    /// A number in `0..n`, from two words. No number's chance is off by more than 2⁻⁶⁴.
    ///
    /// # Panics
    ///
    /// If `n` is 0, as `% n` would. In a kernel, that is a fault.
    #[inline]
    #[track_caller]
    pub fn below(&mut self, n: u32) -> u32 {
        assert!(n != 0, "no number is below 0");
        let low = self.next_u32() as u64 * n as u64;
        ((self.next_u32() as u64 * n as u64 + (low >> 32)) >> 32) as u32
    }

    /// A multiple of 2⁻²⁴ in `0.0..1.0`, from one word.
    #[inline]
    pub fn uniform_f32(&mut self) -> f32 {
        (self.next_u32() >> 8) as f32 * (1.0 / 16_777_216.0)
    }

    /// A multiple of 2⁻⁵³ in `0.0..1.0`, from two words.
    #[inline]
    pub fn uniform_f64(&mut self) -> f64 {
        (self.next_u64() >> 11) as f64 * (1.0 / 9_007_199_254_740_992.0)
    }

    /// A normal deviate with mean 0 and variance 1, from two words by Box and Muller's method. Its
    /// last bits can differ between devices, as those of `ln` and `cos` can.
    #[inline]
    pub fn normal_f32(&mut self) -> f32 {
        let radius = (-2.0 * (1.0 - self.uniform_f32()).ln()).sqrt();
        radius * (6.283_185_5 * self.uniform_f32()).cos()
    }

    /// The same in `f64`, from four words.
    #[inline]
    pub fn normal_f64(&mut self) -> f64 {
        let radius = (-2.0 * (1.0 - self.uniform_f64()).ln()).sqrt();
        radius * (6.283_185_307_179_586 * self.uniform_f64()).cos()
    }
}

/// The constants are those of Salmon, Moraes, Dror and Shaw, "Parallel Random Numbers: As Easy as
/// 1, 2, 3" (2011).
#[inline(never)]
fn philox_block(counter: [u32; 4], key: [u32; 2]) -> [u32; 4] {
    let ([mut a, mut b, mut c, mut d], [mut low_key, mut high_key]) = (counter, key);
    for _ in 0..10 {
        let (first, second) = (a as u64 * 0xD251_1F53, c as u64 * 0xCD9E_8D57);
        (a, b) = ((second >> 32) as u32 ^ b ^ low_key, second as u32);
        (c, d) = ((first >> 32) as u32 ^ d ^ high_key, first as u32);
        (low_key, high_key) = (low_key.wrapping_add(0x9E37_79B9), high_key.wrapping_add(0xBB67_AE85));
    }
    [a, b, c, d]
}
