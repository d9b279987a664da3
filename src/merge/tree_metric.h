/* Which metrics of a build make a tree. */
#ifndef MERGE_TREE_METRIC_H
#define MERGE_TREE_METRIC_H

#include "merge/repetitions.h"

typedef struct {
    const char *name; /* interned */
    Unit unit;
    Direction direction;
    /* For each of one or two builds. */
    bool is_present[2], has_paths[2];
    /* Whether a profiler gave it call paths, and whether anything but a profiler gave it. */
    bool has_profile[2], has_other[2];
    bool has_reference;
} TreeMetric;

/* Finds the metric called `wanted`, or for NULL the most telling, that every build can draw. */
bool tree_metric_choose(const Repetitions *sides, size_t side_count, const char *wanted,
                        TreeMetric *chosen, Error *error);

/* Whether a series is a part of some whole: a peak is not, nor is an entity's share of a pass. */
bool series_adds_up(const Series *series);

typedef void JobVisitor(const Job *job, const Measurements *measurements, void *context);
bool visit_counted_jobs(const Build *build, JobVisitor *visit, void *context, Error *error);

#endif
