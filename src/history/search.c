#include "history/search.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_DOUBLINGS = 3 };

Search search_make(unsigned rounds, double percent)
{
    Search search = {.rounds = rounds, .most_rounds = rounds << MOST_DOUBLINGS};
    for (Cost cost = 0; cost < COST_COUNT; cost++)
        search.thresholds[cost] = log_of_percent(fmax(percent, costs[cost].least_step));
    return search;
}

unsigned search_costs_where(const Search *search, const Change changes[COST_COUNT], Ends ends)
{
    unsigned found = 0;
    for (Cost cost = 0; cost < COST_COUNT; cost++)
        found |= (unsigned)(change_judge(changes[cost], search->thresholds[cost]) == ends) << cost;
    return found;
}

/* Doubles a pair's rounds, within the limit. */
static Task more_rounds(const Search *search, const ChainLink *link)
{
    unsigned room = search->most_rounds > link->rounds ? search->most_rounds - link->rounds : 0;
    return (Task){link->old, link->new, link->rounds < room ? link->rounds : room, FOR_CLARITY};
}

/* The middle of the longest run of commits that may build. */
static size_t split_point(const Chronicle *chronicle, size_t old, size_t new)
{
    size_t best = 0;
    size_t longest = 0;
    for (size_t start = old + 1, end; start < new; start = end + 1) {
        for (end = start; end < new && !chronicle->standings[end].is_broken;)
            end++;
        if (end - start > longest) {
            longest = end - start;
            best = start + longest / 2;
        }
    }
    return best;
}

/* Whether a change is over its threshold and is not just noise, though it may be unclear. */
static bool has_likely_change(const Search *search, const ChainLink *link)
{
    for (Cost cost = 0; cost < COST_COUNT; cost++) {
        Change change = link->changes[cost];
        if (fabs(change.value) > fmax(search->thresholds[cost], change_margin(change)))
            return true;
    }
    return false;
}

/* Its largest change, in thresholds. */
static double size_of(const Search *search, const ChainLink *link)
{
    double largest = 0;
    for (Cost cost = 0; cost < COST_COUNT; cost++)
        largest = fmax(largest, fabs(link->changes[cost].value) / search->thresholds[cost]);
    return largest;
}

/* What the pair of two successive points still needs. */
static Task examine(const Search *search, const Chronicle *chronicle, const ChainLink *link)
{
    bool differs = search_costs_where(search, link->changes, ENDS_DIFFER);
    bool is_unclear = search_costs_where(search, link->changes, ENDS_UNCLEAR);
    Task more = is_unclear ? more_rounds(search, link) : (Task){0};
    if (chronicle_are_neighbours(chronicle, link->old, link->new))
        return differs && !link->cause ? (Task){link->old, link->new, search->rounds, FOR_CAUSE}
                                       : more;
    bool is_long = search->stride && link->new - link->old > search->stride;
    if (differs || is_long || (!more.rounds && has_likely_change(search, link)))
        return (Task){link->old, split_point(chronicle, link->old, link->new), search->rounds,
                      FOR_SEARCH};
    return more;
}

/* The largest change goes first, since time may run out. */
static Task next_in_gaps(const Search *search, const Chronicle *chronicle)
{
    Task best = {0};
    double largest = -1;
    for (size_t old, new = chronicle_next_point(chronicle, 0);
         chronicle_advance(chronicle, &old, &new);) {
        const ChainLink *link = chronicle_link(chronicle, old, new);
        if (!link)
            return (Task){old, new, search->rounds, FOR_SEARCH};
        Task task = examine(search, chronicle, link);
        if (task.rounds && size_of(search, link) > largest) {
            largest = size_of(search, link);
            best = task;
        }
    }
    return best;
}

/* Each step is paired with the anchor, and so is any other point that is out of reach. */
static Task next_level(const Search *search, const Chronicle *chronicle, size_t anchor)
{
    Level *levels = chronicle_levels(chronicle, anchor);
    size_t step = 0;
    size_t unreached = 0;
    for (size_t old, new = chronicle_next_point(chronicle, 0);
         chronicle_advance(chronicle, &old, &new);) {
        const ChainLink *link = chronicle_link(chronicle, old, new);
        if (search_costs_where(search, link->changes, ENDS_DIFFER) &&
            (!levels[new].is_known || levels[new].links > 1))
            step = new;
        if (!levels[new].is_known)
            unreached = new;
    }
    free(levels);
    return step || unreached ? (Task){anchor, step ? step : unreached, search->rounds, FOR_LEVEL}
                             : (Task){0};
}

Task search_sharpen(const Search *search, const ChainLink *ends)
{
    Change time = ends->changes[COST_CPU];
    return change_margin(time) > fmax(search->thresholds[COST_CPU] / 2, fabs(time.value) / 10)
               ? more_rounds(search, ends)
               : (Task){0};
}

Task search_next(const Search *search, const Chronicle *chronicle)
{
    size_t first = 0;
    size_t last = chronicle->count - 1;
    while (first < last && chronicle->standings[first].is_broken)
        first++;
    while (first < last && chronicle->standings[last].is_broken)
        last--;
    if (first == last)
        return (Task){0};
    const ChainLink *ends = chronicle_link(chronicle, first, last);
    if (!ends)
        return (Task){first, last, search->rounds, FOR_SEARCH};
    Task task = search_sharpen(search, ends);
    task = task.rounds ? task : next_in_gaps(search, chronicle);
    return task.rounds ? task : next_level(search, chronicle, first);
}

static bool is_within(const Chronicle *chronicle, size_t anchor, size_t commit, unsigned links)
{
    Level *levels = chronicle_levels(chronicle, anchor);
    bool is_near = levels[commit].is_known && levels[commit].links <= links;
    free(levels);
    return is_near;
}

Task search_next_anchoring(const Search *search, const Chronicle *chronicle, const Commit *commits)
{
    const Standing *standings = chronicle->standings;
    size_t head = chronicle->count - 1;
    size_t anchor = chronicle_next_point(chronicle, 0);
    /* An old commit may stop building, as when the compiler gets stricter. */
    while (anchor < head && standings[anchor].failure)
        anchor = chronicle_next_point(chronicle, anchor + 1);
    if (anchor >= head || standings[head].is_broken)
        return (Task){0};
    size_t release = head - 1;
    while (release > anchor && (!commits[release].release || standings[release].failure))
        release--;
    if (!is_within(chronicle, anchor, release, 1))
        return (Task){anchor, release, search->rounds, FOR_LEVEL};
    return is_within(chronicle, release, head, MOST_LINKS - 1)
               ? (Task){0}
               : (Task){release, head, search->rounds, FOR_LEVEL};
}

size_t search_builds_left(const Search *search, const Chronicle *chronicle)
{
    size_t left = 0;
    for (size_t old, new = chronicle_next_point(chronicle, 0);
         chronicle_advance(chronicle, &old, &new);) {
        const ChainLink *link = chronicle_link(chronicle, old, new);
        size_t to_bisect =
            link && has_likely_change(search, link) ? (size_t)ceil(log2((double)(new - old))) : 0;
        size_t to_stride = search->stride ? (new - old - 1) / search->stride : 0;
        left += to_bisect > to_stride ? to_bisect : to_stride;
    }
    return left;
}
