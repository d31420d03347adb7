@group(0) @binding(1) var<storage> keys: array<u32>;
@group(0) @binding(2) var<storage, read_write> output: array<u32>;

fn each(i: u32) {
    let key = keys[i];
    let other = keys[i ^ size.z];
    let keeps_lower = ((i & size.y) == 0u) == ((i & size.z) == 0u);
    output[i] = select(max(key, other), min(key, other), keeps_lower);
}
