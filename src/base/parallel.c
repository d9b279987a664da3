#include "base/parallel.h"

#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/memory.h"

unsigned parallel_cores(void)
{
#ifdef CPU_COUNT
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        return (unsigned)CPU_COUNT(&allowed);
#endif
    long online = sysconf(_SC_NPROCESSORS_ONLN);
    return online > 0 ? (unsigned)online : 1;
}

void parallel_run(unsigned threads, void *(*work)(void *), void *context)
{
    pthread_t *helpers = memory_zeroed(threads, sizeof *helpers);
    unsigned started = 0;
    while (started + 1 < threads && pthread_create(&helpers[started], NULL, work, context) == 0)
        started++;
    work(context);
    while (started)
        pthread_join(helpers[--started], NULL);
    free(helpers);
}

bool parallel_start_deaf(pthread_t *thread, void *(*work)(void *), void *context)
{
    sigset_t all;
    sigset_t saved;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &saved);
    bool has_started = pthread_create(thread, NULL, work, context) == 0;
    pthread_sigmask(SIG_SETMASK, &saved, NULL);
    return has_started;
}
