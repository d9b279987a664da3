/* The scanner against jansson, with the window's end at a place that the input's length picks. */
#include "../base/scanner_oracle.h"
#include "base/files.h"
#include "fuzz.h"

static Error scan(const char *path, size_t read_size, json_t **value)
{
    static Source source;
    Error error = {""};
    Scanner scanner;
    source.read_size = read_size;
    CHECK(source_open(&source, path, 1, &error));
    scanner_init(&scanner, &source, &error);
    if (value)
        *value = pull_value(&scanner);
    else
        scanner_skip(&scanner);
    CHECK(scanner_finish(&scanner) == !*error.text);
    scanner_release(&scanner);
    source_close(&source);
    return error;
}

/* Range is no matter of grammar. jansson also lets a NUL pass after a number or a word. */
static bool is_comparable(Text input, const json_t *expected, const json_error_t *problem)
{
    if (expected)
        return strlen(input.bytes) == input.length;
    return json_error_code(problem) != json_error_numeric_overflow &&
           json_error_code(problem) != json_error_stack_overflow;
}

static bool is_past_limit(const Error *error)
{
    return strstr(error->text, "can be measured") || strstr(error->text, "longer than");
}

bool fuzz_scanner(Text input, const char *name)
{
    CHECK(file_write(name, input));
    json_error_t problem;
    json_t *expected =
        json_loadb(input.bytes, input.length, JSON_DECODE_ANY | JSON_DECODE_INT_AS_REAL, &problem);
    Error skipped = scan(name, 0, NULL);
    if (is_comparable(input, expected, &problem) && !is_past_limit(&skipped)) {
        CHECK(!*skipped.text == (expected != NULL));
        const size_t read_sizes[] = {0, 1 + input.length % 61};
        for (size_t i = 0; i < COUNT_OF(read_sizes); i++) {
            json_t *found;
            Error pulled = scan(name, read_sizes[i], &found);
            CHECK(is_past_limit(&pulled) || string_is(pulled.text, skipped.text));
            CHECK(*pulled.text || are_alike(expected, found));
            json_decref(found);
        }
        CHECK(string_is(scan(name, read_sizes[1], NULL).text, skipped.text));
    }
    json_decref(expected);
    return !*skipped.text;
}
