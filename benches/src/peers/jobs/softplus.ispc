export void run(uniform int first, uniform int end, uniform int size,
                uniform float output[], const uniform float values[]) {
    foreach (i = first ... end) {
        float x = values[i];
        output[i] = max(x, 0.0f) + log(1 + exp(-abs(x)));
    }
}
