#define LETTERS 16

export void run(uniform int first, uniform int end, uniform int size,
                uniform uint32 output[], const uniform uint8 words[][LETTERS], const uniform uint8 query[]) {
    foreach (i = first ... end) {
        uint8 word[LETTERS];
        uint32 row[LETTERS + 1];
        for (uniform int at = 0; at < LETTERS; at++) word[at] = words[i][at];
        for (uniform int at = 0; at <= LETTERS; at++) row[at] = at;
        for (uniform int wanted = 0; wanted < size; wanted++) {
            uint32 diagonal = row[0]++;
            for (uniform int at = 0; at < LETTERS; at++) {
                uint32 replaced = diagonal + (word[at] != query[wanted] ? 1 : 0);
                diagonal = row[at + 1];
                row[at + 1] = min(min(replaced, diagonal + 1), row[at] + 1);
            }
        }
        output[i] = row[LETTERS];
    }
}
