#include "base/symbol_name.h"

#include <ctype.h>

#include "base/demangle.h"

#define ARGUMENTS "<...>"
#define UNNAMED "(anonymous namespace)"

Text symbol_without_suffix(const char *name)
{
    static const char *const words[] = {"cold",     "part",   "isra",       "constprop",  "llvm",
                                        "lto_priv", "__uniq", "localalias", "specialized"};
    Text rest = text_of(name);
    for (const char *dot; (dot = memrchr(name, '.', rest.length)) && dot > name;) {
        Text last = {dot + 1, (size_t)(name + rest.length - dot - 1)};
        bool is_suffix = last.length && strspn(last.bytes, "0123456789") >= last.length;
        for (size_t i = 0; i < COUNT_OF(words); i++)
            is_suffix |= text_is(last, words[i]);
        if (!is_suffix)
            break;
        rest.length = (size_t)(dot - name);
    }
    return rest;
}

static bool is_word(char byte)
{
    return isalnum((unsigned char)byte) || byte == '_';
}

/* The length of an operator's name that begins here, as "operator<<" or "operator new[]"; or 0. */
static size_t operator_length(const char *name, const char *at)
{
    static const char *const signs[] = {"()",  "[]", " new[]", " delete[]", "<=>",
                                        "<<=", "<<", "<=",     "<",         ">>=",
                                        ">>",  ">=", ">",      "->*",       "->"};
    size_t length = strlen("operator");
    if (*at != 'o' || !string_starts_with(at, "operator") || (at > name && is_word(at[-1])) ||
        is_word(at[length]))
        return 0;
    for (size_t i = 0; i < COUNT_OF(signs); i++)
        if (string_starts_with(at + length, signs[i]))
            return length + strlen(signs[i]);
    return length + strcspn(at + length, "(<[");
}

/* What follows the bracket that closes this one. Inside other brackets, and after a parenthesis,
 * an angle bracket may be an operator. */
static const char *after_brackets(const char *name, const char *at)
{
    size_t angles = 0;
    size_t others = 0;
    do {
        at += strcspn(at, "()[]{}<>");
        if (*at && at > name && at[-1] == '\'' && at[1] == '\'') {
            at++;
            continue;
        }
        const char *word = (size_t)(at - name) < strlen("operator") ? at : at - strlen("operator");
        size_t length = operator_length(name, word);
        if (length || !*at) {
            at = length ? word + length : at;
            continue;
        }
        if (*at == '(' || *at == '[' || *at == '{')
            others++;
        else if (others)
            others -= *at != '<' && *at != '>';
        else if (*at == '<' && (!angles || !strchr(")<", at[-1])))
            angles++;
        else if (*at == '>' && at[-1] != '-')
            angles--;
        at++;
    } while (*at && (angles || others));
    return at;
}

typedef struct {
    const char *name;
    Buffer out;
    /* Where the last word outside all brackets begins in `out`. A return type lies before it. */
    size_t word;
    /* Angle brackets that hold a type and no arguments, as in Rust's "<T as Trait>::f". */
    size_t open;
    bool has_parameters;
} Shortening;

static const char *drop_parameters(Shortening *own, const char *at)
{
    Buffer *out = &own->out;
    if (!own->has_parameters && out->bytes && string_ends_with(buffer_string(out), ARGUMENTS)) {
        memmove(out->bytes, out->bytes + own->word, out->length - own->word);
        buffer_truncate(out, out->length - own->word);
    }
    own->has_parameters = true;
    at = after_brackets(own->name, at);
    /* Qualifiers, up to any name that is local to the function. */
    return at + strcspn(at, ":#}");
}

static const char *shorten_next(Shortening *own, const char *at)
{
    char before = (char)(at > own->name ? at[-1] : ' ');
    size_t length = *at == '(' && string_starts_with(at, UNNAMED) ? strlen(UNNAMED)
                                                                  : operator_length(own->name, at);
    if (length) {
        buffer_add(&own->out, (Text){at, length});
        /* As in "operator<< <int>". */
        at += length + string_starts_with(at + length, " <");
        buffer_add_string(&own->out, *at == '<' ? ARGUMENTS : "");
        return *at == '<' ? after_brackets(own->name, at) : at;
    }
    if ((*at == '[' && string_starts_with(at, "[abi:")) ||
        (*at == '(' && before == ' ' && !own->open && at > own->name))
        return after_brackets(own->name, at);
    if ((*at == '<' || *at == '[') && (is_word(before) || before == ']')) {
        buffer_add_string(&own->out, *at == '<' ? ARGUMENTS : "[...]");
        return after_brackets(own->name, at);
    }
    if (*at == '(' && !own->open && !strchr(" .", before))
        return drop_parameters(own, at);
    own->open += *at == '<';
    own->open -= *at == '>' && own->open && before != '-';
    buffer_add_char(&own->out, *at);
    if (*at == ' ' && !own->open)
        own->word = own->out.length;
    return at + 1;
}

const char *symbol_family(Arena *arena, const char *name)
{
    Arena scratch = {0};
    Text whole = symbol_without_suffix(name);
    Shortening own = {.name = demangle(&scratch, arena_copy(&scratch, whole.bytes, whole.length))};
    for (const char *at = own.name; *at;)
        at = shorten_next(&own, at);
    const char *family = arena_copy(arena, buffer_string(&own.out), own.out.length);
    buffer_release(&own.out);
    arena_release(&scratch);
    return family;
}

Text symbol_scope(const char *family)
{
    /* As in "vtable for X", which belongs to X. */
    const char *subject = *family == '<' ? NULL : strstr(family, " for ");
    bool is_of_type = subject && subject < family + strcspn(family, "<");
    const char *start = is_of_type ? subject + strlen(" for ") : family + (*family == '<');
    size_t length = *family == '<' ? strcspn(start, " >") : strlen(start);
    const char *arguments = strstr(start, ARGUMENTS);
    if (arguments && arguments < start + length)
        return (Text){start, (size_t)(arguments - start) + strlen(ARGUMENTS)};
    for (size_t end = length; start == family && end > 1; end--)
        if (string_starts_with(start + end - 1, "::") ||
            (start[end - 1] == '.' && start[end - 2] != '.'))
            return (Text){start, end - 1};
    return (Text){start, length};
}
