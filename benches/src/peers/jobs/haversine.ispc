struct Places { float north_a, east_a, north_b, east_b; };

export void run(uniform int first, uniform int end, uniform int size,
                uniform float output[], const uniform Places places[]) {
    foreach (i = first ... end) {
        Places p = places[i];
        float up = sin((p.north_b - p.north_a) * 0.5f), across = sin((p.east_b - p.east_a) * 0.5f);
        float chord = up * up + cos(p.north_a) * cos(p.north_b) * across * across;
        float distance = 2 * atan2(sqrt(chord), sqrt(1 - chord));
        output[i] = pow(1 + distance, -1.7f);
    }
}
