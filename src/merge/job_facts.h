/* What a job's measurements say about the job as a whole. */
#ifndef MERGE_JOB_FACTS_H
#define MERGE_JOB_FACTS_H

#include "model/build.h"

typedef enum { PEAK_RESIDENT, PEAK_HEAP, PEAK_COUNT } PeakKind;

/* Zeroed is ready. Reused from job to job. */
typedef struct {
    /* Absent where it was not measured. */
    Amount wall, peaks[PEAK_COUNT];
    bool has_timed_passes;
    /* Those that cover the whole job, ordered by name. */
    Measurements totals;

    Measurements all;
    Buffer scratch;
} JobFacts;

/* Whether it stands for a process that ran. A Swift profile only describes another job. */
bool job_is_process(const Job *job);
/* Only the wrapper can tell. */
bool job_is_link(const Job *job);
/* A job's file, or else its module. */
const char *job_title(const Job *job);
/* Its figure of one kind for the whole job; absent if it has none. */
Amount job_facts_total(const JobFacts *facts, MetricKind kind);
bool job_facts_fetch(JobFacts *facts, const Build *build, const Job *job, Error *error);
void job_facts_release(JobFacts *facts);

/* When the counted jobs began and ended, in microseconds since 1970; 0 unless all of them say. */
bool build_period(const Build *build, int64_t *start, int64_t *end, Error *error);

#endif
