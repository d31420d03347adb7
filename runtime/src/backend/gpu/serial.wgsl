// Ends each pass. It counts the pass, and the copies before it if those ran to their end.

struct Serial {
    number: u32,
    // A run of copies ends by clearing it.
    no_copies: u32,
}

@group(0) @binding(0)
var<storage, read_write> serial: Serial;

@compute @workgroup_size(1)
fn main() {
    serial.number += 2u - serial.no_copies;
    serial.no_copies = 1u;
}
