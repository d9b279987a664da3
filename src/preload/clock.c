/* The clocks that a compiler times its passes by. */
#include <dlfcn.h>
#include <errno.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/times.h>
#include <time.h>
#include <unistd.h>

#include "preload/guest.h"

#define BILLION INT64_C(1000000000)
/* In a shorter time than this, a thread cannot have lost its core for long. In nanoseconds. */
#define SHORT_GAP 30000

static struct {
    int (*clock_gettime)(clockid_t, struct timespec *);
    clock_t (*times)(struct tms *);
} real;
static bool reads_cpu, is_scaled;
static int64_t origin, ticks_a_second;

/* In nanoseconds. */
typedef struct {
    int64_t wall, cpu, system;
} Reading;

static __thread Reading last __attribute__((tls_model("initial-exec")));

static int64_t nanoseconds_on(clockid_t clock)
{
    struct timespec now;
    real.clock_gettime(clock, &now);
    return now.tv_sec * BILLION + now.tv_nsec;
}

/* gcc's driver, assembler and linker keep the true time. */
static void begin(void)
{
    real.clock_gettime = (int (*)(clockid_t, struct timespec *))dlsym(RTLD_NEXT, "clock_gettime");
    origin = nanoseconds_on(CLOCK_MONOTONIC);
    ticks_a_second = sysconf(_SC_CLK_TCK);
    reads_cpu = getenv(GUEST_CPU_CLOCK);
    is_scaled = getenv(GUEST_FINE_CLOCK) &&
                strncmp(program_invocation_short_name, "cc1", strlen("cc1")) == 0 &&
                write(STDERR_FILENO, FINE_CLOCK_NOTICE "\n", sizeof FINE_CLOCK_NOTICE) > 0;
    real.times = (clock_t (*)(struct tms *))dlsym(RTLD_NEXT, "times");
}

static int64_t nanoseconds_of(struct timeval time)
{
    return time.tv_sec * BILLION + time.tv_usec * INT64_C(1000);
}

/* Neither the CPU time nor the user or system part of it ever steps back. */
static void ask_kernel(void)
{
    struct rusage usage;
    int64_t cpu = nanoseconds_on(CLOCK_PROCESS_CPUTIME_ID);
    if (cpu <= last.cpu)
        return;
    int64_t system = is_scaled && getrusage(RUSAGE_SELF, &usage) == 0
                         ? nanoseconds_of(usage.ru_stime) - last.system
                         : 0;
    last.system += system < cpu - last.cpu ? system : cpu - last.cpu;
    last.cpu = cpu;
}

/* Reading CPU time takes a system call, and a compiler reads its clock millions of times. The wall
 * clock takes none, and stands in for it over a short gap. */
static void take_reading(void)
{
    int64_t wall = nanoseconds_on(CLOCK_MONOTONIC);
    if (wall - last.wall < SHORT_GAP)
        last.cpu += wall - last.wall;
    else
        ask_kernel();
    last.wall = wall;
}

static clock_t scaled_ticks(int64_t nanoseconds)
{
    return nanoseconds * ticks_a_second / (BILLION / FINE_CLOCK_SCALE);
}

/* What gcc calls up to version 14. */
static clock_t read_times(struct tms *used)
{
    if (!real.times)
        begin();
    if (!is_scaled)
        return real.times(used);
    take_reading();
    *used = (struct tms){.tms_utime = scaled_ticks(last.cpu - last.system),
                         .tms_stime = scaled_ticks(last.system)};
    return scaled_ticks(last.wall - origin);
}

/* A compiler that times its passes by the wall would count its twin's turns on the core too. */
static int read_clock(clockid_t clock, struct timespec *time)
{
    if (!real.times)
        begin();
    if (clock != CLOCK_MONOTONIC || (!is_scaled && !reads_cpu))
        return real.clock_gettime(clock, time);
    if (reads_cpu)
        take_reading();
    int64_t now = reads_cpu ? last.cpu : nanoseconds_on(CLOCK_MONOTONIC) - origin;
    now *= is_scaled ? FINE_CLOCK_SCALE : 1;
    *time = (struct timespec){now / BILLION, now % BILLION};
    return 0;
}

__typeof__(times) times __attribute__((alias("read_times")));                 /* NOLINT */
__typeof__(clock_gettime) clock_gettime __attribute__((alias("read_clock"))); /* NOLINT */
