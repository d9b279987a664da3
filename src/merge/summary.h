/* A table laid out wide: a row for each key, a column for each metric. */
#ifndef MERGE_SUMMARY_H
#define MERGE_SUMMARY_H

#include "merge/table.h"
#include "model/stored.h"

typedef struct {
    const char *metric;
    Unit unit;
    /* The metric, with its unit in brackets where the name alone would be ambiguous. */
    const char *heading;
} SummaryColumn;

typedef struct {
    const Cell *cells;
    size_t count;
    Amount sort_value;
} SummaryRow;

typedef struct {
    const Table *table;
    VECTOR(SummaryColumn) columns;
    VECTOR(SummaryRow) rows;
    bool shows_spread;
    /* The values were averaged before they were read, so they have no spread. */
    bool lacks_samples;
    Arena arena;
} Summary;

void summary_init(Summary *summary, const Table *table);
/* Puts the largest values of a column first (the first column for NULL), and keeps `top` rows if
 * that is not 0. Rows that count failed or missing jobs always stay. */
bool summary_sort(Summary *summary, const char *heading, size_t top, Error *error);
void summary_release(Summary *summary);

/* NULL where the row has no value. */
const Cell *summary_cell(const SummaryRow *row, const SummaryColumn *column);
/* A cell's figures over its repetitions; all absent for NULL or without samples. The
 * standard deviation is the sample's, and absent for one repetition. */
void summary_spread(const Summary *summary, const Cell *cell, Amount spread[SPREAD_COUNT]);

#endif
