#include "write/lnt.h"

#include <inttypes.h>
#include <stdlib.h>
#include <time.h>

#include "base/json.h"
#include "base/map.h"
#include "model/stored.h"

/* The width of a test's name in LNT's database, and LNT's status for a failure. */
enum { LONGEST_NAME = 256, LNT_FAIL = 1 };

static const struct {
    const char *name, *nts_field;
} roles[LNT_ROLE_COUNT] = {
    [LNT_TIME] = {"time", "compile_time"},
    [LNT_MEMORY] = {"memory", "mem_bytes"},
    [LNT_SIZE] = {"size", "code_size"},
    [LNT_RATE] = {"rate", "score"},
    [LNT_COUNT] = {"count", ""},
    [LNT_STATUS] = {"status", "compile_status"},
    [LNT_ORDER] = {"order", "llvm_project_revision"},
};

void lnt_run_init(LntRun *run)
{
    *run = (LntRun){0};
    for (LntRole role = 0; role < LNT_ROLE_COUNT; role++)
        run->fields[role] = roles[role].nts_field;
}

void lnt_run_release(LntRun *run)
{
    free(run->machine_info.items);
    free(run->run_info.items);
    arena_release(&run->arena);
}

static bool split(LntRun *run, const char *assignment, LntPair *pair, Error *error)
{
    const char *equals = strchr(assignment, '=');
    if (!equals || equals == assignment)
        return FAIL(error, "'%s' is not KEY=VALUE", assignment);
    *pair =
        (LntPair){arena_copy(&run->arena, assignment, (size_t)(equals - assignment)), equals + 1};
    return true;
}

static bool is_reserved(const char *key)
{
    static const char *const reserved[] = {"name", "id", "start_time", "end_time"};
    return string_index(key, reserved, COUNT_OF(reserved)) >= 0;
}

bool lnt_set_field(LntRun *run, const char *assignment, Error *error)
{
    LntPair pair;
    if (!split(run, assignment, &pair, error))
        return false;
    const char *names[LNT_ROLE_COUNT];
    for (LntRole role = 0; role < LNT_ROLE_COUNT; role++)
        names[role] = roles[role].name;
    int role = string_index(pair.key, names, LNT_ROLE_COUNT);
    if (role < 0) {
        Buffer list = {0};
        buffer_add_list(&list, names, LNT_ROLE_COUNT);
        error_format(error, "'%s' is not one of %s", pair.key, buffer_string(&list));
        buffer_release(&list);
        return false;
    }
    if (is_reserved(pair.value) || (!*pair.value && role >= LNT_STATUS))
        return FAIL(error, "'%s' cannot be the field for %s", pair.value, pair.key);
    run->fields[role] = pair.value;
    return true;
}

static bool add_info(LntRun *run, LntPairs *pairs, const char *assignment, Error *error)
{
    LntPair pair;
    if (!split(run, assignment, &pair, error))
        return false;
    bool is_taken = is_reserved(pair.key) || string_is(pair.key, run->fields[LNT_ORDER]);
    for (size_t i = 0; i < pairs->count; i++)
        is_taken |= string_is(pairs->items[i].key, pair.key);
    if (is_taken)
        return FAIL(error, "the report has a '%s' already", pair.key);
    VECTOR_PUSH(*pairs, pair);
    return true;
}

bool lnt_add_machine_info(LntRun *run, const char *assignment, Error *error)
{
    return add_info(run, &run->machine_info, assignment, error);
}

bool lnt_add_run_info(LntRun *run, const char *assignment, Error *error)
{
    return add_info(run, &run->run_info, assignment, error);
}

static JobStatus gap_status(const Cell *cell)
{
    return string_is(cell->measure->pass, GAP_PASS) ? gap_metric_status(cell->measure->metric)
                                                    : JOB_OK;
}

static LntRole role_of(const Cell *cell)
{
    static const LntRole by_unit[] = {[UNIT_SECONDS] = LNT_TIME,
                                      [UNIT_BYTES] = LNT_MEMORY,
                                      [UNIT_COUNT] = LNT_COUNT,
                                      [UNIT_RATE] = LNT_RATE};
    const Measure *measure = cell->measure;
    if (gap_status(cell) != JOB_OK)
        return LNT_STATUS;
    bool is_output = measure->traits.flags & TRAIT_OUTPUT;
    return measure->unit == UNIT_BYTES && is_output ? LNT_SIZE : by_unit[measure->unit];
}

bool lnt_check(const LntRun *run, const Table *table, Error *error)
{
    if (!table->cells.count)
        return FAIL(error, "no data: the input has no values for those keys; try --by module,pass");
    size_t counts[LNT_ROLE_COUNT] = {0};
    for (size_t i = 0; i < table->cells.count; i++)
        counts[role_of(&table->cells.items[i])] += table->cells.items[i].mean != AMOUNT_ABSENT;
    bool has_values = false;
    for (LntRole role = 0; role < LNT_STATUS; role++) {
        if (string_is(run->fields[role], run->fields[LNT_STATUS]))
            return FAIL(error, "'%s' cannot be the field for both %s and status", run->fields[role],
                        roles[role].name);
        has_values |= counts[role] && *run->fields[role];
        if (counts[role] && !*run->fields[role])
            message_print("warning: left out %zu %s%s, for want of a field in the suite; name one "
                          "with --field %s=NAME",
                          counts[role], roles[role].name, text_plural(counts[role]),
                          roles[role].name);
    }
    return has_values || FAIL(error, "no data: nothing in the input has a field in the suite");
}

/* A name that is too long keeps its beginning, and is told from others by a hash. It is FNV-1a,
 * and must stay so: servers hold tests' histories under these names. */
static void shorten(Buffer *name)
{
    if (name->length <= LONGEST_NAME)
        return;
    uint64_t hash = UINT64_C(14695981039346656037);
    for (size_t i = 0; i < name->length; i++)
        hash = (hash ^ (unsigned char)name->bytes[i]) * UINT64_C(1099511628211);
    size_t kept = LONGEST_NAME - sizeof "0123456789abcdef";
    while (((unsigned char)name->bytes[kept] & 0xC0) == 0x80)
        kept--;
    buffer_truncate(name, kept);
    buffer_format(name, "~%016" PRIx64, hash);
}

/* "MODULE: FILE: PASS.METRIC: ENTITY", of the keys that there are. */
static void set_test_name(Buffer *name, const Table *table, const Cell *cell)
{
    buffer_truncate(name, 0);
    for (Key key = KEY_MODULE; key <= KEY_PASS; key++) {
        const char *part = table_key(table, cell, key);
        if (part && *part && !string_is(part, ".")) {
            buffer_add_utf8(name, part);
            buffer_add_string(name, key == KEY_PASS ? "." : ": ");
        }
    }
    buffer_add_utf8(name, cell->measure->metric);
    const char *entity = table_key(table, cell, KEY_ENTITY);
    if (entity && *entity) {
        buffer_add_string(name, ": ");
        buffer_add_utf8(name, entity);
    }
    shorten(name);
}

/* Where work is missing. */
typedef struct {
    Map places;
    bool is_anywhere;
} Gaps;

typedef struct {
    const char *module, *file;
} Place;

static Place place_of(const Table *table, const Cell *cell)
{
    return (Place){table_key(table, cell, KEY_MODULE), table_key(table, cell, KEY_FILE)};
}

static void find_gaps(Gaps *gaps, const Table *table)
{
    for (size_t i = 0; i < table->cells.count; i++) {
        const Cell *cell = &table->cells.items[i];
        Place place = place_of(table, cell);
        /* A repetition that failed takes nothing from the others. */
        if (gap_status(cell) == JOB_OK || gap_status(cell) == JOB_RUN_FAILED)
            continue;
        map_get(&gaps->places, MAP_KEY(place), 1);
        gaps->is_anywhere |= place.module && !*place.module;
    }
}

/* Writes a sample for each repetition that has a value: that value, or else a failure. */
static void put_samples(FILE *out, const char *field, const Amount *samples, size_t count,
                        bool are_failures)
{
    fputs(", ", out);
    json_put_string(out, field);
    fputs(": [", out);
    for (size_t i = 0, written = 0; i < count; i++) {
        if (samples[i] != AMOUNT_ABSENT) {
            fputs(written++ ? ", " : "", out);
            json_put_amount(out, are_failures ? LNT_FAIL * AMOUNT_ONE : samples[i]);
        }
    }
    fputc(']', out);
}

static void put_tests(FILE *out, const LntRun *run, const Table *table)
{
    Gaps gaps = {0};
    Buffer name = {0};
    find_gaps(&gaps, table);
    for (size_t i = 0, written = 0; i < table->cells.count; i++) {
        const Cell *cell = &table->cells.items[i];
        LntRole role = role_of(cell);
        Place place = place_of(table, cell);
        if (!*run->fields[role] || cell->mean == AMOUNT_ABSENT)
            continue;
        set_test_name(&name, table, cell);
        json_put_string_member(out, written++ ? ",\n    {" : "\n    {", "name", name.bytes);
        if (role != LNT_STATUS)
            put_samples(out, run->fields[role], cell->samples, table->sample_count, false);
        if (role == LNT_STATUS || gaps.is_anywhere || map_find(&gaps.places, MAP_KEY(place)))
            put_samples(out, run->fields[LNT_STATUS], cell->samples, table->sample_count, true);
        fputc('}', out);
    }
    map_release(&gaps.places);
    buffer_release(&name);
}

static void put_pair(FILE *out, const char *before, const char *key, const char *value)
{
    fputs(before, out);
    json_put_string(out, key);
    fputs(": ", out);
    json_put_string(out, value);
}

static void put_pairs(FILE *out, const LntPairs *pairs)
{
    for (size_t i = 0; i < pairs->count; i++)
        put_pair(out, ", ", pairs->items[i].key, pairs->items[i].value);
}

/* In UTC, as LNT's own clients write it. */
static void put_time(FILE *out, const char *key, int64_t microseconds)
{
    time_t seconds = (time_t)(microseconds / 1000000);
    struct tm parts;
    char text[sizeof "2026-12-25T00:00:00"];
    if (microseconds > 0 && gmtime_r(&seconds, &parts) &&
        strftime(text, sizeof text, "%Y-%m-%dT%H:%M:%S", &parts))
        put_pair(out, ", ", key, text);
}

void lnt_write(FILE *out, const LntRun *run, const Table *table)
{
    put_pair(out, "{\n  \"format_version\": \"2\",\n  \"machine\": {", "name", run->machine);
    put_pairs(out, &run->machine_info);
    put_pair(out, "},\n  \"run\": {", run->fields[LNT_ORDER], run->order);
    put_time(out, "start_time", run->start);
    put_time(out, "end_time", run->end);
    put_pairs(out, &run->run_info);
    fputs("},\n  \"tests\": [", out);
    put_tests(out, run, table);
    fputs("\n  ]\n}\n", out);
}
