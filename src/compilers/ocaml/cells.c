#include "compilers/ocaml/cells.h"

#include <ctype.h>

#include "compilers/ocaml/ocaml.h"
#include "model/unit.h"

static const char *scan(const char *text, Amount *value)
{
    const char *end = amount_scan(text, AMOUNT_DECIMALS, value);
    return end && *value != AMOUNT_ABSENT ? end : NULL;
}

static const char *after_spaces(const char *text)
{
    while (*text == ' ')
        text++;
    return text;
}

bool oxcaml_parse_time(const char *cell, Amount *seconds, Amount *clock_reads)
{
    *seconds = *clock_reads = AMOUNT_ABSENT;
    const char *at = after_spaces(cell);
    if (*at && *at != '(') {
        at = scan(at, seconds);
        if (!at || *at != 's')
            return false;
        at = after_spaces(at + 1);
    }
    if (*at != '(')
        return !*at;
    at = scan(after_spaces(at + 1), clock_reads);
    return at && string_is(at, ")");
}

/* Of 1024, for B, kB, MB or GB in any letter case; -1 for anything else. */
static int power_of(const char *suffix)
{
    int prefix = tolower((unsigned char)*suffix);
    int power = prefix == 'k' ? 1 : prefix == 'm' ? 2 : prefix == 'g' ? 3 : 0;
    suffix += power > 0;
    return (*suffix == 'B' || *suffix == 'b') && !suffix[1] ? power : -1;
}

bool oxcaml_parse_memory(const char *cell, Amount *bytes)
{
    *bytes = AMOUNT_ABSENT;
    cell = after_spaces(cell);
    if (!*cell)
        return true;
    const char *suffix = scan(cell, bytes);
    int power = suffix ? power_of(suffix) : -1;
    if (power < 0)
        return false;
    /* Most sizes can be scaled and rounded in 64 bits. */
    if (*bytes >= 0 && *bytes <= INT64_MAX >> 10 * power) {
        *bytes = amount_divide(*bytes << 10 * power, AMOUNT_ONE) * AMOUNT_ONE;
        return true;
    }
    if (!unit_convert((ScaledUnit){UNIT_BYTES, AMOUNT_ONE << 10 * power}, bytes))
        return false;
    *bytes = amount_divide(*bytes, AMOUNT_ONE) * AMOUNT_ONE;
    return true;
}

bool oxcaml_next_counter(const char **at, Text *name, Amount *value)
{
    const char *text = *at;
    *value = AMOUNT_ABSENT;
    if (!*text || string_is(text, "]") || string_is(text, "[]"))
        return true;
    const char *equals = strchr(text, '=');
    if ((*text != '[' && *text != ';') || !equals)
        return false;
    *name = text_trimmed((Text){text + 1, (size_t)(equals - text - 1)});
    *at = scan(after_spaces(equals + 1), value);
    return name->length && *at && (**at == ';' || string_is(*at, "]"));
}
