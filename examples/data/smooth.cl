// Replaces each sample with the mean of those within `radius` of it.

__kernel void smooth(uint radius, uint len, __global const float* input, __global float* output) {
    uint own = get_global_id(0);
    if (own >= len) return;
    uint first = own - min(own, radius), end = min(own + radius + 1, len);
    float total = 0.0f;
    for (uint i = first; i < end; i++) total += input[i];
    output[own] = total / (end - first);
}
