use super::PRIMES;

impl super::Metres {
    pub fn doubled(self) -> Self {
        Self(self.0 * PRIMES[0])
    }
}

pub fn deepest(x: u32) -> u32 {
    #[cfg(not(any(unix, windows)))]
    let x = x + 1;
    x + if cfg!(all(test, target_pointer_width = "64")) { 64 } else { 0 }
}

pub fn checked(index: u32) -> u32 {
    PRIMES[index as usize]
}
