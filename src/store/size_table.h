/* The sections and symbols of what a build delivers, as a run's SYMBOLS_FILE has them. */
#ifndef STORE_SIZE_TABLE_H
#define STORE_SIZE_TABLE_H

#include <stdint.h>

#include "base/error.h"
#include "base/text.h"

/* In a build, the rows are entities of these passes, in jobs whose status is JOB_RUN_COMMAND. Such
 * a job's file is the one that has most of each of its rows. */
typedef enum { SIZE_SECTION, SIZE_SYMBOL, SIZE_KIND_COUNT } SizeKind;
extern const char *const size_kind_names[SIZE_KIND_COUNT];
#define SIZE_VARIANT "symbols"
#define SIZE_BYTES "bytes"
#define SIZE_COPIES "copies"

/* Names have no control characters. */
typedef struct {
    SizeKind kind;
    const char *name, *file;
    uintmax_t bytes, copies;
} SizeEntry;

typedef VECTOR(SizeEntry *) SizeTable;

/* Sorts the table. An empty one is not written. */
bool size_table_write(SizeTable *table, const char *directory, Error *error);

#endif
