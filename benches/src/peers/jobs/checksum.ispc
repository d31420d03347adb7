export void run(uniform int first, uniform int end, uniform int size,
                uniform uint32 output[], const uniform uint8 records[][32],
                const uniform uint32 table[]) {
    foreach (i = first ... end) {
        uint32 crc = 0xffffffff;
        for (uniform int at = 0; at < 32; at++) {
            crc = table[(crc ^ records[i][at]) & 255] ^ crc >> 8;
        }
        output[i] = ~crc;
    }
}
