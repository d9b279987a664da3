#include "merge/table.h"

#include <stdlib.h>

#include "merge/cell_sort.h"
#include "model/job.h"

RunName table_run_name(unsigned run)
{
    RunName name;
    snprintf(name.text, sizeof name.text, "%010u", run);
    return name;
}

const char *table_key(const Table *table, const Cell *cell, Key key)
{
    for (size_t i = 0; i < table->keys.count; i++) {
        if (table->keys.items[i] != key)
            continue;
        const char *name = cell->names[i];
        while (key == KEY_RUN && name[0] == '0' && name[1])
            name++;
        return name;
    }
    return NULL;
}

int cell_key_order(const Cell *a, const Cell *b)
{
    for (size_t i = 0; i < KEY_COUNT; i++)
        if (a->names[i] != b->names[i])
            return string_order(a->names[i], b->names[i]);
    return 0;
}

int measure_column_order(const Measure *a, const Measure *b)
{
    int order = catalogue_metric_order(a->metric, b->metric);
    return order ? order : ORDER(a->unit, b->unit);
}

int cell_order(const Cell *a, const Cell *b)
{
    int order = cell_key_order(a, b);
    return order ? order : measure_column_order(a->measure, b->measure);
}

static bool is_same_cell(const Cell *a, const Cell *b)
{
    return a->measure->metric == b->measure->metric && a->measure->unit == b->measure->unit &&
           cells_share_row(a, b);
}

void table_normalise(Table *table)
{
    table_sort(table);
    Cell *cells = table->cells.items;
    size_t kept = 0;
    for (size_t first = 0, end; first < table->cells.count; first = end) {
        Cell cell = cells[first];
        MergeRule rule = cell.measure->traits.merge;
        for (end = first + 1; end < table->cells.count && is_same_cell(&cell, &cells[end]); end++) {
            cell.mean = merge_values(rule, cell.mean, cells[end].mean);
            for (size_t i = 0; i < table->sample_count; i++)
                cell.samples[i] = merge_values(rule, cell.samples[i], cells[end].samples[i]);
        }
        if (rule != MERGE_NONE || end == first + 1)
            cells[kept++] = cell;
    }
    table->cells.count = kept;
}

void table_roll_up(Table *table, const Keys *keys)
{
    for (size_t i = 0; i < table->cells.count; i++) {
        Cell *cell = &table->cells.items[i];
        const char *by_key[KEY_COUNT] = {0};
        for (size_t k = 0; k < table->keys.count; k++)
            by_key[table->keys.items[k]] = cell->names[k];
        for (size_t k = 0; k < KEY_COUNT; k++)
            cell->names[k] = k < keys->count ? by_key[keys->items[k]] : NULL;
    }
    table->keys = *keys;
    table_normalise(table);
}

void table_release(Table *table)
{
    free(table->cells.items);
    arena_release(&table->arena);
    *table = (Table){0};
}
