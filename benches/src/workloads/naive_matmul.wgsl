@group(0) @binding(1) var<storage> a: array<f32>;
@group(0) @binding(2) var<storage> b: array<f32>;
@group(0) @binding(3) var<storage, read_write> output: array<f32>;

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let side = size.x;
    var sum = 0.0;
    for (var k = 0u; k < side; k++) {
        sum += a[id.y * side + k] * b[k * side + id.x];
    }
    output[id.y * side + id.x] = sum;
}
