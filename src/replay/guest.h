/* What a replay asks of the library that it preloads into a compiler. */
#ifndef REPLAY_GUEST_H
#define REPLAY_GUEST_H

/* If set, the monotonic clock reads the process's CPU time. */
#define VARIABLE_CPU_CLOCK "STATS_REPLAY_CPU_CLOCK"
/* A file that each process appends its /proc/self/maps to. */
#define VARIABLE_MAPS "STATS_REPLAY_MAPS"

#endif
