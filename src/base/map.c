#include "base/map.h"

#include <stdalign.h>
#include <stdlib.h>

/* An entry is one block: the terminated key, then the value. */
struct MapSlot {
    char *key;
    uint32_t hash, length;
};

static size_t value_offset(size_t key_length)
{
    return (key_length + alignof(max_align_t)) & ~(alignof(max_align_t) - 1);
}

static uint64_t word_at(const char *bytes)
{
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
    return word;
}

/* Most keys are short, and a call of memcmp would cost more than finding their slot. */
static inline bool are_same(const char *a, const char *b, size_t length)
{
    if (length < 8 || length > 32)
        return memcmp(a, b, length) == 0;
    size_t last = length - 8;
    size_t third = length > 16 ? 8 : 0;
    return !((word_at(a) ^ word_at(b)) | (word_at(a + last) ^ word_at(b + last)) |
             (word_at(a + third) ^ word_at(b + third)) |
             (word_at(a + last - third) ^ word_at(b + last - third)));
}

/* The slot that holds `key`, or the empty one where it belongs. */
static inline struct MapSlot *slot_for(const Map *map, Text key, uint32_t hash)
{
    for (size_t i = hash;; i++) {
        struct MapSlot *slot = &map->slots[i & (map->capacity - 1)];
        if (!slot->key || (slot->hash == hash && slot->length == key.length &&
                           are_same(slot->key, key.bytes, key.length)))
            return slot;
    }
}

static void grow(Map *map)
{
    struct MapSlot *old = map->slots;
    size_t old_capacity = map->capacity;
    map->capacity = old_capacity ? old_capacity * 2 : 16;
    map->slots = memory_zeroed(map->capacity, sizeof *map->slots);
    for (size_t i = 0; i < old_capacity; i++)
        if (old[i].key)
            *slot_for(map, (Text){old[i].key, old[i].length}, old[i].hash) = old[i];
    free(old);
}

void *map_find(const Map *map, Text key)
{
    char *entry = map->count ? slot_for(map, key, map_hash(key))->key : NULL;
    return entry ? entry + value_offset(key.length) : NULL;
}

static inline char *entry_for(Map *map, Text key, uint32_t hash, size_t size)
{
    if (map->count * 3 >= map->capacity * 2)
        grow(map);
    struct MapSlot *slot = slot_for(map, key, hash);
    if (!slot->key) {
        char *entry = arena_alloc(&map->arena, value_offset(key.length) + size);
        memcpy(entry, key.bytes, key.length);
        *slot = (struct MapSlot){entry, hash, (uint32_t)key.length};
        map->count++;
    }
    return slot->key;
}

void *map_get(Map *map, Text key, size_t size)
{
    return entry_for(map, key, map_hash(key), size) + value_offset(key.length);
}

const char *map_key(const void *value, size_t key_length)
{
    return (const char *)value - value_offset(key_length);
}

const char *map_intern(Map *map, Text key)
{
    return entry_for(map, key, map_hash(key), 0);
}

void map_intern_all(Map *map, const Text *keys, const char **interned, size_t count)
{
    enum { AHEAD = 8 };
    uint32_t hashes[AHEAD];
    for (size_t i = 0; i < count + AHEAD; i++) {
        if (i >= AHEAD)
            interned[i - AHEAD] = entry_for(map, keys[i - AHEAD], hashes[i % AHEAD], 0);
        if (i >= count)
            continue;
        hashes[i % AHEAD] = map_hash(keys[i]);
        if (map->capacity)
            __builtin_prefetch(&map->slots[hashes[i % AHEAD] & (map->capacity - 1)]);
    }
}

void map_release(Map *map)
{
    free(map->slots);
    arena_release(&map->arena);
    *map = (Map){0};
}
