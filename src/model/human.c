#include "model/human.h"

#include <math.h>

#include "base/memory.h"

static void add_grouped(Buffer *out, Amount value)
{
    AmountText number = amount_format(value);
    const char *digits = number.text + (value < 0);
    size_t whole = strcspn(digits, ".");
    buffer_add_string(out, value < 0 ? "-" : "");
    for (size_t i = 0; i < whole; i++) {
        buffer_add_string(out, i && (whole - i) % 3 == 0 ? "," : "");
        buffer_add_char(out, digits[i]);
    }
    buffer_add_string(out, digits + whole);
}

static Amount rounded(Amount value, Amount step)
{
    return amount_divide(value, step) * step;
}

/* Three significant digits, in the first of `names` that keeps the figure under 1,000. */
static void add_scaled(Buffer *out, long double value, long double step, const char *const *names,
                       size_t count)
{
    size_t scale = 0;
    for (; scale + 1 < count && fabsl(value) >= 999.5L; scale++)
        value /= step;
    int decimals = !scale || fabsl(value) >= 99.95L ? 0 : fabsl(value) >= 9.995L ? 1 : 2;
    buffer_format(out, "%.*Lf %s", decimals, value, names[scale]);
}

void human_amount(Buffer *out, Amount value, Unit unit)
{
    static const char *const times[] = {"ns", "µs", "ms", "s"};
    static const char *const sizes[] = {"B", "KiB", "MiB", "GiB", "TiB"};
    if (value == AMOUNT_ABSENT)
        return;
    if (unit == UNIT_SECONDS && !value) {
        buffer_add_string(out, "0 s");
    } else if (unit == UNIT_SECONDS) {
        add_scaled(out, (long double)value, 1000, times, COUNT_OF(times));
    } else if (unit == UNIT_BYTES) {
        add_scaled(out, amount_to_real(rounded(value, AMOUNT_ONE)), 1024, sizes, COUNT_OF(sizes));
    } else {
        Amount size = amount_magnitude(value);
        add_grouped(out,
                    size < AMOUNT_ONE / 100
                        ? value
                        : rounded(value, size < 1000 * AMOUNT_ONE ? AMOUNT_ONE / 100 : AMOUNT_ONE));
        buffer_add_string(out, unit == UNIT_RATE ? "/s" : "");
    }
}

void human_percent(Buffer *out, long double percent)
{
    long double size = fabsl(percent);
    if (size < 0.001L)
        buffer_add_string(out, "about 0%");
    else
        buffer_format(out, "%+.*Lf%%",
                      size >= 999.95L ? 0
                      : size >= 0.1L  ? 1
                      : size >= 0.01L ? 2
                                      : 3,
                      percent);
}
