/* What a replay needs of Linux. Elsewhere these do nothing. */
#ifndef REPLAY_SYSTEM_H
#define REPLAY_SYSTEM_H

#include <sys/types.h>

#include "base/words.h"

typedef VECTOR(int) Cores;

/* Adds the cores that this process may use. None where a process cannot be pinned. */
void system_list_cores(Cores *cores);
/* Keeps this process, and all that it starts, on one core. */
bool system_pin(int core);
/* Makes their turns on the core short, from Linux 6.12 on. The core's speed changes within the few
 * milliseconds of a usual turn, and twins that alternate faster see more nearly the same. */
void system_shorten_turns(void);
/* Lets this process, and all that it starts, write only below these paths, if the kernel has
 * Landlock. A compile with an output that we know nothing of then fails, and harms nothing. */
void system_confine_writes(const Words *paths);
/* Waits for all the children that `which` means to waitpid. */
void system_reap(pid_t which);
/* As child_fork, into a group of its own, so that it can be ended with all that it starts. */
pid_t system_fork_group(void);
/* Kills a child's process group, and waits until it is gone. */
void system_end_group(pid_t leader);

#endif
