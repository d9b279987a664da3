#include "merge/baseline.h"

/* From here up, a lost fraction is under a hundredth of one per cent. */
#define LEAST_WHOLE (10000 * AMOUNT_ONE)

/* Values are whole, as the script's are. But a small average keeps its fraction, or the build that
 * set it would be a regression against it. */
static Amount stored_value(const Cell *cell, ScaledUnit unit)
{
    Amount value = cell->mean / unit.size * AMOUNT_ONE;
    if (unit.base == UNIT_SECONDS && unit.size < AMOUNT_ONE / 1000)
        return value;
    return amount_magnitude(value) >= LEAST_WHOLE
               ? value
               : amount_divide(cell->mean * AMOUNT_ONE, unit.size);
}

static bool add_rows(Baseline *baseline, const Table *table, int64_t now, Arena *arena,
                     Error *error)
{
    for (size_t i = 0; i < table->cells.count; i++) {
        const Cell *cell = &table->cells.items[i];
        const Measure *measure = cell->measure;
        const char *module = table_key(table, cell, KEY_MODULE);
        const char *name =
            baseline_name_spell(module, measure->pass, measure->metric, measure->unit, arena);
        if (!name)
            return FAIL(error, "%s.%s has no name in a baseline; leave it out with --exclude-stat",
                        measure->pass, measure->metric);
        if (cell->mean != AMOUNT_ABSENT)
            baseline_put(baseline, text_of(name), now,
                         stored_value(cell, baseline_name_read(name, module, arena).unit));
    }
    baseline_sort(baseline);
    return true;
}

static Text key_of(Buffer *key, const char *module, const char *pass, const char *metric, Unit unit)
{
    buffer_truncate(key, 0);
    buffer_format(key, "%s\n%s\n%s\n%d", module ? module : "", pass, metric, unit);
    return buffer_text(key);
}

static void update_rows(Baseline *baseline, const Table *table, int64_t now, Arena *arena,
                        BaselineChanges *changes)
{
    Map cells = {0};
    Buffer key = {0};
    for (size_t i = 0; i < table->cells.count; i++) {
        const Cell *cell = &table->cells.items[i];
        key_of(&key, table_key(table, cell, KEY_MODULE), cell->measure->pass, cell->measure->metric,
               cell->measure->unit);
        *(const Cell **)map_get(&cells, buffer_text(&key), sizeof cell) = cell;
    }
    for (size_t i = 0; i < baseline->rows.count; i++) {
        BaselineRow *row = baseline->rows.items[i];
        BaselineMeaning meaning =
            baseline_name_read(row->name, keys_have(&table->keys, KEY_MODULE), arena);
        const Cell **cell = map_find(
            &cells, key_of(&key, meaning.module, meaning.pass, meaning.metric, meaning.unit.base));
        if (!cell || (*cell)->mean == AMOUNT_ABSENT || meaning.is_of_one_job) {
            changes->unmeasured++;
            continue;
        }
        BaselineUpdate update = baseline_update(row, stored_value(*cell, meaning.unit), now);
        changes->changed += update == BASELINE_CHANGED;
        changes->newer += update == BASELINE_IS_NEWER;
    }
    map_release(&cells);
    buffer_release(&key);
}

/* A time in microseconds may be out of range where it was not in seconds. */
static bool check_range(const Baseline *baseline, Error *error)
{
    for (size_t i = 0; i < baseline->rows.count; i++) {
        const BaselineRow *row = baseline->rows.items[i];
        if (amount_magnitude(row->value) >= AMOUNT_LIMIT)
            return FAIL(error, "%s is too large for a baseline", row->name);
    }
    return true;
}

bool baseline_take_table(Baseline *baseline, const Table *table, int64_t now,
                         BaselineChanges *changes, Error *error)
{
    *changes = (BaselineChanges){0};
    Arena arena = {0};
    bool ok = true;
    if (baseline->rows.count) {
        update_rows(baseline, table, now, &arena, changes);
        ok = changes->unmeasured < baseline->rows.count ||
             FAIL(error, "the input has a value for none of the baseline's rows");
    } else {
        ok = add_rows(baseline, table, now, &arena, error);
        changes->added = baseline->rows.count;
    }
    arena_release(&arena);
    return ok && check_range(baseline, error);
}
