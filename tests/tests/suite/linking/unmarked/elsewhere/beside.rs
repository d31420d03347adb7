pub fn triple(x: u32) -> u32 {
    3 * x
}
