#include "../support/support.h"

#include <math.h>

#include "judge/estimate.h"

enum { RUNS = 6, ROWS = 12 };

static const Runs three_a_side = {3, RUNS, false};

static void assert_near(double found, double expected, double margin)
{
    if (!(fabs(found - expected) <= margin))
        fail_msg("%g is not within %g of %g", found, margin, expected);
}

static Estimate alone(const double *readings, Runs runs)
{
    Estimate row = {readings, .scale = estimate_scale(readings, runs.count),
                    .own.least_error = 1e-9};
    estimate_alone(&row, runs);
    return row;
}

/* The logarithms are 0, 1, 2 and 4, 5, 6: each side's variance is 1. */
TEST(a_row_alone_gets_students_t_on_its_logarithms)
{
    const double readings[RUNS] = {1, M_E, exp(2), exp(4), exp(5), exp(6)};
    Test own = alone(readings, three_a_side).own;
    assert_near(own.change, 4, 1e-12);
    assert_near(own.error, sqrt(2.0 / 3), 1e-12);
    assert_near(own.degrees_of_freedom, 4, 0);
    /* With four degrees of freedom, the tail is 1/2 - 3/4 x (1 - x x / 3), x = t / sqrt(4 + t t).
     */
    double x = sqrt(24.0 / 28);
    assert_near(test_p_value(&own, true), 0.5 - 0.75 * x * (1 - x * x / 3), 1e-9);
    assert_near(test_margin(&own, 0.025), 2.7764 * own.error, 1e-3);
}

/* The differences of the logarithms are 0.1, 0.2 and 0.3. */
TEST(paired_runs_are_tested_by_their_differences)
{
    const double readings[RUNS] = {1, 50, 7, exp(0.1), 50 * exp(0.2), 7 * exp(0.3)};
    Test own = alone(readings, (Runs){3, RUNS, true}).own;
    assert_near(own.change, 0.2, 1e-12);
    assert_near(own.error, 0.1 / sqrt(3), 1e-12);
    assert_near(own.degrees_of_freedom, 2, 0);
}

TEST(a_run_without_a_reading_is_left_out_and_a_zero_needs_no_logarithm)
{
    Test own = alone((const double[RUNS]){1, NAN, 1, 2, 2, NAN}, three_a_side).own;
    assert_near(own.change, log(2), 1e-12);
    assert_near(own.degrees_of_freedom, 2, 0);
    Estimate row = alone((const double[RUNS]){0, 0, 0, 3, 4, 5}, three_a_side);
    assert_near(row.scale, 2, 1e-12);
    assert_near(row.own.change, 2, 1e-12);
}

TEST(runs_that_agree_are_no_surer_than_their_instrument)
{
    Test test = {.change = 0.196, .degrees_of_freedom = 4, .least_error = 0.1};
    assert_near(test_p_value(&test, true), 0.025, 1e-4);
    assert_near(test_margin(&test, 0.025), 0.196, 1e-4);
}

typedef struct {
    double readings[ROWS][RUNS];
    Estimate rows[ROWS];
} Passes;

/* They follow a machine that is 20% slower on the new side, to within 1%. The first is a further
 * 10% slower. */
static void estimate_passes(Passes *passes, size_t count)
{
    static const double speeds[RUNS] = {1, 1.3, 0.8, 1.2, 1.56, 0.96};
    Estimate *members[ROWS];
    for (size_t row = 0; row < count; row++) {
        for (size_t run = 0; run < RUNS; run++)
            passes->readings[row][run] = speeds[run] * (!row && run >= 3 ? 1.1 : 1) *
                                         exp(0.01 * ((double)((row + run) % 3) - 1));
        passes->rows[row] = alone(passes->readings[row], three_a_side);
        members[row] = &passes->rows[row];
    }
    estimate_together(members, count, three_a_side);
}

TEST(rows_together_take_out_the_speed_of_each_run)
{
    Passes passes;
    estimate_passes(&passes, ROWS);
    const Estimate *slower = &passes.rows[0];
    assert_near(slower->own.change, log(1.2 * 1.1), 1e-9);
    assert_near(slower->pace, log(1.2), 0.01);
    assert_near(slower->relative.change, log(1.1), 0.01);
    assert_near(passes.rows[5].relative.change, 0, 0.01);
    assert_true(test_p_value(&slower->own, true) > 0.05);
    assert_true(test_p_value(&slower->relative, true) < 1e-4);
    /* Its own four, and one for every three rows. */
    assert_near(slower->relative.degrees_of_freedom, 8, 1e-9);
}

TEST(too_few_rows_give_no_factor)
{
    Passes passes;
    estimate_passes(&passes, FEWEST_FOR_FACTOR - 1);
    assert_false(passes.rows[0].has_relative);
    assert_near(passes.rows[0].own.degrees_of_freedom, 4, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_row_alone_gets_students_t_on_its_logarithms),
        cmocka_unit_test(paired_runs_are_tested_by_their_differences),
        cmocka_unit_test(a_run_without_a_reading_is_left_out_and_a_zero_needs_no_logarithm),
        cmocka_unit_test(runs_that_agree_are_no_surer_than_their_instrument),
        cmocka_unit_test(rows_together_take_out_the_speed_of_each_run),
        cmocka_unit_test(too_few_rows_give_no_factor),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
