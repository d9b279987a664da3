/* The process between us and a command. If we are asked to stop, or on Linux killed, it ends the
 * command and all that the command started. */
#ifndef PR_KEEPER_H
#define PR_KEEPER_H

#include "process/child.h"

/* KEEPER_GRACE_SECONDS lie between asking them to end and killing them. */
enum { KEEPER_CANNOT_START = 126, KEEPER_GRACE_SECONDS = 3 };

/* Call it in a new process that has every signal blocked. Gives the command's status. */
int keeper_run(Child *child, pid_t parent);

#endif
