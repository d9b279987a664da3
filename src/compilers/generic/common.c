#include "compilers/generic/common.h"

#include <ctype.h>
#include <strings.h>

#include "base/path.h"
#include "compilers/generic/generic.h"

/* A build tree may lie in $STATS_DIR too, with its sources and objects. */
#define DATA_NAME "(?i)^[^.]*$|\\.(?:json|jsonl|ndjson|csv|tsv|tab|txt|dat|stats)$"
/* "_b" and "_count" are more likely part of a name than a unit. */
#define NAME_WITH_UNIT \
    "(?i)^(?|(.*?) *[(\\[] *([^()\\[\\]]+?) *[)\\]]|(.+)[_ ](?!b$|count$)([^_ ]+))$"
#define VALUE_WITH_UNIT "^(.*\\d\\.?)(?: |\\xc2\\xa0|\\xe2\\x80\\xaf)*(\\D+)$"

/* Only the end of a text is searched for its unit, since a search may go back over itself. */
enum { LONGEST_UNIT_SUFFIX = 256 };

bool generic_is_expected(Reader *reader)
{
    const InputFile *file = reader->file;
    return file->is_named || reader->is_reading_part ||
           (file->run->is_marked &&
            cached_match(reader->state, DATA_NAME, text_of(path_base_name(file->path))));
}

/* A wrapped compile is matched by its own producer, whatever else it wrote. */
static const char *producer_of(const Reader *reader)
{
    return reader->is_reading_part ? reader->jobs.items->producer : PRODUCER_GENERIC;
}

Job *generic_begin_job(Reader *reader, const char *module, const char *file)
{
    Buffer path = {0};
    if (*file)
        path_relative(&path, text_of(file), reader->root);
    else
        buffer_add_string(&path, reader->file->relative);
    Job *job = reader_begin_job(reader, producer_of(reader),
                                *module ? text_of(module) : path_directory(path.bytes),
                                buffer_text(&path));
    buffer_release(&path);
    return job;
}

void generic_add(Reader *reader, const char *pass, const char *metric, Unit unit, Amount value)
{
    SeriesName name = {.producer = producer_of(reader),
                       .pass = strcasecmp(pass, ROOT_PASS) == 0 ? ROOT_PASS : pass,
                       .metric = metric,
                       .unit = unit};
    reader_add(reader, reader_series(reader, &name), value);
}

StatedUnit generic_unit(Text name)
{
    char terminated[16] = "";
    StatedUnit unit = {0};
    if (name.length < sizeof terminated)
        memcpy(terminated, name.bytes, name.length);
    unit.is_known = unit_parse_loosely(terminated, &unit.scale);
    return unit;
}

static StatedUnit split(Reader *reader, const char *expression, Text *text)
{
    Text parts[2];
    StatedUnit unit = {0};
    *text = text_trimmed(*text);
    size_t skipped = text->length > LONGEST_UNIT_SUFFIX ? text->length - LONGEST_UNIT_SUFFIX : 0;
    Text end = {text->bytes + skipped, text->length - skipped};
    if (cached_capture(reader->state, expression, end, parts, COUNT_OF(parts)))
        unit = generic_unit(parts[1]);
    if (unit.is_known)
        text->length = skipped + parts[0].length;
    return unit;
}

StatedUnit generic_split_name(Reader *reader, Text *name)
{
    return split(reader, NAME_WITH_UNIT, name);
}

StatedUnit generic_split_value(Reader *reader, Text *value)
{
    return split(reader, VALUE_WITH_UNIT, value);
}

void generic_lower(Buffer *out, Text name)
{
    buffer_truncate(out, 0);
    buffer_add(out, name);
    for (size_t i = 0; i < out->length; i++)
        out->bytes[i] = (char)tolower((unsigned char)out->bytes[i]);
}
