// Copies bytes at any alignment, from a source that may repeat. Each thread owns one word.

struct Launch {
    first: u32,
    len: u32,
    source_first: u32,
    period: u32,
    phase: u32,
}

@group(0) @binding(0)
var<storage> launch: Launch;
@group(0) @binding(3)
var<storage> source: array<u32>;
@group(0) @binding(4)
var<storage, read_write> destination: array<u32>;

fn source_position(index: u32) -> u32 {
    return launch.source_first + (launch.phase + index) % launch.period;
}

@compute @workgroup_size(256)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    let position = launch.first / 4u + id.x;
    if position * 4u >= launch.first + launch.len {
        return;
    }
    let source_edges = launch.source_first | launch.period | launch.phase;
    if (launch.first | launch.len | source_edges) % 4u == 0u {
        destination[position] = source[source_position(id.x * 4u) / 4u];
        return;
    }
    var word = destination[position];
    for (var byte = 0u; byte < 4u; byte++) {
        // Before the first byte, it wraps to far past the length.
        let index = position * 4u + byte - launch.first;
        if index < launch.len {
            let origin = source_position(index);
            word = insertBits(word, source[origin / 4u] >> (origin % 4u * 8u), byte * 8u, 8u);
        }
    }
    destination[position] = word;
}
