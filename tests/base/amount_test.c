#include "../support/support.h"

#include "model/human.h"
#include "model/job.h"

TEST(reads_and_writes_decimals_exactly)
{
    static const char *const cases[][2] = {
        {"0", "0"},
        {"-0.0", "0"},
        {"00.228", "0.228"},
        {".5", "0.5"},
        {"5.", "5"},
        {"+3", "3"},
        {"1.001", "1.001"},
        {"0.000249", "0.000249"},
        {"9007199254740993", "9007199254740993"},
        {"18446744073709551615", "18446744073709551615"},
        {"-9223372036854775808", "-9223372036854775808"},
        {"10000000000.000000001", "10000000000.000000001"},
        {"1.1779578389000000e+10", "11779578389"},
        {"2.1457672119140625e-06", "0.000002146"},
        {"0.0000000005", "0.000000001"},
        {"-0.0000000005", "-0.000000001"},
        {"0.00000000049999999999999999999", "0"},
        {"0.99999999950000000000000", "1"},
        {"1e21", "1000000000000000000000"},
        {"1e-999999999999", "0"},
        {"0e999999999999", "0"},
        {"0.000000000000000000000000000000012e32", "1.2"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Amount amount;
        assert_true(amount_parse(cases[i][0], &amount));
        assert_string_equal(amount_format(amount).text, cases[i][1]);
    }
}

TEST(refuses_what_is_no_number_or_too_large)
{
    static const char *const cases[] = {"",
                                        ".",
                                        "-",
                                        "e5",
                                        "1e",
                                        "1 ",
                                        "1,5",
                                        "0x10",
                                        "nan",
                                        "inf",
                                        "1e22",
                                        "-1e22",
                                        "1e999999999999"};
    Amount amount;
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_false(amount_parse(cases[i], &amount));
}

TEST(agrees_with_printf_on_random_nanoseconds)
{
    uint64_t seed = 1;
    for (int i = 0; i < 20000; i++) {
        uint64_t nanoseconds =
            (uint64_t)random_below(&seed, 1U << (i % 31)) * (1 + random_below(&seed, 1000));
        char text[40];
        Amount amount;
        snprintf(text, sizeof text, "%.16e", (double)nanoseconds / 1e9);
        assert_true(amount_parse(text, &amount));
        assert_true(amount == nanoseconds);
        assert_true(amount_parse(amount_format(-amount).text, &amount));
        assert_true(-amount == nanoseconds);
    }
}

TEST(divides_to_the_nearest)
{
    assert_true(amount_divide(5, 2) == 3);
    assert_true(amount_divide(-5, 2) == -3);
    assert_true(amount_divide(4, 3) == 1);
    assert_true(amount_divide(-5, 3) == -2);
}

TEST(a_sum_that_overflows_stays_marked)
{
    Amount marked = merge_values(MERGE_SUM, AMOUNT_LIMIT - 1, 1);
    assert_true(marked == AMOUNT_LIMIT);
    assert_true(merge_values(MERGE_SUM, marked, -5) == AMOUNT_LIMIT);
}

TEST(durations_need_their_unit)
{
    Amount seconds;
    assert_true(unit_parse_duration("100ms", &seconds) && seconds == 100000000);
    assert_true(unit_parse_duration("1.5 s", &seconds) && seconds == 1500000000);
    assert_true(unit_parse_duration("0", &seconds) && seconds == 0);
    assert_true(unit_parse_duration("10min", &seconds) && seconds == 600 * AMOUNT_ONE);
    assert_true(unit_parse_duration("0.5h", &seconds) && seconds == 1800 * AMOUNT_ONE);
    assert_false(unit_parse_duration("100", &seconds));
    assert_false(unit_parse_duration("-1s", &seconds));
    assert_false(unit_parse_duration("1MiB", &seconds));
}

TEST(figures_suit_people)
{
    static const struct {
        const char *value;
        Unit unit;
        const char *shown;
    } cases[] = {
        {"8.104", UNIT_SECONDS, "8.10 s"},    {"0.9996", UNIT_SECONDS, "1.00 s"},
        {"0.0123", UNIT_SECONDS, "12.3 ms"},  {"0.000683", UNIT_SECONDS, "683 µs"},
        {"4000", UNIT_SECONDS, "4000 s"},     {"0", UNIT_SECONDS, "0 s"},
        {"432013312", UNIT_BYTES, "412 MiB"}, {"-1536", UNIT_BYTES, "-1.50 KiB"},
        {"-0.2", UNIT_BYTES, "0 B"},          {"1234567", UNIT_COUNT, "1,234,567"},
        {"-123.456", UNIT_COUNT, "-123.46"},  {"290", UNIT_RATE, "290/s"},
    };
    Buffer shown = {0};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Amount value;
        assert_true(amount_parse(cases[i].value, &value));
        buffer_truncate(&shown, 0);
        human_amount(&shown, value, cases[i].unit);
        assert_string_equal(shown.bytes, cases[i].shown);
    }
    buffer_truncate(&shown, 0);
    human_percent(&shown, 18.84L);
    human_percent(&shown, -0.04L);
    human_percent(&shown, -0.00001L);
    assert_string_equal(shown.bytes, "+18.8%-0.04%about 0%");
    buffer_release(&shown);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reads_and_writes_decimals_exactly),
        cmocka_unit_test(refuses_what_is_no_number_or_too_large),
        cmocka_unit_test(agrees_with_printf_on_random_nanoseconds),
        cmocka_unit_test(divides_to_the_nearest),
        cmocka_unit_test(a_sum_that_overflows_stays_marked),
        cmocka_unit_test(durations_need_their_unit),
        cmocka_unit_test(figures_suit_people),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
