#include "process/foreground.h"

#include <errno.h>
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>

#include "process/child.h"
#include "process/signals.h"

static int spawn(char *const *arguments, char *const *environment, const sigset_t *mask, pid_t *pid)
{
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, mask);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
    int failure = posix_spawnp(pid, arguments[0], NULL, &attributes, arguments, environment);
    posix_spawnattr_destroy(&attributes);
    return failure;
}

static Outcome wait_for(pid_t pid)
{
    int status = 0;
    struct rusage usage;
    while (wait4(pid, &status, 0, &usage) < 0)
        if (errno != EINTR)
            return (Outcome){.status = STATUS_TROUBLE};
    int ending = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    return (Outcome){ending ? 128 + ending : WEXITSTATUS(status),
                     signal_asks_to_stop(ending) ? ending : 0, usage_cpu(&usage)};
}

static void stop_passing_signals(Outcome *outcome)
{
    signals_restore();
    if (signals_received())
        outcome->interruption = signals_received();
}

bool process_start(char *const *arguments, char *const *environment, pid_t *pid, Outcome *outcome,
                   Error *error)
{
    sigset_t mask;
    signals_hold(&mask);
    /* If our parent ignores it, the command's status would be thrown away. */
    signal(SIGCHLD, SIG_DFL);
    int failure = spawn(arguments, environment, &mask, pid);
    signals_pass_to(failure ? 0 : *pid);
    if (!failure)
        return true;
    *outcome = (Outcome){.status = failure == ENOENT ? 127 : 126};
    stop_passing_signals(outcome);
    return FAIL(error, "cannot run %s: %s", arguments[0], strerror(failure));
}

void process_wait(pid_t pid, Outcome *outcome)
{
    *outcome = wait_for(pid);
    stop_passing_signals(outcome);
}

bool process_run(char *const *arguments, char *const *environment, Outcome *outcome, Error *error)
{
    pid_t pid;
    if (!process_start(arguments, environment, &pid, outcome, error))
        return false;
    process_wait(pid, outcome);
    return true;
}
