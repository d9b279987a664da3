#include "read/counters.h"

#include "base/scanner.h"

#define TIMER_PREFIX "time."
#define JOB_TIMER_PREFIX TIMER_PREFIX "swift-"

typedef struct CounterKey {
    const Series *series;
    int decimals;
    int watched; /* an index, or -1 */
} CounterKey;

static const struct {
    const char *suffix, *metric;
    Unit unit;
} timer_readings[] = {
    {".wall", "wall", UNIT_SECONDS}, {".user", "user", UNIT_SECONDS},
    {".sys", "sys", UNIT_SECONDS},   {".instr", "instructions", UNIT_COUNT},
    {".mem", "mem", UNIT_BYTES},
};

static CounterKey describe(const Counters *counters, Reader *reader, const char *key)
{
    CounterKind kind = catalogue_counter_kind(key);
    Text pass = text_of(key);
    for (size_t i = 0; string_starts_with(key, TIMER_PREFIX) && i < COUNT_OF(timer_readings); i++) {
        size_t around = strlen(TIMER_PREFIX) + strlen(timer_readings[i].suffix);
        if (strlen(key) > around && string_ends_with(key, timer_readings[i].suffix)) {
            kind = (CounterKind){timer_readings[i].metric, timer_readings[i].unit, AMOUNT_DECIMALS};
            pass = (Text){key + strlen(TIMER_PREFIX), strlen(key) - around};
        }
    }

    Buffer escaped = {0};
    buffer_add_escaped(&escaped, pass, '/');
    SeriesName name = {.producer = counters->producer,
                       .pass = buffer_string(&escaped),
                       .metric = kind.metric,
                       .unit = kind.unit};
    CounterKey described = {registry_series(reader->build->registry, &name), kind.decimals, -1};
    buffer_release(&escaped);
    for (int i = 0; i < MOST_WATCHED_KEYS && counters->watched[i]; i++)
        if (string_is(key, counters->watched[i]))
            described.watched = i;
    return described;
}

/* Takes the job's own name out of "time.swift-frontend.MODULE-INPUT-TRIPLE-OUT-OPT.wall". */
static Text without_job_name(Buffer *name, Text key)
{
    const char *end = key.bytes + key.length;
    const char *first_dot =
        memchr(key.bytes + strlen(TIMER_PREFIX), '.', key.length - strlen(TIMER_PREFIX));
    if (!first_dot)
        return key;
    const char *last_dot = end - 1;
    while (*last_dot != '.')
        last_dot--;
    buffer_truncate(name, 0);
    buffer_add(name, (Text){key.bytes, (size_t)(first_dot - key.bytes)});
    buffer_add(name, (Text){last_dot, (size_t)(end - last_dot)});
    return buffer_text(name);
}

static const CounterKey *find_key(Counters *counters, Reader *reader, Text key)
{
    if (text_starts_with(key, JOB_TIMER_PREFIX))
        key = without_job_name(&counters->name, key);
    CounterKey *found = map_get(&counters->keys, key, sizeof *found);
    if (!found->series)
        *found =
            describe(counters, reader, arena_copy(&counters->keys.arena, key.bytes, key.length));
    return found;
}

bool counters_read(Counters *counters, Reader *reader, Amount watched[MOST_WATCHED_KEYS])
{
    for (int i = 0; i < MOST_WATCHED_KEYS; i++)
        watched[i] = AMOUNT_ABSENT;
    Scanner scanner;
    scanner_init(&scanner, &reader->source, &reader->error);
    /* Both compilers can append one object after another. */
    do {
        scanner_enter(&scanner, '{');
        for (Text text; scanner_key(&scanner, &text);) {
            const CounterKey *key = find_key(counters, reader, text);
            Amount value;
            if (!scanner_number(&scanner, key->decimals, &value))
                break;
            reader_add(reader, key->series, value);
            if (key->watched >= 0)
                watched[key->watched] = merge_values(MERGE_SUM, watched[key->watched], value);
        }
    } while (scanner_peek(&scanner) == '{');
    bool ok = scanner_finish(&scanner);
    scanner_release(&scanner);
    return ok;
}

void counters_release(Counters *counters)
{
    map_release(&counters->keys);
    buffer_release(&counters->name);
}
