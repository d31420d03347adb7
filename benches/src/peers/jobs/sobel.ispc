#define AT(dx, dy) (int)image[clamp(y + dy, 0, size - 1) * size + clamp(x + dx, 0, size - 1)]

export void run(uniform int first, uniform int end, uniform int size,
                uniform uint8 output[], const uniform uint8 image[]) {
    for (uniform int y = first / size; y < end / size; y++) {
        foreach (x = 0 ... size) {
            int across = AT(1, -1) + 2 * AT(1, 0) + AT(1, 1) - AT(-1, -1) - 2 * AT(-1, 0) - AT(-1, 1);
            int down = AT(-1, 1) + 2 * AT(0, 1) + AT(1, 1) - AT(-1, -1) - 2 * AT(0, -1) - AT(1, -1);
            output[y * size + x] = min(abs(across) + abs(down), 255);
        }
    }
}
