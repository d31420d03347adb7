@group(0) @binding(1) var<storage> keys: array<u32>;
@group(0) @binding(2) var<storage, read_write> output: array<u32>;

fn each(i: u32) {
    var mixed = keys[i] + 0x9e3779b9u;
    mixed = (mixed ^ (mixed >> 16u)) * 0x85ebca6bu;
    mixed = (mixed ^ (mixed >> 13u)) * 0xc2b2ae35u;
    output[i] = mixed ^ (mixed >> 16u);
}
