/* What reading records and reading summaries share: rows of any job, in any order, with units. */
#ifndef STORE_STORED_ROWS_H
#define STORE_STORED_ROWS_H

#include "base/csv_reader.h"
#include "read/reader.h"

/* Zeroed is ready. */
typedef struct {
    Map index;
    Buffer key;
    struct JobRows *current;
    VECTOR(struct WaitingRow) waiting;
    VECTOR(struct JobRows *) jobs_waiting;
} JobFinder;

typedef struct {
    unsigned run;
    const char *id, *producer, *module, *file;
} JobName;

/* The job that a row belongs to, begun if it is new. What the reader adds next goes to it. */
Job *job_finder_select(JobFinder *finder, Reader *reader, const JobName *name);
/* Stores what is pending, and forgets every job: the same name is a new job from now on. */
void job_finder_finish(JobFinder *finder, Reader *reader);

bool stored_run(const CsvRow *row, const char *field, unsigned *run);
bool stored_unit(const CsvRow *row, const char *field, ScaledUnit *unit);
/* Reads a value in the base unit. An empty field is absent. */
bool stored_value(const CsvRow *row, const char *field, ScaledUnit unit, Amount *value);

#endif
