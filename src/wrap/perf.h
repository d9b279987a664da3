/* Recording a build with perf. perf watches this process, and so all that it starts: the build
 * keeps its parent, its environment, its signals and its exit status. */
#ifndef WRAP_PERF_H
#define WRAP_PERF_H

#include "wrap/perf_command.h"

typedef enum {
    /* Only tidy up, as after a warm-up or a failure. */
    PERF_KEEP_NOTHING,
    PERF_KEEP_STACKS,
    /* The recording and its programs too, for stats-annotate. */
    PERF_KEEP_ALL,
} PerfKeeping;

typedef struct {
    PerfCommand command;
    Words flags;
    Child recorder;
    int control;
    time_t began;
} Perf;

/* Checks that perf is there, and can record with the user's flags. Release it in any case. */
bool perf_init(Perf *perf, const Words *flags, Error *error);
/* Returns once samples are being taken. JIT compilers are told of the place in `environment`. */
bool perf_start(Perf *perf, const char *run_directory, Words *environment, Error *error);
/* Must follow every start that succeeded. Leaves nothing outside the run's directory. */
bool perf_finish(Perf *perf, PerfKeeping keeping, Error *error);
void perf_release(Perf *perf);

#endif
