fn from_include(x: u32) -> u32 {
    x ^ u32::from(b'}')
}
