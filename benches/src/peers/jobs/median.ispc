#define WINDOW 9

export void run(uniform int first, uniform int end, uniform int size,
                uniform float output[], const uniform float signal[]) {
    foreach (i = first ... end) {
        float sorted[WINDOW];
        for (uniform int count = 0; count < WINDOW; count++) {
            float sample = signal[i + count];
            int at = count;
            while (at > 0 && sorted[at - 1] > sample) {
                sorted[at] = sorted[at - 1];
                at--;
            }
            sorted[at] = sample;
        }
        output[i] = sorted[WINDOW / 2];
    }
}
