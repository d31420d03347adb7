@group(0) @binding(1) var<storage> a: array<f32>;
@group(0) @binding(2) var<storage> b: array<f32>;
@group(0) @binding(3) var<storage, read_write> output: array<f32>;

var<workgroup> a_tile: array<array<f32, 16>, 16>;
var<workgroup> b_tile: array<array<f32, 16>, 16>;

@compute @workgroup_size(16, 16)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_id) local: vec3u) {
    let side = size.x;
    var sum = 0.0;
    for (var first = 0u; first < side; first += 16u) {
        a_tile[local.y][local.x] = a[id.y * side + first + local.x];
        b_tile[local.y][local.x] = b[(first + local.y) * side + id.x];
        workgroupBarrier();
        for (var k = 0u; k < 16u; k++) {
            sum += a_tile[local.y][k] * b_tile[k][local.x];
        }
        workgroupBarrier();
    }
    output[id.y * side + id.x] = sum;
}
