export void run(uniform int first, uniform int end, uniform int size,
                uniform float output[], const uniform float plate[]) {
    foreach (y = first / size ... end / size, x = 0 ... size) {
        int i = y * size + x;
        if (x == 0 || y == 0 || x == size - 1 || y == size - 1) {
            output[i] = plate[i];
        } else {
            float around = plate[i - 1] + plate[i + 1] + plate[i - size] + plate[i + size];
            output[i] = plate[i] + 0.2f * (around - 4 * plate[i]);
        }
    }
}
