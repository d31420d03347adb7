pub mod nested;

#[derive(Clone, Copy)]
pub struct Metres(pub u32);

const PRIMES: [u32; 3] = [2, 3, 5];
