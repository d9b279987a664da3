/* Boiling down what a replayed compiler wrote. A whole trace is megabytes, in every round. */
#ifndef REPLAY_DIGEST_H
#define REPLAY_DIGEST_H

#include "base/error.h"

/* Replaces the files beside a manifest with their records. Passes lose nothing; the entities that
 * clang would have dropped by default go. If `is_paired`, so do readings of the wall clock. */
bool digest_place(const char *place, bool is_paired, Error *error);

#endif
