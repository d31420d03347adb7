export void run(uniform int first, uniform int end, uniform int size,
                uniform float output[], const uniform uint64 counters[]) {
    foreach (i = first ... end) {
        uint64 bits = counters[i] * 0x9e3779b97f4a7c15ull;
        bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9ull;
        bits = (bits ^ bits >> 27) * 0x94d049bb133111ebull;
        output[i] = (float)(bits ^ bits >> 31) * 0x1p-64;
    }
}
