@group(0) @binding(0) var<uniform> n: u32;
@group(0) @binding(1) var<storage> a: array<f32>;
@group(1) @binding(0) var<storage> b: array<f32>;
@group(1) @binding(7) var<storage, read_write> sum: array<f32>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if id.x < n {
        sum[id.x] = a[id.x] + b[id.x];
    }
}
