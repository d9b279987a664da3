#include "compilers/llvm/trace_entities.h"

#include <stdlib.h>

#include "base/path.h"

/* The registry has every entity. A thread's own memory of them is only for speed. */
enum { MOST_DETAILS_REMEMBERED = 4096 };

/* One for each text: a detail as it was written, an entity as it is spelled, or most often both. */
typedef struct TraceEntity {
    /* As a detail, the entity that it names. */
    struct TraceEntity *named;
    bool is_used, is_registered;
    Tally tally;
    const Series *series[METRIC_COUNT];
} TraceEntity;

static void forget(TraceEntities *entities)
{
    while (entities->kinds.count)
        map_release(&entities->kinds.items[--entities->kinds.count]->by_text);
    entities->details_remembered = 0;
}

void trace_entities_clear(TraceEntities *entities, const char *root)
{
    while (entities->used.count)
        entities->used.items[--entities->used.count]->is_used = false;
    root = root ? root : "";
    /* A damaged trace leaves entities that were never registered. */
    if (entities->details_remembered > MOST_DETAILS_REMEMBERED || entities->fresh.count ||
        !string_is(root, buffer_string(&entities->root)))
        forget(entities);
    entities->fresh.count = 0;
    buffer_truncate(&entities->root, 0);
    buffer_add_string(&entities->root, root);
}

/* Spells a detail the same in every checkout. */
static Text spell(Buffer *out, const EntityKind *kind, Text detail, Text root)
{
    if (kind->are_paths) {
        path_relative(out, detail, root.length ? root.bytes : NULL);
        return buffer_text(out);
    }
    if (root.length < 2)
        return detail;
    buffer_truncate(out, 0);
    const char *end = detail.bytes + detail.length;
    for (const char *at;
         (at = memmem(detail.bytes, (size_t)(end - detail.bytes), root.bytes, root.length));) {
        bool is_whole = at + root.length < end && at[root.length] == '/';
        buffer_add(
            out, (Text){detail.bytes, (size_t)(at - detail.bytes) + (is_whole ? 0 : root.length)});
        detail.bytes = at + root.length + is_whole;
    }
    buffer_add(out, (Text){detail.bytes, (size_t)(end - detail.bytes)});
    return buffer_text(out);
}

static TraceEntity *entity_named(TraceEntities *entities, EntityKind *kind, Text detail,
                                 TraceEntity *as_written)
{
    Text text = spell(&entities->text, kind, detail, buffer_text(&entities->root));
    TraceEntity *entity =
        text_equals(text, detail) ? as_written : map_get(&kind->by_text, text, sizeof *entity);
    if (!entity->is_registered)
        VECTOR_PUSH(entities->fresh,
                    (SeriesRequest){.entity = {map_key(entity, text.length), text.length},
                                    .measures = kind->measures,
                                    .series = entity->series,
                                    .count = METRIC_COUNT});
    entity->is_registered = true;
    entities->details_remembered++;
    return entity;
}

Tally *trace_entities_tally(TraceEntities *entities, EntityKind *kind, Text detail)
{
    if (!kind->by_text.count)
        VECTOR_PUSH(entities->kinds, kind);
    TraceEntity *as_written = map_get(&kind->by_text, detail, sizeof *as_written);
    if (!as_written->named)
        as_written->named = entity_named(entities, kind, detail, as_written);
    TraceEntity *entity = as_written->named;
    if (!entity->is_used) {
        entity->is_used = true;
        entity->tally = (Tally){0};
        VECTOR_PUSH(entities->used, entity);
    }
    return &entity->tally;
}

void trace_entities_report(TraceEntities *entities, Reader *reader)
{
    registry_fill(reader->build->registry, entities->fresh.items, entities->fresh.count);
    entities->fresh.count = 0;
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
    free(entities->fresh.items);
    buffer_release(&entities->root);
    buffer_release(&entities->text);
}
