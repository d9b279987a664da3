/* Numbers distinct things from 0. Unlike a Map it keeps no keys, so it suits things that are very
 * many and that the caller holds anyway. */
#ifndef BASE_NUMBERING_H
#define BASE_NUMBERING_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* More count as running out of memory, which leaves two bits of a number to spare. */
enum { MOST_NUMBERED = 1 << 29 };

/* Zeroed is empty. */
typedef struct {
    struct NumberingSlot {
        uint32_t hash, successor; /* one more than the number, so that 0 is an empty slot */
    } *slots;
    size_t count, capacity;
} Numbering;

/* Makes room for `count` things. */
void numbering_reserve(Numbering *numbering, size_t count);
void numbering_release(Numbering *numbering);

/* Begins to load what numbering_get will need for a hash. Some room must be reserved. */
static inline void numbering_prefetch(const Numbering *numbering, uint32_t hash)
{
    __builtin_prefetch(&numbering->slots[hash & (numbering->capacity - 1)]);
}

/* The number that `is_same` accepts among those with this hash, or else the next unused one. */
static inline uint32_t numbering_get(Numbering *numbering, uint32_t hash,
                                     bool (*is_same)(uint32_t number, const void *context),
                                     const void *context)
{
    if (numbering->count * 4 >= numbering->capacity * 3)
        numbering_reserve(numbering, numbering->count + 1);
    for (size_t i = hash;; i++) {
        struct NumberingSlot *slot = &numbering->slots[i & (numbering->capacity - 1)];
        if (!slot->successor) {
            *slot = (struct NumberingSlot){hash, (uint32_t)++numbering->count};
            return slot->successor - 1;
        }
        if (slot->hash == hash && is_same(slot->successor - 1, context))
            return slot->successor - 1;
    }
}

#endif
