@group(0) @binding(1) var<storage> x: array<f32>;
@group(0) @binding(2) var<storage> y: array<f32>;
@group(0) @binding(3) var<storage, read_write> output: array<f32>;

fn each(i: u32) {
    output[i] = bitcast<f32>(size.y) * x[i] + y[i];
}
