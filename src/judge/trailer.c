#include "judge/trailer.h"

#include "base/lines.h"
#include "base/pattern.h"

#define EXAMPLE "'" TRAILER_KEY ": cpu +8%%'"

const CostName cost_names[COST_KIND_COUNT] = {
    [COST_CPU] = {"cpu", "CPU time", "(?i)^(?:cpu|(?:cpu|compile|build)?[-_ ]?time)$"},
    [COST_MEMORY] = {"memory", "memory", "(?i)^(?:peak[-_ ]?)?(?:memory|mem|rss)$"},
    [COST_SIZE] = {"size", "code size", "(?i)^(?:code|(?:code|binary)?[-_ ]?size)$"},
    [COST_COUNTERS] = {"counters", "counters", "(?i)^counters?$"},
};

typedef struct {
    Trailers *trailers;
    /* Of the message that is being read, or NULL. */
    const char *author, *commit;
} Reader;

static bool captures(const char *expression, Text subject, Text *groups, size_t count)
{
    return pattern_capture(pattern_new_builtin(expression), subject, groups, count);
}

/* Without the markup and the typography that a line picks up on its way through a web page. */
static void make_plain(Text line, Buffer *plain)
{
    static const struct {
        const char *found, *meant;
    } changes[] = {{"`", ""},       {"*", ""},       {"\"", ""},      {"'", ""},
                   {"\t", " "},     {"\u00a0", " "}, {"\u202f", " "}, {"\u2022", " "},
                   {"\u2010", "-"}, {"\u2011", "-"}, {"\u2013", "-"}, {"\u2014", "-"},
                   {"\u2212", "-"}, {"\uff1a", ":"}, {"\uff05", "%"}};
    buffer_truncate(plain, 0);
    while (line.length) {
        size_t i = 0;
        while (i < COUNT_OF(changes) && !text_starts_with(line, changes[i].found))
            i++;
        bool is_changed = i < COUNT_OF(changes);
        size_t length = is_changed ? strlen(changes[i].found) : 1;
        buffer_add(plain, is_changed ? text_of(changes[i].meant) : (Text){line.bytes, 1});
        line = (Text){line.bytes + length, line.length - length};
    }
}

/* COST_KIND_COUNT if it is none. */
static CostKind kind_named(Text name)
{
    CostKind kind = 0;
    while (kind < COST_KIND_COUNT && !captures(cost_names[kind].spellings, name, NULL, 0))
        kind++;
    return kind;
}

static bool read_percent(Text number, Amount *percent, Error *error)
{
    char digits[32];
    int length = (int)number.length;
    snprintf(digits, sizeof digits, "%.*s", length, number.bytes);
    char *comma = strchr(digits, ',');
    if (comma && strlen(comma) == strlen(",000"))
        return FAIL(error, "the comma in %s may mark decimals or thousands", digits);
    if (comma)
        *comma = '.';
    return (number.length < sizeof digits && amount_parse(digits, percent)) ||
           FAIL(error, "%.*s is not a number", length, number.bytes);
}

/* Takes "cpu +8%" from the start of `rest`. */
static bool read_cost(Text *rest, CostKind *kind, Amount *percent, Error *error)
{
    enum { NAME, SIGN, NUMBER, UNIT, REST, PART_COUNT };
    Text parts[PART_COUNT];
    captures("(?i)^((?:(?!up to)[a-z_ ]|-(?=[a-z]))*+)[ :=]*+(?:up to|<=?)? *+([-+]?) *+"
             "([0-9.,]*[0-9])? *+(%|per ?cent)?(?:[ ,;.]|and\\b)*+(.*)",
             *rest, parts, PART_COUNT);
    Text name = text_trimmed(parts[NAME]);
    *kind = kind_named(name);
    *rest = parts[REST];
    if (*kind == COST_KIND_COUNT)
        return FAIL(error, "a cost must start with cpu, memory, size or counters%s%.*s%s",
                    name.length ? ", not '" : "", (int)name.length, name.length ? name.bytes : "",
                    name.length ? "'" : "");
    if (!parts[NUMBER].length || !parts[UNIT].length)
        return FAIL(error, "%s needs a figure in per cent, with its %% sign",
                    cost_names[*kind].name);
    if (text_is(parts[SIGN], "-"))
        return FAIL(error, "a ceiling cannot be negative");
    return read_percent(parts[NUMBER], percent, error);
}

/* The costs may be followed by a remark, which needs parentheses if it looks like one more. */
static bool is_remark(Text rest)
{
    Text word;
    if (!rest.length || captures("^(?:[(#]|--? )", rest, NULL, 0))
        return true;
    return !memchr(rest.bytes, '%', rest.length) &&
           !(captures("^(\\w+)", rest, &word, 1) && kind_named(word) < COST_KIND_COUNT);
}

/* Changes nothing unless all of the list is sound. */
static bool read_costs(const Reader *reader, Text list, Error *error)
{
    Ceiling ceilings[COST_KIND_COUNT];
    memcpy(ceilings, reader->trailers->ceilings, sizeof ceilings);
    do {
        CostKind kind;
        Amount percent;
        if (!read_cost(&list, &kind, &percent, error))
            return false;
        /* git log has the newest first, so of two alike this keeps the one that accepted it. */
        if (percent >= ceilings[kind].percent)
            ceilings[kind] = (Ceiling){true, percent, reader->author, reader->commit};
    } while (!is_remark(list));
    memcpy(reader->trailers->ceilings, ceilings, sizeof ceilings);
    return true;
}

/* git log indents a message, so no line of one is taken for these. */
static void read_heading(Reader *reader, Text line)
{
    Arena *arena = &reader->trailers->arena;
    Text found;
    if (captures("^commit ([0-9a-f]{7})", line, &found, 1)) {
        reader->commit = arena_copy(arena, found.bytes, found.length);
    } else if (reader->commit && captures("^Author: ([^<]*)", line, &found, 1)) {
        found = text_trimmed(found);
        reader->author = found.length ? arena_copy(arena, found.bytes, found.length) : NULL;
    }
}

static const char *place_of(const Reader *reader, const Lines *lines)
{
    Arena *arena = &reader->trailers->arena;
    return reader->commit ? arena_format(arena, "commit %s", reader->commit)
                          : arena_format(arena, "%s:%zu", lines->source->name, lines->number);
}

/* A key that is spelled loosely may be prose, so it counts only if sound costs follow. */
static bool read_line(const Reader *reader, const Lines *lines, Text line, Error *error)
{
    enum { BEFORE, JOINT, COLON, COSTS, PART_COUNT };
    Text parts[PART_COUNT];
    if (!captures("(?i)^(.*?)build([-_ ]?)costs? *+([:=]?) *+(.*)", line, parts, PART_COUNT))
        return true;
    bool starts_line = captures("^[-+ ]*+(?:[0-9]++[.)] *+)?$", parts[BEFORE], NULL, 0);
    bool is_meant = !text_is(parts[JOINT], " ") && parts[COLON].length;
    if (starts_line && read_costs(reader, parts[COSTS], error))
        return true;
    line = text_trimmed(line);
    int shown = line.length < 200 ? (int)line.length : 200;
    if (starts_line && is_meant)
        return FAIL(error, "%s: malformed trailer '%.*s': %s; reword it to be like " EXAMPLE,
                    place_of(reader, lines), shown, line.bytes, error->text);
    if (memchr(line.bytes, '%', line.length))
        message_print("warning: %s: '%.*s' accepts nothing; a trailer is a line of its own, "
                      "like " EXAMPLE,
                      place_of(reader, lines), shown, line.bytes);
    return true;
}

/* A lone CR ends a line too. */
static bool read_parts(Reader *reader, const Lines *lines, const char *rest, Error *error)
{
    Buffer plain = {0};
    bool ok = true;
    while (ok && *rest) {
        Text line = {rest, strcspn(rest, "\r")};
        rest += line.length + (rest[line.length] != '\0');
        read_heading(reader, line);
        make_plain(line, &plain);
        ok = read_line(reader, lines, buffer_text(&plain), error);
    }
    buffer_release(&plain);
    return ok;
}

bool trailers_read(Trailers *trailers, const char *path, Error *error)
{
    Source source = {0};
    bool ok = source_open(&source, path, SOURCE_CAPACITY, error);
    if (ok) {
        Reader reader = {.trailers = trailers};
        Lines lines;
        Text line;
        lines_init(&lines, &source, error);
        while (ok && lines_next(&lines, &line) && lines_refuse_nul(&lines))
            ok = read_parts(&reader, &lines, line.bytes, error);
        ok = lines_finish(&lines) && ok;
    }
    source_release(&source);
    return ok;
}

void trailers_release(Trailers *trailers)
{
    arena_release(&trailers->arena);
}
