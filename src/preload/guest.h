/* What can be asked of the library that is preloaded into a measured compiler. Each variable turns
 * one thing on. The library shares no other code, and needs nothing but libc. */
#ifndef PRELOAD_GUEST_H
#define PRELOAD_GUEST_H

#define GUEST_LIBRARY "stats-guest.so"

/* The monotonic clock reads the process's CPU time. */
#define GUEST_CPU_CLOCK "STATS_GUEST_CPU_CLOCK"

/* gcc reads its clocks in steps of 10 ms and prints two decimals, so most of its passes are noise.
 * This gives cc1 exact clocks that run FINE_CLOCK_SCALE times too fast. It says so in a line before
 * the report, and the launcher scales the figures back. */
#define GUEST_FINE_CLOCK "STATS_GUEST_FINE_CLOCK"
#define FINE_CLOCK_NOTICE "stats-launch: the times are in milliseconds"
enum { FINE_CLOCK_SCALE = 1000 };

/* Pairs of a base name and a path, each followed by DIVERT_SEPARATOR. A file of that name that the
 * compiler creates is created at that path instead. */
#define GUEST_DIVERT "STATS_GUEST_DIVERT"
#define DIVERT_SEPARATOR '\037'

/* A directory of files that are read in place of others. Each is named by the device and inode of
 * the one that it stands for. */
#define GUEST_OVERLAY "STATS_GUEST_OVERLAY"
#define OVERLAY_NAME "%jd-%jd"
/* With an overlay: a file that gets a line for each file that is read, with its OVERLAY_NAME, a
 * space and its size. */
#define GUEST_READS "STATS_GUEST_READS"

/* The name of a variable that reads as 1 the first time, and as it really is from then on. */
#define GUEST_SET_ONCE "STATS_GUEST_SET_ONCE"

/* A file that each process appends its /proc/self/maps to. */
#define GUEST_MAPS "STATS_GUEST_MAPS"

#endif
