#include "explain/size_causes.h"

#include <math.h>

#include "explain/symbols.h"

/* In per cent. Sizes are exact, so a smaller part is worth naming than of a time. */
#define SMALLEST_PART 5
enum { MOST_LISTED = 4 };

static double growth_of(const SizeRow *row)
{
    return (double)(row->bytes[NEW] - row->bytes[OLD]);
}

/* What the parts are parts of. Where others shrank, that is more than the rise. */
static double whole_of(const SizeRows *rows, double rise)
{
    double growth = 0;
    for (size_t i = 0; i < rows->count; i++)
        growth += fmax(0, growth_of(&rows->items[i]));
    return fmax(rise, growth);
}

static size_t count_listed(const SizeRows *rows, double rise)
{
    double least = whole_of(rows, rise) * SMALLEST_PART / 100;
    size_t count = 0;
    while (count < rows->count && count < MOST_LISTED && growth_of(&rows->items[count]) >= least)
        count++;
    return count;
}

static double listed_growth(const SizeRows *rows, double rise)
{
    double growth = 0;
    for (size_t i = count_listed(rows, rise); i-- > 0;)
        growth += growth_of(&rows->items[i]);
    return growth;
}

static void add_causes(Comparison *comparison, CauseKind kind, const SizeRows *rows, double rise)
{
    for (size_t i = 0, count = count_listed(rows, rise); i < count; i++) {
        const SizeRow *row = &rows->items[i];
        VECTOR_PUSH(comparison->source_causes,
                    (SourceCause){.kind = kind,
                                  .path = row->file,
                                  .name = row->name,
                                  .counts = {row->copies[OLD], row->copies[NEW]},
                                  .rise = growth_of(row),
                                  .percent = 100 * growth_of(row) / whole_of(rows, rise)});
    }
}

/* Growth that is spread over hundreds of a class's members is told by the class. */
bool size_causes_find(const Judging *judging, double rise, Comparison *comparison, Error *error)
{
    SizeTables tables;
    if (!symbols_compare(judging->sides, &tables, &comparison->arena, error))
        return false;
    if (listed_growth(&tables.scopes, rise) > 2 * listed_growth(&tables.symbols, rise))
        add_causes(comparison, CAUSE_SCOPE, &tables.scopes, rise);
    else
        add_causes(comparison, CAUSE_SYMBOL, &tables.symbols, rise);
    add_causes(comparison, CAUSE_SECTION, &tables.sections, rise);
    return true;
}
