/* Keys that stand for some fields of a row as they are spelled, so that what many rows repeat is
 * read once. Columns that are neighbours are copied and compared in one piece. */
#ifndef BASE_CSV_KEY_H
#define BASE_CSV_KEY_H

#include "base/csv_reader.h"

typedef struct {
    size_t first, end;
} CsvRange;

/* The columns of a key. Zeroed is none; free `items` when done. */
typedef VECTOR(CsvRange) CsvKeyColumns;

/* Adds a column, unless it is -1. The rows must be wide enough to have it. */
void csv_key_add_column(CsvKeyColumns *columns, int column);
void csv_key_make(const CsvRow *row, const CsvKeyColumns *columns, Buffer *key);
/* Whether csv_key_make would give this key. */
bool csv_key_matches(const CsvRow *row, const CsvKeyColumns *columns, Text key);

#endif
