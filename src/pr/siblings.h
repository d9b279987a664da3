/* The other tools, which do the measuring and judging. */
#ifndef PR_SIBLINGS_H
#define PR_SIBLINGS_H

#include "pr/command.h"

/* Absolute paths. `replay` and `flame` are NULL where they cannot be had. */
typedef struct {
    const char *collect, *compare, *replay, *flame;
} Siblings;

/* Looks beside this program, and then on PATH. */
bool siblings_find(Siblings *siblings, Arena *arena, Error *error);
/* Has a tool only check its command line, so that a mistake does not wait for the builds. Frees
 * the command's words. */
bool sibling_check(Command *command, Runner *runner, Error *error);

#endif
