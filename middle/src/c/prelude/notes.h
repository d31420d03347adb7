// Gives a ticket if the thread is the lowest so far, and still is once it has the ticket. The second
// look depends on the ticket, to keep that order.
FUNCTION u32 take_ticket(GLOBAL u32* area, u32 index) {
    GLOBAL u32* notes = area + NOTES;
    u32 own = complement(index);
    if (ATOMIC_MAX(notes + NOTES_LOWEST, own) > own) return 0u;
    u32 taken = ATOMIC_ADD(notes + NOTES_TICKETS, 1u);
    return ATOMIC_MAX(notes + NOTES_LOWEST, taken >> 31) == own ? (taken + 1u) << TICKET_SHIFT : 0u;
}

FUNCTION void note(GLOBAL u32* area, u32 ticket, u32 position, u32 word) {
    if (ticket == 0u || position >= NOTED_WORDS) return;
    GLOBAL u32* halves = area + NOTES + NOTES_HALVES + 2u * position;
    ATOMIC_MAX(halves, ticket | word % (1u << TICKET_SHIFT));
    ATOMIC_MAX(halves + 1, ticket | word >> TICKET_SHIFT);
}
