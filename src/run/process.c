#include "run/process.h"

#include <errno.h>
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>

#include "run/signals.h"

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
    while (waitpid(pid, &status, 0) < 0)
        if (errno != EINTR)
            return (Outcome){.status = STATUS_TROUBLE};
    if (WIFEXITED(status))
        return (Outcome){.status = WEXITSTATUS(status)};
    return (Outcome){128 + WTERMSIG(status),
                     signal_asks_to_stop(WTERMSIG(status)) ? WTERMSIG(status) : 0};
}

bool process_run(char *const *arguments, char *const *environment, Outcome *outcome, Error *error)
{
    sigset_t mask;
    signals_hold(&mask);
    /* If our parent ignores it, the command's status would be thrown away. */
    signal(SIGCHLD, SIG_DFL);
    pid_t pid = 0;
    int failure = spawn(arguments, environment, &mask, &pid);
    signals_pass_to(failure ? 0 : pid);
    *outcome = failure ? (Outcome){.status = failure == ENOENT ? 127 : 126} : wait_for(pid);
    signals_restore();
    if (signals_received())
        outcome->interruption = signals_received();
    return !failure || FAIL(error, "cannot run %s: %s", arguments[0], strerror(failure));
}
