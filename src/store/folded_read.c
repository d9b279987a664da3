/* Folded stacks: a profiler's, or a reference that stats-export wrote. */
#include "store/folded_read.h"

#include "store/folded.h"
#include "store/formats.h"

#define HEADER                                                                        \
    "^" FOLDED_MARK " +metric=(\\S.*?)(?: +stacks=(\\d{1,9}))?(?: +jobs=(\\d{1,9}))?" \
    "(?: +samples=(\\d{1,18}(?:\\.\\d+)?))? +unit=(\\S{1,8})\\s*$"
/* Their lines may end in a number too: JSON that was cut short, and a table with spaces. */
#define OTHER_FORMAT "(?i)^\\s*+(?:\\{[ \\t]*+\"|(?:[\\w \"]*+,){0,4}? *+\"?pass\"? *+,)"
enum { FIELD_METRIC, FIELD_STACKS, FIELD_JOBS, FIELD_SAMPLES, FIELD_UNIT, FIELD_COUNT };
/* Its metric is repeated for every frame. */
enum { LONGEST_HEADER = 4096 };

typedef struct {
    Reader *reader;
    Lines lines;
    Profile profile;
    ScaledUnit unit;
    bool has_header;
    /* From the header; 0 where it does not say. */
    Amount stacks, jobs, samples;
    /* How many lines end in two numbers. */
    size_t pairs;
    Buffer name;
} Folded;

/* Gives the value's text, or NULL if the line does not end in a space and a number. */
static const char *find_value(Text line, Amount *value)
{
    const char *space = memrchr(line.bytes, ' ', line.length);
    const char *end = space ? amount_scan(space + 1, AMOUNT_DECIMALS, value) : NULL;
    return end == line.bytes + line.length ? space + 1 : NULL;
}

static bool is_remark(Text line)
{
    return !line.length || text_is(line, "#") || text_starts_with(line, "# ");
}

bool folded_split_line(Lines *lines, Text line, ScaledUnit unit, Text *stack, Amount *value)
{
    *stack = text_of("");
    line = text_trimmed(line);
    if (is_remark(line))
        return true;
    const char *number = find_value(line, value);
    if (!number)
        return lines_fail(lines, "expected a stack, a space and a number, such as 'main;parse 12'");
    if (*value == AMOUNT_ABSENT || !unit_convert(unit, value))
        return lines_fail(lines, "the number '%.40s' is too large", number);
    *stack = text_trimmed((Text){line.bytes, (size_t)(number - line.bytes)});
    return true;
}

bool folded_next_name(Text *stack, Text *name)
{
    if (!stack->length)
        return false;
    const char *end = memchr(stack->bytes, ';', stack->length);
    *name = (Text){stack->bytes, end ? (size_t)(end - stack->bytes) : stack->length};
    size_t taken = name->length + (end != NULL);
    *stack = (Text){stack->bytes + taken, stack->length - taken};
    return true;
}

static bool is_reference(const Source *source)
{
    return string_starts_with(source->bytes + strspn(source->bytes, " \t\r\n"), FOLDED_MARK);
}

/* Any text may have a line that ends in a number, so the first line must, and most others. */
static bool looks_folded(Source *source)
{
    if (pattern_capture(pattern_new_builtin(OTHER_FORMAT), source_window(source), NULL, 0))
        return false;
    if (!strchr(source->bytes, '\n'))
        source_fill(source, SOURCE_CAPACITY);
    size_t good = 0;
    size_t bad = 0;
    for (const char *at = source->bytes; *at && (good || !bad); at += strspn(at, "\r\n")) {
        Text line = text_trimmed((Text){at, strcspn(at, "\r\n")});
        at += strcspn(at, "\r\n");
        Amount value;
        if (is_remark(line) || (!*at && !source->at_end && good))
            continue;
        *(find_value(line, &value) && !memchr(line.bytes, '\t', line.length) ? &good : &bad) += 1;
    }
    return good && good >= bad;
}

static bool identify(Reader *reader)
{
    const InputFile *file = reader->file;
    bool is_told =
        string_ends_with(file->path, ".folded") || string_ends_with(file->path, ".collapsed");
    /* A reference that is left in its build's directory is never counted again. */
    if (is_reference(&reader->source))
        return file->is_named;
    return !reader->is_reading_part &&
           (is_told || (file->is_named && looks_folded(&reader->source)));
}

static Amount field_amount(Text field)
{
    Amount value = 0;
    if (field.length)
        amount_scan(field.bytes, AMOUNT_DECIMALS, &value);
    return value;
}

static bool read_header(Folded *folded, Text line)
{
    if (folded->has_header || folded->profile.stack_count)
        return lines_fail(&folded->lines, "another profile begins here; keep each in its own file");
    if (line.length > LONGEST_HEADER)
        return lines_fail(&folded->lines, "the header is longer than %d bytes", LONGEST_HEADER);
    Pattern *header = pattern_new_builtin(HEADER);
    Text fields[FIELD_COUNT];
    folded->has_header = pattern_capture(header, line, fields, FIELD_COUNT);
    pattern_free(header);
    Arena *arena = &folded->profile.arena;
    if (!folded->has_header ||
        !unit_parse(arena_copy(arena, fields[FIELD_UNIT].bytes, fields[FIELD_UNIT].length),
                    &folded->unit))
        return lines_fail(&folded->lines, "expected '" FOLDED_MARK " metric=NAME unit=UNIT', with "
                                          "a unit such as us, B or count");
    folded_add_decoded(&folded->name, fields[FIELD_METRIC]);
    folded->profile.metric = arena_copy(arena, folded->name.bytes, folded->name.length);
    folded->profile.unit = folded->unit.base;
    folded->stacks = field_amount(fields[FIELD_STACKS]);
    folded->jobs = field_amount(fields[FIELD_JOBS]);
    folded->samples = field_amount(fields[FIELD_SAMPLES]);
    /* The catalogue knows by the producer whether a count has a sampling error. */
    folded->profile.producer = folded->samples > 0 ? PRODUCER_FOLDED : PRODUCER_REFERENCE;
    return true;
}

static void read_stack(Folded *folded, Text line)
{
    Text stack;
    Amount value;
    if (!folded_split_line(&folded->lines, line, folded->unit, &stack, &value) || !stack.length)
        return;
    Amount other;
    folded->pairs += find_value(stack, &other) != NULL;
    for (Text name; folded_next_name(&stack, &name);) {
        if (folded->has_header && memchr(name.bytes, '\\', name.length)) {
            buffer_truncate(&folded->name, 0);
            folded_add_decoded(&folded->name, name);
            name = buffer_text(&folded->name);
        }
        profile_push_frame(&folded->profile, name);
    }
    /* With no header to say otherwise, the numbers are what profilers write: counts of samples. */
    profile_end_stack(&folded->profile, folded->reader, value,
                      folded->has_header ? 0 : amount_magnitude(value));
}

static void check_complete(Folded *folded)
{
    Amount found = (Amount)folded->profile.stack_count * AMOUNT_ONE;
    if (folded->lines.failed)
        return;
    if (folded->stacks > found)
        lines_fail(&folded->lines,
                   "cut short: it has %s of its %s stacks; if that is meant, take stacks=%s out of "
                   "the first line",
                   amount_format(found).text, amount_format(folded->stacks).text,
                   amount_format(folded->stacks).text);
    else if (!found)
        lines_fail(&folded->lines, "no data: it holds no stacks");
    else if (!folded->has_header && folded->pairs == folded->profile.stack_count)
        lines_fail(
            &folded->lines,
            "every line ends in two numbers, as a difference does; give each side as its own "
            "file, or if the first is part of a name, begin with '" FOLDED_MARK
            " metric=time unit=count'");
}

static void report(Folded *folded)
{
    Profile *profile = &folded->profile;
    Reader *reader = folded->reader;
    Job *job = profile_begin_job(reader, profile->producer);
    if (folded->has_header) {
        const char *variant =
            arena_format(&profile->arena, REFERENCE_VARIANT "%s", amount_format(folded->jobs).text);
        job->variant = reader_name(reader, text_of(variant));
    }
    if (folded->samples > 0)
        profile_spread_samples(profile, folded->samples);
    profile_report(profile, reader);
    reader_store(reader, job);
}

static ReadResult read_file(Reader *reader)
{
    Folded folded = {.reader = reader,
                     .profile = {.producer = PRODUCER_FOLDED, .metric = "time", .unit = UNIT_COUNT},
                     .unit = {UNIT_COUNT, AMOUNT_ONE}};
    lines_init(&folded.lines, &reader->source, &reader->error);
    for (Text line; profile_next_line(&folded.lines, &line);) {
        if (text_starts_with(text_trimmed(line), FOLDED_MARK))
            read_header(&folded, text_trimmed(line));
        else
            read_stack(&folded, line);
    }
    check_complete(&folded);
    bool ok = lines_finish(&folded.lines);
    if (ok)
        report(&folded);
    else
        profile_begin_job(reader, folded.profile.producer);
    profile_release(&folded.profile);
    buffer_release(&folded.name);
    return ok ? READ_DONE : READ_DAMAGED;
}

const Format folded_format = {
    .description = "folded stacks",
    .state_size = 1,
    .identify = identify,
    .read = read_file,
};
