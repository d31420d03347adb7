@group(0) @binding(1) var<storage> input: array<f32>;
@group(0) @binding(2) var<storage, read_write> output: array<f32>;

fn each(i: u32) {
    output[i] = 2.0 * input[i];
}
