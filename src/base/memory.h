/* Allocation that cannot fail, growable arrays and arenas. */
#ifndef BASE_MEMORY_H
#define BASE_MEMORY_H

#include <stddef.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* These end the program with status 2 when memory runs out. */
void *memory_check(void *pointer) __attribute__((returns_nonnull));
void *memory_zeroed(size_t count, size_t size) __attribute__((returns_nonnull));
/* Grows `items` to hold at least `needed`. Room that is never used costs no memory. */
void *memory_grow(void *items, size_t *capacity, size_t needed, size_t size)
    __attribute__((returns_nonnull));
/* The same, with the new room zeroed. */
void *memory_grow_zeroed(void *items, size_t *capacity, size_t needed, size_t size)
    __attribute__((returns_nonnull));

/* A growable array. Zeroed is empty; free `items` when done. */
#define VECTOR(type)            \
    struct {                    \
        type *items;            \
        size_t count, capacity; \
    }
#define VECTOR_GROW(vector, needed, grow)                                                         \
    ((needed) > (vector).capacity                                                                 \
         ? (void)((vector).items =                                                                \
                      grow((vector).items, &(vector).capacity, (needed), sizeof *(vector).items)) \
         : (void)0)
/* New room is zeroed. */
#define VECTOR_RESERVE(vector, needed) VECTOR_GROW(vector, needed, memory_grow_zeroed)
#define VECTOR_PUSH(vector, ...)                           \
    (VECTOR_GROW(vector, (vector).count + 1, memory_grow), \
     (void)((vector).items[(vector).count] = __VA_ARGS__), (void)(vector).count++)
#define VECTOR_SORT(vector, compare)                                                             \
    ((vector).count > 1 ? qsort((vector).items, (vector).count, sizeof *(vector).items, compare) \
                        : (void)0)

/* -1, 0 or 1, for comparison functions. */
#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

/* Many small blocks that are freed together. Zeroed is empty. */
typedef struct {
    struct ArenaBlock *block;
    size_t used, size;
} Arena;

/* Zeroed memory, aligned for any type. */
void *arena_alloc(Arena *arena, size_t size) __attribute__((returns_nonnull));
/* A terminated copy of `length` bytes. */
char *arena_copy(Arena *arena, const void *bytes, size_t length);
char *arena_format(Arena *arena, const char *format, ...) __attribute__((format(printf, 2, 3)));
void arena_release(Arena *arena);

#endif
