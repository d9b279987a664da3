/* Running one function on several threads. */
#ifndef BASE_PARALLEL_H
#define BASE_PARALLEL_H

#include <pthread.h>
#include <stdbool.h>

/* How many cores this process may use. */
unsigned parallel_cores(void);
/* Calls `work(context)` on up to `threads` threads, the caller's among them, and waits for all.
 * Fewer may start, so the calls must share the work out among themselves. */
void parallel_run(unsigned threads, void *(*work)(void *), void *context);
/* Starts a thread that takes no signals, which are for the thread that waits. */
bool parallel_start_deaf(pthread_t *thread, void *(*work)(void *), void *context);

#endif
