#include "process/child.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

#include "process/counter.h"
#include "process/signals.h"

#ifdef __APPLE__
enum { PEAK_MEMORY_UNIT = 1 };
#else
enum { PEAK_MEMORY_UNIT = 1024 };
#endif

static Amount read_clock(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return now.tv_sec * AMOUNT_ONE + now.tv_nsec;
}

Amount clock_now(void)
{
    return read_clock(CLOCK_MONOTONIC);
}

int64_t microseconds_since_1970(void)
{
    return (int64_t)(read_clock(CLOCK_REALTIME) / 1000);
}

pid_t child_fork(void)
{
    pid_t pid = fork();
    if (pid)
        return pid;
#ifdef __linux__
    prctl(PR_SET_PDEATHSIG, SIGKILL);
#endif
    signals_reset_in_child();
    return 0;
}

void children_adopt_orphans(void)
{
#ifdef __linux__
    prctl(PR_SET_CHILD_SUBREAPER, 1);
#endif
}

bool child_has_ended(pid_t pid)
{
    siginfo_t info = {0};
    return waitid(P_PID, (id_t)pid, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid;
}

static _Noreturn void become_program(const Child *child)
{
    int nothing = child->has_no_input ? open("/dev/null", O_RDONLY | O_CLOEXEC) : -1;
    if (nothing >= 0)
        dup2(nothing, STDIN_FILENO);
    if (child->output)
        dup2(child->output, STDOUT_FILENO);
    if (child->errors)
        dup2(child->errors, STDERR_FILENO);
    if (child->directory && chdir(child->directory) != 0) {
        message_print("cannot enter %s: %s", child->directory, strerror(errno));
        _exit(126);
    }
    if (child->prepare)
        child->prepare(child->context);
    _exit(program_become(child->program, child->arguments, child->environment));
}

int program_become(const char *program, char *const *arguments, char *const *environment)
{
    /* execvp, unlike execve, runs a script that has no "#!", as a shell would have. */
    environ = (char **)environment;
    execvp(program, arguments);
    int failure = errno;
    message_print("cannot run %s: %s", program, strerror(failure));
    return failure == ENOENT ? 127 : 126;
}

bool child_start(Child *child)
{
    /* If our parent ignores it, the status would be thrown away. */
    signal(SIGCHLD, SIG_DFL);
    child->counter = child->counts_instructions ? counter_open(COUNTER_INSTRUCTIONS) : -1;
    child->start = microseconds_since_1970();
    child->began = clock_now();
    child->pid = child_fork();
    if (!child->pid)
        become_program(child);
    if (child->pid < 0 && child->counter >= 0)
        close(child->counter);
    return child->pid > 0;
}

static Amount seconds_of(struct timeval time)
{
    return time.tv_sec * AMOUNT_ONE + (Amount)time.tv_usec * 1000;
}

Amount usage_cpu(const struct rusage *usage)
{
    return seconds_of(usage->ru_utime) + seconds_of(usage->ru_stime);
}

void child_wait(Child *child)
{
    int status = 0;
    struct rusage usage = {0};
    while (wait4(child->pid, &status, 0, &usage) < 0 && errno == EINTR) {
    }
    child->signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    child->status = child->signal ? 128 + child->signal : WEXITSTATUS(status);
    Amount *metrics = child->metrics;
    metrics[JOB_METRIC_WALL] = clock_now() - child->began;
    metrics[JOB_METRIC_CPU] = usage_cpu(&usage);
    metrics[JOB_METRIC_RSS] = usage.ru_maxrss * AMOUNT_ONE * PEAK_MEMORY_UNIT;
    metrics[JOB_METRIC_SIZE] = metrics[JOB_METRIC_CODE] = AMOUNT_ABSENT;
    metrics[JOB_METRIC_INSTRUCTIONS] = counter_close(child->counter);
}
