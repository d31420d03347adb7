static const uniform int DX[9] = { 0, 1, 0, -1, 0, 1, -1, -1, 1 };
static const uniform int DY[9] = { 0, 0, 1, 0, -1, 1, 1, -1, -1 };
static const uniform float WEIGHTS[9] = { 16, 4, 4, 4, 4, 1, 1, 1, 1 };

export void run(uniform int first, uniform int end, uniform int size,
                uniform float output[][9], const uniform float cells[][9]) {
    for (uniform int y = first / size; y < end / size; y++) {
        foreach (x = 0 ... size) {
            float flows[9], density = 0, u = 0, v = 0;
            for (uniform int k = 0; k < 9; k++) {
                flows[k] = cells[(y - DY[k] + size) % size * size + (x - DX[k] + size) % size][k];
                density += flows[k];
                u += flows[k] * DX[k];
                v += flows[k] * DY[k];
            }
            u /= density;
            v /= density;
            for (uniform int k = 0; k < 9; k++) {
                float along = 3 * (u * DX[k] + v * DY[k]);
                float settled = WEIGHTS[k] * (1.0f / 36) * density
                    * (1 + along + 0.5f * along * along - 1.5f * (u * u + v * v));
                output[y * size + x][k] = flows[k] + 1.2f * (settled - flows[k]);
            }
        }
    }
}
