#include "judge/attribute.h"

#include <stdlib.h>

#include "base/map.h"
#include "judge/pairing.h"
#include "merge/group.h"

typedef struct {
    Finding *finding;
    Amount total;
    Amount largest[MOST_SHARES];
} Change;

typedef struct {
    uintptr_t parts[3];
} ChangeKey;

static ChangeKey key_of(const Measure *measure)
{
    return (ChangeKey){{(uintptr_t)measure->pass, (uintptr_t)measure->metric, measure->unit}};
}

static bool is_attributed(const Series *series, const void *changes)
{
    ChangeKey key = key_of(series->measure);
    return map_find(changes, MAP_KEY(key)) != NULL;
}

static void add_place(Change *change, const Finding *place)
{
    Amount moved =
        finding_delta(change->finding) > 0 ? finding_delta(place) : -finding_delta(place);
    const char *name = place->names[KEY_FILE] ? place->names[KEY_FILE] : place->names[KEY_MODULE];
    if (moved <= 0)
        return;
    change->total += moved;
    Share *shares = change->finding->shares;
    for (size_t i = 0; name && i < MOST_SHARES; i++) {
        if (moved > change->largest[i]) {
            size_t following = MOST_SHARES - 1 - i;
            memmove(&change->largest[i + 1], &change->largest[i], following * sizeof(Amount));
            memmove(&shares[i + 1], &shares[i], following * sizeof *shares);
            change->largest[i] = moved;
            shares[i].name = name;
            break;
        }
    }
    for (size_t i = 0; i < MOST_SHARES; i++)
        shares[i].percent = 100 * (double)change->largest[i] / (double)change->total;
}

static void choose_changes(Comparison *comparison, Map *changes)
{
    size_t chosen[ROW_VERDICT_COUNT] = {0};
    for (size_t i = 0; i < comparison->findings.count; i++) {
        Finding *finding = &comparison->findings.items[i];
        if (finding->verdict > ROW_IMPROVED || finding->is_whole || finding->repeats_whole ||
            chosen[finding->verdict]++ >= MOST_ATTRIBUTED || finding->omits_doubtful ||
            finding->measure->traits.merge != MERGE_SUM)
            continue;
        ChangeKey key = key_of(finding->measure);
        Change *change = map_get(changes, MAP_KEY(key), sizeof *change);
        change->finding = finding;
    }
}

bool attribute_changes(const Repetitions sides[SIDE_COUNT], const Keys *places,
                       Comparison *comparison, Error *error)
{
    Map changes = {0};
    choose_changes(comparison, &changes);
    Query query = {.keys = *places,
                   .hides_batch_files =
                       !comparison->is_summary[OLD] && !comparison->is_summary[NEW],
                   .accepts = is_attributed,
                   .context = &changes};
    keys_add(&query.keys, KEY_PASS);
    Table tables[SIDE_COUNT] = {0};
    bool ok = !changes.count || (group_jobs(&sides[OLD], &query, &tables[OLD], error) &&
                                 group_jobs(&sides[NEW], &query, &tables[NEW], error));

    Findings found = {0};
    pair_tables(tables, (const Coverage[SIDE_COUNT]){COVERS_UNKNOWN, COVERS_UNKNOWN}, &found, NULL);
    for (size_t i = 0; i < found.count; i++) {
        ChangeKey key = key_of(found.items[i].measure);
        add_place(map_find(&changes, MAP_KEY(key)), &found.items[i]);
    }
    free(found.items);
    table_release(&tables[OLD]);
    table_release(&tables[NEW]);
    map_release(&changes);
    return ok;
}
