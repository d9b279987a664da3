#include "process/signals.h"

#include <errno.h>

#include "base/memory.h"

static const int stop_signals[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM};
static struct sigaction saved_actions[COUNT_OF(stop_signals)];
static sigset_t saved_mask;
static bool are_held;
static volatile sig_atomic_t command, received;

static void pass_on(int signal_number, siginfo_t *info, void *unused)
{
    (void)unused;
    int saved_errno = errno;
    received = signal_number;
    /* A terminal's Ctrl-C has no sender, and has reached the command already. */
    if (command > 0 && (info->si_pid || signal_number == SIGHUP))
        kill(command, signal_number);
    errno = saved_errno;
}

void signals_hold(sigset_t *mask)
{
    struct sigaction action = {.sa_sigaction = pass_on, .sa_flags = SA_SIGINFO};
    sigset_t blocked;
    sigemptyset(&blocked);
    for (size_t i = 0; i < COUNT_OF(stop_signals); i++)
        sigaddset(&blocked, stop_signals[i]);
    sigprocmask(SIG_BLOCK, &blocked, &saved_mask);
    for (size_t i = 0; i < COUNT_OF(stop_signals); i++) {
        sigaction(stop_signals[i], NULL, &saved_actions[i]);
        if (saved_actions[i].sa_handler != SIG_IGN)
            sigaction(stop_signals[i], &action, NULL);
    }
    are_held = true;
    if (mask)
        *mask = saved_mask;
}

void signals_pass_to(pid_t pid)
{
    command = pid;
    sigprocmask(SIG_SETMASK, &saved_mask, NULL);
}

int signals_received(void)
{
    return received;
}

void signals_restore(void)
{
    for (size_t i = 0; i < COUNT_OF(stop_signals); i++)
        sigaction(stop_signals[i], &saved_actions[i], NULL);
    are_held = false;
    signals_pass_to(0);
}

void signals_reset_in_child(void)
{
    if (are_held)
        signals_restore();
}

bool signal_asks_to_stop(int signal_number)
{
    for (size_t i = 0; i < COUNT_OF(stop_signals); i++)
        if (signal_number == stop_signals[i])
            return true;
    return false;
}
