@group(0) @binding(1) var<storage> x: array<f32>;
@group(0) @binding(2) var<storage> y: array<f32>;
@group(0) @binding(3) var<storage, read_write> output: array<f32>;

@compute @workgroup_size(256)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    let i = item(id, groups);
    if i >= size.x { return; }
    output[i] = bitcast<f32>(size.y) * x[i] + y[i];
}
