/* One compile in one repetition, and its measurements. */
#ifndef MODEL_JOB_H
#define MODEL_JOB_H

#include "base/spool.h"
#include "model/registry.h"

typedef enum {
    JOB_OK,
    JOB_FAILED,
    /* It found its object file up to date, and generated no code. */
    JOB_REUSED,
    /* The wrapper measured it, but the compiler reported no passes. */
    JOB_NO_STATS,
    /* Left out by --keep-going or by a replay, or killed. It has no measurements. */
    JOB_SKIPPED,
    /* The rest are not compiles: they speak for their whole repetition. */
    JOB_RUN_FAILED,
    JOB_RUN_UNFINISHED,
    JOB_RUN_EMPTY,
    /* It has jobs, but none in the selected modules. */
    JOB_RUN_UNSELECTED,
    /* It holds a part of the account of the whole command. */
    JOB_RUN_COMMAND,
    JOB_STATUS_COUNT
} JobStatus;

/* The names in records. JOB_OK is "". */
extern const char *const job_status_names[JOB_STATUS_COUNT];

/* What a job was measured under. Figures are comparable only as far as these agree. */
typedef enum {
    SETTING_COMPILER, /* "clang 19.1.7" */
    SETTING_MACHINE,  /* its kind, not its name */
    SETTING_CLOCK,    /* BY_WALL_CLOCK or BY_CPU_CLOCK: what the passes' `time` was read from */
    SETTING_INSTRUMENTATION, /* the flags that made the compiler report */
    /* Names a replay. Runs of one number on two sides with the same name ran at the same time. */
    SETTING_PAIRING,
    /* The replay's old side against itself in this run: the change in CPU time, in per cent. */
    SETTING_CONTROL,
    /* Its part in the work that falls to whichever job comes first. */
    SETTING_RACE,
    /* As identity_format gives it. */
    SETTING_IDENTITY,
    /* The size of the project's own text that all the compiles of the build read. */
    SETTING_SOURCE_BYTES,
    /* The jobs and commands that it waited for, as model/needs.h has them. */
    SETTING_NEEDS,
    /* The options of its command, each with its value, between tabs. */
    SETTING_FLAGS,
    /* STAGE_LINK for a job that failed in linking. */
    SETTING_STAGE,
    SETTING_COUNT
} Setting;

/* The instrumentation of a compiler that was not asked for the report that it can give. */
#define NO_REPORT "none"

#define BY_WALL_CLOCK "wall"
#define BY_CPU_CLOCK "cpu"

#define STAGE_LINK "link"

/* A job was told to index system modules; or it was spared all such work. */
#define RACE_INDEX "index"
#define RACE_AVOIDED "steady"

/* The names in records and in markers. */
extern const char *const setting_names[SETTING_COUNT];

/* Names are interned; "" is none. */
typedef struct {
    const char *producer, *module, *file;
    /* NULL where unknown. */
    const char *settings[SETTING_COUNT];
    /* Tells apart compiles of one file, such as Swift's object and module jobs. */
    const char *variant;
    /* Why the status is what it is. */
    const char *note;
    int64_t start; /* microseconds since 1970; 0 if unknown */
    unsigned run;
    JobStatus status;
    /* Which input file gave it and where in that file, as a last resort for ordering. */
    uint32_t source, ordinal;
    SpoolSpan measurements;
    /* Those of model/span.h, if they were asked for. */
    SpoolSpan spans;
    /* Its note has been printed already. */
    bool is_reported;
    /* Set by settling: whether it is merged, and as which repetition, from 0. */
    bool is_counted;
    unsigned sample;
} Job;

static inline bool job_is_compile(const Job *job)
{
    return job->status < JOB_RUN_FAILED;
}

static inline bool job_failed_to_link(const Job *job)
{
    return string_order(job->settings[SETTING_STAGE], STAGE_LINK) == 0;
}

/* Orders by module, file, producer and variant: 0 for the same work in any repetition. */
int job_identity_order(const Job *a, const Job *b);

typedef struct {
    const Series *series;
    Amount value;
} Measurement;

typedef VECTOR(Measurement) Measurements;

/* Combines two values of one series. An absent one gives the other. A sum that leaves the range of
 * an Amount sticks at AMOUNT_LIMIT, for the caller to refuse. */
static inline Amount merge_values(MergeRule rule, Amount a, Amount b)
{
    if (a == AMOUNT_ABSENT || b == AMOUNT_ABSENT)
        return a == AMOUNT_ABSENT ? b : a;
    if (rule == MERGE_MAX)
        return a > b ? a : b;
    if (rule == MERGE_MIN)
        return a < b ? a : b;
    Amount sum = a + b;
    return a == AMOUNT_LIMIT || b == AMOUNT_LIMIT || amount_magnitude(sum) >= AMOUNT_LIMIT
               ? AMOUNT_LIMIT
               : sum;
}

/* Adds measurements to those that a job has in the spool. `scratch` is reused between calls. */
void job_store(Job *job, const Measurements *measurements, Spool *spool, Buffer *scratch);
/* Sets `measurements` to all of a job's. */
bool job_fetch(const Job *job, const Spool *spool, const Registry *registry,
               Measurements *measurements, Buffer *scratch, Error *error);
/* The same, for the series whose id is marked in `is_wanted`. */
bool job_fetch_some(const Job *job, const Spool *spool, const Registry *registry,
                    const bool *is_wanted, Measurements *measurements, Buffer *scratch,
                    Error *error);

#endif
