/* Exact decimal numbers. Sums of them do not depend on their order, as sums of doubles do. */
#ifndef BASE_AMOUNT_H
#define BASE_AMOUNT_H

#include <stdint.h>

#include "base/text.h"

/* A count of billionths: nanoseconds for a time, and room for any 64-bit integer. */
typedef __int128 Amount;

enum { AMOUNT_DECIMALS = 9, AMOUNT_WORD_DIGITS = 19 };
#define AMOUNT_ONE ((Amount)1000000000)
/* 10^31: every Amount is smaller, which leaves room to add ten million of them. */
#define AMOUNT_LIMIT (AMOUNT_ONE * 10000000000U * 1000000000000U)
/* No measurement, which is not zero. */
#define AMOUNT_ABSENT (-((Amount)1 << 126) * 2)

/* Reads [sign] digits [. digits] [e [sign] digits] from terminated text, times 10^decimals and
 * rounded half away from zero. Gives where it stopped, or NULL if there is no number. A result
 * of AMOUNT_LIMIT or more is AMOUNT_ABSENT. */
const char *amount_scan(const char *text, int decimals, Amount *amount);
/* Reads a string that is one number in range and nothing else. */
bool amount_parse(const char *string, Amount *amount);

/* Divides a number below 10^18 by 10^count, and rounds. At most AMOUNT_WORD_DIGITS can go. */
uint64_t amount_drop_digits(uint64_t number, int count);
/* Rounds half away from zero. The divisor is positive. */
Amount amount_divide(Amount amount, Amount divisor);
long double amount_to_real(Amount amount);

static inline Amount amount_magnitude(Amount amount)
{
    return amount < 0 ? -amount : amount;
}

typedef struct {
    char text[48];
} AmountText;

/* Plain decimal, with no exponent and no trailing zeros; empty if absent. */
AmountText amount_format(Amount amount);
/* Adds the same text to a buffer. */
void buffer_add_amount(Buffer *buffer, Amount amount);

#endif
