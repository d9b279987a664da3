#include "merge/slots.h"

#include <stdlib.h>

#include "base/map.h"
#include "base/numbering.h"

typedef struct {
    uintptr_t parts[5];
} SlotKey;

typedef struct {
    const Query *query;
    bool by_pass, by_stack;
    /* By slot, one of its series. */
    const Series **examples;
    SlotKey sought;
} Assignment;

bool query_takes_roots(const Query *query)
{
    return !keys_have(&query->keys, KEY_PASS) && !query->adds_passes;
}

static SlotKey key_of(const Assignment *assignment, const Series *series)
{
    const Measure *measure = series->measure;
    const char *pass = assignment->by_pass ? query_pass(assignment->query, series) : NULL;
    return (SlotKey){{(uintptr_t)pass, (uintptr_t)series->entity,
                      assignment->by_stack && *series->entity ? (uintptr_t)series->stack : 0,
                      (uintptr_t)measure->metric, measure->unit}};
}

static bool is_sought(uint32_t slot, const void *context)
{
    const Assignment *assignment = context;
    SlotKey key = key_of(assignment, assignment->examples[slot]);
    return memcmp(&key, &assignment->sought, sizeof key) == 0;
}

/* Marks the series that the query takes, with their hashes for numbers. Gives how many there are.
 */
static size_t mark_taken(Slots *slots, const Assignment *assignment, const Registry *registry)
{
    const Query *query = assignment->query;
    bool takes_entities = keys_have(&query->keys, KEY_ENTITY);
    bool takes_passes = !takes_entities || assignment->by_stack;
    bool takes_roots = query_takes_roots(query);
    const Series *const *all = registry_all_series(registry);
    size_t taken = 0;
    for (size_t id = 0, count = registry_series_count(registry); id < count; id++) {
        const Series *series = all[id];
        if ((*series->entity ? takes_entities : takes_passes) && series->is_selected &&
            query_pass(query, series) && (!takes_roots || series->measure->traits.root_rank) &&
            (!query->accepts || query->accepts(series, query->context))) {
            SlotKey key = key_of(assignment, series);
            slots->is_taken[id] = true;
            slots->numbers[id] = map_hash(MAP_KEY(key));
            taken++;
        }
    }
    return taken;
}

void slots_assign(Slots *slots, const Registry *registry, const Query *query)
{
    enum { LOOK_AHEAD = 16 };
    size_t count = registry_series_count(registry);
    *slots = (Slots){.is_taken = memory_zeroed(count, sizeof *slots->is_taken),
                     .numbers = memory_zeroed(count + LOOK_AHEAD, sizeof *slots->numbers)};
    Assignment assignment = {.query = query,
                             .by_pass = keys_have(&query->keys, KEY_PASS),
                             .by_stack = keys_have(&query->keys, KEY_STACK)};
    Numbering numbering = {0};
    size_t taken = mark_taken(slots, &assignment, registry);
    numbering_reserve(&numbering, taken);
    assignment.examples = memory_zeroed(taken, sizeof(const Series *));
    for (size_t id = 0; id < count; id++) {
        if (!slots->is_taken[id])
            continue;
        const Series *series = registry_all_series(registry)[id];
        assignment.sought = key_of(&assignment, series);
        numbering_prefetch(&numbering, slots->numbers[id + LOOK_AHEAD]);
        slots->numbers[id] = numbering_get(&numbering, slots->numbers[id], is_sought, &assignment);
        assignment.examples[slots->numbers[id]] = series;
    }
    slots->count = numbering.count;
    numbering_release(&numbering);
    free(assignment.examples);
}

void slots_release(Slots *slots)
{
    free(slots->is_taken);
    free(slots->numbers);
}
