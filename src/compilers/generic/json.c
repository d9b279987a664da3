/* Any compiler's JSON: objects of numbers, whose nesting is the path of a pass. */
#include "base/path.h"
#include "base/scanner.h"
#include "compilers/generic/common.h"
#include "compilers/generic/generic.h"
#include "model/stored.h"
#include "read/name_budget.h"

#define NEAR_MISS "^-?\\d+(?:[.,]\\d+)? *[A-Za-z%]*$"

/* Deeper than any tree of passes, and safe for a thread's stack. */
enum { MOST_LEVELS = 200, MOST_FOREIGN_VALUES = 100 };

typedef enum { ABOUT_MODULE, ABOUT_FILE, ABOUT_COMPILER, ABOUT_VERSION, ABOUT_COUNT } About;

/* Members of the outermost object that describe the job. */
static const char *const about_names[ABOUT_COUNT] = {
    [ABOUT_MODULE] = "module",
    [ABOUT_FILE] = "file",
    [ABOUT_COMPILER] = "compiler",
    [ABOUT_VERSION] = "version",
};

static const char *const default_metrics[] = {
    [UNIT_SECONDS] = "time", [UNIT_BYTES] = "bytes", [UNIT_COUNT] = "count", [UNIT_RATE] = "rate"};

typedef struct {
    Reader *reader;
    Scanner scanner;
    Buffer path, key, text, metric, about[ABOUT_COUNT];
    /* What tells stats from other JSON. Measures are those numbers that say what they measure. */
    size_t numbers, measures, foreign_values;
    /* Foreign values such as "12msec". */
    size_t near_misses;
    Error first_foreign;
    NameBudget names;
} Document;

static bool identify(Reader *reader)
{
    const char *opening = reader->source.bytes;
    const char *name = path_base_name(reader->file->path);
    /* A log may open with a diagnostic in JSON. */
    return opening[strspn(opening, " \t\r\n")] == '{' &&
           !string_starts_with(opening, "{\"$message_type\"") && generic_is_expected(reader) &&
           !string_is(name, COLLECTION_MARKER) && !string_is(name, RUN_MARKER);
}

static void note_foreign(Document *document, const char *problem)
{
    if (document->foreign_values++)
        return;
    Error named;
    error_format(&named, "\"%.80s\" %s", document->key.bytes, problem);
    source_error(document->scanner.source, document->scanner.at, named.text,
                 &document->first_foreign);
}

static void add_level(Buffer *path, Text name)
{
    buffer_add_string(path, path->length ? "/" : "");
    buffer_add_escaped(path, name, '/');
}

/* A key that is a well-known metric, or just a unit, measures the pass around it. Any other is a
 * pass of its own. `unit` is that of the value, if it has one. */
static void add_value(Document *document, Amount value, StatedUnit unit)
{
    Reader *reader = document->reader;
    Text key = buffer_text(&document->key);
    StatedUnit of_key = generic_unit(key);
    if (of_key.is_known && key.length > 1)
        key.length = 0;
    else
        of_key = generic_split_name(reader, &key);
    generic_lower(&document->metric, key);
    const char *metric = document->metric.bytes;
    bool is_metric = catalogue_is_common_metric(metric);
    if (unit.is_known && of_key.is_known && unit.scale.base != of_key.scale.base) {
        scanner_fail(&document->scanner, "the value of \"%.80s\" has another kind of unit",
                     document->key.bytes);
        return;
    }
    unit = unit.is_known ? unit : of_key;
    document->measures += is_metric || unit.is_known;
    if (!unit.is_known)
        unit.scale = (ScaledUnit){catalogue_metric_unit(metric), AMOUNT_ONE};
    if (!unit_convert(unit.scale, &value)) {
        scanner_fail(&document->scanner, "\"%.80s\" is too large", document->key.bytes);
        return;
    }
    size_t length = document->path.length;
    if (!name_budget_spend(&document->names, length, 1)) {
        scanner_fail(&document->scanner, NAME_BUDGET_PROBLEM);
        return;
    }
    if (!is_metric && key.length)
        add_level(&document->path, key);
    generic_add(reader, document->path.length ? document->path.bytes : ROOT_PASS,
                is_metric ? metric : default_metrics[unit.scale.base], unit.scale.base, value);
    buffer_truncate(&document->path, length);
}

static void read_string(Document *document)
{
    Text text;
    if (!scanner_string(&document->scanner, &text))
        return;
    StatedUnit unit = generic_split_value(document->reader, &text);
    buffer_truncate(&document->text, 0);
    buffer_add(&document->text, text);
    Amount value;
    /* Without a unit, digits in quotes are as likely a version or a hash. */
    if (unit.is_known && amount_parse(document->text.bytes, &value)) {
        document->numbers++;
        add_value(document, value, unit);
    } else {
        document->near_misses +=
            cached_match(document->reader->state, NEAR_MISS, buffer_text(&document->text));
        note_foreign(document, "is neither a number nor a number with a unit, such as \"1.5ms\"; "
                               "the units are " GENERIC_UNITS);
    }
}

/* Gives whether the member describes the job, even if its value is broken. */
static bool read_about(Document *document, char first)
{
    int about = string_index(document->key.bytes, about_names, ABOUT_COUNT);
    Text text;
    if (about < 0 || (about == ABOUT_VERSION ? first == '{' : first != '"'))
        return false;
    if (about == ABOUT_VERSION) {
        scanner_skip(&document->scanner);
    } else if (scanner_string(&document->scanner, &text)) {
        buffer_truncate(&document->about[about], 0);
        buffer_add(&document->about[about], text);
    }
    return true;
}

/* There is no need to read all of another program's file. */
static bool is_plainly_foreign(const Document *document)
{
    return document->foreign_values > MOST_FOREIGN_VALUES + document->numbers;
}

static void read_object(Document *document, unsigned level);

static void read_member(Document *document, unsigned level)
{
    Scanner *scanner = &document->scanner;
    char first = scanner_peek(scanner);
    Amount value;
    if (scanner->failed || (!level && read_about(document, first)))
        return;
    if (first == '{' && level < MOST_LEVELS) {
        size_t length = document->path.length;
        add_level(&document->path, buffer_text(&document->key));
        read_object(document, level + 1);
        buffer_truncate(&document->path, length);
    } else if (first == '"') {
        read_string(document);
    } else if (first && strchr("-0123456789NI", first)) {
        /* Python's NaN and Infinity are not JSON, but were meant as numbers. */
        document->numbers++;
        if (scanner_number(scanner, AMOUNT_DECIMALS, &value))
            add_value(document, value, (StatedUnit){0});
    } else {
        if (first && first != 'n')
            note_foreign(document,
                         first == '{' ? "is nested deeper than 200 objects" : "is not a number");
        scanner_skip(scanner);
    }
}

static void read_object(Document *document, unsigned level)
{
    scanner_enter(&document->scanner, '{');
    for (Text key; !is_plainly_foreign(document) && scanner_key(&document->scanner, &key);) {
        buffer_truncate(&document->key, 0);
        buffer_add(&document->key, key);
        read_member(document, level);
    }
}

/* Each object is a job, so that compiles can append to one file. */
static void read_jobs(Document *document)
{
    Reader *reader = document->reader;
    Buffer *about = document->about;
    do {
        for (About i = 0; i < ABOUT_COUNT; i++)
            buffer_truncate(&about[i], 0);
        read_object(document, 0);
        if (document->scanner.failed || document->foreign_values)
            return;
        if (!document->numbers)
            continue;
        Job *job = generic_begin_job(reader, buffer_string(&about[ABOUT_MODULE]),
                                     buffer_string(&about[ABOUT_FILE]));
        if (about[ABOUT_COMPILER].length && !reader->is_reading_part)
            job->settings[SETTING_COMPILER] =
                reader_name(reader, buffer_text(&about[ABOUT_COMPILER]));
        reader_store(reader, job);
    } while (!scanner_at_end(&document->scanner));
}

/* For a file with a fault. Settings and manifests have numbers too, but few with units. */
static bool is_meant_as_stats(const Document *document)
{
    size_t foreign = document->foreign_values;
    size_t evidence = document->reader->file->is_named ? document->numbers + document->near_misses
                      : foreign                        ? document->measures
                                                       : document->numbers;
    return evidence && evidence >= foreign;
}

static ReadResult judge(const Document *document)
{
    Reader *reader = document->reader;
    size_t foreign = document->foreign_values;
    if (!foreign && !document->scanner.failed)
        return document->numbers ? READ_DONE : READ_NOT_STATS;
    reader->jobs.count = reader->draft.count = 0;
    if (foreign)
        reader->error = document->first_foreign;
    if (is_meant_as_stats(document))
        return READ_DAMAGED;
    if (!reader->file->is_named &&
        (document->numbers >= 2 * foreign || 2 * document->near_misses > foreign))
        message_print("warning: passed over %s", reader->error.text);
    return READ_NOT_STATS;
}

static ReadResult read_file(Reader *reader)
{
    Document document = {.reader = reader};
    scanner_init(&document.scanner, &reader->source, &reader->error);
    read_jobs(&document);
    ReadResult result =
        source_check(&reader->source, &reader->error) ? judge(&document) : READ_DAMAGED;
    scanner_release(&document.scanner);
    Buffer *buffers[] = {&document.path, &document.key, &document.text, &document.metric};
    for (size_t i = 0; i < COUNT_OF(buffers); i++)
        buffer_release(buffers[i]);
    for (About i = 0; i < ABOUT_COUNT; i++)
        buffer_release(&document.about[i]);
    return result;
}

const Format generic_json_format = {
    .is_fallback = true,
    .description = "a JSON object of numbers",
    .state_size = sizeof(PatternCache),
    .identify = identify,
    .read = read_file,
    .release = pattern_cache_release,
};
