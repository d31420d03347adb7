// The workloads in CUDA, with the algorithms and block sizes of the hand-written WGSL.
// Each kernel takes the four words of `Shader::size`, then the inputs, and then the output.

typedef unsigned int u32;

#define KERNEL(name, ...) \
    extern "C" __global__ void name(u32 size, u32 size_y, u32 size_z, u32 size_w, __VA_ARGS__)
#define IN(type) const type* __restrict__
#define OUT(type) type* __restrict__

// As `item` in the WGSL: a long launch has rows of blocks.
__device__ u32 item() {
    return (blockIdx.y * gridDim.x + blockIdx.x) * 256 + threadIdx.x;
}

KERNEL(saxpy, IN(float) x, IN(float) y, OUT(float) output) {
    u32 i = item();
    if (i < size) output[i] = __uint_as_float(size_y) * x[i] + y[i];
}

__device__ float cumulative_normal(float x) {
    float k = 1.0f / (1.0f + 0.2316419f * fabsf(x));
    float series = k * (0.31938154f
        + k * (-0.35656378f + k * (1.7814779f + k * (-1.8212559f + k * 1.3302745f))));
    float tail = 0.3989423f * expf(-0.5f * x * x) * series;
    return x > 0.0f ? 1.0f - tail : tail;
}

KERNEL(black_scholes, IN(float) spots, IN(float) strikes, IN(float) terms, OUT(float) output) {
    u32 i = item();
    if (i >= size) return;
    float rate = __uint_as_float(size_y), volatility = __uint_as_float(size_z);
    float spot = spots[i], strike = strikes[i], years = terms[i];
    float spread = volatility * sqrtf(years);
    float d1 = (logf(spot / strike) + (rate + 0.5f * volatility * volatility) * years) / spread;
    output[i] = spot * cumulative_normal(d1)
        - strike * expf(-rate * years) * cumulative_normal(d1 - spread);
}

KERNEL(gelu, IN(float) input, OUT(float) output) {
    u32 i = item();
    if (i >= size) return;
    float x = input[i];
    output[i] = 0.5f * x * (1.0f + tanhf(0.7978846f * (x + 0.044715f * x * x * x)));
}

KERNEL(mandelbrot, OUT(u32) output) {
    u32 i = item();
    if (i >= size) return;
    float step = 3.0f / size_y;
    float re = (i % size_y) * step - 2.0f, im = (i / size_y) * step - 1.5f, x = 0.0f, y = 0.0f;
    u32 steps = 0;
    for (; steps < size_z && x * x + y * y <= 4.0f; steps++) {
        float next = x * x - y * y + re;
        y = 2.0f * x * y + im;
        x = next;
    }
    output[i] = steps;
}

KERNEL(hash, IN(u32) keys, OUT(u32) output) {
    u32 i = item();
    if (i >= size) return;
    u32 mixed = keys[i] + 0x9e3779b9u;
    mixed = (mixed ^ (mixed >> 16)) * 0x85ebca6bu;
    mixed = (mixed ^ (mixed >> 13)) * 0xc2b2ae35u;
    output[i] = mixed ^ (mixed >> 16);
}

KERNEL(everyday, IN(float) dxs, IN(float) dys, IN(float4) scene, OUT(float) output) {
    u32 i = item();
    if (i >= size) return;
    float dx = dxs[i], dy = dys[i], nearest = 100.0f;
    for (u32 k = 0; k < size_y; k++) {
        float4 obstacle = scene[k];
        float distance;
        if (obstacle.z > 0.0f) {
            float across = obstacle.x * dy - obstacle.y * dx;
            float depth = obstacle.z * obstacle.z - across * across;
            if (depth < 0.0f) continue;
            distance = obstacle.x * dx + obstacle.y * dy - sqrtf(depth);
        } else {
            distance = obstacle.x / dx;
        }
        if (distance > 0.0f) nearest = fminf(nearest, distance);
    }
    output[i] = nearest;
}

KERNEL(n_body, IN(float4) bodies, OUT(float4) output) {
    __shared__ float4 tile[256];
    float4 own = bodies[item()], sum = {0.0f, 0.0f, 0.0f, 0.0f};
    for (u32 first = 0; first < size; first += 256) {
        tile[threadIdx.x] = bodies[first + threadIdx.x];
        __syncthreads();
        for (u32 k = 0; k < 256; k++) {
            float4 other = tile[k];
            float dx = other.x - own.x, dy = other.y - own.y, dz = other.z - own.z;
            float square = dx * dx + dy * dy + dz * dz + 0.01f;
            float inverse = rsqrtf(square);
            float pull = other.w * inverse * inverse * inverse;
            sum.x += dx * pull;
            sum.y += dy * pull;
            sum.z += dz * pull;
        }
        __syncthreads();
    }
    output[item()] = sum;
}

KERNEL(naive_matmul, IN(float) a, IN(float) b, OUT(float) output) {
    u32 x = blockIdx.x * 16 + threadIdx.x, y = blockIdx.y * 16 + threadIdx.y;
    float sum = 0.0f;
    for (u32 k = 0; k < size; k++) sum += a[y * size + k] * b[k * size + x];
    output[y * size + x] = sum;
}

KERNEL(tiled_matmul, IN(float) a, IN(float) b, OUT(float) output) {
    __shared__ float a_tile[16][16], b_tile[16][16];
    u32 x = blockIdx.x * 16 + threadIdx.x, y = blockIdx.y * 16 + threadIdx.y;
    float sum = 0.0f;
    for (u32 first = 0; first < size; first += 16) {
        a_tile[threadIdx.y][threadIdx.x] = a[y * size + first + threadIdx.x];
        b_tile[threadIdx.y][threadIdx.x] = b[(first + threadIdx.y) * size + x];
        __syncthreads();
        for (u32 k = 0; k < 16; k++) sum += a_tile[threadIdx.y][k] * b_tile[k][threadIdx.x];
        __syncthreads();
    }
    output[y * size + x] = sum;
}

__device__ u32 clamped(u32 position, u32 side) {
    return min(max(position, 2u) - 2u, side - 1u);
}

KERNEL(blur, IN(float) image, OUT(float) output) {
    __shared__ float tile[20][20];
    u32 left = blockIdx.x * 16, top = blockIdx.y * 16;
    for (u32 y = threadIdx.y; y < 20; y += 16)
        for (u32 x = threadIdx.x; x < 20; x += 16)
            tile[y][x] = image[clamped(top + y, size) * size + clamped(left + x, size)];
    __syncthreads();
    float sum = 0.0f;
    for (u32 dy = 0; dy < 5; dy++)
        for (u32 dx = 0; dx < 5; dx++) sum += tile[threadIdx.y + dy][threadIdx.x + dx];
    output[(top + threadIdx.y) * size + left + threadIdx.x] = sum / 25.0f;
}

KERNEL(histogram, IN(unsigned char) bytes, OUT(u32) bins) {
    __shared__ u32 counts[256];
    counts[threadIdx.x] = 0;
    __syncthreads();
    u32 first = (item() - threadIdx.x) * 64 + threadIdx.x;
    for (u32 round = 0; round < 64; round++) {
        u32 i = first + round * 256;
        if (i < size) atomicAdd(&counts[bytes[i]], 1u);
    }
    __syncthreads();
    atomicAdd(&bins[threadIdx.x], counts[threadIdx.x]);
}

KERNEL(transpose, IN(float) image, OUT(float) output) {
    __shared__ float tile[16][17];
    u32 left = blockIdx.x * 16, top = blockIdx.y * 16;
    tile[threadIdx.y][threadIdx.x] = image[(top + threadIdx.y) * size + left + threadIdx.x];
    __syncthreads();
    output[(left + threadIdx.y) * size + top + threadIdx.x] = tile[threadIdx.x][threadIdx.y];
}

KERNEL(scan, IN(u32) values, OUT(u32) output) {
    __shared__ u32 sums[256];
    u32 i = item(), own = threadIdx.x;
    if (i >= size) return;
    u32 sum = values[i];
    for (u32 reach = 1; reach < 256; reach *= 2) {
        sums[own] = sum;
        __syncthreads();
        if (own >= reach) sum += sums[own - reach];
        __syncthreads();
    }
    output[i] = sum;
}

KERNEL(bitonic_step, IN(u32) keys, OUT(u32) output) {
    u32 i = item();
    if (i >= size) return;
    u32 key = keys[i], other = keys[i ^ size_z];
    output[i] = ((i & size_y) == 0) == ((i & size_z) == 0) ? min(key, other) : max(key, other);
}

KERNEL(launch, IN(float) input, OUT(float) output) {
    u32 i = item();
    if (i < size) output[i] = 2.0f * input[i];
}
