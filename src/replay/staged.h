/* One altered compile of a bench, from its command to what it left. */
#ifndef REPLAY_STAGED_H
#define REPLAY_STAGED_H

#include "replay/bench.h"

/* An attempt as a round takes it. */
typedef struct {
    Recorded recorded; /* first, so that it leads to the rest */
    Attempt *attempt;
    /* An empty one, for all that it writes. */
    const char *directory;
} Staged;

/* For a round, in a process of its own. `recorded` is a Staged's. */
bool staged_run(const Recorded *recorded, Amount *cpu, Error *error);
/* Afterwards, if it succeeded: inspects its output, or keeps the header that it precompiled. */
bool staged_finish(const Staged *staged, Arena *arena, Error *error);

#endif
