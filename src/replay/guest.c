/* The library that is preloaded into a replayed compiler. */
#include "replay/guest.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <stdbool.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

typedef int ReadClock(clockid_t, struct timespec *);

/* A compiler that times its passes by the wall would count its twin's turns on the core too. */
static int read_clock(clockid_t clock, struct timespec *time)
{
    static ReadClock *real;
    static bool reads_cpu;
    if (!real) {
        reads_cpu = getenv(VARIABLE_CPU_CLOCK);
        real = (ReadClock *)dlsym(RTLD_NEXT, "clock_gettime");
    }
    return real(reads_cpu && clock == CLOCK_MONOTONIC ? CLOCK_PROCESS_CPUTIME_ID : clock, time);
}

__typeof__(clock_gettime) clock_gettime __attribute__((alias("read_clock"))); /* NOLINT */

/* At the start, since some compilers end without running destructors; at the end, for plugins. */
__attribute__((constructor, destructor)) static void list_mapped_files(void)
{
    const char *path = getenv(VARIABLE_MAPS);
    if (!path)
        return;
    int maps = open("/proc/self/maps", O_RDONLY | O_CLOEXEC);
    int list = open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
    char block[4096];
    for (ssize_t count; maps >= 0 && list >= 0 && (count = read(maps, block, sizeof block)) > 0 &&
                        write(list, block, (size_t)count) == count;) {
    }
    if (maps >= 0)
        close(maps);
    if (list >= 0)
        close(list);
}
