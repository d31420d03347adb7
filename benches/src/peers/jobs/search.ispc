export void run(uniform int first, uniform int end, uniform int size,
                uniform uint32 output[], const uniform uint32 queries[], const uniform uint32 keys[]) {
    foreach (i = first ... end) {
        uint32 wanted = queries[i];
        int low = 0, high = size;
        while (low < high) {
            int middle = (low + high) >> 1;
            if (keys[middle] < wanted) low = middle + 1; else high = middle;
        }
        output[i] = low;
    }
}
