@group(0) @binding(1) var<storage> keys: array<u32>;
@group(0) @binding(2) var<storage, read_write> output: array<u32>;

@compute @workgroup_size(256)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    let i = item(id, groups);
    if i >= size.x { return; }
    let key = keys[i];
    let other = keys[i ^ size.z];
    let keeps_lower = ((i & size.y) == 0u) == ((i & size.z) == 0u);
    output[i] = select(max(key, other), min(key, other), keeps_lower);
}
