#include "run/process.h"

#include <errno.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/memory.h"

#if !HAVE_DECL_ENVIRON
extern char **environ;
#endif

static const int stop_signals[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM};
static volatile sig_atomic_t child, received;

static void pass_on(int signal_number, siginfo_t *info, void *unused)
{
    (void)unused;
    int saved_errno = errno;
    received = signal_number;
    /* A terminal's Ctrl-C has no sender, and has reached the command already. */
    if (child > 0 && (info->si_pid || signal_number == SIGHUP))
        kill(child, signal_number);
    errno = saved_errno;
}

static int spawn(char *const *arguments, const sigset_t *mask, pid_t *pid)
{
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, mask);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
    int failure = posix_spawnp(pid, arguments[0], NULL, &attributes, arguments, environ);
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
    Outcome outcome = {.status = 128 + WTERMSIG(status)};
    for (size_t i = 0; i < COUNT_OF(stop_signals); i++)
        if (WTERMSIG(status) == stop_signals[i])
            outcome.interruption = stop_signals[i];
    return outcome;
}

bool process_run(char *const *arguments, Outcome *outcome, Error *error)
{
    struct sigaction action = {.sa_sigaction = pass_on, .sa_flags = SA_SIGINFO};
    struct sigaction saved[COUNT_OF(stop_signals)];
    sigset_t blocked;
    sigset_t mask;
    /* Blocked until the handler knows the child, so that none is lost in between. */
    sigemptyset(&blocked);
    for (size_t i = 0; i < COUNT_OF(stop_signals); i++)
        sigaddset(&blocked, stop_signals[i]);
    sigprocmask(SIG_BLOCK, &blocked, &mask);
    for (size_t i = 0; i < COUNT_OF(stop_signals); i++) {
        sigaction(stop_signals[i], NULL, &saved[i]);
        if (saved[i].sa_handler != SIG_IGN)
            sigaction(stop_signals[i], &action, NULL);
    }
    /* If our parent ignores it, the command's status would be thrown away. */
    signal(SIGCHLD, SIG_DFL);

    pid_t pid = 0;
    int failure = spawn(arguments, &mask, &pid);
    child = failure ? 0 : pid;
    sigprocmask(SIG_SETMASK, &mask, NULL);
    *outcome = failure ? (Outcome){.status = failure == ENOENT ? 127 : 126} : wait_for(pid);
    child = 0;
    for (size_t i = 0; i < COUNT_OF(stop_signals); i++)
        sigaction(stop_signals[i], &saved[i], NULL);
    if (received)
        outcome->interruption = received;
    return !failure || FAIL(error, "cannot run %s: %s", arguments[0], strerror(failure));
}
