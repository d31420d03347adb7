@group(0) @binding(1) var<storage> image: array<f32>;
@group(0) @binding(2) var<storage, read_write> output: array<f32>;

var<workgroup> tile: array<array<f32, 17>, 16>;

@compute @workgroup_size(16, 16)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) local: vec3u) {
    let corner = group.xy * 16u;
    tile[local.y][local.x] = image[(corner.y + local.y) * size.x + corner.x + local.x];
    workgroupBarrier();
    output[(corner.x + local.y) * size.x + corner.y + local.x] = tile[local.x][local.y];
}
