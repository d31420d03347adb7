#version 450
layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0) uniform Sizes { uint rows; uint inner; uint columns; } sizes;
layout(binding = 1) readonly buffer A { float values[]; } a;
layout(binding = 2) readonly buffer B { float values[]; } b;
layout(binding = 3) buffer Product { float values[]; } product;

void main() {
    uvec3 id = gl_GlobalInvocationID;
    if (id.x >= sizes.columns || id.y >= sizes.rows) {
        return;
    }
    float total = 0.0;
    for (uint k = 0u; k < sizes.inner; k++) {
        total += a.values[id.y * sizes.inner + k] * b.values[k * sizes.columns + id.x];
    }
    product.values[id.y * sizes.columns + id.x] = total;
}
