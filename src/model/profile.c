#include "model/profile.h"

#define SELF_SUFFIX "-self"

bool producer_is_profiler(const char *producer)
{
    static const char *const profilers[] = {PRODUCER_PERF, PRODUCER_PERF_STAT, PRODUCER_FOLDED,
                                            PRODUCER_SWIFT_PROFILE, PRODUCER_REFERENCE};
    return string_index(producer, profilers, COUNT_OF(profilers)) >= 0;
}

const char *metric_of_self(Arena *arena, const char *metric)
{
    return string_is(metric, "time") ? "self" : arena_format(arena, "%s" SELF_SUFFIX, metric);
}

Text metric_of_total(const char *metric)
{
    if (string_is(metric, "self"))
        return text_of("time");
    return (Text){metric,
                  string_ends_with(metric, SELF_SUFFIX) ? strlen(metric) - strlen(SELF_SUFFIX) : 0};
}
