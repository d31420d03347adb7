@group(0) @binding(1) var<storage> image: array<f32>;
@group(0) @binding(2) var<storage, read_write> output: array<f32>;

var<workgroup> tile: array<array<f32, 20>, 20>;

fn clamped(position: u32) -> u32 {
    return min(max(position, 2u) - 2u, size.x - 1u);
}

@compute @workgroup_size(16, 16)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) local: vec3u) {
    let corner = group.xy * 16u;
    for (var y = local.y; y < 20u; y += 16u) {
        for (var x = local.x; x < 20u; x += 16u) {
            tile[y][x] = image[clamped(corner.y + y) * size.x + clamped(corner.x + x)];
        }
    }
    workgroupBarrier();
    var sum = 0.0;
    for (var dy = 0u; dy < 5u; dy++) {
        for (var dx = 0u; dx < 5u; dx++) {
            sum += tile[local.y + dy][local.x + dx];
        }
    }
    output[(corner.y + local.y) * size.x + corner.x + local.x] = sum / 25.0;
}
