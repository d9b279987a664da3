/* Standing in for one run of a compiler, as if we were not there. */
#ifndef LAUNCH_LAUNCH_H
#define LAUNCH_LAUNCH_H

#include <stdbool.h>

/* Runs `program`, measuring it if a build is being collected and this is a compile or a link.
 * `was_caught` says that only its name made the preloaded library send it here. Gives its exit
 * status, or ends by the signal that ended it. */
int launch(const char *program, char *const *arguments, bool was_caught);

#endif
