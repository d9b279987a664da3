/* Running two collected builds' compiles again in pairs, round after round. */
#ifndef REPLAY_REPLAY_H
#define REPLAY_REPLAY_H

#include "replay/results.h"

typedef struct {
    const char *inputs[SIDE_COUNT];
    const char *directory;
    CollectMode mode;
    /* 0 for as many as the builds need. */
    unsigned rounds;
    /* The most cores to use, and seconds to spend; 0 for no limit. */
    unsigned cores;
    Amount budget;
    /* Or NULL. */
    const Pattern *only;
    bool runs_all, has_control, is_jobs_only;
} ReplayOptions;

/* Where it was asked to stop, `interruption` gets the signal, for the caller to end by. */
bool replay(const ReplayOptions *options, int *interruption, Error *error);

#endif
