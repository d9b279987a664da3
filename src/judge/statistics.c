#include "judge/statistics.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory.h"

/* The regularised incomplete beta function, by its continued fraction. That converges quickly for
 * x under (a + 1) / (a + b + 2). */
static double incomplete_beta(double x, double a, double b)
{
    enum { MOST_TERMS = 2000 };
    double above = 1;
    double below = 0;
    double fraction = 1;
    for (int term = 1; term < MOST_TERMS; term++) {
        double m = floor(term / 2.0);
        double numerator =
            x * (term % 2 ? -(a + m) * (a + b + m) : m * (b - m)) / ((a + term - 1) * (a + term));
        below = 1 / (1 + numerator * below);
        above = 1 + numerator / above;
        fraction *= above * below;
        if (fabs(above * below - 1) < 1e-14)
            break;
    }
    return exp(a * log(x) + b * log1p(-x) + lgamma(a + b) - lgamma(a) - lgamma(b)) / (a * fraction);
}

double student_tail(double t, double degrees)
{
    if (isinf(degrees) || isinf(t) || t == 0)
        return erfc(t / M_SQRT2) / 2;
    double a = degrees / 2;
    double x = degrees / (degrees + t * t);
    double both_tails = x < (a + 1) / (a + 2.5)
                            ? incomplete_beta(x, a, 0.5)
                            : 1 - incomplete_beta(t * t / (degrees + t * t), 0.5, a);
    return t > 0 ? both_tails / 2 : 1 - both_tails / 2;
}

static double student_density(double t, double degrees)
{
    if (isinf(degrees))
        return exp(-t * t / 2) / sqrt(2 * M_PI);
    double power = (degrees + 1) / 2;
    return exp(lgamma(power) - lgamma(degrees / 2) - power * log1p(t * t / degrees)) /
           sqrt(degrees * M_PI);
}

/* Newton's method, on logarithms of both t and its tail, where the curve is nearly straight. */
double student_critical(double tail_area, double degrees)
{
    enum { MOST_STEPS = 100 };
    double t = 2;
    double step = 1;
    for (int i = 0; i < MOST_STEPS && fabs(step) > 1e-6; i++) {
        double tail = student_tail(t, degrees);
        step = log(tail / tail_area) * tail / (t * student_density(t, degrees));
        t *= exp(fmin(step, 1));
    }
    return t;
}

static int number_order(const void *left, const void *right)
{
    return ORDER(*(const double *)left, *(const double *)right);
}

/* Hoare's selection: puts the value of that rank in its place, with none larger before it. */
static void select_rank(double *values, ptrdiff_t count, ptrdiff_t rank)
{
    for (ptrdiff_t first = 0, last = count - 1; first < last;) {
        double pivot = values[rank];
        ptrdiff_t low = first;
        ptrdiff_t high = last;
        while (low <= high) {
            while (values[low] < pivot)
                low++;
            while (values[high] > pivot)
                high--;
            if (low > high)
                break;
            double moved = values[low];
            values[low++] = values[high];
            values[high--] = moved;
        }
        first = high < rank ? low : first;
        last = rank < low ? high : last;
    }
}

double median_of(double *values, size_t count)
{
    select_rank(values, (ptrdiff_t)count, (ptrdiff_t)(count / 2));
    double below = values[(count - 1) / 2];
    for (size_t i = 0; i < count / 2; i++)
        below = values[i] > below ? values[i] : below;
    return (below + values[count / 2]) / 2;
}

void moments_add(Moments *moments, double value)
{
    if (isnan(value))
        return;
    double deviation = value - moments->mean;
    moments->mean += deviation / ++moments->count;
    moments->squares += deviation * (value - moments->mean);
}

static Variance spread_of(double squares, double degrees)
{
    return degrees > 0 ? (Variance){squares / degrees, degrees} : (Variance){0};
}

Contrast contrast_pairs(const Moments *differences)
{
    return (Contrast){differences->mean, 1 / differences->count,
                      spread_of(differences->squares, differences->count - 1)};
}

Contrast contrast_groups(const double *values, size_t first_count, size_t count)
{
    Moments first = {0};
    Moments later = {0};
    for (size_t i = 0; i < count; i++)
        moments_add(i < first_count ? &first : &later, values[i]);
    return (Contrast){later.mean - first.mean, 1 / first.count + 1 / later.count,
                      spread_of(first.squares + later.squares, first.count + later.count - 2)};
}

Variance variance_sum(Variance a, Variance b)
{
    double sum = a.value + b.value;
    double spread =
        a.value * a.value / a.degrees_of_freedom + b.value * b.value / b.degrees_of_freedom;
    return (Variance){sum, spread > 0 ? sum * sum / spread : a.degrees_of_freedom};
}

/* The rows that lie within `reach` places of one, or as many from the nearer end. */
typedef struct {
    size_t first, end;
} Window;

static Window window_around(size_t index, size_t count, size_t reach)
{
    size_t width = 2 * reach + 1 < count ? 2 * reach + 1 : count;
    size_t first = index < reach ? 0 : index - reach;
    first = first + width > count ? count - width : first;
    return (Window){first, first + width};
}

/* Both of these step up to where their asymptotic series is accurate. */
#define SERIES_START 12

static double digamma(double x)
{
    double sum = 0;
    for (int step = 0; step < SERIES_START; step++)
        sum -= 1 / (x + step);
    x += SERIES_START;
    double s = 1 / (x * x);
    return sum + log(x) - 0.5 / x - s * (1 / 12.0 - s * (1 / 120.0 - s / 252));
}

static double trigamma(double x)
{
    double sum = 0;
    for (int step = 0; step < SERIES_START; step++)
        sum += 1 / ((x + step) * (x + step));
    x += SERIES_START;
    double s = 1 / (x * x);
    return sum + 1 / x + s / 2 + s / x * (1 / 6.0 - s * (1 / 30.0 - s / 42));
}

/* The mean and the variance of the logarithm of a variance's estimate, when the truth is 1. */
static double log_bias(double degrees)
{
    return digamma(degrees / 2) - log(degrees / 2);
}

static double log_scatter(double degrees)
{
    return trigamma(degrees / 2);
}

/* The degrees of freedom, within limits, that give such a scatter. */
static double degrees_of_scatter(double scatter, double least, double most)
{
    enum { HALVINGS = 48 };
    for (int i = 0; i < HALVINGS; i++) {
        double middle = (least + most) / 2;
        *(log_scatter(middle) > scatter ? &least : &most) = middle;
    }
    return most;
}

void variances_moderate(Variance *variances, size_t count, size_t reach, double least_added,
                        double most_added)
{
    double *logs = memory_zeroed(count, sizeof *logs);
    double *trend = memory_zeroed(count, sizeof *trend);
    for (size_t i = 0; i < count; i++)
        logs[i] = log(variances[i].value) - log_bias(variances[i].degrees_of_freedom);

    /* What sampling does not explain of the scatter about the trend is how far rows differ. */
    double excess = 0;
    for (size_t i = 0; i < count; i++) {
        Window window = window_around(i, count, reach);
        double width = (double)(window.end - window.first);
        for (size_t near = window.first; near < window.end; near++)
            trend[i] += logs[near] / width;
        excess += pow(logs[i] - trend[i], 2) * width / (width - 1) -
                  log_scatter(variances[i].degrees_of_freedom);
    }
    double added = degrees_of_scatter(excess / (double)count, least_added, most_added);

    for (size_t i = 0; i < count; i++) {
        Variance own = variances[i];
        double prior = exp(trend[i] + log_bias(added));
        variances[i] = (Variance){(added * prior + own.degrees_of_freedom * own.value) /
                                      (added + own.degrees_of_freedom),
                                  added + own.degrees_of_freedom};
    }
    free(logs);
    free(trend);
}

double discovery_cutoff(const Hypothesis *hypotheses, size_t count, double rate)
{
    double *ratios = memory_zeroed(count, sizeof *ratios);
    double total = 0;
    for (size_t i = 0; i < count; i++) {
        ratios[i] = hypotheses[i].p_value / hypotheses[i].weight;
        total += hypotheses[i].weight;
    }
    qsort(ratios, count, sizeof *ratios, number_order);
    while (count && ratios[count - 1] > rate * (double)count / total)
        count--;
    double cutoff = count ? ratios[count - 1] : -1;
    free(ratios);
    return cutoff;
}
