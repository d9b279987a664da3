/* Merged values: one cell for each key and metric, with its value in each repetition. */
#ifndef MERGE_TABLE_H
#define MERGE_TABLE_H

#include "model/key.h"
#include "model/policy.h"

typedef struct {
    /* Interned, in the order of the table's keys. Use table_key. */
    const char *names[KEY_COUNT];
    /* The first that was merged into it, or that of a peak. All of them have its metric and unit.
     */
    const Measure *measure;
    /* Absent where a peak was not reported. */
    Amount *samples;
    Amount mean;
} Cell;

typedef struct {
    Keys keys;
    size_t sample_count;
    VECTOR(Cell) cells; /* in the order of cell_order */
    Arena arena;
} Table;

/* A cell's name for a key, or NULL if the table was merged over it. */
const char *table_key(const Table *table, const Cell *cell, Key key);
/* A run's name, padded so that it sorts as a number. */
typedef struct {
    char text[16];
} RunName;
RunName table_run_name(unsigned run);

static inline bool cells_share_row(const Cell *a, const Cell *b)
{
    return memcmp(a->names, b->names, sizeof a->names) == 0;
}

/* By metric and unit. */
int measure_column_order(const Measure *a, const Measure *b);
/* These order cells of tables with the same keys: by key alone, and then by metric and unit too. */
int cell_key_order(const Cell *a, const Cell *b);
int cell_order(const Cell *a, const Cell *b);
/* Sorts the cells, and merges those that have become equal. */
void table_normalise(Table *table);
/* Merges averaged cells over some keys. This is never valid over passes. */
void table_roll_up(Table *table, const Keys *keys);
void table_release(Table *table);

#endif
