export void run(uniform int first, uniform int end, uniform int size,
                uniform uint8 output[], const uniform uint8 cells[]) {
    for (uniform int y = first / size; y < end / size; y++) {
        foreach (x = 0 ... size) {
            int alive = 0;
            for (uniform int dy = -1; dy <= 1; dy++) {
                for (uniform int dx = -1; dx <= 1; dx++) {
                    alive += cells[(y + dy + size) % size * size + (x + dx + size) % size];
                }
            }
            output[y * size + x] = alive == 3 || (alive == 4 && cells[y * size + x] == 1) ? 1 : 0;
        }
    }
}
