@group(0) @binding(1) var<storage> bodies: array<vec4f>;
@group(0) @binding(2) var<storage, read_write> output: array<vec4f>;

var<workgroup> tile: array<vec4f, 256>;

@compute @workgroup_size(256)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) local: u32) {
    let own = bodies[id.x].xyz;
    var sum = vec3f();
    for (var first = 0u; first < size.x; first += 256u) {
        tile[local] = bodies[first + local];
        workgroupBarrier();
        for (var k = 0u; k < 256u; k++) {
            let other = tile[k];
            let d = other.xyz - own;
            let inverse = inverseSqrt(dot(d, d) + 0.01);
            sum += d * (other.w * inverse * inverse * inverse);
        }
        workgroupBarrier();
    }
    output[id.x] = vec4f(sum, 0.0);
}
