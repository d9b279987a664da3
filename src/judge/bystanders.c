#include "judge/bystanders.h"

#include <math.h>
#include <stdlib.h>

#include "judge/family.h"

/* So many passes, with changes within this ratio of each other, are a crowd. */
#define FEWEST_BYSTANDERS 3
#define ALIKE_RATIO 1.5

typedef VECTOR(const Estimate *) Estimates;

/* A pass that stands out only for not following the others: its own figures moved less than theirs
 * did, the other way. Swift has so few phases that those too small to be called must count. */
static bool stood_still(const Court *court, const Estimate *row)
{
    double change = row->relative.change;
    bool stands_out = finding_has_moved(row->finding) ||
                      (is_witnessed(row) && test_chance(&row->relative, change > 0) < TAIL);
    return stands_out && court_is_relative(court, row) && change * row->pace < 0 &&
           fabs(change) < 2 * fabs(row->pace);
}

static bool are_alike(const Estimate *a, const Estimate *b)
{
    double ratio = a->relative.change / b->relative.change;
    return ratio < ALIKE_RATIO && ratio > 1 / ALIKE_RATIO;
}

/* One pass on three clocks is no crowd. */
static bool is_in_crowd(const Estimates *still, const Estimate *row)
{
    size_t alike = 0;
    for (size_t i = 0; i < still->count && alike < FEWEST_BYSTANDERS; i++)
        alike += are_alike(row, still->items[i]) &&
                 measure_order(row->finding->measure, still->items[i]->finding->measure) == 0;
    return alike == FEWEST_BYSTANDERS;
}

/* It stands out as far as a member of the crowd does, among passes that moved as that one's did. */
static bool is_beside(const Estimate *row, const Estimate *member)
{
    return are_alike(row, member) && row->pace / member->pace > 0.5;
}

/* Swift's nested phases make a crowd of one unlucky stage, so that frees only its own members. */
static bool goes_with(const Estimates *crowd, const Estimate *row)
{
    for (size_t i = 0; i < crowd->count; i++)
        if (is_witnessed(row) ? row == crowd->items[i] : is_beside(row, crowd->items[i]))
            return true;
    return false;
}

void release_bystanders(Court *court)
{
    Estimates still = {0};
    Estimates crowd = {0};
    for (size_t i = 0; i < court->rows.count; i++)
        if (stood_still(court, &court->rows.items[i]))
            VECTOR_PUSH(still, &court->rows.items[i]);
    for (size_t i = 0; i < still.count; i++)
        if (is_in_crowd(&still, still.items[i]))
            VECTOR_PUSH(crowd, still.items[i]);
    for (size_t i = 0; i < court->rows.count; i++) {
        const Estimate *row = &court->rows.items[i];
        if (finding_has_moved(row->finding) && court_is_relative(court, row) &&
            goes_with(&crowd, row)) {
            row->finding->verdict = ROW_UNCHANGED;
            row->finding->drift = 0;
        }
    }
    free(still.items);
    free(crowd.items);
}
