#include "compilers/llvm/counters.h"

#include <stdlib.h>

#include "base/scanner.h"
#include "compilers/llvm/llvm.h"
#include "store/counter_key.h"

typedef struct CounterKey {
    const Series *series;
    int decimals;
    int watched; /* an index, or -1 */
    bool is_cut_to_microseconds;
    Text name;
    /* Files list their keys in much the same order, so the one that followed last time is tried
     * first. */
    struct CounterKey *next;
} CounterKey;

static CounterKey describe(Counters *counters, Reader *reader, const char *key)
{
    bool is_scripted = reader->reads_as_script && !string_is(counters->producer, PRODUCER_LLVM);
    Buffer scratch = {0};
    Buffer pass = {0};
    CounterKind kind =
        counter_key_read(counter_key_without_job(text_of(key), &scratch).bytes, &pass);
    SeriesName name = {.producer = counters->producer,
                       .pass = buffer_string(&pass),
                       .metric = kind.metric,
                       .stack = is_scripted ? key : NULL,
                       .unit = kind.unit};
    CounterKey described = {registry_series(reader->build->registry, &name),
                            kind.decimals,
                            -1,
                            is_scripted && kind.unit == UNIT_SECONDS &&
                                kind.decimals == AMOUNT_DECIMALS,
                            text_of(key),
                            NULL};
    buffer_release(&scratch);
    buffer_release(&pass);
    for (int i = 0; i < MOST_WATCHED_KEYS && counters->watched[i]; i++)
        if (string_is(key, counters->watched[i]))
            described.watched = i;
    return described;
}

static CounterKey *find_key(Counters *counters, Reader *reader, Text key)
{
    if (text_starts_with(key, JOB_TIMER_PREFIX) && !reader->reads_as_script)
        key = counter_key_without_job(key, &counters->name);
    CounterKey *found = map_get(&counters->keys, key, sizeof *found);
    if (!found->series)
        *found =
            describe(counters, reader, arena_copy(&counters->keys.arena, key.bytes, key.length));
    return found;
}

/* The time that was just scanned, as the script has it: a million times the nearest double, less
 * the fraction. That makes 248 microseconds of 0.000249, which only the digits can tell. */
static Amount cut_to_microseconds(const Scanner *scanner, Amount time)
{
    if (amount_magnitude(time) > INT64_MAX)
        return time;
    int64_t rest = (int64_t)time % (int64_t)MICROSECOND;
    if (rest || !time)
        return time - rest;
    const char *first = scanner->at;
    while (first > scanner->source->bytes && strchr("0123456789.eE+-", first[-1]))
        first--;
    return (int64_t)(1e6 * strtod(first, NULL)) * MICROSECOND;
}

bool counters_read(Counters *counters, Reader *reader, Amount watched[MOST_WATCHED_KEYS])
{
    for (int i = 0; i < MOST_WATCHED_KEYS; i++)
        watched[i] = AMOUNT_ABSENT;
    Scanner scanner;
    scanner_init(&scanner, &reader->source, &reader->error);
    CounterKey start = {0};
    CounterKey *key = &start;
    /* Both compilers can append one object after another. */
    do {
        scanner_enter(&scanner, '{');
        for (Text text; scanner_key(&scanner, &text);) {
            if (!key->next || !text_equals(key->next->name, text))
                key->next = find_key(counters, reader, text);
            key = key->next;
            Amount value;
            if (!scanner_number(&scanner, key->decimals, &value))
                break;
            if (key->is_cut_to_microseconds)
                value = cut_to_microseconds(&scanner, value);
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
