/* A report in version 2 of LNT's format: a test for each cell, a sample for each repetition. */
#ifndef WRITE_LNT_H
#define WRITE_LNT_H

#include <stdint.h>

#include "merge/table.h"

/* What a suite's fields are used for. LNT refuses a field that the suite does not define. */
typedef enum {
    LNT_TIME,
    LNT_MEMORY,
    LNT_SIZE,
    LNT_RATE,
    LNT_COUNT,
    LNT_STATUS,
    LNT_ORDER,
    LNT_ROLE_COUNT
} LntRole;

typedef struct {
    const char *key, *value;
} LntPair;

typedef VECTOR(LntPair) LntPairs;

typedef struct {
    const char *machine, *order;
    /* "" where the suite has none. */
    const char *fields[LNT_ROLE_COUNT];
    LntPairs machine_info, run_info;
    /* Microseconds since 1970; 0 if unknown. */
    int64_t start, end;
    Arena arena;
} LntRun;

/* Starts with the fields of LNT's default suite, nts. */
void lnt_run_init(LntRun *run);
void lnt_run_release(LntRun *run);
/* These read "KEY=VALUE". Set the fields first. */
bool lnt_set_field(LntRun *run, const char *assignment, Error *error);
bool lnt_add_machine_info(LntRun *run, const char *assignment, Error *error);
bool lnt_add_run_info(LntRun *run, const char *assignment, Error *error);

/* Warns of the values that have no field, and fails if that is all of them. */
bool lnt_check(const LntRun *run, const Table *table, Error *error);
/* A test that lacks work, as the table's gap cells say, is marked as failed. */
void lnt_write(FILE *out, const LntRun *run, const Table *table);

#endif
