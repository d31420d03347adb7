export void run(uniform int first, uniform int end, uniform int size,
                uniform float output[], const uniform float points[][8],
                const uniform float centres[][8]) {
    foreach (i = first ... end) {
        float point[8], least = 1e30;
        for (uniform int k = 0; k < 8; k++) point[k] = points[i][k];
        for (uniform int centre = 0; centre < size; centre++) {
            float sum = 0;
            for (uniform int k = 0; k < 8; k++) {
                float gap = centres[centre][k] - point[k];
                sum += gap * gap;
            }
            least = min(least, sum);
        }
        output[i] = sqrt(least);
    }
}
