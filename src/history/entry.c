#include "history/entry.h"

#include <stdlib.h>

enum { FORMAT = 1, DIGITS = 12 };

static json_t *begin_entry(const HistorySeries *series)
{
    return json_pack("{si ss so so}", "format", FORMAT, "series", series->id, "build",
                     json_text(series->build), "setup", json_text(series->setup));
}

static const char *end_entry(json_t *entry, Arena *arena)
{
    char *text = memory_check(json_dumps(entry, JSON_COMPACT | JSON_REAL_PRECISION(DIGITS)));
    const char *line = arena_format(arena, "%s", text);
    free(text);
    json_decref(entry);
    return line;
}

const char *entry_of_batch(const HistorySeries *series, const char *base, const Batch *batch,
                           Arena *arena)
{
    json_t *entry = begin_entry(series);
    if (batch->compiler)
        json_object_set_new(entry, "compiler", json_text(batch->compiler));
    json_object_set_new(entry, "base", json_string(base));
    for (Cost cost = 0; cost < COST_COUNT; cost++) {
        if (!batch->percents[cost].count)
            continue;
        json_t *rounds = json_array();
        for (size_t i = 0; i < batch->percents[cost].count; i++)
            json_array_append_new(rounds, json_real(batch->percents[cost].items[i]));
        json_object_set_new(entry, cost_name(cost),
                            json_pack("{sf so}", "old", batch->bases[cost], "delta_pct", rounds));
    }
    if (batch->is_partial)
        json_object_set_new(entry, "partial", json_true());
    if (batch->is_unpaired)
        json_object_set_new(entry, "unpaired", json_true());
    if (batch->cause)
        json_object_set_new(entry, "cause", json_text(batch->cause));
    return end_entry(entry, arena);
}

const char *entry_of_failure(const HistorySeries *series, const char *failure, Arena *arena)
{
    json_t *entry = begin_entry(series);
    json_object_set_new(entry, "failed", json_string(failure));
    return end_entry(entry, arena);
}

typedef struct {
    Tracks *tracks;
    const Commits *commits;
    /* Of each commit, by its name. */
    Map places;
    Arena *arena;
} Reading;

/* Its strings are the document's. */
typedef struct {
    HistorySeries series;
    const char *base, *failure;
    Batch batch;
} Entry;

static bool unpack_cost(json_t *figures, Cost cost, Batch *batch, Error *error)
{
    json_t *rounds = NULL;
    if (json_unpack(figures, "{sF so}", "old", &batch->bases[cost], "delta_pct", &rounds) ||
        !json_array_size(rounds))
        return FAIL(error, "\"%s\" needs \"old\" and a list \"delta_pct\"", cost_name(cost));
    for (size_t i = 0; i < json_array_size(rounds); i++) {
        const json_t *round = json_array_get(rounds, i);
        if (!json_is_number(round) || json_number_value(round) <= -100)
            return FAIL(error, "a change in \"%s\" is not a number above -100", cost_name(cost));
        VECTOR_PUSH(batch->percents[cost], json_number_value(round));
    }
    return true;
}

static bool unpack(json_t *document, Entry *entry, Error *error)
{
    HistorySeries *series = &entry->series;
    Batch *batch = &entry->batch;
    json_error_t problem;
    int is_partial = false;
    int is_unpaired = false;
    json_int_t format = json_integer_value(json_object_get(document, "format"));
    if (format != FORMAT)
        return FAIL(error, format > FORMAT ? "a later release wrote it" : "it has no \"format\"");
    if (json_unpack_ex(document, &problem, 0, "{ss ss ss s?s s?s s?s s?s s?b s?b}", "series",
                       &series->id, "build", &series->build, "setup", &series->setup, "base",
                       &entry->base, "failed", &entry->failure, "compiler", &batch->compiler,
                       "cause", &batch->cause, "partial", &is_partial, "unpaired", &is_unpaired))
        return FAIL(error, "%s", problem.text);
    batch->is_partial = is_partial;
    batch->is_unpaired = is_unpaired;
    bool has_figures = false;
    for (Cost cost = 0; cost < COST_COUNT; cost++) {
        json_t *figures = json_object_get(document, cost_name(cost));
        if (figures && !unpack_cost(figures, cost, batch, error))
            return false;
        has_figures |= figures != NULL;
    }
    return entry->failure || (entry->base && has_figures) ||
           FAIL(error, "it has neither \"failed\", nor \"base\" and figures");
}

static void keep_strings(Entry *entry, Arena *arena)
{
    const char **strings[] = {&entry->series.id, &entry->series.build,   &entry->series.setup,
                              &entry->failure,   &entry->batch.compiler, &entry->batch.cause};
    for (size_t i = 0; i < COUNT_OF(strings); i++)
        if (*strings[i])
            *strings[i] = arena_format(arena, "%s", *strings[i]);
}

/* A pair whose base is not on the line says nothing of it. */
static void add_entry(Reading *reading, size_t commit, Entry *entry)
{
    const size_t *base = entry->failure ? NULL : map_find(&reading->places, text_of(entry->base));
    if (!entry->failure && (!base || *base >= commit))
        return;
    keep_strings(entry, reading->arena);
    Chronicle *chronicle =
        &tracks_get(reading->tracks, &entry->series, reading->commits)->chronicle;
    if (base)
        chronicle_add(chronicle, *base, commit, &entry->batch);
    else
        chronicle->standings[commit].failure = entry->failure;
}

/* A merge would bring a bad line back, so it cannot be a reason to stop. */
static void read_line(Reading *reading, size_t commit, const char *line)
{
    Error error;
    Entry entry = {0};
    json_error_t problem;
    line += string_starts_with(line, "\uFEFF") ? strlen("\uFEFF") : 0;
    if (!line[strspn(line, " \t\r")])
        return;
    json_t *document = json_loads(line, JSON_REJECT_DUPLICATES, &problem);
    if (document ? unpack(document, &entry, &error)
                 : FAIL(&error, "column %d: %s", problem.column, problem.text))
        add_entry(reading, commit, &entry);
    else
        message_print("warning: " NOTES_REF ": a line of the note of %s is left out: %s",
                      reading->commits->items[commit].short_name, error.text);
    batch_release(&entry.batch);
    json_decref(document);
}

static int track_order(const void *left, const void *right)
{
    const HistorySeries *a = &((const Track *)left)->series;
    const HistorySeries *b = &((const Track *)right)->series;
    int order = strcmp(a->build, b->build);
    order = order ? order : strcmp(a->setup, b->setup);
    return order ? order : strcmp(a->id, b->id);
}

void tracks_read(Tracks *tracks, const Notes *notes, const Commits *commits)
{
    Reading reading = {tracks, commits, .arena = &notes->runner->arena};
    for (size_t i = 0; i < commits->count; i++) {
        const char *name = commits->items[i].name;
        const Words *lines = notes_of(notes, name);
        *(size_t *)map_get(&reading.places, text_of(name), sizeof i) = i;
        for (size_t line = 0; lines && line < lines->count; line++)
            read_line(&reading, i, lines->items[line]);
    }
    map_release(&reading.places);
    for (size_t track = 0; track < tracks->count; track++) {
        Standing *standings = tracks->items[track].chronicle.standings;
        for (size_t i = 0; i < commits->count; i++)
            standings[i].is_broken = standings[i].failure && !standings[i].is_measured;
    }
    VECTOR_SORT(*tracks, track_order);
}

Track *tracks_get(Tracks *tracks, const HistorySeries *series, const Commits *commits)
{
    for (size_t i = 0; i < tracks->count; i++)
        if (string_is(tracks->items[i].series.id, series->id))
            return &tracks->items[i];
    Track track = {.series = *series};
    chronicle_init(&track.chronicle, commits->count);
    VECTOR_PUSH(*tracks, track);
    return &tracks->items[tracks->count - 1];
}

void tracks_release(Tracks *tracks)
{
    for (size_t i = 0; i < tracks->count; i++)
        chronicle_release(&tracks->items[i].chronicle);
    free(tracks->items);
    *tracks = (Tracks){0};
}
