#include "read/profile.h"

#include <math.h>
#include <stdlib.h>

typedef struct {
    Amount cost, samples;
} Cost;

typedef struct Symbol {
    const char *pass;
    Text name, in_stack;
    Cost total, self;
    size_t last_stack; /* so that recursion counts once */
    bool is_leaf;
} Symbol;

Job *profile_begin_job(Reader *reader, const char *producer)
{
    /* A name on the command line says nothing of the work, and differs between builds. */
    const InputFile *file = reader->file;
    return reader_begin_job(reader, producer, text_of(PROFILE_MODULE),
                            text_of(file->is_named ? PROFILE_MODULE : file->relative));
}

bool profile_next_line(Lines *lines, Text *line)
{
    return lines_next(lines, line) && lines_refuse_nul(lines) &&
           (!strchr(line->bytes, '\r') ||
            lines_fail(lines, "lines end in CR alone; save them with LF or CRLF"));
}

static void name_symbol(Profile *profile, Symbol *symbol, Text name)
{
    symbol->name = (Text){arena_copy(&profile->arena, name.bytes, name.length), name.length};
    Buffer *text = &profile->text;
    buffer_truncate(text, 0);
    buffer_add_escaped(text, name.length ? name : text_of("[unknown]"), '/');
    /* It would escape the separator after it. */
    buffer_add_string(text, text->bytes[text->length - 1] == '\\' ? "x5c" : "");
    Text pass = {arena_copy(&profile->arena, text->bytes, text->length), text->length};
    bool is_reserved = text_is(pass, JOB_PASS) || text_is(pass, PROFILE_ROOT);
    symbol->pass = is_reserved ? arena_format(&profile->arena, "%s()", pass.bytes) : pass.bytes;
    buffer_truncate(text, 0);
    buffer_add_escaped(text, pass, ';');
    symbol->in_stack = (Text){arena_copy(&profile->arena, text->bytes, text->length), text->length};
}

void profile_push_frame(Profile *profile, Text name)
{
    /* Stacks are usually sorted, so most frames are those that the last stack left here. */
    VECTOR_RESERVE(profile->frames, profile->frames.count + 1);
    Symbol *symbol = profile->frames.items[profile->frames.count];
    if (!symbol || symbol->name.length != name.length ||
        memcmp(symbol->name.bytes, name.bytes, name.length) != 0)
        symbol = map_get(&profile->index, name, sizeof *symbol);
    if (!symbol->pass) {
        name_symbol(profile, symbol, name);
        VECTOR_PUSH(profile->symbols, symbol);
    }
    VECTOR_PUSH(profile->frames, symbol);
}

void profile_reverse_frames(Profile *profile)
{
    Symbol **frames = profile->frames.items;
    for (size_t i = 0, count = profile->frames.count; i < count / 2; i++) {
        Symbol *swapped = frames[i];
        frames[i] = frames[count - 1 - i];
        frames[count - 1 - i] = swapped;
    }
}

static void add_cost(Cost *sum, Amount cost, Amount samples)
{
    sum->cost = merge_values(MERGE_SUM, sum->cost, cost);
    sum->samples = merge_values(MERGE_SUM, sum->samples, samples);
}

static void add_row(const Profile *profile, Reader *reader, SeriesName name, Amount value)
{
    name.producer = profile->producer;
    reader_add(reader, registry_series(reader->build->registry, &name), value);
}

static const char *self_metric(Profile *profile)
{
    if (!profile->self_metric)
        profile->self_metric = metric_of_self(&profile->arena, profile->metric);
    return profile->self_metric;
}

static void add_stack_row(Profile *profile, Reader *reader, const Symbol *leaf, Amount cost)
{
    Buffer *stack = &profile->text;
    buffer_truncate(stack, 0);
    for (size_t i = 0; i < profile->frames.count; i++) {
        if (i)
            buffer_add_char(stack, ';');
        buffer_add(stack, profile->frames.items[i]->in_stack);
    }
    add_row(profile, reader,
            (SeriesName){.pass = leaf->pass,
                         .metric = self_metric(profile),
                         .stack = stack->bytes,
                         .unit = profile->unit},
            cost);
}

void profile_end_stack(Profile *profile, Reader *reader, Amount cost, Amount samples)
{
    profile->stack_count++;
    profile->total = merge_values(MERGE_SUM, profile->total, cost);
    profile->samples = merge_values(MERGE_SUM, profile->samples, samples);
    for (size_t i = 0; i < profile->frames.count; i++) {
        Symbol *symbol = profile->frames.items[i];
        if (symbol->last_stack != profile->stack_count)
            add_cost(&symbol->total, cost, samples);
        symbol->last_stack = profile->stack_count;
    }
    Symbol *leaf = profile->frames.items[profile->frames.count - 1];
    add_cost(&leaf->self, cost, samples);
    leaf->is_leaf = true;
    if (reader->wants_details && !profile->passes)
        add_stack_row(profile, reader, leaf, cost);
    profile->frames.count = 0;
}

/* Negative costs can leave a total that is tiny beside its parts. */
static Amount share_of(Amount cost, long double rate)
{
    long double share = (long double)cost * rate;
    return fabsl(share) < (long double)AMOUNT_LIMIT ? (Amount)share : AMOUNT_LIMIT;
}

void profile_spread_samples(Profile *profile, Amount samples)
{
    if (profile->total <= 0)
        return;
    long double rate = (long double)samples / (long double)profile->total;
    profile->samples = samples;
    for (size_t i = 0; i < profile->symbols.count; i++) {
        Symbol *symbol = profile->symbols.items[i];
        symbol->total.samples = share_of(symbol->total.cost, rate);
        symbol->self.samples = share_of(symbol->self.cost, rate);
    }
}

void profile_add_figure(const Profile *profile, Reader *reader, const char *metric, Unit unit,
                        const char *entity, Amount value)
{
    add_row(profile, reader,
            (SeriesName){.pass = PROFILE_ROOT, .metric = metric, .entity = entity, .unit = unit},
            value);
}

void profile_report(Profile *profile, Reader *reader)
{
    const char *self = self_metric(profile);
    const char *samples = arena_format(&profile->arena, "%s" SAMPLES_SUFFIX, profile->metric);
    const char *self_samples = arena_format(&profile->arena, "%s" SAMPLES_SUFFIX, self);
    if (!profile->omits_root)
        profile_add_figure(profile, reader, profile->metric, profile->unit, NULL, profile->total);
    if (profile->samples)
        profile_add_figure(profile, reader, samples, UNIT_COUNT, NULL, profile->samples);
    for (size_t i = 0; i < profile->symbols.count; i++) {
        const Symbol *symbol = profile->symbols.items[i];
        const struct {
            bool is_given;
            const char *metric;
            Unit unit;
            Amount value;
        } rows[] = {
            {true, profile->metric, profile->unit, symbol->total.cost},
            {!symbol->is_leaf || !reader->wants_details, self, profile->unit, symbol->self.cost},
            {profile->samples, samples, UNIT_COUNT, symbol->total.samples},
            {profile->samples, self_samples, UNIT_COUNT, symbol->self.samples},
        };
        for (size_t row = 0; row < COUNT_OF(rows); row++)
            if (rows[row].is_given)
                add_row(profile, reader,
                        (SeriesName){.pass = symbol->pass,
                                     .metric = rows[row].metric,
                                     .unit = rows[row].unit},
                        rows[row].value);
    }
}

/* Passes have spaces too, so the longest that a name begins with is taken. */
static const Symbol *pass_before_entity(const Profile *passes, const Map *lengths, Text name)
{
    const Symbol *pass = map_find(&passes->index, name);
    for (const char *space; !pass && (space = memrchr(name.bytes, ' ', name.length));) {
        name.length = (size_t)(space - name.bytes);
        pass = map_find(lengths, MAP_KEY(name.length)) ? map_find(&passes->index, name) : NULL;
    }
    return pass;
}

void profile_report_entities(Profile *profile, Reader *reader)
{
    /* Those of the passes' names, which spares hashing a long entity at each of its spaces. */
    Map lengths = {0};
    for (size_t i = 0; i < profile->passes->symbols.count; i++)
        map_get(&lengths, MAP_KEY(profile->passes->symbols.items[i]->name.length), 1);
    for (size_t i = 0; i < profile->symbols.count; i++) {
        const Symbol *symbol = profile->symbols.items[i];
        const Symbol *pass = pass_before_entity(profile->passes, &lengths, symbol->name);
        if (!pass || pass->name.length + 1 >= symbol->name.length)
            continue;
        SeriesName name = {.pass = pass->pass,
                           .metric = profile->metric,
                           .entity = symbol->name.bytes + pass->name.length + 1,
                           .unit = profile->unit};
        add_row(profile, reader, name, symbol->total.cost);
        name.metric = self_metric(profile);
        add_row(profile, reader, name, symbol->self.cost);
    }
    map_release(&lengths);
}

void profile_release(Profile *profile)
{
    free(profile->frames.items);
    free(profile->symbols.items);
    map_release(&profile->index);
    buffer_release(&profile->text);
    arena_release(&profile->arena);
}
