/* The counters of `perf stat -x` and `perf stat -j`, each a metric of one pass. */
#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <strings.h>

#include "base/json.h"
#include "compilers/perf/event.h"
#include "compilers/perf/perf.h"
#include "read/profile.h"

/* This is not CSV: nothing is quoted, and an event may hold the separator. Before the value there
 * may be a time, a CPU or a thread; after the event, a cgroup and a deviation. */
#define COUNTER(separator, marks)                                                         \
    "(.{0,200}?" separator ")?? *(<not [a-z]+>|\\d+(?:[" marks "]\\d+)?)" separator       \
    "([A-Za-z]*)" separator "([A-Za-z][^/" separator "]*(?:/[^/]*/[A-Za-z]*)?)" separator \
    "(?:[^" separator "]*" separator "){0,2}?\\d+" separator "(\\d+(?:[" marks            \
    "]\\d+)?(?:" separator ".*)?) *$"
#define COUNTER_LINE "^(?|" COUNTER(",", ".") "|" COUNTER(";", ".,") "|" COUNTER("\\t", ".,") ")"
/* Old versions end a line at the event, and the oldest have no field for the unit. */
#define SHORT_LINE                                                            \
    "^() *(<not "                                                             \
    "[a-z]+>|\\d+(?:\\.\\d+)?)[,;\\t](?:([A-Za-z]*)[,;\\t])?([A-Za-z][\\w:./" \
    "=-]*)(?:[,;\\t][\\d.]+%)?() *$"
#define USUAL_EVENT \
    "^(?:task-clock|cpu-clock|cycles|instructions|branches|page-faults|cache-[a-z]+)\\b"
enum { FIELD_PLACE, FIELD_VALUE, FIELD_UNIT, FIELD_EVENT, FIELD_SHARE, FIELD_COUNT };
#define INTERVAL "^ *\\d+[.,]\\d+[,;\\t]"
/* A second figure derived from the counter on the line before. */
#define DERIVED_LINE "^[^,;\\t]*(?:[,;\\t][^,;\\t]*){0,3}?[,;\\t]{4}"
/* In some locales 151.71 is written 151,71, and the share of the time counted is 100,00. */
#define SPLIT_SHARE "^\\d+,\\d\\d,(?:\\d+,\\d+,|,|$)"

enum {
    IS_COUNTER,
    IS_INTERVAL,
    IS_DERIVED,
    IS_SPLIT_SHARE,
    IS_SHORT,
    IS_USUAL_EVENT,
    PATTERN_COUNT
};
/* Room for the longest path of a cgroup. */
enum { LONGEST_LINE = 8192 };
/* In per cent. Events that take turns at the hardware each get more of a run than this. */
#define SLIVER 20.0

typedef struct {
    const char *event;
    Unit unit;
    /* The second is the part of the first that was scaled up from a sliver of the run. */
    Amount value, scaled;
} Counter;

typedef struct {
    Pattern *const *patterns;
    Lines lines;
    VECTOR(Counter *) counters;
    /* The counters of each event by unit, and how many have each name but for its modifiers. */
    Map by_event, counts_by_base;
    /* Since "# started on". Rows without a time are then a summary of those with one. */
    bool has_intervals;
    /* A short line among them was cut. */
    bool has_long_lines;
    Arena arena;
} Stat;

static bool is_json(Text line)
{
    return text_starts_with(text_trimmed(line), "{");
}

static bool identify(Reader *reader)
{
    static const char *const expressions[PATTERN_COUNT] = {COUNTER_LINE, INTERVAL,   DERIVED_LINE,
                                                           SPLIT_SHARE,  SHORT_LINE, USUAL_EVENT};
    Pattern **patterns = reader->state;
    for (size_t i = 0; i < PATTERN_COUNT && !patterns[i]; i++)
        patterns[i] = pattern_new_builtin(expressions[i]);
    Text rest = source_window(&reader->source);
    Text line = perf_next_line(&rest);
    if (reader->is_reading_part || line.length > 1000)
        return false;
    if (is_json(line))
        return memmem(line.bytes, line.length, "\"counter-value\"", 15);
    bool is_named = reader->file->is_named;
    bool has_preamble = string_starts_with(reader->source.bytes, "# started on");
    Text fields[FIELD_COUNT];
    if (!pattern_capture(patterns[IS_COUNTER], line, fields, FIELD_COUNT))
        return (is_named && has_preamble) ||
               ((is_named || has_preamble) &&
                pattern_capture(patterns[IS_SHORT], line, fields, FIELD_COUNT) &&
                pattern_capture(patterns[IS_USUAL_EVENT], fields[FIELD_EVENT], NULL, 0));
    /* Another program's table could have such a row, but hardly with these decimals. */
    return is_named || has_preamble || text_starts_with(fields[FIELD_SHARE], "100.00");
}

static bool parse_value(Stat *stat, Text text, const char *unit_text, Counter *counter)
{
    ScaledUnit unit;
    if (!unit_parse(strcasecmp(unit_text, "msec") == 0 ? "ms" : unit_text, &unit))
        unit = (ScaledUnit){UNIT_COUNT, AMOUNT_ONE};
    char *number = arena_copy(&stat->arena, text.bytes, text.length);
    char *comma = strchr(number, ',');
    if (comma)
        *comma = '.';
    counter->unit = unit.base;
    return (amount_parse(number, &counter->value) && unit_convert(unit, &counter->value)) ||
           lines_fail(&stat->lines, "expected a counter's value, found '%.40s'", number);
}

static void add_counter(Stat *stat, const Text *fields, bool is_interval, double share)
{
    Text event = fields[FIELD_EVENT];
    Text unit = fields[FIELD_UNIT];
    Text base = perf_event_base(event);
    /* Without a unit, a clock is in milliseconds if it has decimals, and else is the raw count. */
    if (!unit.length && (text_is(base, "task-clock") || text_is(base, "cpu-clock")))
        unit = text_of(strspn(fields[FIELD_VALUE].bytes, "0123456789") < fields[FIELD_VALUE].length
                           ? "ms"
                           : "ns");
    Counter added;
    stat->has_intervals |= is_interval;
    /* "<not supported>" and "<not counted>" are not zero. */
    if (is_interval != stat->has_intervals || text_starts_with(fields[FIELD_VALUE], "<not ") ||
        !parse_value(stat, fields[FIELD_VALUE], arena_copy(&stat->arena, unit.bytes, unit.length),
                     &added))
        return;
    Counter *counter = map_get(&stat->by_event, event, sizeof(Counter[UNIT_RATE + 1]));
    counter += added.unit;
    counter->value = merge_values(MERGE_SUM, counter->value, added.value);
    if (share > 0 && share < SLIVER)
        counter->scaled = merge_values(MERGE_SUM, counter->scaled, added.value);
    if (counter->event)
        return;
    counter->event = arena_copy(&stat->arena, event.bytes, event.length);
    if (stat->counters.count == PERF_MOST_EVENTS)
        lines_fail(&stat->lines, PERF_TOO_MANY_EVENTS);
    counter->unit = added.unit;
    ++*(size_t *)map_get(&stat->counts_by_base, perf_event_base(event), sizeof(size_t));
    VECTOR_PUSH(stat->counters, counter);
}

static Text member_text(const json_t *object, const char *key)
{
    const char *string = json_string_value(json_object_get(object, key));
    return text_of(string ? string : "");
}

static void read_json_line(Stat *stat, Text line)
{
    json_error_t problem;
    json_t *object = json_loadb(line.bytes, line.length, 0, &problem);
    const Text fields[FIELD_COUNT] = {[FIELD_VALUE] = member_text(object, "counter-value"),
                                      [FIELD_UNIT] = member_text(object, "unit"),
                                      [FIELD_EVENT] = member_text(object, "event")};
    if (!object)
        lines_fail(&stat->lines, "%s", problem.text);
    else if (fields[FIELD_EVENT].length)
        add_counter(stat, fields, json_object_get(object, "interval"),
                    json_number_value(json_object_get(object, "pcnt-running")));
    else if (json_object_get(object, "counter-value"))
        lines_fail(&stat->lines, "a counter has no event");
    json_decref(object);
}

static bool is_like(const Stat *stat, size_t pattern, Text text)
{
    return pattern_capture(stat->patterns[pattern], text, NULL, 0);
}

static void read_line(Stat *stat, Text line)
{
    Text fields[FIELD_COUNT];
    if (perf_is_remark(line)) {
        stat->has_intervals &= !text_starts_with(line, "# started on");
    } else if (line.length > LONGEST_LINE) {
        lines_fail(&stat->lines, "a line of `perf stat` is longer than %d bytes", LONGEST_LINE);
    } else if (is_json(line)) {
        read_json_line(stat, line);
    } else if (!pattern_capture(stat->patterns[IS_COUNTER], line, fields, FIELD_COUNT)) {
        if (!stat->has_long_lines &&
            pattern_capture(stat->patterns[IS_SHORT], line, fields, FIELD_COUNT))
            add_counter(stat, fields, false, 0);
        else if (!is_like(stat, IS_DERIVED, line))
            lines_fail(&stat->lines,
                       "expected a counter as `perf stat -x, -o FILE` writes them, found '%.60s'",
                       line.bytes);
    } else if (is_like(stat, IS_SPLIT_SHARE, fields[FIELD_SHARE]) ||
               (fields[FIELD_SHARE].bytes[-1] == ',' && strstr(line.bytes, ",100,00,"))) {
        lines_fail(&stat->lines, "commas both separate fields and mark decimals; run perf with "
                                 "LC_ALL=C, or with -x';'");
    } else {
        stat->has_long_lines = true;
        add_counter(stat, fields, is_like(stat, IS_INTERVAL, fields[FIELD_PLACE]),
                    fmax(strtod(fields[FIELD_SHARE].bytes, NULL), DBL_MIN));
    }
}

/* An event keeps its modifiers only where they tell it from another. */
static const char *metric_of(Stat *stat, const Counter *counter)
{
    Text base = perf_event_base(text_of(counter->event));
    const size_t *count = map_get(&stat->counts_by_base, base, sizeof *count);
    return *count > 1 ? counter->event : arena_copy(&stat->arena, base.bytes, base.length);
}

static ReadResult read_file(Reader *reader)
{
    Stat stat = {.patterns = reader->state};
    Job *job = profile_begin_job(reader, PRODUCER_PERF_STAT);
    lines_init(&stat.lines, &reader->source, &reader->error);
    for (Text line; profile_next_line(&stat.lines, &line);)
        read_line(&stat, line);
    bool ok = lines_finish(&stat.lines);
    for (size_t i = 0; ok && i < stat.counters.count; i++) {
        const Counter *counter = stat.counters.items[i];
        SeriesName name = {.producer = PRODUCER_PERF_STAT,
                           .pass = PERF_STAT_PASS,
                           .metric = metric_of(&stat, counter),
                           .unit = counter->unit};
        reader_add(reader, reader_series(reader, &name), counter->value);
        name.metric = arena_format(&stat.arena, "%s" SCALED_SUFFIX, name.metric);
        if (counter->scaled)
            reader_add(reader, reader_series(reader, &name), counter->scaled);
    }
    reader_store(reader, job);
    free(stat.counters.items);
    map_release(&stat.by_event);
    map_release(&stat.counts_by_base);
    arena_release(&stat.arena);
    return ok ? READ_DONE : READ_DAMAGED;
}

static void release(void *state)
{
    for (size_t i = 0; i < PATTERN_COUNT; i++)
        pattern_free(((Pattern **)state)[i]);
}

const Format perf_stat_format = {
    .description = "`perf stat` with -x or -j",
    .state_size = PATTERN_COUNT * sizeof(Pattern *),
    .identify = identify,
    .read = read_file,
    .release = release,
};
