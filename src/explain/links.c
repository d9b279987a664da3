#include "explain/links.h"

#include <stdlib.h>

#include "merge/job_facts.h"

/* All the repetitions of one link. */
typedef struct {
    LinkCost cost;
    size_t count;
    /* What the linker reported: of the whole, and of its back end, which is the optimiser. */
    Amount reported, back_end;
} Sum;

static void add_report(Sum *sum, const JobFacts *facts)
{
    sum->reported = merge_values(MERGE_SUM, sum->reported, job_facts_total(facts, KIND_TIME));
    for (const Measurement *at = facts->all.items; at < facts->all.items + facts->all.count; at++) {
        const Traits *traits = &at->series->measure->traits;
        if (!*at->series->entity && traits->kind == KIND_TIME && traits->stage == STAGE_BACK_END)
            sum->back_end += at->value;
    }
}

static void add_link(Sum *sum, const Job *job, const JobFacts *facts)
{
    LinkCost *cost = &sum->cost;
    if (!sum->count++)
        *cost = (LinkCost){job, AMOUNT_ABSENT, AMOUNT_ABSENT, AMOUNT_ABSENT, AMOUNT_ABSENT};
    cost->cpu = merge_values(MERGE_SUM, cost->cpu, job_facts_total(facts, KIND_CPU));
    cost->peak_memory = merge_values(MERGE_MAX, cost->peak_memory, facts->peaks[PEAK_RESIDENT]);
    cost->code = merge_values(MERGE_MAX, cost->code, job_facts_total(facts, KIND_CODE));
    add_report(sum, facts);
}

static void finish_link(LinkCosts *costs, Sum *sum, Amount repetitions)
{
    LinkCost *cost = &sum->cost;
    if (sum->count && cost->cpu != AMOUNT_ABSENT) {
        cost->cpu /= repetitions;
        if (sum->reported > 0)
            cost->optimisation =
                (Amount)((double)cost->cpu * (double)sum->back_end / (double)sum->reported);
        costs->cpu += cost->cpu;
        VECTOR_PUSH(costs->links, *cost);
    }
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
