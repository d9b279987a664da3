#include "model/unit.h"

#include <stdint.h>
#include <strings.h>

#include "base/memory.h"

typedef struct {
    const char *name;
    ScaledUnit unit;
} NamedUnit;

/* The first row of each base unit gives its name. */
static const NamedUnit units[] = {
    {"s", {UNIT_SECONDS, AMOUNT_ONE}},
    {"B", {UNIT_BYTES, AMOUNT_ONE}},
    {"count", {UNIT_COUNT, AMOUNT_ONE}},
    {"1/s", {UNIT_RATE, AMOUNT_ONE}},
    {"ms", {UNIT_SECONDS, AMOUNT_ONE / 1000}},
    {"us", {UNIT_SECONDS, AMOUNT_ONE / 1000000}},
    {"ns", {UNIT_SECONDS, 1}},
    {"KiB", {UNIT_BYTES, AMOUNT_ONE << 10}},
    {"MiB", {UNIT_BYTES, AMOUNT_ONE << 20}},
    {"GiB", {UNIT_BYTES, AMOUNT_ONE << 30}},
};

static const NamedUnit loose_units[] = {
    {"sec", {UNIT_SECONDS, AMOUNT_ONE}},
    {"secs", {UNIT_SECONDS, AMOUNT_ONE}},
    {"seconds", {UNIT_SECONDS, AMOUNT_ONE}},
    {"\u00b5s", {UNIT_SECONDS, AMOUNT_ONE / 1000000}},
    {"\u03bcs", {UNIT_SECONDS, AMOUNT_ONE / 1000000}},
    {"bytes", {UNIT_BYTES, AMOUNT_ONE}},
    {"kB", {UNIT_BYTES, AMOUNT_ONE * 1000}},
    {"MB", {UNIT_BYTES, AMOUNT_ONE * 1000000}},
    {"GB", {UNIT_BYTES, AMOUNT_ONE * 1000000000}},
};

const char *unit_name(Unit unit)
{
    size_t i = 0;
    while (units[i].unit.base != unit)
        i++;
    return units[i].name;
}

static bool find_unit(const NamedUnit *table, size_t count, const char *name, ScaledUnit *unit)
{
    for (size_t i = 0; i < count; i++) {
        if (strcasecmp(name, table[i].name) == 0) {
            *unit = table[i].unit;
            return true;
        }
    }
    return false;
}

bool unit_parse(const char *name, ScaledUnit *unit)
{
    return find_unit(units, COUNT_OF(units), name, unit);
}

bool unit_parse_loosely(const char *name, ScaledUnit *unit)
{
    return unit_parse(name, unit) || find_unit(loose_units, COUNT_OF(loose_units), name, unit);
}

void unit_list(Buffer *out)
{
    for (size_t i = 0; i < COUNT_OF(units); i++)
        buffer_format(out, "%s%s", i ? ", " : "", units[i].name);
}

bool unit_convert(ScaledUnit unit, Amount *value)
{
    if (unit.size == AMOUNT_ONE || *value == AMOUNT_ABSENT)
        return true;
    if (amount_magnitude(*value) <= INT64_MAX) {
        *value = amount_divide(*value * unit.size, AMOUNT_ONE);
        return true;
    }
    /* Whole units and the fraction apart, so that no product overflows. */
    Amount whole = *value / AMOUNT_ONE;
    if (amount_magnitude(whole) > AMOUNT_LIMIT / unit.size)
        return false;
    *value = whole * unit.size + amount_divide(*value % AMOUNT_ONE * unit.size, AMOUNT_ONE);
    return amount_magnitude(*value) < AMOUNT_LIMIT;
}

bool unit_parse_duration(const char *text, Amount *seconds)
{
    const char *suffix = amount_scan(text, AMOUNT_DECIMALS, seconds);
    if (!suffix || *seconds < 0)
        return false;
    if (!*suffix)
        return *seconds == 0;
    static const char *const long_units[] = {"m", "min", "h"};
    suffix += strspn(suffix, " ");
    int index = string_index(suffix, long_units, COUNT_OF(long_units));
    ScaledUnit unit = {UNIT_SECONDS, (*suffix == 'h' || *suffix == 'H' ? 3600 : 60) * AMOUNT_ONE};
    return (index >= 0 || unit_parse(suffix, &unit)) && unit.base == UNIT_SECONDS &&
           unit_convert(unit, seconds);
}
