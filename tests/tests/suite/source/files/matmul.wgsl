struct Sizes { rows: u32, inner: u32, columns: u32 }

@group(0) @binding(0) var<uniform> sizes: Sizes;
@group(0) @binding(1) var<storage> a: array<f32>;
@group(0) @binding(2) var<storage> b: array<f32>;
@group(0) @binding(3) var<storage, read_write> product: array<f32>;

@compute @workgroup_size(8, 8)
fn matmul(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= sizes.columns || id.y >= sizes.rows {
        return;
    }
    var total = 0.0;
    for (var k = 0u; k < sizes.inner; k++) {
        total += a[id.y * sizes.inner + k] * b[k * sizes.columns + id.x];
    }
    product[id.y * sizes.columns + id.x] = total;
}
