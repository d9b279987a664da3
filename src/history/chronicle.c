#include "history/chronicle.h"

#include <stdlib.h>

void chronicle_init(Chronicle *chronicle, size_t count)
{
    *chronicle = (Chronicle){.count = count, .standings = memory_zeroed(count, sizeof(Standing))};
}

void chronicle_release(Chronicle *chronicle)
{
    free(chronicle->standings);
    free(chronicle->links.items);
    free(chronicle->compilers.items);
    map_release(&chronicle->by_ends);
}

static unsigned rounds_of(const Batch *batch)
{
    size_t rounds = 0;
    for (Cost cost = 0; cost < COST_COUNT; cost++)
        rounds = batch->percents[cost].count > rounds ? batch->percents[cost].count : rounds;
    return (unsigned)rounds;
}

static void pool(ChainLink *link, const Batch *batch)
{
    if (!batch->is_unpaired && !link->is_replayed)
        memset(link->moments, 0, sizeof link->moments);
    link->is_replayed = !batch->is_unpaired;
    link->is_same = true;
    for (Cost cost = 0; cost < COST_COUNT; cost++) {
        Moments *moments = &link->moments[cost];
        for (size_t i = 0; i < batch->percents[cost].count; i++)
            moments_add(moments, log_of_percent(batch->percents[cost].items[i]));
        if (batch->percents[cost].count)
            moments_add(&link->bases[cost], batch->bases[cost]);
        link->is_same &= moments->mean == 0 && moments->squares == 0;
    }
    for (Cost cost = 0; cost < COST_COUNT; cost++) {
        const Moments *moments = &link->moments[cost];
        link->changes[cost] =
            link->is_same && moments->count > 0 ? (Change){0} : change_of_rounds(moments, cost);
    }
}

static void insert_link(Chronicle *chronicle, ChainLink *link)
{
    VECTOR_PUSH(chronicle->links, link);
    ChainLink **place = &chronicle->links.items[chronicle->links.count - 1];
    for (; place > chronicle->links.items &&
           (place[-1]->new > link->new ||
            (place[-1]->new == link->new && place[-1]->old > link->old));
         place--)
        *place = place[-1];
    *place = link;
}

void chronicle_add(Chronicle *chronicle, size_t old, size_t new, const Batch *batch)
{
    const size_t ends[] = {old, new};
    ChainLink *link = map_get(&chronicle->by_ends, MAP_KEY(ends), sizeof *link);
    if (!link->new) {
        *link = (ChainLink){.old = old, .new = new};
        insert_link(chronicle, link);
    }
    link->rounds += rounds_of(batch);
    if (!batch->is_unpaired || !link->is_replayed)
        pool(link, batch);
    link->is_partial |= batch->is_partial;
    if (batch->cause && (!link->cause || !*link->cause))
        link->cause = batch->cause;
    if (batch->compiler && !words_have(&chronicle->compilers, batch->compiler))
        VECTOR_PUSH(chronicle->compilers, batch->compiler);
    chronicle->standings[old].is_measured = chronicle->standings[new].is_measured = true;
}

void batch_release(Batch *batch)
{
    for (Cost cost = 0; cost < COST_COUNT; cost++)
        free(batch->percents[cost].items);
}

const ChainLink *chronicle_link(const Chronicle *chronicle, size_t old, size_t new)
{
    const size_t ends[] = {old, new};
    return map_find(&chronicle->by_ends, MAP_KEY(ends));
}

size_t chronicle_next_point(const Chronicle *chronicle, size_t start)
{
    const Standing *standings = chronicle->standings;
    while (start < chronicle->count &&
           (!standings[start].is_measured || standings[start].is_broken))
        start++;
    return start;
}

bool chronicle_advance(const Chronicle *chronicle, size_t *old, size_t *new)
{
    *old = *new;
    *new = chronicle_next_point(chronicle, *old + 1);
    return *new < chronicle->count;
}

bool chronicle_are_neighbours(const Chronicle *chronicle, size_t old, size_t new)
{
    while (++old < new)
        if (!chronicle->standings[old].is_broken)
            return false;
    return true;
}

/* Whether following the link gives `to` a better level. */
static bool relax(const Level *from, Level *to, const ChainLink *link, int sign)
{
    Level level = {.is_known = true, .links = from->links + !link->is_same};
    if (!from->is_known || level.links > MOST_LINKS || (to->is_known && level.links > to->links))
        return false;
    for (Cost cost = 0; cost < COST_COUNT; cost++)
        level.changes[cost] = change_add(from->changes[cost], link->changes[cost], sign);
    if (to->is_known && level.links == to->links &&
        !(change_margin(level.changes[COST_CPU]) < change_margin(to->changes[COST_CPU])))
        return false;
    *to = level;
    return true;
}

Level *chronicle_levels(const Chronicle *chronicle, size_t anchor)
{
    Level *levels = memory_zeroed(chronicle->count, sizeof *levels);
    levels[anchor].is_known = true;
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        for (size_t i = 0; i < chronicle->links.count; i++) {
            const ChainLink *link = chronicle->links.items[i];
            has_changed |= relax(&levels[link->old], &levels[link->new], link, 1);
            has_changed |= relax(&levels[link->new], &levels[link->old], link, -1);
        }
    }
    return levels;
}
