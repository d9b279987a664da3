#include "base/memory.h"

#include <stdalign.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"

enum { FIRST_BLOCK_SIZE = 2048, LARGEST_BLOCK_SIZE = 256 * 1024 };

struct ArenaBlock {
    struct ArenaBlock *previous;
    alignas(max_align_t) char bytes[];
};

void *memory_check(void *pointer)
{
    if (!pointer) {
        message_print("out of memory");
        exit(STATUS_TROUBLE);
    }
    return pointer;
}

void *memory_zeroed(size_t count, size_t size)
{
    return memory_check(calloc(count ? count : 1, size));
}

void *memory_grow(void *items, size_t *capacity, size_t needed, size_t size)
{
    size_t grown = *capacity + *capacity / 2 + 8;
    if (grown < needed)
        grown = needed;
    *capacity = grown;
    return memory_check(grown > SIZE_MAX / size ? NULL : realloc(items, grown * size));
}

void *memory_grow_zeroed(void *items, size_t *capacity, size_t needed, size_t size)
{
    size_t used = *capacity * size;
    char *bytes = memory_grow(items, capacity, needed, size);
    memset(bytes + used, 0, *capacity * size - used);
    return bytes;
}

void *arena_alloc(Arena *arena, size_t size)
{
    size = (size + alignof(max_align_t) - 1) & ~(alignof(max_align_t) - 1);
    if (!arena->block || size > arena->size - arena->used) {
        size_t next = arena->size ? arena->size * 2 : FIRST_BLOCK_SIZE;
        if (next > LARGEST_BLOCK_SIZE)
            next = LARGEST_BLOCK_SIZE;
        if (next < size)
            next = size;
        struct ArenaBlock *block = memory_zeroed(1, sizeof *block + next);
        block->previous = arena->block;
        *arena = (Arena){.block = block, .size = next};
    }
    arena->used += size;
    return arena->block->bytes + arena->used - size;
}

char *arena_copy(Arena *arena, const void *bytes, size_t length)
{
    char *copy = arena_alloc(arena, length + 1);
    if (length)
        memcpy(copy, bytes, length);
    return copy;
}

char *arena_format(Arena *arena, const char *format, ...)
{
    va_list arguments;
    char *text;
    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    char *copy = arena_copy(arena, memory_check(length < 0 ? NULL : text), (size_t)length);
    free(text);
    return copy;
}

void arena_release(Arena *arena)
{
    while (arena->block) {
        struct ArenaBlock *previous = arena->block->previous;
        free(arena->block);
        arena->block = previous;
    }
    *arena = (Arena){0};
}
