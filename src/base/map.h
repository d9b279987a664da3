/* A hash table from bytes to zeroed values that never move. */
#ifndef BASE_MAP_H
#define BASE_MAP_H

#include <stdint.h>

#include "base/digest.h"
#include "base/memory.h"
#include "base/text.h"

/* Zeroed is empty. Not safe to share between threads without a lock. */
typedef struct {
    struct MapSlot *slots;
    size_t count, capacity;
    Arena arena;
} Map;

/* A struct without padding, or an array, as a key. */
#define MAP_KEY(object) ((Text){(const char *)&(object), sizeof(object)})

/* The value under `key`, or NULL. */
void *map_find(const Map *map, Text key);
/* The value under `key`; a new one is `size` zeroed bytes. */
void *map_get(Map *map, Text key, size_t size) __attribute__((returns_nonnull));
/* The terminated key of a value, given its length. */
const char *map_key(const void *value, size_t key_length);
/* The map's own terminated copy of `key`: equal strings give equal pointers. Use a map for this
 * or for values, not for both. */
const char *map_intern(Map *map, Text key);
/* The same for many keys, which is quicker in a large map. */
void map_intern_all(Map *map, const Text *keys, const char **interned, size_t count);
void map_release(Map *map);

static inline uint32_t map_hash(Text key)
{
    return (uint32_t)digest_add_text(1, key);
}

#endif
