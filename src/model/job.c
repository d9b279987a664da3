#include "model/job.h"

const char *const job_status_names[JOB_STATUS_COUNT] = {
    [JOB_OK] = "",
    [JOB_FAILED] = "failed",
    [JOB_REUSED] = "reused",
    [JOB_NO_STATS] = "no-stats",
    [JOB_SKIPPED] = "skipped",
    [JOB_RUN_FAILED] = "run-failed",
    [JOB_RUN_UNFINISHED] = "run-unfinished",
    [JOB_RUN_EMPTY] = "run-empty",
    [JOB_RUN_UNSELECTED] = "run-unselected",
};

const char *const setting_names[SETTING_COUNT] = {
    [SETTING_COMPILER] = "compiler", [SETTING_MACHINE] = "machine",
    [SETTING_CLOCK] = "clock",       [SETTING_INSTRUMENTATION] = "instrumentation",
    [SETTING_PAIRING] = "pairing",   [SETTING_CONTROL] = "control",
};

int job_identity_order(const Job *a, const Job *b)
{
    int order = string_order(a->module, b->module);
    order = order ? order : string_order(a->file, b->file);
    order = order ? order : string_order(a->producer, b->producer);
    return order ? order : string_order(a->variant, b->variant);
}

/* A job's measurements are a chain of blocks, each of which begins with the span of the one
 * before. A measurement is a tag (its series and a width) and then that many bytes of value. */
typedef enum { WIDTH_ZERO, WIDTH_32, WIDTH_64, WIDTH_128 } Width;
enum { WIDTH_BITS = 2, LONGEST_MEASUREMENT = sizeof(uint32_t) + sizeof(Amount) };

static char *put(char *at, const void *value, size_t size)
{
    memcpy(at, value, size);
    return at + size;
}

static char *encode(char *at, const Measurement *measurement)
{
    Amount value = measurement->value;
    int32_t small = (int32_t)value;
    int64_t medium = (int64_t)value;
    Width width = value != medium   ? WIDTH_128
                  : medium != small ? WIDTH_64
                  : small           ? WIDTH_32
                                    : WIDTH_ZERO;
    uint32_t tag = measurement->series->id << WIDTH_BITS | width;
    at = put(at, &tag, sizeof tag);
    if (width == WIDTH_128)
        return put(at, &value, sizeof value);
    if (width == WIDTH_64)
        return put(at, &medium, sizeof medium);
    return put(at, &small, sizeof small) - (width == WIDTH_ZERO ? sizeof small : 0);
}

static const char *take(const char *at, void *value, size_t size)
{
    memcpy(value, at, size);
    return at + size;
}

static const char *decode(const char *at, const Series *const *all_series, Measurement *measurement)
{
    uint32_t tag;
    at = take(at, &tag, sizeof tag);
    measurement->series = all_series[tag >> WIDTH_BITS];
    Width width = (Width)(tag & ((1U << WIDTH_BITS) - 1));
    if (width == WIDTH_128)
        return take(at, &measurement->value, sizeof measurement->value);
    int32_t small = 0;
    int64_t medium = 0;
    if (width == WIDTH_64)
        at = take(at, &medium, sizeof medium);
    else if (width == WIDTH_32)
        at = take(at, &small, sizeof small);
    measurement->value = medium + small;
    return at;
}

void job_store(Job *job, const Measurements *measurements, Spool *spool, Buffer *scratch)
{
    if (!measurements->count)
        return;
    char *block =
        buffer_room(scratch, sizeof(SpoolSpan) + measurements->count * LONGEST_MEASUREMENT);
    char *at = put(block, &job->measurements, sizeof job->measurements);
    for (size_t i = 0; i < measurements->count; i++)
        at = encode(at, &measurements->items[i]);
    job->measurements = spool_append(spool, (Text){block, (size_t)(at - block)});
}

bool job_fetch(const Job *job, const Spool *spool, const Registry *registry,
               Measurements *measurements, Buffer *scratch, Error *error)
{
    const Series *const *all_series = registry_all_series(registry);
    measurements->count = 0;
    for (SpoolSpan span = job->measurements; span.length;) {
        char *block = buffer_room(scratch, span.length);
        if (!spool_read(spool, span, block, error))
            return false;
        const char *end = block + span.length;
        VECTOR_RESERVE(*measurements, measurements->count + span.length / sizeof(uint32_t));
        Measurement *next = measurements->items + measurements->count;
        for (const char *at = take(block, &span, sizeof span); at < end;)
            at = decode(at, all_series, next++);
        measurements->count = (size_t)(next - measurements->items);
    }
    return true;
}
