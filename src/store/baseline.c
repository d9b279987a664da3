#include "store/baseline.h"

#include <stdlib.h>

#include "store/counter_key.h"

/* Stands for the module in "*.PASS.METRIC[UNIT]", whose pass may have any number of dots. */
#define ALL_MODULES "*."
#define TIME_UNIT "us"

void baseline_put(Baseline *baseline, Text name, int64_t epoch, Amount value)
{
    BaselineRow *row = map_get(&baseline->by_name, name, sizeof *row);
    if (!row->name) {
        row->name = arena_copy(&baseline->by_name.arena, name.bytes, name.length);
        VECTOR_PUSH(baseline->rows, row);
    } else if (row->epoch > epoch) {
        return;
    }
    row->epoch = epoch;
    row->value = value;
}

BaselineRow *baseline_find(const Baseline *baseline, const char *name)
{
    return map_find(&baseline->by_name, text_of(name));
}

static int row_order(const void *left, const void *right)
{
    return strcmp((*(BaselineRow *const *)left)->name, (*(BaselineRow *const *)right)->name);
}

void baseline_sort(Baseline *baseline)
{
    VECTOR_SORT(baseline->rows, row_order);
}

void baseline_release(Baseline *baseline)
{
    free(baseline->rows.items);
    map_release(&baseline->by_name);
    *baseline = (Baseline){0};
}

BaselineUpdate baseline_update(BaselineRow *row, Amount value, int64_t now)
{
    if (row->epoch > now)
        return BASELINE_IS_NEWER;
    if (row->value == value)
        return BASELINE_SAME;
    row->epoch = now;
    row->value = value;
    return BASELINE_CHANGED;
}

/* The first dot, or the end, that no backslash protects. */
static const char *part_end(const char *at)
{
    while (*at && *at != '.')
        at += at[0] == '\\' && at[1] ? 2 : 1;
    return at;
}

static const char *unescaped(const char *at, const char *end, Arena *arena)
{
    char *copy = arena_alloc(arena, (size_t)(end - at) + 1);
    for (char *out = copy; at < end; at++) {
        at += *at == '\\' && at + 1 < end;
        *out++ = *at;
    }
    return copy;
}

static void add_part(Buffer *out, const char *part)
{
    for (const char *at = part; *at; at++) {
        if (strchr(".*\\", *at))
            buffer_add_char(out, '\\');
        buffer_add_char(out, *at);
    }
}

/* Every key of Swift's has a dot, and only a timer's ends as one does. */
static bool has_module(const char *name)
{
    const char *dot = part_end(name);
    if (!*dot || string_starts_with(name, ALL_MODULES))
        return false;
    return strchr(dot + 1, '.') &&
           (!counter_key_ends_as_timer(name) || string_starts_with(dot + 1, TIMER_PREFIX));
}

bool baseline_is_grouped(const Baseline *baseline)
{
    size_t with_module = 0;
    for (size_t i = 0; i < baseline->rows.count; i++)
        with_module += has_module(baseline->rows.items[i]->name);
    return with_module * 2 > baseline->rows.count;
}

/* Reads "PASS.METRIC[UNIT]". */
static bool read_spelled_out(const char *name, BaselineMeaning *meaning, Arena *arena)
{
    const char *bracket = strrchr(name, '[');
    if (!bracket || !string_ends_with(bracket, "]") ||
        !unit_parse(arena_copy(arena, bracket + 1, strlen(bracket) - 2), &meaning->unit))
        return false;
    const char *last_dot = NULL;
    for (const char *dot = part_end(name); dot < bracket; dot = part_end(dot + 1))
        last_dot = dot;
    if (!last_dot || last_dot + 1 == bracket)
        return false;
    meaning->pass = arena_copy(arena, name, (size_t)(last_dot - name));
    meaning->metric = unescaped(last_dot + 1, bracket, arena);
    return true;
}

static void read_key(const char *key, BaselineMeaning *meaning, Arena *arena)
{
    Buffer scratch = {0};
    Buffer pass = {0};
    Text general = counter_key_without_job(text_of(key), &scratch);
    CounterKind kind = counter_key_read(general.bytes, &pass);
    meaning->is_of_one_job = general.length < strlen(key);
    meaning->pass = arena_copy(arena, buffer_string(&pass), pass.length);
    meaning->metric = kind.metric;
    meaning->unit = (ScaledUnit){kind.unit, kind.unit == UNIT_SECONDS ? MICROSECOND : AMOUNT_ONE};
    buffer_release(&scratch);
    buffer_release(&pass);
}

BaselineMeaning baseline_name_read(const char *name, bool is_grouped, Arena *arena)
{
    BaselineMeaning meaning = {0};
    const char *dot = part_end(name);
    if (is_grouped && *dot)
        meaning.module = unescaped(name, dot, arena);
    if (meaning.module || string_starts_with(name, ALL_MODULES))
        name = dot + 1;
    if (!read_spelled_out(name, &meaning, arena))
        read_key(name, &meaning, arena);
    return meaning;
}

static bool reads_as(const char *name, const BaselineMeaning *wanted, Arena *arena)
{
    if (text_trimmed(text_of(name)).length != strlen(name))
        return false;
    BaselineMeaning found = baseline_name_read(name, has_module(name), arena);
    return string_order(found.module, wanted->module) == 0 && string_is(found.pass, wanted->pass) &&
           string_is(found.metric, wanted->metric) && found.unit.base == wanted->unit.base;
}

const char *baseline_name_spell(const char *module, const char *pass, const char *metric, Unit unit,
                                Arena *arena)
{
    const BaselineMeaning wanted = {module, pass, metric, .unit.base = unit};
    Buffer prefix = {0};
    Buffer key = {0};
    if (module) {
        add_part(&prefix, module);
        buffer_add_char(&prefix, '.');
    }
    const char *name = counter_key_spell(&key, pass, metric, unit)
                           ? arena_format(arena, "%s%s", buffer_string(&prefix), key.bytes)
                           : NULL;
    if (!name || !reads_as(name, &wanted, arena)) {
        buffer_truncate(&key, 0);
        add_part(&key, metric);
        name =
            arena_format(arena, "%s%s.%s[%s]", module ? prefix.bytes : ALL_MODULES, pass,
                         buffer_string(&key), unit == UNIT_SECONDS ? TIME_UNIT : unit_name(unit));
    }
    buffer_release(&prefix);
    buffer_release(&key);
    return reads_as(name, &wanted, arena) ? name : NULL;
}
