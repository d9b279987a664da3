/* How much memory the compiles of a replay may have between them. */
#ifndef REPLAY_MEMORY_H
#define REPLAY_MEMORY_H

#include "base/amount.h"

/* In bytes: what the machine has free, or what a cgroup above this process allows if that is less.
 * AMOUNT_LIMIT where it is not known. */
Amount memory_available(void);
/* The same, with the files of /proc and /sys taken from below `top`. */
Amount memory_available_below(const char *top);

#endif
