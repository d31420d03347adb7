struct Point { float x, y; };

export void run(uniform int first, uniform int end, uniform int size,
                uniform float output[], const uniform Point particles[], const uniform int starts[]) {
    foreach (i = first ... end) {
        Point own = particles[i];
        int column = (int)own.x, row = (int)own.y;
        float density = 0;
        for (uniform int y = -1; y <= 1; y++) {
            for (uniform int x = -1; x <= 1; x++) {
                int cell = (row + y) * size + column + x;
                int last = starts[cell + 1];
                for (int other = starts[cell]; other < last; other++) {
                    float dx = particles[other].x - own.x, dy = particles[other].y - own.y;
                    float closeness = 1 - (dx * dx + dy * dy);
                    if (closeness > 0) density += closeness * closeness * closeness;
                }
            }
        }
        output[i] = density;
    }
}
