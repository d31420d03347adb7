@group(0) @binding(1) var<storage> dxs: array<f32>;
@group(0) @binding(2) var<storage> dys: array<f32>;
@group(0) @binding(3) var<storage> scene: array<vec4f>;
@group(0) @binding(4) var<storage, read_write> output: array<f32>;

fn each(i: u32) {
    let dx = dxs[i];
    let dy = dys[i];
    var nearest = 100.0;
    for (var k = 0u; k < size.y; k++) {
        let obstacle = scene[k];
        var distance: f32;
        if obstacle.z > 0.0 {
            let across = obstacle.x * dy - obstacle.y * dx;
            let depth = obstacle.z * obstacle.z - across * across;
            if depth < 0.0 { continue; }
            distance = obstacle.x * dx + obstacle.y * dy - sqrt(depth);
        } else {
            distance = obstacle.x / dx;
        }
        if distance > 0.0 { nearest = min(nearest, distance); }
    }
    output[i] = nearest;
}
