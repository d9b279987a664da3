#include "base/pattern.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>
#include <pthread.h>
#include <stdlib.h>

#include "base/map.h"

/* For a user's pattern. PCRE2's own limit on the places to go back to is 20 GB. */
enum { MOST_SEARCH_KIB = 64 << 10 };

struct Pattern {
    pcre2_code *code;
    pcre2_match_context *limits;
    char *expression;
    bool is_builtin;
};

typedef struct {
    PCRE2_UCHAR text[256];
} Reason;

static Reason reason_for(int code)
{
    Reason reason = {{0}};
    pcre2_get_error_message(code, reason.text, sizeof reason.text);
    return reason;
}

/* PCRE2 counts bytes. */
static size_t characters_before(const char *text, size_t offset)
{
    size_t count = 0;
    for (size_t i = 0; i < offset && text[i]; i++)
        count += (text[i] & 0xc0) != 0x80;
    return count;
}

static Pattern *compile(const char *expression, uint32_t options, Error *error)
{
    int problem;
    PCRE2_SIZE offset;
    /* Otherwise what ends a line is whatever the library was built with. */
    pcre2_compile_context *context = memory_check(pcre2_compile_context_create(NULL));
    pcre2_set_newline(context, PCRE2_NEWLINE_LF);
    pcre2_code *code = pcre2_compile((PCRE2_SPTR)expression, PCRE2_ZERO_TERMINATED, options,
                                     &problem, &offset, context);
    pcre2_compile_context_free(context);
    if (!code) {
        error_format(error, "'%s' is not a regular expression: %s at character %zu", expression,
                     (const char *)reason_for(problem).text,
                     characters_before(expression, offset) + 1);
        return NULL;
    }
    Pattern *pattern = memory_zeroed(1, sizeof *pattern);
    *pattern = (Pattern){.code = code,
                         .limits = memory_check(pcre2_match_context_create(NULL)),
                         .expression = memory_check(strdup(expression))};
    return pattern;
}

Pattern *pattern_new(const char *expression, Error *error)
{
    /* \C can split a character, after which a search may read outside its subject. */
    uint32_t options = PCRE2_UTF | PCRE2_UCP | PCRE2_MATCH_INVALID_UTF | PCRE2_NEVER_BACKSLASH_C;
    Pattern *pattern = compile(expression, options, error);
    if (pattern)
        pcre2_set_heap_limit(pattern->limits, MOST_SEARCH_KIB);
    return pattern;
}

Pattern *pattern_new_builtin(const char *expression)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static Map compiled;
    Error error;
    pthread_mutex_lock(&lock);
    Pattern **pattern = map_get(&compiled, text_of(expression), sizeof *pattern);
    if (!*pattern) {
        *pattern = memory_check(compile(expression, 0, &error));
        (*pattern)->is_builtin = true;
        /* Giving up on a long line would pass for "no match", and drop a row. */
        pcre2_set_match_limit((*pattern)->limits, UINT32_MAX);
    }
    pthread_mutex_unlock(&lock);
    return *pattern;
}

void pattern_free(Pattern *pattern)
{
    if (!pattern || pattern->is_builtin)
        return;
    pcre2_code_free(pattern->code);
    pcre2_match_context_free(pattern->limits);
    free(pattern->expression);
    free(pattern);
}

const char *pattern_expression(const Pattern *pattern)
{
    return pattern->expression;
}

static int match(const Pattern *pattern, Text subject, Text *groups, size_t count)
{
    pcre2_match_data *data = memory_check(pcre2_match_data_create((uint32_t)count + 1, NULL));
    int result = pcre2_match(pattern->code, (PCRE2_SPTR)subject.bytes, subject.length, 0, 0, data,
                             pattern->limits);
    if (result == PCRE2_ERROR_NOMEMORY)
        memory_check(NULL);
    const PCRE2_SIZE *bounds = pcre2_get_ovector_pointer(data);
    for (size_t group = 1; result >= 0 && group <= count; group++) {
        /* The result is 0 if the groups did not all fit, and otherwise how many are written. */
        PCRE2_SIZE start = !result || group < (size_t)result ? bounds[2 * group] : PCRE2_UNSET;
        groups[group - 1] = start == PCRE2_UNSET
                                ? text_of("")
                                : (Text){subject.bytes + start, bounds[2 * group + 1] - start};
    }
    pcre2_match_data_free(data);
    return result;
}

bool pattern_search(const Pattern *pattern, Text subject, bool *found, Error *error)
{
    int result = match(pattern, subject, NULL, 0);
    *found = result >= 0;
    return *found || result == PCRE2_ERROR_NOMATCH ||
           FAIL(error, "cannot search for '%s': %s; simplify the pattern", pattern->expression,
                (const char *)reason_for(result).text);
}

bool pattern_capture(const Pattern *pattern, Text subject, Text *groups, size_t count)
{
    return match(pattern, subject, groups, count) >= 0;
}
