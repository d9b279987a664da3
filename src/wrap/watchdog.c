#include "wrap/watchdog.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "process/family.h"

enum { CHECK_MILLISECONDS = 10 };

/* Politely, so that make deletes the files that are half written. */
static void end_build(pid_t command)
{
    Pids pids = {0};
    VECTOR_PUSH(pids, command);
    family_add_descendants(&pids);
    for (size_t i = 0; i < pids.count; i++)
        kill(pids.items[i], SIGTERM);
    Relative process;
    for (size_t i = 0; i < pids.count; i++)
        while (family_look_at(pids.items[i], &process) && !process.has_ended)
            poll(NULL, 0, CHECK_MILLISECONDS);
    free(pids.items);
}

static _Noreturn void watch(int leash)
{
    sigset_t all;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, NULL);
    /* Whoever reads our output must not have to wait for this. */
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
        if (stream != leash)
            close(stream);
    pid_t command = 0;
    while (read(leash, &command, sizeof command) > 0) {
    }
    if (command > 0)
        end_build(command);
    _exit(0);
}

void watchdog_start(Watchdog *watchdog)
{
    int ends[2];
    *watchdog = (Watchdog){0};
    if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends) != 0)
        return;
    watchdog->pid = fork();
    close(ends[watchdog->pid ? 0 : 1]);
    if (!watchdog->pid)
        watch(ends[0]);
    watchdog->leash = ends[1];
    fcntl(watchdog->leash, F_SETFD, FD_CLOEXEC);
}

void watchdog_guard(const Watchdog *watchdog, pid_t command)
{
    if (watchdog->pid > 0)
        send(watchdog->leash, &command, sizeof command, MSG_NOSIGNAL);
}

void watchdog_stop(Watchdog *watchdog)
{
    if (watchdog->pid)
        close(watchdog->leash);
    if (watchdog->pid > 0)
        waitpid(watchdog->pid, NULL, 0);
    *watchdog = (Watchdog){0};
}
