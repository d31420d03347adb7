// Gives where a record of `len` words goes, or 0 if the log is full.
FUNCTION u32 reserve_record(GLOBAL u32* area, u32 len, bool is_last) {
    // A full log counts no further, so the counter cannot wrap.
    u32 asked = ATOMIC_LOAD_32(area + LOG_USED) <= LOG_CAPACITY ? len : 0u;
    u32 used = ATOMIC_ADD(area + LOG_USED, asked);
    if (used + len <= LOG_CAPACITY) return LOG_RECORDS + used;
    if (is_last && ATOMIC_ADD(area + LOG_LOST, 1u) == 0xffffffffu) {
        ATOMIC_ADD(area + LOG_LOST + 1u, 1u);
    }
    return 0u;
}
