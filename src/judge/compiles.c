#include "judge/compiles.h"

#include <stdlib.h>
#include <string.h>

#include "model/profile.h"

static bool takes_job(const Compiles *compiles, const Job *job)
{
    return job->is_counted && !(compiles->skips_doubtful && job->is_doubtful) &&
           !producer_is_profiler(job->producer);
}

static const Job *end_of(const Compiles *compiles, Side side)
{
    const Jobs *jobs = &compiles->sides[side].build->jobs;
    return jobs->count ? jobs->items + jobs->count : jobs->items;
}

/* Moves on to the next identity that either side has, and gives a job of it; NULL at the end. */
static const Job *advance(const Compiles *compiles, Recurrence *at)
{
    const Job *least = NULL;
    for (Side side = OLD; side < SIDE_COUNT; side++) {
        at->first[side] = at->end[side];
        if (at->first[side] != end_of(compiles, side) &&
            (!least || job_identity_order(at->first[side], least) < 0))
            least = at->first[side];
    }
    for (Side side = OLD; least && side < SIDE_COUNT; side++)
        while (at->end[side] != end_of(compiles, side) &&
               job_identity_order(at->end[side], least) == 0)
            at->end[side]++;
    return least;
}

static size_t count_jobs(const Compiles *compiles, const Recurrence *compile, Side side)
{
    size_t count = 0;
    for (const Job *job = compile->first[side]; job != compile->end[side]; job++)
        count += takes_job(compiles, job);
    return count;
}

/* Where Swift has shared a module's files out anew, even a batch that kept its name is other work.
 * So such a module is one compile. */
void compiles_init(Compiles *compiles, const Repetitions sides[SIDE_COUNT], bool skips_doubtful)
{
    *compiles = (Compiles){.sides = sides, .skips_doubtful = skips_doubtful};
    Recurrence at = {.end = {sides[OLD].build->jobs.items, sides[NEW].build->jobs.items}};
    Recurrence whole = {.is_swift = true};
    const char *module = NULL;
    size_t module_start = 0;
    bool is_regrouped = false;
    for (const Job *job; (job = advance(compiles, &at));) {
        if (job->module != module) {
            module = job->module;
            module_start = compiles->list.count;
            memcpy(whole.first, at.first, sizeof whole.first);
            is_regrouped = false;
        }
        size_t old = count_jobs(compiles, &at, OLD) * sides[NEW].runs.count;
        size_t new = count_jobs(compiles, &at, NEW) * sides[OLD].runs.count;
        at.is_swift = catalogue_matches_by_module(job->producer);
        is_regrouped |= old != new && at.is_swift;
        if (is_regrouped) {
            compiles->list.count = module_start;
            memcpy(whole.end, at.end, sizeof whole.end);
            VECTOR_PUSH(compiles->list, whole);
        } else if (old && old == new) {
            VECTOR_PUSH(compiles->list, at);
        }
    }
}

void compiles_release(Compiles *compiles)
{
    free(compiles->list.items);
    free(compiles->measurements.items);
    buffer_release(&compiles->scratch);
}

bool compiles_read(Compiles *compiles, size_t index, RunVisitor *visit, void *context, Error *error)
{
    const Recurrence *compile = &compiles->list.items[index];
    for (Side side = OLD; side < SIDE_COUNT; side++) {
        const Build *build = compiles->sides[side].build;
        size_t first_run = side == NEW ? compiles->sides[OLD].runs.count : 0;
        for (const Job *job = compile->first[side]; job != compile->end[side]; job++) {
            if (!takes_job(compiles, job))
                continue;
            if (!job_fetch_some(job, build->spool, build->registry, compiles->is_wanted,
                                &compiles->measurements, &compiles->scratch, error))
                return false;
            visit(first_run + job->sample, &compiles->measurements, context);
        }
    }
    return true;
}
