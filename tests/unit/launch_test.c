/* The counter of a compiler's process, and splitting its response files. */
#include <stdlib.h>

#include "base/words.h"
#include "launch/child.h"
#include "launch/counter.h"
#include "support.h"

static Amount faults_of_true(void)
{
    const char *arguments[] = {"true", NULL};
    int counter = counter_open(COUNTER_PAGE_FAULTS);
    Child child = {
        .program = "true", .arguments = (char *const *)arguments, .environment = environ};
    if (counter < 0)
        skip();
    assert_true(child_start(&child));
    child_wait(&child);
    assert_int_equal(child.status, 0);
    return counter_close(counter);
}

static void counts_the_child_and_not_us(void **state)
{
    (void)state;
    assert_true(faults_of_true() > 10 * AMOUNT_ONE);
    assert_true(counter_close(counter_open(COUNTER_PAGE_FAULTS)) == AMOUNT_ABSENT);
}

static void splits_as_a_response_file(void **state)
{
    (void)state;
    static const char *const expected[] = {"-DA=\"b c\"", "it's", "", "x y", "z"};
    Words words = {0};
    Arena arena = {0};
    assert_true(words_split(&words, " -DA='\"b c\"'\r\n\"it's\" '' x\\ y\tz\n", &arena));
    assert_int_equal(words.count, COUNT_OF(expected));
    for (size_t i = 0; i < COUNT_OF(expected); i++)
        assert_string_equal(words.items[i], expected[i]);
    assert_false(words_split(&words, "'open", &arena));
    free(words.items);
    arena_release(&arena);
}

TEST(quotes_for_a_response_file)
{
    Buffer text = {0};
    word_add_quoted(&text, "a \"b\\c");
    word_add_quoted(&text, "");
    assert_string_equal(text.bytes, "\"a \\\"b\\\\c\"\n\"\"\n");
    buffer_release(&text);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(counts_the_child_and_not_us),
                                       cmocka_unit_test(splits_as_a_response_file),
                                       cmocka_unit_test(quotes_for_a_response_file)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
