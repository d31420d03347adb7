export void run(uniform int first, uniform int end, uniform int size,
                uniform double output[], const uniform double cubes[]) {
    foreach (i = first ... end) {
        double cube = cubes[i];
        double root = cube;
        for (uniform int round = 0; round < 100; round++) {
            double step = (root - cube / (root * root)) / 3;
            root -= step;
            if (abs(step) < 1d-12) break;
        }
        output[i] = root;
    }
}
