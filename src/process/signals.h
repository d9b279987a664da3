/* Requests to stop, held back while a command runs and passed on to it. */
#ifndef PROCESS_SIGNALS_H
#define PROCESS_SIGNALS_H

#include <signal.h>
#include <stdbool.h>
#include <sys/types.h>

/* Catches them, and blocks them so that none is lost before the command is known. `mask` gets
 * what the command's own must be. */
void signals_hold(sigset_t *mask);
/* Unblocks them, and passes them on to `pid` unless that is 0. */
void signals_pass_to(pid_t pid);
/* The last that came, or 0. */
int signals_received(void);
/* Handles them as before. */
void signals_restore(void);
/* The same, in a process that was forked while they may have been held. */
void signals_reset_in_child(void);

bool signal_asks_to_stop(int signal_number);

#endif
