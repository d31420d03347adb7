@group(0) @binding(1) var<storage> values: array<u32>;
@group(0) @binding(2) var<storage, read_write> output: array<u32>;

var<workgroup> sums: array<u32, 256>;

@compute @workgroup_size(256)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    let i = item(id, groups);
    if i >= size.x { return; }
    let own = id.x % 256u;
    var sum = values[i];
    for (var reach = 1u; reach < 256u; reach *= 2u) {
        sums[own] = sum;
        workgroupBarrier();
        if own >= reach { sum += sums[own - reach]; }
        workgroupBarrier();
    }
    output[i] = sum;
}
