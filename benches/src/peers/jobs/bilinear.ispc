struct Point { float x, y; };

export void run(uniform int first, uniform int end, uniform int size,
                uniform float output[], const uniform Point points[], const uniform float texture[]) {
    foreach (i = first ... end) {
        float x = points[i].x * (size - 1), y = points[i].y * (size - 1);
        int column = (int)x, row = (int)y;
        int at = row * size + column;
        float across = x - column, down = y - row;
        float above = texture[at] * (1 - across) + texture[at + 1] * across;
        float below = texture[at + size] * (1 - across) + texture[at + size + 1] * across;
        output[i] = above * (1 - down) + below * down;
    }
}
