#include "read/trace_entities.h"

#include <stdlib.h>

#include "base/path.h"

/* The registry has every entity. A thread's own memory of them is only for speed. */
enum { MOST_DETAILS_REMEMBERED = 4096 };

typedef struct TraceEntity {
    Tally tally;
    bool is_used;
    const Series *series[METRIC_COUNT];
} TraceEntity;

static void forget(TraceEntities *entities)
{
    while (entities->kinds.count)
        map_release(&entities->kinds.items[--entities->kinds.count]->by_detail);
    map_release(&entities->by_series);
    entities->details_remembered = 0;
}

void trace_entities_clear(TraceEntities *entities, const char *root)
{
    while (entities->used.count)
        entities->used.items[--entities->used.count]->is_used = false;
    root = root ? root : "";
    if (entities->details_remembered > MOST_DETAILS_REMEMBERED ||
        !string_is(root, buffer_string(&entities->root)))
        forget(entities);
    buffer_truncate(&entities->root, 0);
    buffer_add_string(&entities->root, root);
}

/* Spells a detail the same in every checkout. */
static const char *spell(Buffer *out, const EntityKind *kind, Text detail, Text root)
{
    if (kind->are_paths) {
        path_relative(out, detail, root.length ? root.bytes : NULL);
        return out->bytes;
    }
    buffer_truncate(out, 0);
    const char *end = detail.bytes + detail.length;
    for (const char *at; root.length > 1 && (at = memmem(detail.bytes, (size_t)(end - detail.bytes),
                                                         root.bytes, root.length));) {
        bool is_whole = at + root.length < end && at[root.length] == '/';
        buffer_add(
            out, (Text){detail.bytes, (size_t)(at - detail.bytes) + (is_whole ? 0 : root.length)});
        detail.bytes = at + root.length + is_whole;
    }
    buffer_add(out, (Text){detail.bytes, (size_t)(end - detail.bytes)});
    return out->bytes;
}

/* Two details may be spellings of one entity. */
static TraceEntity *find_entity(TraceEntities *entities, Registry *registry, const EntityKind *kind,
                                Text detail)
{
    const Series *series[METRIC_COUNT];
    registry_series_of(registry, spell(&entities->text, kind, detail, buffer_text(&entities->root)),
                       NULL, kind->measures, METRIC_COUNT, series);
    TraceEntity *entity = map_get(&entities->by_series, MAP_KEY(series[0]->id), sizeof *entity);
    memcpy(entity->series, series, sizeof series);
    return entity;
}

Tally *trace_entities_tally(TraceEntities *entities, Registry *registry, EntityKind *kind,
                            Text detail)
{
    if (!kind->by_detail.count)
        VECTOR_PUSH(entities->kinds, kind);
    TraceEntity **known = map_get(&kind->by_detail, detail, sizeof *known);
    if (!*known) {
        *known = find_entity(entities, registry, kind, detail);
        entities->details_remembered++;
    }
    TraceEntity *entity = *known;
    if (!entity->is_used) {
        entity->is_used = true;
        entity->tally = (Tally){0};
        VECTOR_PUSH(entities->used, entity);
    }
    return &entity->tally;
}

void trace_entities_report(const TraceEntities *entities, Reader *reader)
{
    for (size_t i = 0; i < entities->used.count; i++) {
        const TraceEntity *entity = entities->used.items[i];
        reader_add_once(reader, entity->series[METRIC_TIME], entity->tally.time);
        reader_add_once(reader, entity->series[METRIC_SELF], entity->tally.self);
        reader_add_once(reader, entity->series[METRIC_CALLS], entity->tally.calls * AMOUNT_ONE);
    }
}

void trace_entities_release(TraceEntities *entities)
{
    forget(entities);
    free(entities->kinds.items);
    free(entities->used.items);
    buffer_release(&entities->root);
    buffer_release(&entities->text);
}
