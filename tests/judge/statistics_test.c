/* The expected values were computed with SciPy 1.17. */
#include "../support/support.h"

#include <math.h>

#include "judge/statistics.h"

static void assert_close(double found, double expected)
{
    if (!(fabs(found - expected) <= 1e-8 * fabs(expected)))
        fail_msg("expected %.12g, found %.12g", expected, found);
}

TEST(students_t_has_its_tails_and_critical_values)
{
    static const struct {
        double t, freedom, tail;
    } cases[] = {
        {0.3, 1, 0.407226420922},    {2, 1, 0.14758361765},       {12.7062047362, 1, 0.025},
        {0.288675134595, 2, 0.4},    {2.7764451052, 4, 0.025},    {40, 4, 1.1670081613e-06},
        {0.01, 7.5, 0.496141065535}, {5, 7.5, 0.000638111401758}, {5.90538211022, 9.3, 0.0001},
        {12, 30, 2.7900927076e-13},  {3, 250, 0.00148633104559},  {1.96, INFINITY, 0.0249978951482},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_close(student_tail(cases[i].t, cases[i].freedom), cases[i].tail);
        assert_close(student_tail(-cases[i].t, cases[i].freedom), 1 - cases[i].tail);
        assert_close(student_critical(cases[i].tail, cases[i].freedom), cases[i].t);
    }
    assert_close(student_tail(0, 4), 0.5);
    assert_close(student_tail(-INFINITY, 4), 1);
}

TEST(variances_add_with_satterthwaites_freedom)
{
    Variance sum = variance_sum((Variance){0.8, 4}, (Variance){0.9, 9});
    assert_close(sum.value, 1.7);
    assert_close(sum.degrees_of_freedom, 11.56);
}

TEST(variances_shrink_as_far_as_they_resemble_each_other)
{
    Variance unlike[] = {{0.02, 4}, {1.3, 4}, {0.4, 4}, {9, 4}, {0.7, 4}, {0.05, 4}, {3.1, 4}};
    variances_moderate(unlike, COUNT_OF(unlike), 10, 0, 50);
    assert_close(unlike[0].degrees_of_freedom, 5.117665641048);
    assert_close(unlike[0].value, 0.064228362783);
    assert_close(unlike[3].value, 7.083053452075);

    Variance alike[] = {{1, 4}, {1.1, 4}, {0.9, 4}};
    variances_moderate(alike, COUNT_OF(alike), 10, 0, 50);
    assert_close(alike[0].degrees_of_freedom, 54);
}

TEST(benjamini_hochberg_steps_up_and_honours_weights)
{
    Hypothesis equal[] = {{0.001, 1}, {0.03, 1}, {0.019, 1}, {0.9, 1},
                          {0.021, 1}, {0.2, 1},  {0.024, 1}, {0.6, 1}};
    assert_close(discovery_cutoff(equal, COUNT_OF(equal), 0.05), 0.03);
    assert_close(discovery_cutoff(equal, COUNT_OF(equal), 0.04), 0.001);
    assert_true(discovery_cutoff(equal, COUNT_OF(equal), 0.007) < 0);
    /* The first has nine tenths of the rate, and the second a tenth. */
    assert_close(discovery_cutoff((Hypothesis[]){{0.044, 9}, {0.02, 1}}, 2, 0.05), 0.044 / 9);
    assert_true(discovery_cutoff((Hypothesis[]){{0.046, 9}, {0.02, 1}}, 2, 0.05) < 0);
}

/* Every sequence of up to six values from 0 to 5, against a median that is found by counting. */
TEST(a_median_is_right_in_any_order_and_with_ties)
{
    enum { MOST = 6 };
    for (size_t count = 1, sequences = MOST; count <= MOST; count++, sequences *= MOST) {
        for (size_t code = 0; code < sequences; code++) {
            double values[MOST];
            size_t tally[MOST] = {0};
            for (size_t i = 0, rest = code; i < count; i++, rest /= MOST) {
                values[i] = (double)(rest % MOST);
                tally[rest % MOST]++;
            }
            double twice = 0;
            for (size_t value = 0, seen = 0; value < MOST; value++) {
                seen += tally[value];
                twice += (seen <= (count - 1) / 2) + (seen <= count / 2);
            }
            assert_close(median_of(values, count), twice / 2);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(students_t_has_its_tails_and_critical_values),
        cmocka_unit_test(variances_add_with_satterthwaites_freedom),
        cmocka_unit_test(variances_shrink_as_far_as_they_resemble_each_other),
        cmocka_unit_test(a_median_is_right_in_any_order_and_with_ties),
        cmocka_unit_test(benjamini_hochberg_steps_up_and_honours_weights),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
