#include "base/pattern.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>
#include <stdlib.h>

#include "base/memory.h"

struct Pattern {
    pcre2_code *code;
    char *expression;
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

static Pattern *compile(const char *expression, uint32_t options, Error *error)
{
    int problem;
    PCRE2_SIZE offset;
    pcre2_code *code = pcre2_compile((PCRE2_SPTR)expression, PCRE2_ZERO_TERMINATED, options,
                                     &problem, &offset, NULL);
    if (!code) {
        error_format(error, "'%s' is not a regular expression: %s at character %zu", expression,
                     (const char *)reason_for(problem).text, offset + 1);
        return NULL;
    }
    Pattern *pattern = memory_zeroed(1, sizeof *pattern);
    *pattern = (Pattern){code, memory_check(strdup(expression))};
    return pattern;
}

Pattern *pattern_new(const char *expression, Error *error)
{
    return compile(expression, PCRE2_UTF | PCRE2_UCP | PCRE2_MATCH_INVALID_UTF, error);
}

Pattern *pattern_new_builtin(const char *expression)
{
    Error error;
    return memory_check(compile(expression, 0, &error));
}

void pattern_free(Pattern *pattern)
{
    if (!pattern)
        return;
    pcre2_code_free(pattern->code);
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
    int result =
        pcre2_match(pattern->code, (PCRE2_SPTR)subject.bytes, subject.length, 0, 0, data, NULL);
    const PCRE2_SIZE *bounds = pcre2_get_ovector_pointer(data);
    for (size_t group = 1; result >= 0 && group <= count; group++) {
        PCRE2_SIZE start = bounds[2 * group];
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
