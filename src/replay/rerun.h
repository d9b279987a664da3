/* Running one recorded compile again, away from the build tree. */
#ifndef REPLAY_RERUN_H
#define REPLAY_RERUN_H

#include "replay/recording.h"

/* What the compiler printed, in the scratch directory. */
#define RERUN_LOG "stats-replay.log"

typedef enum {
    /* With no report, as the build has it. */
    RERUN_PLAIN,
    /* With the compiler's report, if it has one. */
    RERUN_REPORT,
} RerunKind;

typedef struct {
    /* Where its stats go, and its outputs. Both are made. */
    const char *place, *scratch;
    /* Where the guest library is to list the compiler's files, or NULL. */
    const char *maps;
    RerunKind kind;
    /* For RERUN_REPORT: a trace's, in microseconds. */
    const char *granularity;
    /* It shares its core, so the wall clock says nothing of it. */
    bool is_paired;
    /* The guest was seen to be loaded into this compiler. */
    bool hosts_guest;
} Rerun;

/* Whether asking for its report changes how it runs. */
bool rerun_has_report(const Recorded *recorded);
/* Leaves a manifest in the place, and gives the CPU time. On failure the error says why, in the
 * compiler's words if it has any. */
bool rerun(const Recorded *recorded, const Rerun *how, Amount *cpu, Error *error);
/* Only the run itself, for a compile that the caller has altered. */
bool rerun_compile(Compile *compile, const Rerun *how, Manifest *manifest, Error *error);

#endif
