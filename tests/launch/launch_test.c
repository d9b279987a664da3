/* The counter of a compiler's process, and reading its command line. */
#include <stdlib.h>

#include "../support/support.h"
#include "base/words.h"
#include "compilers/cc/options.h"
#include "process/child.h"
#include "process/counter.h"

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

static CcOptions *options_of(const char *command, Arena *arena)
{
    Words words = {0};
    assert_true(words_split(&words, command, arena));
    CcOptions *options = cc_options_read(&words, arena);
    free(words.items);
    return options;
}

TEST(reads_every_spelling_alike)
{
    static const char *const cases[][2] = {
        {"cc -oa -o b --output c --output=d -object", "-o(a) -o(b) -o(c) -o(d) -object"},
        {"cc --include h --include=i -includej -include-pch k",
         "-include(h) -include(i) -include(j) -include-pch(k)"},
        {"cc --us --write-d --write --assem --syntax-only", "-MM -MD --write -S -fsyntax-only"},
        {"cc -Wp,-MD,a.d,-MT -c -Wp,t -Wp,-MMD -Wp,-MP", ">-MD(a.d) >-MT(t) -c >-MMD >-MP"},
        {"cc -Xclang -load -g -Xclang=p.so -Xpreprocessor -Ii", ">-load(p.so) -g >-I(i)"},
        {"cc -Xlinker -Xclang -o -Wp,a -sectcreate a b c d",
         "-Xlinker(-Xclang) -o(-Wp,a) -sectcreate(c) (d)"},
        {"cc -c -- -o a", "-c -- (-o) (a)"},
        {"cc -Xclang", "-Xclang"},
        {"clang -cc1 -main-file-name a.c b.c", "-cc1 -main-file-name(a.c) (b.c)"},
        {"clang-cl-19 /c -MD -Foa /Fo: b /Tp c /clang:-MF /clang:d /link /c",
         "-c /MD /Fo(a) /Fo(b) /Tp(c) -MF(d) /link /link(/c)"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Arena arena = {0};
        Buffer text = {0};
        const CcOptions *options = options_of(cases[i][0], &arena);
        for (size_t k = 0; k < options->count; k++) {
            const CcOption *option = &options->items[k];
            buffer_format(&text, " %s%s", option->is_handed_on ? ">" : "", option->name);
            if (option->value)
                buffer_format(&text, "(%s)", option->value);
        }
        assert_string_equal(text.bytes + 1, cases[i][1]);
        buffer_release(&text);
        arena_release(&arena);
    }
}

TEST(writes_back_what_is_not_dropped)
{
    static const char *const expected[] = {"-Wp,-DA,-DB", "-Xclang", "-v", "--include", "h", "a.c"};
    Arena arena = {0};
    Words words = {0};
    CcOptions *options = options_of("cc -Wp,-DA,-MD,d,-DB -Xclang -MT -Xclang -t -Xclang -v "
                                    "--write-dependencies --include h -Wp,-MP a.c",
                                    &arena);
    for (size_t i = 0; i < options->count; i++)
        options->items[i].is_dropped = word_matches(options->items[i].name, "-M*");
    cc_options_write(options, &words, &arena);
    assert_int_equal(words.count, COUNT_OF(expected));
    for (size_t i = 0; i < COUNT_OF(expected); i++)
        assert_string_equal(words.items[i], expected[i]);
    free(words.items);
    arena_release(&arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(counts_the_child_and_not_us), cmocka_unit_test(splits_as_a_response_file),
        cmocka_unit_test(quotes_for_a_response_file), cmocka_unit_test(reads_every_spelling_alike),
        cmocka_unit_test(writes_back_what_is_not_dropped)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
