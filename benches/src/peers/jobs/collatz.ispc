export void run(uniform int first, uniform int end, uniform int size,
                uniform uint32 output[], const uniform uint32 starts[]) {
    foreach (i = first ... end) {
        uint32 n = starts[i], steps = 0;
        while (n != 1) {
            n = (n & 1) == 0 ? n >> 1 : 3 * n + 1;
            steps++;
        }
        output[i] = steps;
    }
}
