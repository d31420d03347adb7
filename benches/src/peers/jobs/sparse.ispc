export void run(uniform int first, uniform int end, uniform int size,
                uniform float output[], const uniform int starts[], const uniform int columns[],
                const uniform float values[], const uniform float vector[]) {
    foreach (row = first ... end) {
        float sum = 0;
        for (int at = starts[row], last = starts[row + 1]; at < last; at++) {
            sum += values[at] * vector[columns[at]];
        }
        output[row] = sum;
    }
}
