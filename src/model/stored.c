#include "model/stored.h"

const char *const record_column_names[COLUMN_COUNT] = {
    [COLUMN_RUN] = "run",       [COLUMN_MODULE] = "module",   [COLUMN_FILE] = "file",
    [COLUMN_PASS] = "pass",     [COLUMN_METRIC] = "metric",   [COLUMN_UNIT] = "unit",
    [COLUMN_VALUE] = "value",   [COLUMN_JOB] = "job",         [COLUMN_PRODUCER] = "producer",
    [COLUMN_STATUS] = "status", [COLUMN_MERGE] = "merge",     [COLUMN_ENTITY] = "entity",
    [COLUMN_STACK] = "stack",   [COLUMN_VARIANT] = "variant", [COLUMN_START] = "start",
    [COLUMN_NOTE] = "note",
};

const char *const spread_names[SPREAD_COUNT] = {
    [SPREAD_N] = "n",
    [SPREAD_MIN] = "min",
    [SPREAD_MAX] = "max",
    [SPREAD_SD] = "sd",
};

const char *const gap_metric_names[JOB_STATUS_COUNT] = {
    [JOB_OK] = "",
    [JOB_FAILED] = "failed-jobs",
    [JOB_REUSED] = "reused-jobs",
    [JOB_NO_STATS] = "no-stats-jobs",
    [JOB_SKIPPED] = "missing-jobs",
    [JOB_RUN_FAILED] = "failed-runs",
    [JOB_RUN_UNFINISHED] = "",
    [JOB_RUN_EMPTY] = "",
    [JOB_RUN_UNSELECTED] = "",
    [JOB_RUN_COMMAND] = "",
};

JobStatus gap_metric_status(const char *metric)
{
    int status = string_index(metric, gap_metric_names, JOB_STATUS_COUNT);
    return status < 0 ? JOB_OK : (JobStatus)status;
}
