#define PRIME 1000000007ull

export void run(uniform int first, uniform int end, uniform int size,
                uniform uint32 output[], const uniform uint32 numbers[]) {
    foreach (i = first ... end) {
        uint64 square = numbers[i], power = 1;
        for (uniform uint64 exponent = PRIME - 2; exponent > 0; exponent >>= 1) {
            if (exponent & 1) power = power * square % PRIME;
            square = square * square % PRIME;
        }
        output[i] = power;
    }
}
