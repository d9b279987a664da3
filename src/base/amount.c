#include "base/amount.h"

enum { MOST_DIGITS = 31, WORD_DIGITS = AMOUNT_WORD_DIGITS };

static const uint64_t powers_of_ten[WORD_DIGITS + 1] = {1U,
                                                        10U,
                                                        100U,
                                                        1000U,
                                                        10000U,
                                                        100000U,
                                                        1000000U,
                                                        10000000U,
                                                        100000000U,
                                                        1000000000U,
                                                        10000000000U,
                                                        100000000000U,
                                                        1000000000000U,
                                                        10000000000000U,
                                                        100000000000000U,
                                                        1000000000000000U,
                                                        10000000000000000U,
                                                        100000000000000000U,
                                                        1000000000000000000U,
                                                        10000000000000000000U};

static bool is_digit(char byte)
{
    return byte >= '0' && byte <= '9';
}

static const char *scan_digits(const char *at, uint64_t *value)
{
    uint64_t sum = *value;
    for (; is_digit(*at); at++)
        sum = sum * 10 + (unsigned)(*at - '0');
    *value = sum;
    return at;
}

static const char *scan_exponent(const char *at, long *exponent)
{
    if (*at != 'e' && *at != 'E')
        return at;
    const char *digit = at + 1 + (at[1] == '-' || at[1] == '+');
    if (!is_digit(*digit))
        return at;
    for (; is_digit(*digit); digit++)
        if (*exponent < 100000000)
            *exponent = *exponent * 10 + (*digit - '0');
    if (at[1] == '-')
        *exponent = -*exponent;
    return digit;
}

/* The first `kept` digits from `at` on, rounded by the next one and padded with zeros. */
static Amount take_digits(const char *at, const char *end, long kept)
{
    Amount value = 0;
    for (; kept >= 0 && (at < end || value); kept--) {
        at += at < end && *at == '.';
        int digit = at < end ? *at++ - '0' : 0;
        value = kept ? value * 10 + digit : value + (digit >= 5);
        if (value >= AMOUNT_LIMIT)
            return AMOUNT_ABSENT;
    }
    return value;
}

uint64_t amount_drop_digits(uint64_t number, int count)
{
    return (number + powers_of_ten[count] / 2) / powers_of_ten[count];
}

const char *amount_scan(const char *text, int decimals, Amount *amount)
{
    const char *first = text + (*text == '-' || *text == '+');
    uint64_t mantissa = 0;
    const char *point = scan_digits(first, &mantissa);
    const char *last = *point == '.' ? scan_digits(point + 1, &mantissa) : point;
    long whole = point - first;
    long fraction = last > point ? last - point - 1 : 0;
    if (whole + fraction == 0)
        return NULL;
    long exponent = 0;
    const char *end = scan_exponent(last, &exponent);

    long shift = exponent + decimals - fraction;
    Amount value;
    if (whole + fraction >= WORD_DIGITS || shift < -WORD_DIGITS ||
        shift > MOST_DIGITS - WORD_DIGITS)
        value = take_digits(first, last, whole + exponent + decimals);
    else if (shift >= 0)
        value = (Amount)mantissa * powers_of_ten[shift];
    else
        value = amount_drop_digits(mantissa, (int)-shift);
    *amount = *text == '-' && value != AMOUNT_ABSENT ? -value : value;
    return end;
}

bool amount_parse(const char *string, Amount *amount)
{
    const char *end = amount_scan(string, AMOUNT_DECIMALS, amount);
    return end && !*end && *amount != AMOUNT_ABSENT;
}

Amount amount_divide(Amount amount, Amount divisor)
{
    /* Division is slow in 128 bits. */
    if (amount >= 0 && (amount | divisor) <= INT64_MAX)
        return divisor == 1 ? amount
                            : ((uint64_t)amount + (uint64_t)divisor / 2) / (uint64_t)divisor;
    Amount remainder = amount_magnitude(amount % divisor);
    Amount away = amount < 0 ? -1 : 1;
    return amount / divisor + (remainder >= divisor - remainder ? away : 0);
}

long double amount_to_real(Amount amount)
{
    return (long double)amount / (long double)AMOUNT_ONE;
}

/* Writes the last `count` digits of a value, and gives their end. */
static char *put_digits(char *at, uint64_t value, int count)
{
    for (int i = count; i--; value /= 10)
        at[i] = (char)('0' + value % 10);
    return at + count;
}

static int digit_count(uint64_t value)
{
    int count = 1;
    while (count < WORD_DIGITS && value >= powers_of_ten[count])
        count++;
    return count + (value >= powers_of_ten[WORD_DIGITS]);
}

/* Writes less than an AmountText holds, and gives the end. */
static char *put_amount(char *at, Amount amount)
{
    if (amount == AMOUNT_ABSENT)
        return at;
    if (amount < 0)
        *at++ = '-';

    /* Division is slow in 128 bits, and seldom needed. */
    Amount size = amount_magnitude(amount);
    uint64_t chunk = powers_of_ten[WORD_DIGITS];
    uint64_t high = size < chunk ? 0 : (uint64_t)(size / chunk);
    uint64_t low = (uint64_t)(size - (Amount)high * chunk);
    uint64_t whole = low / (uint64_t)AMOUNT_ONE;
    uint64_t fraction = low % (uint64_t)AMOUNT_ONE;

    if (high)
        at = put_digits(at, high, digit_count(high));
    at = put_digits(at, whole, high ? WORD_DIGITS - AMOUNT_DECIMALS : digit_count(whole));
    if (!fraction)
        return at;
    *at++ = '.';
    at = put_digits(at, fraction, AMOUNT_DECIMALS);
    while (at[-1] == '0')
        at--;
    return at;
}

AmountText amount_format(Amount amount)
{
    AmountText result;
    *put_amount(result.text, amount) = '\0';
    return result;
}

void buffer_add_amount(Buffer *buffer, Amount amount)
{
    size_t needed = buffer->length + sizeof(AmountText);
    if (needed > buffer->capacity)
        buffer->bytes = memory_grow(buffer->bytes, &buffer->capacity, needed, 1);
    char *end = put_amount(buffer->bytes + buffer->length, amount);
    buffer_truncate(buffer, (size_t)(end - buffer->bytes));
}
