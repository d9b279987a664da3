#include "read/oxcaml_cells.h"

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

bool oxcaml_parse_memory(const char *cell, Amount *bytes)
{
    static const char *const suffixes[] = {"B", "kB", "MB", "GB"};
    *bytes = AMOUNT_ABSENT;
    cell = after_spaces(cell);
    if (!*cell)
        return true;
    const char *suffix = scan(cell, bytes);
    int power = suffix ? string_index(suffix, suffixes, sizeof suffixes / sizeof *suffixes) : -1;
    if (power < 0 || !unit_convert((ScaledUnit){UNIT_BYTES, AMOUNT_ONE << 10 * power}, bytes))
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
