#version 450
layout(local_size_x = 64) in;
layout(push_constant) uniform Count { uint n; };
layout(binding = 0) readonly buffer A { float a[]; };
layout(binding = 1) buffer B { float b[]; };
layout(binding = 2) buffer Sum { float sum[]; };

void main() {
    uint i = gl_GlobalInvocationID.x;
    if (i < n) {
        sum[i] = a[i] + b[i];
    }
}
