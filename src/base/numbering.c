#include "base/numbering.h"

#include <stdlib.h>

#include "base/memory.h"

void numbering_reserve(Numbering *numbering, size_t count)
{
    size_t capacity = 16;
    while (count * 4 >= capacity * 3)
        capacity *= 2;
    if (capacity <= numbering->capacity)
        return;
    struct NumberingSlot *slots =
        count > MOST_NUMBERED ? memory_check(NULL) : memory_zeroed(capacity, sizeof *slots);
    for (size_t old = 0; old < numbering->capacity; old++) {
        if (!numbering->slots[old].successor)
            continue;
        size_t i = numbering->slots[old].hash;
        while (slots[i & (capacity - 1)].successor)
            i++;
        slots[i & (capacity - 1)] = numbering->slots[old];
    }
    free(numbering->slots);
    numbering->slots = slots;
    numbering->capacity = capacity;
}

void numbering_release(Numbering *numbering)
{
    free(numbering->slots);
    *numbering = (Numbering){0};
}
