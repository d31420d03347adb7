@group(0) @binding(1) var<storage> words: array<u32>;
@group(0) @binding(2) var<storage, read_write> bins: array<atomic<u32>>;

var<workgroup> counts: array<atomic<u32>, 256>;

@compute @workgroup_size(256)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    let local = id.x % 256u;
    atomicStore(&counts[local], 0u);
    workgroupBarrier();
    let first = (item(id, groups) - local) * 64u + local;
    for (var round = 0u; round < 64u; round++) {
        let i = first + round * 256u;
        if i < size.x {
            atomicAdd(&counts[(words[i / 4u] >> (i % 4u * 8u)) & 255u], 1u);
        }
    }
    workgroupBarrier();
    atomicAdd(&bins[local], atomicLoad(&counts[local]));
}
