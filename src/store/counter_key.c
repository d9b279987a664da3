#include "store/counter_key.h"

#include <fnmatch.h>

typedef struct {
    const char *suffix, *metric;
    Unit unit;
} TimerReading;

static const TimerReading timer_readings[] = {
    {".wall", "wall", UNIT_SECONDS}, {".user", "user", UNIT_SECONDS},
    {".sys", "sys", UNIT_SECONDS},   {".instr", "instructions", UNIT_COUNT},
    {".mem", "mem", UNIT_BYTES},
};

static const TimerReading *reading_of(const char *key)
{
    for (size_t i = 0; i < COUNT_OF(timer_readings); i++)
        if (string_ends_with(key, timer_readings[i].suffix))
            return &timer_readings[i];
    return NULL;
}

bool counter_key_ends_as_timer(const char *key)
{
    return reading_of(key) != NULL;
}

CounterKind counter_key_read(const char *key, Buffer *pass)
{
    const TimerReading *reading = string_starts_with(key, TIMER_PREFIX) ? reading_of(key) : NULL;
    size_t around = reading ? strlen(TIMER_PREFIX) + strlen(reading->suffix) : 0;
    buffer_truncate(pass, 0);
    if (!reading || strlen(key) <= around) {
        buffer_add_escaped(pass, text_of(key), '/');
        return counter_key_kind(key);
    }
    buffer_add_escaped(pass, (Text){key + strlen(TIMER_PREFIX), strlen(key) - around}, '/');
    return (CounterKind){reading->metric, reading->unit, AMOUNT_DECIMALS};
}

Text counter_key_without_job(Text key, Buffer *scratch)
{
    if (!text_starts_with(key, JOB_TIMER_PREFIX))
        return key;
    const char *end = key.bytes + key.length;
    const char *first_dot =
        memchr(key.bytes + strlen(TIMER_PREFIX), '.', key.length - strlen(TIMER_PREFIX));
    if (!first_dot)
        return key;
    const char *last_dot = end - 1;
    while (*last_dot != '.')
        last_dot--;
    buffer_truncate(scratch, 0);
    buffer_add(scratch, (Text){key.bytes, (size_t)(first_dot - key.bytes)});
    buffer_add(scratch, (Text){last_dot, (size_t)(end - last_dot)});
    return buffer_text(scratch);
}

static void spell(Buffer *key, const char *pass, const TimerReading *reading)
{
    buffer_truncate(key, 0);
    buffer_add_string(key, reading ? TIMER_PREFIX : "");
    for (const char *at = pass; *at; at++)
        if (at[0] != '\\' || at[1] != '/')
            buffer_add_char(key, *at);
    buffer_add_string(key, reading ? reading->suffix : "");
}

bool counter_key_spell(Buffer *key, const char *pass, const char *metric, Unit unit)
{
    Buffer scratch = {0};
    Buffer read_back = {0};
    bool found = false;
    for (size_t i = 0; !found && i <= COUNT_OF(timer_readings); i++) {
        spell(key, pass, i ? &timer_readings[i - 1] : NULL);
        CounterKind kind =
            counter_key_read(counter_key_without_job(buffer_text(key), &scratch).bytes, &read_back);
        found = kind.unit == unit && string_is(kind.metric, metric) &&
                string_is(buffer_string(&read_back), pass);
    }
    buffer_release(&scratch);
    buffer_release(&read_back);
    return found;
}

CounterKind counter_key_kind(const char *key)
{
    static const struct {
        const char *key;
        CounterKind kind;
    } kinds[] = {
        {"*.NumInstructionsExecuted", {"instructions", UNIT_COUNT, AMOUNT_DECIMALS}},
        {"*.WallClockMicroseconds", {"wall", UNIT_SECONDS, AMOUNT_DECIMALS - 6}},
        {"*PerSecond", {"rate", UNIT_RATE, AMOUNT_DECIMALS}},
        {"*.*Bytes*", {"bytes", UNIT_BYTES, AMOUNT_DECIMALS}},
        {"*.MaxMallocUsage", {"bytes", UNIT_BYTES, AMOUNT_DECIMALS}},
        {"*MaxRSS", {"bytes", UNIT_BYTES, AMOUNT_DECIMALS}},
    };
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (fnmatch(kinds[i].key, key, 0) == 0)
            return kinds[i].kind;
    return (CounterKind){"count", UNIT_COUNT, AMOUNT_DECIMALS};
}
