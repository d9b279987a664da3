/* Running one compiler process, and measuring it with all that it starts. */
#ifndef PROCESS_CHILD_H
#define PROCESS_CHILD_H

#include <sys/resource.h>
#include <sys/types.h>
#include <unistd.h>

#include "model/manifest.h"

#if !HAVE_DECL_ENVIRON
extern char **environ;
#endif

/* The caller sets the first group; zero is "as ours". */
typedef struct {
    const char *program, *directory;
    char *const *arguments, *const *environment;
    bool has_no_input;
    int output, errors;
    bool counts_instructions;
    /* Called in the new process, just before the program starts. */
    void (*prepare)(const void *context);
    const void *context;

    pid_t pid;
    int counter;
    int64_t start; /* microseconds since 1970 */
    Amount began;
    /* Once it has ended: its status as a shell gives it, and the signal that ended it or 0. */
    int status, signal;
    Amount metrics[JOB_METRIC_COUNT];
} Child;

/* False, with errno set, if there is no new process. A program that cannot be run says so, and
 * ends with status 126 or 127. The process does not outlive us. */
bool child_start(Child *child);
void child_wait(Child *child);

/* As fork. The new process does not outlive us, and does not hold the signals that we do. */
pid_t child_fork(void);
/* Makes this process the one to reap its children's orphans, on Linux. */
void children_adopt_orphans(void);
/* Neither waits for it nor reaps it. */
bool child_has_ended(pid_t pid);

/* Replaces this process. If it cannot, says so, and gives the status that a shell would. */
int program_become(const char *program, char *const *arguments, char *const *environment);

/* User and system time. Their sum is exact, and the split only sampled. */
Amount usage_cpu(const struct rusage *usage);
/* Seconds on a clock that never jumps. */
Amount clock_now(void);
int64_t microseconds_since_1970(void);

#endif
