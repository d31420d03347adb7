@group(0) @binding(1) var<storage, read_write> output: array<u32>;

fn each(i: u32) {
    let step = 3.0 / f32(size.y);
    let c = vec2f(f32(i % size.y) * step - 2.0, f32(i / size.y) * step - 1.5);
    var z = vec2f();
    var steps = 0u;
    while steps < size.z && z.x * z.x + z.y * z.y <= 4.0 {
        z = vec2f(z.x * z.x - z.y * z.y, 2.0 * z.x * z.y) + c;
        steps++;
    }
    output[i] = steps;
}
