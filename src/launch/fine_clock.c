#include "launch/fine_clock.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/times.h>
#include <time.h>
#include <unistd.h>

#define BILLION INT64_C(1000000000)

static struct {
    int (*clock_gettime)(clockid_t, struct timespec *);
    clock_t (*times)(struct tms *);
} real;
static bool is_scaled;
static int64_t origin, nanoseconds_a_tick;

static int64_t nanoseconds_now(void)
{
    struct timespec now;
    real.clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * BILLION + now.tv_nsec;
}

/* The driver, the assembler and the linker keep the true time. */
static void begin(void)
{
    if (real.times)
        return;
    real.clock_gettime = (int (*)(clockid_t, struct timespec *))dlsym(RTLD_NEXT, "clock_gettime");
    real.times = (clock_t (*)(struct tms *))dlsym(RTLD_NEXT, "times");
    origin = nanoseconds_now();
    nanoseconds_a_tick = BILLION / sysconf(_SC_CLK_TCK);
    is_scaled = strncmp(program_invocation_short_name, "cc1", strlen("cc1")) == 0 &&
                write(STDERR_FILENO, FINE_CLOCK_NOTICE "\n", sizeof FINE_CLOCK_NOTICE) > 0;
}

static clock_t ticks_of(struct timeval time)
{
    return (time.tv_sec * BILLION + time.tv_usec * INT64_C(1000)) * FINE_CLOCK_SCALE /
           nanoseconds_a_tick;
}

/* What gcc calls up to version 14. */
static clock_t read_times(struct tms *used)
{
    struct rusage usage;
    begin();
    if (!is_scaled || getrusage(RUSAGE_SELF, &usage) != 0)
        return real.times(used);
    *used =
        (struct tms){.tms_utime = ticks_of(usage.ru_utime), .tms_stime = ticks_of(usage.ru_stime)};
    return (nanoseconds_now() - origin) * FINE_CLOCK_SCALE / nanoseconds_a_tick;
}

/* And from version 15 on. */
static int read_clock(clockid_t clock, struct timespec *time)
{
    begin();
    if (!is_scaled || clock != CLOCK_MONOTONIC)
        return real.clock_gettime(clock, time);
    int64_t scaled = (nanoseconds_now() - origin) * FINE_CLOCK_SCALE;
    *time = (struct timespec){scaled / BILLION, scaled % BILLION};
    return 0;
}

__typeof__(times) times __attribute__((alias("read_times")));                 /* NOLINT */
__typeof__(clock_gettime) clock_gettime __attribute__((alias("read_clock"))); /* NOLINT */
