/* A baseline in the format of Swift's process-stats-dir.py: named values, each with the time when
 * it last changed. man/compiler-stats.5 describes it. */
#ifndef STORE_BASELINE_H
#define STORE_BASELINE_H

#include <stdint.h>

#include "base/map.h"
#include "model/unit.h"

/* The `selection` of a build that was read from one. */
#define BASELINE_SELECTION "the rows of a baseline"

typedef struct {
    const char *name;
    int64_t epoch; /* seconds since 1970 */
    Amount value;  /* microseconds for a time */
} BaselineRow;

/* Zeroed is empty. */
typedef struct {
    VECTOR(BaselineRow *) rows;
    Map by_name;
} Baseline;

/* Of two rows with one name the later epoch wins, and on a tie the one that was put last. */
void baseline_put(Baseline *baseline, Text name, int64_t epoch, Amount value);
BaselineRow *baseline_find(const Baseline *baseline, const char *name);
void baseline_sort(Baseline *baseline);
void baseline_release(Baseline *baseline);

typedef enum { BASELINE_SAME, BASELINE_CHANGED, BASELINE_IS_NEWER } BaselineUpdate;

/* Gives a row a value that was measured at `now`, unless its own is from a later time. */
BaselineUpdate baseline_update(BaselineRow *row, Amount value, int64_t now);

/* What a name stands for. */
typedef struct {
    const char *module; /* NULL for a value that was merged over modules */
    const char *pass, *metric;
    ScaledUnit unit;
    /* It is one job's share of a whole-job timer. */
    bool is_of_one_job;
} BaselineMeaning;

/* Whether most names begin with a module. */
bool baseline_is_grouped(const Baseline *baseline);
BaselineMeaning baseline_name_read(const char *name, bool is_grouped, Arena *arena);
/* The name that reads as this metric; NULL if none does. */
const char *baseline_name_spell(const char *module, const char *pass, const char *metric, Unit unit,
                                Arena *arena);

#endif
