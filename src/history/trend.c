#include "history/trend.h"

#include <math.h>
#include <stdlib.h>

static bool has_risen(const Search *search, const Change changes[COST_COUNT])
{
    unsigned differing = search_costs_where(search, changes, ENDS_DIFFER);
    for (Cost cost = 0; cost < COST_COUNT; cost++)
        if (differing >> cost & 1 && changes[cost].value > 0)
            return true;
    return false;
}

static void add_gap(Trend *trend, const Search *search, const Chronicle *chronicle, size_t old,
                    size_t new)
{
    Gap gap = {GAP_NOT_PAIRED, old, new, chronicle_link(chronicle, old, new), 0};
    if (gap.link && (gap.costs = search_costs_where(search, gap.link->changes, ENDS_DIFFER)))
        gap.kind = chronicle_are_neighbours(chronicle, old, new) ? GAP_STEP : GAP_NOT_NARROWED;
    else if (gap.link && (gap.costs = search_costs_where(search, gap.link->changes, ENDS_UNCLEAR)))
        gap.kind = GAP_UNCLEAR;
    else if (gap.link)
        return;
    trend->step_count += gap.kind == GAP_STEP;
    trend->has_risen |= gap.link && has_risen(search, gap.link->changes);
    VECTOR_PUSH(trend->gaps, gap);
}

/* Whether no compile differs between its points, but for its steps. */
static bool has_only_steps(const Stretch *stretch, const Chronicle *chronicle)
{
    size_t differing = 0;
    for (size_t old, new = stretch->anchor;
         chronicle_advance(chronicle, &old, &new) && new <= stretch->last;) {
        const ChainLink *link = chronicle_link(chronicle, old, new);
        differing += !link || !link->is_same;
    }
    return differing == stretch->step_count;
}

static void divide(Stretch *stretch, const Trend *trend, const Chronicle *chronicle)
{
    for (size_t i = 0; i < trend->gaps.count; i++) {
        const Gap *gap = &trend->gaps.items[i];
        if (gap->old < stretch->anchor || gap->new > stretch->last)
            continue;
        stretch->is_open |= gap->kind != GAP_STEP;
        stretch->step_count += gap->kind == GAP_STEP;
        for (Cost cost = 0; gap->kind == GAP_STEP && cost < COST_COUNT; cost++)
            stretch->steps[cost] = change_add(stretch->steps[cost], gap->link->changes[cost], 1);
    }
    if (has_only_steps(stretch, chronicle))
        return;
    for (Cost cost = 0; cost < COST_COUNT; cost++)
        stretch->creep[cost] = change_add(stretch->total[cost], stretch->steps[cost], -1);
}

static void add_stretch(Trend *trend, const Chronicle *chronicle, size_t anchor, size_t last,
                        const Level *levels)
{
    Stretch stretch = {.anchor = anchor, .last = last};
    memcpy(stretch.total, levels[last].changes, sizeof stretch.total);
    for (size_t i = 0; i < chronicle->links.count; i++)
        for (Cost cost = 0; chronicle->links.items[i]->old == anchor && cost < COST_COUNT; cost++)
            stretch.bases[cost] = chronicle->links.items[i]->bases[cost].mean;
    divide(&stretch, trend, chronicle);
    VECTOR_PUSH(trend->stretches, stretch);
    for (size_t i = 0; i < trend->sightings.count; i++) {
        Sighting *sighting = &trend->sightings.items[i];
        size_t commit = sighting->commit;
        if (commit < anchor || commit > last || sighting->level.is_known)
            continue;
        *sighting = (Sighting){commit, anchor, levels[commit]};
        for (Cost cost = 0; cost < COST_COUNT; cost++)
            if (commit == anchor && isnan(stretch.total[cost].value))
                sighting->level.changes[cost].value = NAN;
    }
}

/* Where one anchor's reach ends, the next begins. */
static void find_stretches(Trend *trend, const Chronicle *chronicle)
{
    for (size_t anchor = chronicle_next_point(chronicle, 0); anchor < chronicle->count;) {
        Level *levels = chronicle_levels(chronicle, anchor);
        size_t last = chronicle->count - 1;
        while (!levels[last].is_known)
            last--;
        if (last > anchor)
            add_stretch(trend, chronicle, anchor, last, levels);
        free(levels);
        anchor = last > anchor ? last : chronicle_next_point(chronicle, anchor + 1);
    }
}

void trend_find(Trend *trend, const Search *search, const Chronicle *chronicle)
{
    *trend = (Trend){0};
    for (size_t i = 0; i < chronicle->count; i++)
        if (chronicle->standings[i].is_measured || chronicle->standings[i].is_broken)
            VECTOR_PUSH(trend->sightings, (Sighting){.commit = i});
    for (size_t old, new = chronicle_next_point(chronicle, 0);
         chronicle_advance(chronicle, &old, &new);)
        add_gap(trend, search, chronicle, old, new);
    find_stretches(trend, chronicle);
    for (size_t i = 0; i < trend->stretches.count; i++)
        trend->has_risen |= has_risen(search, trend->stretches.items[i].total);
    for (size_t i = 0; i < chronicle->links.count; i++)
        trend->is_partial |= chronicle->links.items[i]->is_partial;
}

void trend_release(Trend *trend)
{
    free(trend->gaps.items);
    free(trend->stretches.items);
    free(trend->sightings.items);
}
