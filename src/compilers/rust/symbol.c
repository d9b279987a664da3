#include "compilers/rust/symbol.h"

#include <ctype.h>
#include <stdlib.h>

enum { HASH_LENGTH = 17, MOST_STEPS = 20000, DEEPEST = 200 };

/* A length and that many bytes. Null bytes if the name is too short. */
static Text take_identifier(const char **at, bool may_have_separator)
{
    size_t length = 0;
    if (**at == '0')
        ++*at;
    else
        while (isdigit((unsigned char)**at) && length < MOST_STEPS)
            length = length * 10 + (size_t)(*(*at)++ - '0');
    *at += may_have_separator && **at == '_';
    if (strnlen(*at, length) < length)
        return (Text){0};
    *at += length;
    return (Text){*at - length, length};
}

static void add_unescaped(Buffer *out, Text part)
{
    static const char escapes[][2][5] = {{"$LT$", "<"}, {"$GT$", ">"}, {"$LP$", "("},
                                         {"$RP$", ")"}, {"$RF$", "&"}, {"$BP$", "*"},
                                         {"$SP$", "@"}, {"$C$", ","},  {"..", "::"}};
    const char *end = part.bytes + part.length;
    for (const char *at = part.bytes + text_starts_with(part, "_$"); at < end;) {
        size_t i = 0;
        while (i < COUNT_OF(escapes) && !string_starts_with(at, escapes[i][0]))
            i++;
        char *after = NULL;
        long code = string_starts_with(at, "$u") ? strtol(at + 2, &after, 16) : 0;
        if (i < COUNT_OF(escapes)) {
            buffer_add_string(out, escapes[i][1]);
            at += strlen(escapes[i][0]);
        } else if (code >= ' ' && code <= '~' && *after == '$') {
            buffer_add_char(out, (char)code);
            at = after + 1;
        } else {
            buffer_add_char(out, *at++);
        }
    }
}

/* It looks like C++, but its last part is a hash. */
static bool demangle_legacy(const char *at, Buffer *out)
{
    while (isdigit((unsigned char)*at)) {
        Text part = take_identifier(&at, false);
        if (!part.length)
            return false;
        if (*at == 'E')
            return part.length == HASH_LENGTH && *part.bytes == 'h' && !at[1] &&
                   strspn(part.bytes + 1, "0123456789abcdef") == HASH_LENGTH - 1;
        buffer_add_string(out, out->length ? "::" : "");
        add_unescaped(out, part);
    }
    return false;
}

/* The rest reads the mangling called v0. With no `out`, what is read is not written. */
typedef struct {
    const char *start, *at;
    unsigned steps, depth;
    bool has_failed;
} Parser;

static void read_item(Parser *parser, Buffer *out);

static void put(Buffer *out, const char *text)
{
    if (out)
        buffer_add_string(out, text);
}

static bool takes(Parser *parser, char tag)
{
    bool is_there = *parser->at == tag;
    parser->at += is_there;
    return is_there;
}

/* In base 62, ended by an underscore. */
static size_t read_number(Parser *parser)
{
    static const char digits[] = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
    if (takes(parser, '_'))
        return 0;
    size_t number = 0;
    for (const char *digit; *parser->at && (digit = strchr(digits, *parser->at)); parser->at++)
        number = number * 62 + (size_t)(digit - digits);
    parser->has_failed |= !takes(parser, '_');
    return number + 1;
}

static void skip_number_after(Parser *parser, char tag)
{
    if (takes(parser, tag))
        read_number(parser);
}

static Text read_identifier(Parser *parser)
{
    skip_number_after(parser, 's');
    takes(parser, 'u');
    Text name = take_identifier(&parser->at, true);
    parser->has_failed |= !name.bytes;
    return name.bytes ? name : text_of("");
}

static void skip_constant(Parser *parser)
{
    if (*parser->at == 'B' || *parser->at == 'p') {
        read_item(parser, NULL);
        return;
    }
    read_item(parser, NULL);
    read_number(parser);
}

static void skip_list(Parser *parser)
{
    while (!parser->has_failed && !takes(parser, 'E'))
        read_item(parser, NULL);
}

static void read_nested(Parser *parser, Buffer *out)
{
    char space = *parser->at;
    parser->at += space != '\0';
    read_item(parser, out);
    Text name = read_identifier(parser);
    put(out, space == 'C'   ? "::{{closure}}"
             : space == 'S' ? "::{{shim}}"
             : name.length  ? "::"
                            : "");
    if (out && islower((unsigned char)space))
        buffer_add(out, name);
}

static void read_implementation(Parser *parser, char tag, Buffer *out)
{
    if (tag != 'Y') {
        skip_number_after(parser, 's');
        read_item(parser, NULL);
    }
    put(out, tag == 'M' ? "" : "<");
    read_item(parser, out);
    if (tag != 'M') {
        put(out, " as ");
        read_item(parser, out);
        put(out, ">");
    }
}

static void follow_reference(Parser *parser, Buffer *out)
{
    size_t limit = (size_t)(parser->at - parser->start);
    size_t offset = read_number(parser);
    const char *next = parser->at;
    parser->has_failed |= offset >= limit;
    if (!out || parser->has_failed)
        return;
    parser->at = parser->start + offset;
    read_item(parser, out);
    parser->at = next;
}

static void skip_function_type(Parser *parser)
{
    skip_number_after(parser, 'G');
    takes(parser, 'U');
    if (takes(parser, 'K') && !takes(parser, 'C'))
        read_identifier(parser);
    skip_list(parser);
    read_item(parser, NULL);
}

static void read_trait_object(Parser *parser, Buffer *out)
{
    skip_number_after(parser, 'G');
    put(out, "dyn ");
    for (; !parser->has_failed && !takes(parser, 'E'); out = NULL) {
        read_item(parser, out);
        while (!parser->has_failed && takes(parser, 'p')) {
            read_identifier(parser);
            read_item(parser, NULL);
        }
    }
    skip_number_after(parser, 'L');
}

static void read_type(Parser *parser, char tag, Buffer *out)
{
    static const char *const basic[] = {"i8",   "bool",  "char",  "f64", "str", "f32", "_",
                                        "u8",   "isize", "usize", "_",   "i32", "u32", "i128",
                                        "u128", "_",     "_",     "_",   "i16", "u16", "()",
                                        "...",  "_",     "i64",   "u64", "!"};
    if (tag >= 'a' && tag <= 'z') {
        put(out, basic[tag - 'a']);
    } else if (strchr("RQPO", tag)) {
        skip_number_after(parser, 'L');
        put(out, tag == 'R' || tag == 'Q' ? "&" : "*");
        read_item(parser, out);
    } else if (tag == 'A' || tag == 'S') {
        put(out, "[...]");
        read_item(parser, NULL);
        if (tag == 'A')
            skip_constant(parser);
    } else if (tag == 'T' || tag == 'F') {
        put(out, tag == 'T' ? "(...)" : "fn");
        (tag == 'T' ? skip_list : skip_function_type)(parser);
    } else if (tag == 'D') {
        read_trait_object(parser, out);
    } else {
        parser->has_failed = true;
    }
}

/* A path, a type or a generic argument, whose tags are all different. */
static void read_item(Parser *parser, Buffer *out)
{
    char tag = *parser->at;
    if ((parser->has_failed |= !tag || ++parser->steps > MOST_STEPS || parser->depth > DEEPEST))
        return;
    parser->at++;
    parser->depth++;
    if (tag == 'C') {
        Text crate = read_identifier(parser);
        if (out)
            buffer_add(out, crate);
    } else if (tag == 'N') {
        read_nested(parser, out);
    } else if (strchr("MXY", tag)) {
        read_implementation(parser, tag, out);
    } else if (tag == 'I') {
        read_item(parser, out);
        put(out, "<...>");
        skip_list(parser);
    } else if (tag == 'B') {
        follow_reference(parser, out);
    } else if (tag == 'L') {
        read_number(parser);
    } else if (tag == 'K') {
        skip_constant(parser);
    } else {
        read_type(parser, tag, out);
    }
    parser->depth--;
}

bool rust_demangle(const char *name, Buffer *out)
{
    if (string_starts_with(name, "_ZN"))
        return demangle_legacy(name + strlen("_ZN"), out);
    if (!string_starts_with(name, "_R") || !name[2] || !strchr("NI", name[2]))
        return false;
    Parser parser = {.start = name + 2, .at = name + 2};
    read_item(&parser, out);
    return !parser.has_failed;
}
