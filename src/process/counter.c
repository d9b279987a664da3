#include "process/counter.h"

#include <stdint.h>
#include <unistd.h>
#ifdef __linux__
#include <linux/perf_event.h>
#include <sys/syscall.h>
#endif

int counter_open(CounterEvent event)
{
#ifdef __linux__
    bool is_hardware = event == COUNTER_INSTRUCTIONS;
    struct perf_event_attr attributes = {
        .size = sizeof attributes,
        .type = is_hardware ? PERF_TYPE_HARDWARE : PERF_TYPE_SOFTWARE,
        .config = is_hardware ? (unsigned)PERF_COUNT_HW_INSTRUCTIONS
                              : (unsigned)PERF_COUNT_SW_PAGE_FAULTS,
        .read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING,
        /* It never runs for us, since we do not exec. */
        .disabled = 1,
        .enable_on_exec = 1,
        .inherit = 1,
        .exclude_kernel = 1,
        .exclude_hv = 1,
    };
    return (int)syscall(SYS_perf_event_open, &attributes, 0, -1, -1, PERF_FLAG_FD_CLOEXEC);
#else
    (void)event;
    return -1;
#endif
}

Amount counter_close(int counter)
{
    if (counter < 0)
        return AMOUNT_ABSENT;
    struct {
        uint64_t count, enabled, running;
    } reading;
    bool is_whole = read(counter, &reading, sizeof reading) == sizeof reading && reading.count &&
                    reading.running == reading.enabled;
    close(counter);
    return is_whole ? reading.count * AMOUNT_ONE : AMOUNT_ABSENT;
}
