/* The rows of records that carry include graphs. Like all rows, they may come in any order. */
#ifndef STORE_INCLUDE_ROWS_H
#define STORE_INCLUDE_ROWS_H

#include "read/reader.h"

/* Zeroed is empty. */
typedef struct {
    VECTOR(struct IncludeRow) list;
    Arena arena;
} IncludeRows;

void include_rows_add(IncludeRows *rows, const char *number, const char *text);
/* Gives the graphs to the reader's build, and leaves no rows. Sets the reader's error on failure.
 */
bool include_rows_read(IncludeRows *rows, Reader *reader);
void include_rows_release(IncludeRows *rows);

#endif
