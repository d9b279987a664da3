/* gcc reads its clocks in steps of 10 ms and prints two decimals, so most of its passes are noise.
 * A library that is preloaded into it gives it clocks that are exact and run FINE_CLOCK_SCALE times
 * too fast. It says so in a line before the report, and the launcher scales the figures back. */
#ifndef LAUNCH_FINE_CLOCK_H
#define LAUNCH_FINE_CLOCK_H

enum { FINE_CLOCK_SCALE = 1000 };
#define FINE_CLOCK_LIBRARY "stats-gcc.so"
#define FINE_CLOCK_NOTICE "stats-launch: the times are in milliseconds"

#endif
