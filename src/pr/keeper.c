#include "pr/keeper.h"

#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/wait.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

#include "process/family.h"
#include "process/signals.h"

enum { PARENT_DIED = SIGUSR1, CHECK_MILLISECONDS = 10 };

/* Gives whether any child is left. Once the command has ended, its `pid` is 0. */
static bool reap(Child *child)
{
    int status;
    pid_t pid;
    while ((pid = waitpid(-1, &status, WNOHANG)) > 0) {
        if (pid != child->pid)
            continue;
        child->pid = 0;
        child->signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
        child->status = child->signal ? 128 + child->signal : WEXITSTATUS(status);
    }
    return pid == 0;
}

static void signal_family(const Child *child, int signal_number)
{
    Pids pids = {0};
    family_add_children(getpid(), &pids);
    /* Not every system shows a process's children. */
    if (!pids.count && child->pid)
        VECTOR_PUSH(pids, child->pid);
    family_add_descendants(&pids);
    for (size_t i = 0; i < pids.count; i++)
        kill(pids.items[i], signal_number);
    free(pids.items);
}

/* Politely at first, so that compilers and our own tools delete their temporary files. */
static void end_family(Child *child)
{
    Amount grace = KEEPER_GRACE_SECONDS * AMOUNT_ONE;
    Amount began = clock_now();
    signal_family(child, SIGTERM);
    while (reap(child) && clock_now() - began < 2 * grace) {
        if (clock_now() - began > grace)
            signal_family(child, SIGKILL);
        poll(NULL, 0, CHECK_MILLISECONDS);
    }
}

static void wake(int signal_number)
{
    (void)signal_number;
}

/* Those that we were told to ignore, as by nohup, are left out. */
static sigset_t awaited_signals(void)
{
    sigset_t awaited;
    sigemptyset(&awaited);
    for (int number = 1; number < NSIG; number++) {
        struct sigaction action;
        if (signal_asks_to_stop(number) && sigaction(number, NULL, &action) == 0 &&
            action.sa_handler != SIG_IGN)
            sigaddset(&awaited, number);
    }
    sigaddset(&awaited, PARENT_DIED);
    sigaddset(&awaited, SIGCHLD);
    /* Some systems drop it, even while it is blocked, unless it has a handler. */
    signal(SIGCHLD, wake);
    return awaited;
}

int keeper_run(Child *child, pid_t parent)
{
#ifdef __linux__
    prctl(PR_SET_PDEATHSIG, PARENT_DIED);
#endif
    children_adopt_orphans();
    if (getppid() != parent)
        return KEEPER_CANNOT_START;
    if (!child_start(child)) {
        message_print("cannot run %s: %s", child->program, strerror(errno));
        return KEEPER_CANNOT_START;
    }
    sigset_t awaited = awaited_signals();
    int received = SIGCHLD;
    while (received == SIGCHLD && reap(child) && child->pid)
        sigwait(&awaited, &received);
    /* A command that ends by itself may leave a server for the next, as sccache does. */
    if (received == SIGCHLD && !signal_asks_to_stop(child->signal) && child->signal != SIGKILL)
        return child->status;
    end_family(child);
    return received == SIGCHLD ? child->status : 128 + SIGTERM;
}
