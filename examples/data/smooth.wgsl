// Replaces each sample with the mean of those within `radius` of it.

@group(0) @binding(0) var<uniform> radius: u32;
@group(0) @binding(1) var<storage> input: array<f32>;
@group(0) @binding(2) var<storage, read_write> output: array<f32>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let len = arrayLength(&input);
    if id.x >= len {
        return;
    }
    let first = id.x - min(id.x, radius);
    let end = min(id.x + radius + 1, len);
    var total = 0.0;
    for (var i = first; i < end; i++) {
        total += input[i];
    }
    output[id.x] = total / f32(end - first);
}
