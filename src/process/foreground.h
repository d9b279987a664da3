/* Running a command in the foreground, as a shell would. */
#ifndef PROCESS_FOREGROUND_H
#define PROCESS_FOREGROUND_H

#include <sys/types.h>

#include "base/amount.h"
#include "base/error.h"

typedef struct {
    /* As a shell gives it: 128 and the signal for a killed command, 127 for one not found. */
    int status;
    /* The signal that asked us or the command to stop, or 0. */
    int interruption;
    /* Of the command and all that it waited for. */
    Amount cpu;
} Outcome;

/* Runs a command with our streams, and waits for it. A request to stop is passed
 * on to it. Fails, with the status set, if it cannot be started. */
bool process_run(char *const *arguments, char *const *environment, Outcome *outcome, Error *error);
/* The same in two steps. A start that succeeds must be followed by the wait. */
bool process_start(char *const *arguments, char *const *environment, pid_t *pid, Outcome *outcome,
                   Error *error);
void process_wait(pid_t pid, Outcome *outcome);

#endif
