#include "merge/cell_sort.h"

#include <stdlib.h>

#include "base/map.h"
#include "base/numbering.h"

/* A name or a measure. */
typedef struct {
    const void *pointer;
    uint32_t number;
} Distinct;

typedef struct {
    const Table *table;
    /* By cell: its rank in the column being sorted by. */
    uint32_t *ranks;
    /* The cells in their order so far, and room for the next order. */
    uint32_t *order, *spare;
    VECTOR(Distinct) distinct;
    const void *sought;
} Sorting;

static int name_order(const void *left, const void *right)
{
    return string_order(((const Distinct *)left)->pointer, ((const Distinct *)right)->pointer);
}

static int metric_order(const void *left, const void *right)
{
    return measure_column_order(((const Distinct *)left)->pointer,
                                ((const Distinct *)right)->pointer);
}

static bool is_sought(uint32_t number, const void *context)
{
    const Sorting *sorting = context;
    return sorting->distinct.items[number].pointer == sorting->sought;
}

/* The column after the keys is the metric. */
static void number_column(Sorting *sorting, size_t column)
{
    const Table *table = sorting->table;
    Numbering numbering = {0};
    uint32_t number = 0;
    sorting->distinct.count = 0;
    for (size_t i = 0; i < table->cells.count; i++) {
        const Cell *cell = &table->cells.items[i];
        const void *pointer =
            column < table->keys.count ? (const void *)cell->names[column] : cell->measure;
        if (!i || pointer != sorting->sought) {
            sorting->sought = pointer;
            number = numbering_get(&numbering, map_hash(MAP_KEY(pointer)), is_sought, sorting);
        }
        if (number == sorting->distinct.count)
            VECTOR_PUSH(sorting->distinct, (Distinct){pointer, number});
        sorting->ranks[i] = number;
    }
    numbering_release(&numbering);
}

static void rank_column(Sorting *sorting, int (*compare)(const void *, const void *))
{
    VECTOR_SORT(sorting->distinct, compare);
    const Distinct *distinct = sorting->distinct.items;
    uint32_t *by_number = sorting->spare;
    for (uint32_t i = 0, rank = 0; i < sorting->distinct.count; i++) {
        rank += i && compare(&distinct[i - 1], &distinct[i]) != 0;
        by_number[distinct[i].number] = rank;
    }
    for (size_t i = 0; i < sorting->table->cells.count; i++)
        sorting->ranks[i] = by_number[sorting->ranks[i]];
}

static void sort_by_rank(Sorting *sorting)
{
    size_t count = sorting->table->cells.count;
    uint32_t *starts = memory_zeroed(sorting->distinct.count + 1, sizeof *starts);
    for (size_t i = 0; i < count; i++)
        starts[sorting->ranks[i] + 1]++;
    for (size_t rank = 1; rank < sorting->distinct.count; rank++)
        starts[rank] += starts[rank - 1];
    uint32_t *sorted = sorting->spare;
    for (size_t i = 0; i < count; i++)
        sorted[starts[sorting->ranks[sorting->order[i]]]++] = sorting->order[i];
    sorting->spare = sorting->order;
    sorting->order = sorted;
    free(starts);
}

/* In place, a cycle at a time. */
static void permute(Cell *cells, uint32_t *order, size_t count)
{
    for (uint32_t first = 0; first < count; first++) {
        Cell displaced = cells[first];
        for (uint32_t to = first, from; (from = order[to]) != to; to = from) {
            order[to] = to;
            cells[to] = from == first ? displaced : cells[from];
        }
    }
}

void table_sort(Table *table)
{
    size_t count = table->cells.count;
    Sorting sorting = {.table = table,
                       .ranks = memory_zeroed(count, sizeof(uint32_t)),
                       .order = memory_zeroed(count, sizeof(uint32_t)),
                       .spare = memory_zeroed(count, sizeof(uint32_t))};
    VECTOR_RESERVE(sorting.distinct, 1);
    for (uint32_t i = 0; i < count; i++)
        sorting.order[i] = i;
    for (size_t column = table->keys.count + 1; column--;) {
        number_column(&sorting, column);
        if (sorting.distinct.count > 1) {
            rank_column(&sorting, column < table->keys.count ? name_order : metric_order);
            sort_by_rank(&sorting);
        }
    }
    permute(table->cells.items, sorting.order, count);
    free(sorting.ranks);
    free(sorting.order);
    free(sorting.spare);
    free(sorting.distinct.items);
}
