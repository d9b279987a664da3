#include "compilers/swift/symbol.h"

#include <ctype.h>
#include <stdlib.h>

/* A letter in a later identifier stands for one of the first words of the name. */
enum { MOST_WORDS = 26 };

typedef struct {
    const char *at;
    Text words[MOST_WORDS];
    size_t word_count;
} Parser;

/* A word has two letters or more, and ends at an underscore or where a capital follows. */
static void note_words(Parser *parser, Text text)
{
    const char *end = text.bytes + text.length;
    for (const char *at = text.bytes; at < end;) {
        const char *start = at++;
        if (isdigit((unsigned char)*start) || *start == '_')
            continue;
        while (at < end && *at != '_' &&
               (!isupper((unsigned char)*at) || isupper((unsigned char)at[-1])))
            at++;
        if (at - start > 1 && parser->word_count < MOST_WORDS)
            parser->words[parser->word_count++] = (Text){start, (size_t)(at - start)};
    }
}

static bool read_literal(Parser *parser, Buffer *out)
{
    char *start = NULL;
    size_t length = isdigit((unsigned char)*parser->at) ? strtoul(parser->at, &start, 10) : 0;
    if (!length || strnlen(start, length) < length)
        return false;
    buffer_add(out, (Text){start, length});
    note_words(parser, (Text){start, length});
    parser->at = start + length;
    return true;
}

/* After a 0 come letters for earlier words, the last a capital, between literal pieces. */
static bool read_identifier(Parser *parser, Buffer *out)
{
    bool has_words = *parser->at == '0';
    parser->at += has_words;
    do {
        while (has_words && isalpha((unsigned char)*parser->at)) {
            size_t index = (size_t)(tolower((unsigned char)*parser->at) - 'a');
            if (index >= MOST_WORDS || !parser->words[index].bytes)
                return false;
            buffer_add(out, parser->words[index]);
            has_words = islower((unsigned char)*parser->at++);
        }
        if (*parser->at == '0') {
            parser->at++;
            return !has_words;
        }
        if (!read_literal(parser, out))
            return false;
    } while (has_words);
    return true;
}

static const char *standard_type(const char *at)
{
    static const char *const types[][2] = {{"Sa", "Swift.Array"},      {"SS", "Swift.String"},
                                           {"SD", "Swift.Dictionary"}, {"Sh", "Swift.Set"},
                                           {"Sq", "Swift.Optional"},   {"Si", "Swift.Int"},
                                           {"ST", "Swift.Sequence"},   {"Sl", "Swift.Collection"}};
    for (size_t i = 0; i < COUNT_OF(types); i++)
        if (string_starts_with(at, types[i][0]))
            return types[i][1];
    return NULL;
}

bool swift_demangle(const char *name, Buffer *out)
{
    if (!string_starts_with(name, "$s"))
        return false;
    Parser parser = {.at = name + 2};
    const char *type = standard_type(parser.at);
    if (type || *parser.at == 's') {
        buffer_add_string(out, type ? type : "Swift");
        parser.at += type ? 2 : 1;
    } else if (!read_identifier(&parser, out)) {
        return false;
    }
    /* A class, structure, enumeration or protocol has more within it. */
    for (bool is_type = true; is_type && isdigit((unsigned char)*parser.at);) {
        size_t length = out->length;
        buffer_add_char(out, '.');
        bool is_read = read_identifier(&parser, out);
        is_type = is_read && *parser.at && strchr("CVOPE", *parser.at);
        /* An extension names the module that it is in. */
        if (!is_read || *parser.at == 'E')
            buffer_truncate(out, length);
        parser.at += is_type;
    }
    return true;
}
