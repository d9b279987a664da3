/* The names that the readers and writers of our own files must agree on.
 * man/compiler-stats.5 describes the formats; what was once written must always be read. */
#ifndef MODEL_STORED_H
#define MODEL_STORED_H

#include "model/job.h"

/* Records. The first REQUIRED_COLUMN_COUNT columns must be there. The settings follow the last. */
typedef enum {
    COLUMN_RUN,
    COLUMN_MODULE,
    COLUMN_FILE,
    COLUMN_PASS,
    COLUMN_METRIC,
    COLUMN_UNIT,
    COLUMN_VALUE,
    COLUMN_JOB,
    COLUMN_PRODUCER,
    COLUMN_STATUS,
    COLUMN_MERGE,
    COLUMN_ENTITY,
    COLUMN_STACK,
    COLUMN_VARIANT,
    COLUMN_START,
    COLUMN_NOTE,
    COLUMN_COUNT
} RecordColumn;
enum { REQUIRED_COLUMN_COUNT = COLUMN_JOB, RECORDS_VERSION = 1 };

extern const char *const record_column_names[COLUMN_COUNT];

/* The variant of the rows that each have a row of INCLUDES_FILE as their note, and its number as
 * their job. */
#define INCLUDES_VARIANT "includes"

/* The metrics of the first and last row. */
#define RECORDS_BEGIN "begin"
#define RECORDS_END "end"

/* Keeps a reader that knows only the required columns from adding an entity to its pass. */
#define ENTITY_METRIC_PREFIX "entity-"

/* Summaries. A metric of GAP_PASS counts the jobs of each status that the values around it lack. */
#define GAP_PASS JOB_PASS

/* "" for a status that is not counted. */
extern const char *const gap_metric_names[JOB_STATUS_COUNT];
/* The status that a metric counts, in any letter case; JOB_OK for an ordinary metric. */
JobStatus gap_metric_status(const char *metric);

/* The columns that --spread adds after each metric's. */
typedef enum { SPREAD_N, SPREAD_MIN, SPREAD_MAX, SPREAD_SD, SPREAD_COUNT } SpreadPart;

extern const char *const spread_names[SPREAD_COUNT];

/* A collected directory. The names are visible, because CI artifacts lose hidden files. */
#define COLLECTION_MARKER "stats-collect.json"
#define RUN_MARKER "stats-run.json"
/* Beside the runs of each side of a replay: the name of their pairing. */
#define REPLAY_MARKER "stats-replay.txt"
/* In a run: the sections and symbols of what the build delivered. */
#define SYMBOLS_FILE "stats-symbols.tsv"
#define RUN_PREFIX "run-"
/* In a run: the include graphs of its compiles, and the first field of that file. */
#define INCLUDES_FILE "stats-includes.txt"
#define INCLUDES_OPENING "stats-includes"
enum { INCLUDES_VERSION = 1 };
/* Below a run, a directory for each compile, which holds this file and what the compiler wrote. */
#define JOBS_DIRECTORY "stats-jobs"
#define JOB_MANIFEST "stats-job.json"
/* Files there that are kept for a replay, and are not stats. */
#define KEPT_INPUT_SUFFIX ".input"
/* The secrets of its command, sealed. */
#define JOB_SECRETS "secrets" KEPT_INPUT_SUFFIX
/* Until the build ends, a copy of an output that the build is known to move away. */
#define JOB_OUTPUT "output" KEPT_INPUT_SUFFIX
/* Records there that stand for a trace that was too long to keep. */
#define JOB_DIGEST "digest.csv"
enum { COLLECTION_VERSION = 1, MOST_RUNS = 1000000 };

#endif
