#include "judge/pairing.h"

#include "base/map.h"

typedef struct {
    const Table *table;
    size_t next;
    Coverage coverage;
    Map metrics; /* a set */
} Cursor;

static const Cell *current(const Cursor *cursor)
{
    return cursor->next < cursor->table->cells.count ? &cursor->table->cells.items[cursor->next]
                                                     : NULL;
}

/* Whether the cursor's table has other metrics for the key that it lacks `other` of. */
static bool has_key(const Cursor *cursor, const Cell *other)
{
    const Cell *next = current(cursor);
    return (next && cell_key_order(next, other) == 0) ||
           (cursor->next &&
            cell_key_order(&cursor->table->cells.items[cursor->next - 1], other) == 0);
}

static bool absence_is_zero(const Cursor *cursor, const Cell *other)
{
    const Measure *measure = other->measure;
    bool has_metric = map_find(&cursor->metrics, text_of(measure->metric));
    if (cursor->coverage == COVERS_UNKNOWN ||
        (cursor->coverage == COVERS_ITS_METRICS && !has_metric))
        return false;
    if (measure->traits.flags & TRAIT_OMITS_ZERO)
        return true;
    /* No sample fell in the symbol. */
    if (measure->traits.flags & TRAIT_SAMPLED && *measure->producer)
        return has_metric;
    return measure->traits.flags & TRAIT_BLANK_IS_ZERO && measure->unit != UNIT_COUNT &&
           measure->traits.merge == MERGE_SUM && has_key(cursor, other) && has_metric;
}

static Finding pair_cells(const Cursor cursors[SIDE_COUNT], const Cell *const cells[SIDE_COUNT],
                          Arena *arena)
{
    /* A summary does not know its producer, so the other side describes the row if it can. */
    Side lead = !cells[NEW] || (cells[OLD] && !*cells[NEW]->measure->producer) ? OLD : NEW;
    const Cell *any = cells[lead];
    Finding finding = {.measure = any->measure};
    for (Key key = 0; key < KEY_COUNT; key++) {
        const char *name = table_key(cursors[lead].table, any, key);
        finding.names[key] = name && *name ? name : NULL;
    }
    for (Side side = OLD; side < SIDE_COUNT; side++) {
        const Cell *cell = cells[side];
        finding.values[side] = cell                                   ? cell->mean
                               : absence_is_zero(&cursors[side], any) ? 0
                                                                      : AMOUNT_ABSENT;
        if (cell && arena) {
            size_t size = cursors[side].table->sample_count * sizeof(Amount);
            finding.samples[side] = memcpy(arena_alloc(arena, size), cell->samples, size);
        }
    }
    if (any->measure->traits.flags & TRAIT_ZERO_IS_ABSENT && finding_delta(&finding))
        for (Side side = OLD; side < SIDE_COUNT; side++)
            finding.values[side] = finding.values[side] ? finding.values[side] : AMOUNT_ABSENT;
    return finding;
}

void pair_tables(const Table tables[SIDE_COUNT], const Coverage coverage[SIDE_COUNT],
                 Findings *findings, Arena *arena)
{
    Cursor cursors[SIDE_COUNT];
    for (Side side = OLD; side < SIDE_COUNT; side++) {
        cursors[side] = (Cursor){.table = &tables[side], .coverage = coverage[side]};
        for (size_t i = 0; i < tables[side].cells.count; i++)
            map_get(&cursors[side].metrics, text_of(tables[side].cells.items[i].measure->metric),
                    1);
    }
    for (;;) {
        const Cell *old = current(&cursors[OLD]);
        const Cell *new = current(&cursors[NEW]);
        if (!old && !new)
            break;
        int order = !old ? 1 : !new ? -1 : cell_order(old, new);
        const Cell *cells[SIDE_COUNT] = {order <= 0 ? old : NULL, order >= 0 ? new : NULL};
        VECTOR_PUSH(*findings, pair_cells(cursors, cells, arena));
        cursors[OLD].next += order <= 0;
        cursors[NEW].next += order >= 0;
    }
    map_release(&cursors[OLD].metrics);
    map_release(&cursors[NEW].metrics);
}
