#include "load/meter.h"

/* More than the opening of records, which comes long before the rest. */
enum { LEAST_BYTES_SHOWN = 1024 };

/* Silent while nothing comes, so that in a pipeline only the tool that is at work draws. */
static void describe(void *context, Buffer *line)
{
    Meter *meter = context;
    size_t read = atomic_load(&meter->files_read);
    size_t found = atomic_load(&meter->files_found);
    size_t bytes = atomic_load(&meter->bytes);
    size_t sum = read + found + bytes;
    if (sum == meter->sum_shown || (found < 2 && bytes < LEAST_BYTES_SHOWN))
        return;
    meter->sum_shown = sum;
    if (!read && !bytes)
        buffer_format(line, "found %zu files", found);
    else if (found < 2)
        buffer_format(line, "read %.1f MiB", (double)bytes / (1 << 20));
    else
        buffer_format(line, "read %zu of %zu files, %.1f MiB", read, found,
                      (double)bytes / (1 << 20));
}

void meter_show(Meter *meter)
{
    meter->progress = (Progress){.describe = describe, .context = meter, .is_alone = true};
    progress_show(&meter->progress);
}

void meter_hide(Meter *meter)
{
    progress_hide(&meter->progress);
}

atomic_size_t *meter_bytes(Meter *meter)
{
    return meter->progress.is_shown ? &meter->bytes : NULL;
}

void meter_count_file(Meter *meter)
{
    if (meter->progress.is_shown)
        atomic_fetch_add(&meter->files_read, 1);
}
