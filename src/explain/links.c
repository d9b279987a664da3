#include "explain/links.h"

#include <stdlib.h>

#include "merge/job_facts.h"

/* All the repetitions of one link. */
typedef struct {
    LinkCost cost;
    Map passes;
    Amount count;
} Sum;

static void add_passes(Sum *sum, const Measurements *measurements)
{
    for (const Measurement *at = measurements->items;
         at < measurements->items + measurements->count; at++) {
        const Measure *measure = at->series->measure;
        const Traits *traits = &measure->traits;
        if (*at->series->entity || (traits->kind != KIND_TIME && traits->kind != KIND_WALL) ||
            traits->root_rank || traits->flags & TRAIT_ENCLOSING)
            continue;
        Amount *time = map_get(&sum->passes, MAP_KEY(measure), sizeof *time);
        *time += at->value;
        if (*time > sum->cost.pass_time ||
            (*time == sum->cost.pass_time && string_order(measure->pass, sum->cost.pass) < 0)) {
            sum->cost.pass = measure->pass;
            sum->cost.pass_time = *time;
        }
    }
}

static void add_link(Sum *sum, const Job *job, const JobFacts *facts)
{
    LinkCost *cost = &sum->cost;
    if (!sum->count++)
        *cost = (LinkCost){job, AMOUNT_ABSENT, AMOUNT_ABSENT, AMOUNT_ABSENT, NULL, 0};
    cost->cpu = merge_values(MERGE_SUM, cost->cpu, job_facts_total(facts, KIND_CPU));
    cost->peak_memory = merge_values(MERGE_MAX, cost->peak_memory, facts->peaks[PEAK_RESIDENT]);
    cost->code = merge_values(MERGE_MAX, cost->code, job_facts_total(facts, KIND_CODE));
    add_passes(sum, &facts->all);
}

static void finish_link(LinkCosts *costs, Sum *sum, Amount repetitions)
{
    LinkCost *cost = &sum->cost;
    if (sum->count && cost->cpu != AMOUNT_ABSENT) {
        cost->cpu /= repetitions;
        cost->pass_time = cost->pass ? cost->pass_time / repetitions : AMOUNT_ABSENT;
        costs->cpu += cost->cpu;
        VECTOR_PUSH(costs->links, *cost);
    }
    map_release(&sum->passes);
    *sum = (Sum){0};
}

static int cost_order(const void *left, const void *right)
{
    const LinkCost *a = left;
    const LinkCost *b = right;
    return a->cpu == b->cpu ? ORDER(a->job, b->job) : ORDER(b->cpu, a->cpu);
}

bool link_costs_find(LinkCosts *costs, const Repetitions *repetitions, Error *error)
{
    const Build *build = repetitions->build;
    Amount count = (Amount)repetitions_count(repetitions);
    JobFacts facts = {0};
    Sum sum = {0};
    bool ok = true;
    *costs = (LinkCosts){0};
    for (const Job *job = build->jobs.items; ok && job < build->jobs.items + build->jobs.count;
         job++) {
        if (!job->is_counted || !job->settings[SETTING_IDENTITY])
            continue;
        if (sum.count && job_identity_order(sum.cost.job, job) != 0)
            finish_link(costs, &sum, count);
        ok = job_facts_fetch(&facts, build, job, error);
        costs->all_cpu = merge_values(MERGE_SUM, costs->all_cpu, job_facts_total(&facts, KIND_CPU));
        if (job_is_link(job))
            add_link(&sum, job, &facts);
    }
    finish_link(costs, &sum, count);
    costs->all_cpu /= count ? count : 1;
    VECTOR_SORT(costs->links, cost_order);
    job_facts_release(&facts);
    return ok;
}
