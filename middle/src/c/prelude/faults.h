// An index as a fault word has it, which is never 0.
INLINE u32 complement(u32 index) {
    return ~(index < 0xfffffffeu ? index : 0xfffffffeu);
}
