/* A process that ends the build if stats-collect is killed outright. Left running, the build would
 * write into whatever is collected at that path next. */
#ifndef WRAP_WATCHDOG_H
#define WRAP_WATCHDOG_H

#include <sys/types.h>

typedef struct {
    pid_t pid;
    int leash;
} Watchdog;

/* Call it while no other thread runs. It shares our locks, and holds them until the build is gone.
 */
void watchdog_start(Watchdog *watchdog);
/* Names the command that is running; 0 once it has ended. */
void watchdog_guard(const Watchdog *watchdog, pid_t command);
void watchdog_stop(Watchdog *watchdog);

#endif
