#include "model/unit.h"

#include <strings.h>

#include "base/memory.h"

/* The first row of each base unit gives its name. */
static const struct {
    const char *name;
    ScaledUnit unit;
} units[] = {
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

const char *unit_name(Unit unit)
{
    size_t i = 0;
    while (units[i].unit.base != unit)
        i++;
    return units[i].name;
}

bool unit_parse(const char *name, ScaledUnit *unit)
{
    for (size_t i = 0; i < COUNT_OF(units); i++) {
        if (strcasecmp(name, units[i].name) == 0) {
            *unit = units[i].unit;
            return true;
        }
    }
    return false;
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
    if (amount_magnitude(*value) > ((Amount)1 << 126) / unit.size)
        return false;
    *value = amount_divide(*value * unit.size, AMOUNT_ONE);
    return true;
}

bool unit_parse_duration(const char *text, Amount *seconds)
{
    const char *suffix = amount_scan(text, AMOUNT_DECIMALS, seconds);
    if (!suffix || *seconds < 0)
        return false;
    if (!*suffix)
        return *seconds == 0;
    ScaledUnit unit;
    return unit_parse(suffix + strspn(suffix, " "), &unit) && unit.base == UNIT_SECONDS &&
           unit_convert(unit, seconds);
}
