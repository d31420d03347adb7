// Replaces each sample with the mean of those within `radius` of it.

__global__ void smooth(unsigned radius, unsigned len, const float* input, float* output) {
    unsigned own = blockIdx.x * blockDim.x + threadIdx.x;
    if (own >= len) return;
    unsigned first = own - min(own, radius), end = min(own + radius + 1, len);
    float total = 0.0f;
    for (unsigned i = first; i < end; i++) total += input[i];
    output[own] = total / (end - first);
}
