/* Running one recorded compile again, away from the build tree. */
#ifndef REPLAY_RERUN_H
#define REPLAY_RERUN_H

#include "replay/recording.h"

typedef struct {
    /* Where its stats go, and its outputs. Both are made. */
    const char *place, *scratch;
    /* Where the guest library is to list the compiler's files, or NULL. */
    const char *maps;
    bool is_jobs_only;
    /* It shares its core, so the wall clock says nothing of it. */
    bool is_paired;
    /* The guest was seen to be loaded into this compiler. */
    bool hosts_guest;
} Rerun;

/* Leaves a manifest in the place, and gives the CPU time. On failure the error says why, in the
 * compiler's words if it has any. */
bool rerun(const Recorded *recorded, const Rerun *how, Amount *cpu, Error *error);

#endif
