/* The include graphs of a repetition, which are read only with the details. */
#include <limits.h>
#include <pthread.h>
#include <stdlib.h>

#include "base/files.h"
#include "base/lines.h"
#include "base/path.h"
#include "model/manifest.h"
#include "model/stored.h"
#include "store/formats.h"

typedef struct {
    Reader *reader;
    Includes *includes;
    const char *root;
    Lines lines;
    /* What is left of the row; NULL after its last field. */
    const char *rest;
    VECTOR(const IncludeFile *) files;
    VECTOR(const IncludeText *) texts;
    /* The rows that wait for their text. */
    VECTOR(IncludeLine) waiting;
    Arena arena;
} Parser;

static bool identify(Reader *reader)
{
    return string_is(path_base_name(reader->file->path), INCLUDES_FILE);
}

static Text take_field(Parser *parser)
{
    if (!parser->rest) {
        lines_fail(&parser->lines, "the row has too few fields");
        return text_of("");
    }
    Text field = {parser->rest, strcspn(parser->rest, "\t")};
    parser->rest = field.bytes[field.length] ? field.bytes + field.length + 1 : NULL;
    return field;
}

static unsigned take_number(Parser *parser, unsigned least, size_t most)
{
    unsigned number = 0;
    Text field = take_field(parser);
    if (!parser->lines.failed && !text_to_unsigned(field, least, (unsigned)most, &number))
        lines_fail(&parser->lines, "expected a number from %u to %zu, not '%.*s'", least, most,
                   (int)field.length, field.bytes);
    return parser->lines.failed ? 0 : number;
}

static const char *take_string(Parser *parser)
{
    Text field = take_field(parser);
    return arena_copy(&parser->arena, field.bytes, field.length);
}

/* The user may have chosen another root than the build's. */
static const char *take_path(Parser *parser)
{
    Reader *reader = parser->reader;
    const char *stored_root = reader->file->run->marker.root;
    const char *path = take_string(parser);
    if (!stored_root || stored_root == reader->root || !*path)
        return path;
    manifest_relative(&reader->scratch, path_absolute(stored_root, path, &parser->arena),
                      reader->root);
    return arena_copy(&parser->arena, reader->scratch.bytes, reader->scratch.length);
}

/* NULL on failure. */
static const IncludeFile *take_file(Parser *parser)
{
    unsigned number = take_number(parser, 1, parser->files.count);
    return number ? parser->files.items[number - 1] : NULL;
}

static void read_include(Parser *parser)
{
    IncludeLine line = {.number = take_number(parser, 0, UINT_MAX)};
    line.to = take_file(parser);
    line.spelling = take_string(parser);
    VECTOR_PUSH(parser->waiting, line);
}

static void read_text(Parser *parser)
{
    IncludeText text = {.file = take_file(parser), .line_count = parser->waiting.count};
    text.bytes = take_number(parser, 0, UINT_MAX);
    text.digest = strtoull(take_string(parser), NULL, 16);
    if (parser->lines.failed)
        return;
    const IncludeLine **lines = memory_zeroed(text.line_count, sizeof *lines);
    for (size_t i = 0; i < text.line_count; i++) {
        parser->waiting.items[i].from = text.file;
        lines[i] = includes_add_line(parser->includes, &parser->waiting.items[i]);
    }
    text.lines = lines;
    VECTOR_PUSH(parser->texts, includes_add_text(parser->includes, &text));
    parser->waiting.count = 0;
    free(lines);
}

static void read_compile(Parser *parser)
{
    IncludeGraph graph = {.root = parser->root, .run = parser->reader->file->run->number};
    VECTOR(const IncludeText *) texts = {0};
    graph.file = take_path(parser);
    graph.variant = take_path(parser);
    graph.directory = take_path(parser);
    do {
        unsigned number = take_number(parser, 1, parser->texts.count);
        if (number)
            VECTOR_PUSH(texts, parser->texts.items[number - 1]);
    } while (parser->rest && !parser->lines.failed);
    graph.texts = texts.items;
    graph.count = texts.count;
    if (!parser->lines.failed)
        includes_add_graph(parser->includes, &graph);
    free(texts.items);
}

static void read_row(Parser *parser, Text kind)
{
    if (parser->lines.number == 1) {
        if (!text_is(kind, INCLUDES_OPENING))
            lines_fail(&parser->lines, "expected '" INCLUDES_OPENING "'");
        else if (take_number(parser, 1, UINT_MAX) > INCLUDES_VERSION)
            lines_fail(&parser->lines, "a later release wrote this; upgrade to read it");
    } else if (text_is(kind, "own") || text_is(kind, "other")) {
        const char *path = take_path(parser);
        VECTOR_PUSH(parser->files, includes_add_file(parser->includes, path, text_is(kind, "own")));
    } else if (text_is(kind, "root")) {
        parser->root = take_string(parser);
    } else if (text_is(kind, "include")) {
        read_include(parser);
    } else if (text_is(kind, "text")) {
        read_text(parser);
    } else if (text_is(kind, "compile")) {
        read_compile(parser);
    } else {
        lines_fail(&parser->lines, "unknown row '%.*s'", (int)kind.length, kind.bytes);
    }
}

static bool read_rows(Parser *parser)
{
    bool has_end = false;
    for (Text row; !has_end && lines_next(&parser->lines, &row);) {
        parser->rest = row.bytes;
        has_end = text_is(row, "end") && parser->lines.number > 1;
        if (!has_end)
            read_row(parser, take_field(parser));
    }
    if (!has_end && !parser->lines.failed)
        lines_fail(&parser->lines, "cut short: the row 'end' is missing");
    return lines_finish(&parser->lines);
}

bool includes_read(Reader *reader, Source *source)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    Parser parser = {.reader = reader, .includes = &reader->build->includes, .root = reader->root};
    lines_init(&parser.lines, source, &reader->error);
    pthread_mutex_lock(&lock);
    bool ok = read_rows(&parser);
    pthread_mutex_unlock(&lock);
    free(parser.files.items);
    free(parser.texts.items);
    free(parser.waiting.items);
    arena_release(&parser.arena);
    return ok;
}

static ReadResult read_file(Reader *reader)
{
    return !reader->wants_details || includes_read(reader, &reader->source) ? READ_DONE
                                                                            : READ_DAMAGED;
}

const Format includes_format = {
    .description = "a wrapped build's " INCLUDES_FILE,
    .state_size = 1,
    .identify = identify,
    .read = read_file,
};
