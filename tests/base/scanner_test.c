/* The scanner against jansson, on generated documents and on damaged copies of them. */
#include "../support/support.h"

#include <jansson.h>
#include <math.h>

#include "scanner_oracle.h"

#define PICK(seed, array) ((array)[random_below(seed, COUNT_OF(array))])

static void add_space(Buffer *out, uint64_t *seed)
{
    static const char *const spaces[] = {"", "", "", "", " ", "\n\t", "\r\n", "   "};
    buffer_add_string(out, PICK(seed, spaces));
}

static void add_string(Buffer *out, uint64_t *seed)
{
    static const char *const pieces[] = {"a",
                                         "time.swift.",
                                         "fifteen letters",
                                         "\\\"",
                                         "\\\\",
                                         "\\/",
                                         "\\b\\f\\n\\r\\t",
                                         "\\u00e9",
                                         "\\u20AC",
                                         "\\ud83d\\ude00",
                                         "é",
                                         "€",
                                         "😀",
                                         "\x7f",
                                         "{[,:]}",
                                         " "};
    buffer_add_char(out, '"');
    for (uint32_t count = random_below(seed, 4); count; count--)
        buffer_add_string(out, PICK(seed, pieces));
    buffer_add_char(out, '"');
}

static void add_value(Buffer *out, uint64_t *seed, int depth)
{
    static const char *const scalars[] = {"0",
                                          "-0",
                                          "7",
                                          "1204",
                                          "-35",
                                          "0.5",
                                          "2.5000000000000001e-03",
                                          "1E+2",
                                          "4e0",
                                          "-1.25E-1",
                                          "9007199254740993",
                                          "18446744073709551615",
                                          "true",
                                          "false",
                                          "null"};
    uint32_t kind = depth ? random_below(seed, depth < 4 ? 5 : 3) : 3 + random_below(seed, 2);
    add_space(out, seed);
    if (kind == 0) {
        add_string(out, seed);
    } else if (kind < 3) {
        buffer_add_string(out, PICK(seed, scalars));
    } else {
        buffer_add_char(out, kind == 3 ? '{' : '[');
        for (uint32_t count = random_below(seed, 4); count; count--) {
            if (kind == 3) {
                add_space(out, seed);
                add_string(out, seed);
                add_space(out, seed);
                buffer_add_char(out, ':');
            }
            add_value(out, seed, depth + 1);
            buffer_add_string(out, count > 1 ? "," : "");
        }
        add_space(out, seed);
        buffer_add_char(out, kind == 3 ? '}' : ']');
    }
    add_space(out, seed);
}

static void damage(Buffer *document, uint64_t *seed)
{
    static const char bytes[] = "{}[],:\"\\u0189.eE+-tn \n\x01\x80\xbf\xc0\xe0\xed\xf4\xff";
    size_t at = random_below(seed, (uint32_t)document->length);
    uint32_t kind = random_below(seed, 4);
    if (kind == 0) {
        buffer_truncate(document, at);
    } else if (kind == 1) {
        memmove(document->bytes + at, document->bytes + at + 1, document->length - at);
        document->length--;
    } else {
        document->bytes[at] = bytes[random_below(seed, sizeof bytes - 1)];
    }
}

/* Gives the error's text, or "" if the document is valid. */
static Error scan(Source *source, Text document, size_t read_size, json_t **value)
{
    Error error = {""};
    Scanner scanner;
    open_bytes(source, document, read_size);
    scanner_init(&scanner, source, &error);
    if (value)
        *value = pull_value(&scanner);
    else
        scanner_skip(&scanner);
    bool ok = scanner_finish(&scanner);
    assert_int_equal(ok, !*error.text);
    scanner_release(&scanner);
    source_close(source);
    return error;
}

/* A read size of N puts the first boundary after byte N, so every boundary is tried. */
static bool check_against_jansson(Source *source, Text document)
{
    json_error_t problem;
    json_t *expected = json_loadb(document.bytes, document.length,
                                  JSON_DECODE_ANY | JSON_DECODE_INT_AS_REAL, &problem);
    /* The two have different ranges, and range is no matter of grammar. */
    if (!expected && json_error_code(&problem) == json_error_numeric_overflow)
        return false;
    Error whole = scan(source, document, 0, NULL);
    if (!*whole.text != (expected != NULL))
        fail_msg("jansson: '%s', scanner: '%s', on %s", problem.text, whole.text, document.bytes);
    for (size_t read_size = 1; read_size <= document.length; read_size++) {
        json_t *found;
        assert_string_equal(scan(source, document, read_size, NULL).text, whole.text);
        Error error = scan(source, document, read_size, &found);
        if (!strstr(error.text, "can be measured")) {
            assert_string_equal(error.text, whole.text);
            if (expected && !are_alike(expected, found))
                fail_msg("another value with reads of %zu, on %s", read_size, document.bytes);
        }
        json_decref(found);
    }
    bool is_valid = expected != NULL;
    json_decref(expected);
    return is_valid;
}

TEST(agrees_with_jansson_at_every_boundary)
{
    enum { DOCUMENTS = 150, DAMAGED_COPIES = 4 };
    Source source = {0};
    Buffer document = {0};
    Buffer copy = {0};
    int invalid = 0;
    for (uint64_t index = 0; index < DOCUMENTS; index++) {
        uint64_t seed = index;
        buffer_truncate(&document, 0);
        add_value(&document, &seed, 0);
        assert_true(check_against_jansson(&source, buffer_text(&document)));
        for (int i = 0; i < DAMAGED_COPIES; i++) {
            buffer_truncate(&copy, 0);
            buffer_add(&copy, buffer_text(&document));
            damage(&copy, &seed);
            invalid += !check_against_jansson(&source, buffer_text(&copy));
        }
    }
    assert_true(invalid > DOCUMENTS * DAMAGED_COPIES / 2);
    buffer_release(&document);
    buffer_release(&copy);
    source_release(&source);
}

TEST(rejects_what_jansson_rejects)
{
    static const char *const documents[] = {"",
                                            "{",
                                            "{}}",
                                            "{,}",
                                            "[,1]",
                                            "[1,]",
                                            "{\"a\":1,}",
                                            "{\"a\" 1}",
                                            "{\"a\":01}",
                                            "[1.]",
                                            "[.5]",
                                            "[+1]",
                                            "[1e]",
                                            "[-]",
                                            "[NaN]",
                                            "[Infinity]",
                                            "[nul]",
                                            "[\"\t\"]",
                                            "[\"\\x\"]",
                                            "[\"\\u0000\"]",
                                            "[\"\\ud800\"]",
                                            "[\"\\udc00\\ud800\"]",
                                            "[\"\xc0\x80\"]",
                                            "[\"\xed\xa0\x80\"]",
                                            "[\"\xf4\x90\x80\x80\"]",
                                            "[\"\xe9\"]",
                                            "[1]]",
                                            "{\"a\":1]",
                                            "[1}",
                                            "[[]1]",
                                            "{\"a\":{}\"b\":1}"};
    Source source = {0};
    for (size_t i = 0; i < COUNT_OF(documents); i++)
        assert_false(check_against_jansson(&source, text_of(documents[i])));
    source_release(&source);
}

TEST(names_the_line_and_column)
{
    Source source = {0};
    assert_string_equal(scan(&source, text_of("{\n\t\"a\": 1,\n\t\"b\": oops\n}"), 3, NULL).text,
                        "standard input:3:7: expected a value, found 'oops'");
    assert_string_equal(scan(&source, text_of("[1,\n2"), 1, NULL).text,
                        "standard input:2:2: cut short: expected ',' or ']'");
    assert_string_equal(scan(&source, (Text){"[]\0", 3}, 0, NULL).text,
                        "standard input:1:3: expected the end of the file, found the byte 0x00");
    source_release(&source);
}

TEST(limits_nesting)
{
    Source source = {0};
    char brackets[2 * (SCANNER_MAX_DEPTH + 1)];
    memset(brackets, '[', sizeof brackets / 2);
    memset(brackets + sizeof brackets / 2, ']', sizeof brackets / 2);
    assert_string_equal(scan(&source, (Text){brackets + 1, sizeof brackets - 2}, 0, NULL).text, "");
    assert_non_null(strstr(scan(&source, (Text){brackets, sizeof brackets}, 0, NULL).text,
                           "nested deeper than 2048"));
    source_release(&source);
}

/* Swift's timers have a path of their own, which must give what the general one does. */
TEST(reads_timers_as_any_other_number)
{
    uint64_t seed = 8;
    Source source = {0};
    for (int round = 0; round < 4000; round++) {
        char text[40];
        /* Half are on a boundary of rounding, and a few have a byte that is no digit. */
        snprintf(text, sizeof text, "%u.%08u%08ue%c%02u,", random_below(&seed, 10),
                 random_below(&seed, 100000000),
                 round % 2 ? random_below(&seed, 100000000) : 50000000 - random_below(&seed, 2),
                 "+--"[random_below(&seed, 3)], random_below(&seed, 12));
        if (round % 8 == 0)
            text[3 + random_below(&seed, 15)] = "/:,\xff"[random_below(&seed, 4)];
        int decimals = round % 3 ? AMOUNT_DECIMALS : 3;
        Amount wanted;
        Amount found;
        const char *end = amount_scan(text, decimals, &wanted);
        Scanner scanner;
        Error error;
        open_bytes(&source, text_of(text), 0);
        source_fill(&source, sizeof text);
        scanner_init(&scanner, &source, &error);
        assert_true(scanner_number(&scanner, decimals, &found));
        assert_true(found == wanted);
        assert_int_equal(scanner.at - source.bytes, end - text);
        source_close(&source);
    }
    source_release(&source);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(agrees_with_jansson_at_every_boundary),
        cmocka_unit_test(rejects_what_jansson_rejects),
        cmocka_unit_test(names_the_line_and_column),
        cmocka_unit_test(limits_nesting),
        cmocka_unit_test(reads_timers_as_any_other_number),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
