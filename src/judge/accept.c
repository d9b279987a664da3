#include "judge/accept.h"

#include <math.h>
#include <stdlib.h>

#include "judge/outcome.h"
#include "judge/readings.h"

/* How much larger a rise may measure next time, as a part of itself: an exact one, as the base
 * moves on; any other, on another machine; and one whose noise is unknown. */
#define EXACT_SLACK 0.05
#define MACHINE_SLACK 0.25
#define UNKNOWN_SLACK 1.0
#define HIGHEST_OFFER 1e18

/* In per cent: what was measured, and the most that measuring it again is likely to give. */
typedef struct {
    CostKind kind;
    double percent, most;
} Cost;

static CostKind kind_of(const Measure *measure)
{
    if (measure->traits.flags & TRAIT_MEMORY)
        return COST_MEMORY;
    if (measure->traits.flags & TRAIT_OUTPUT)
        return COST_SIZE;
    return measure_is_timed(measure) || measure->traits.kind == KIND_INSTRUCTIONS ? COST_CPU
                                                                                  : COST_COUNTERS;
}

/* A ceiling is on the whole build's figure, which a pass or a file only helps to make up. */
static const Finding *total_of(const Comparison *comparison, const Finding *row)
{
    const Findings *rows = &comparison->findings;
    const Finding *lead = row->measure->unit == UNIT_SECONDS ? findings_lead(rows) : NULL;
    CostKind kind = kind_of(row->measure);
    if (lead || finding_is_whole(row) || kind == COST_COUNTERS)
        return lead ? lead : row;
    for (size_t i = 0; i < rows->count && finding_is_whole(&rows->items[i]); i++) {
        const Finding *total = &rows->items[i];
        if (total->measure->metric == row->measure->metric && kind_of(total->measure) == kind &&
            !finding_is_one_sided(total))
            return total;
    }
    return row;
}

static Cost cost_of(const Comparison *comparison, const Finding *row)
{
    const Finding *total = total_of(comparison, row);
    const Interval *change = &total->evidence.change;
    bool is_higher_better = total->measure->traits.direction == DIRECTION_HIGHER;
    /* A count that was zero is taken to have been one. */
    double old = finding_value(total, OLD) != 0 ? fabs(finding_value(total, OLD)) : 1;
    double percent = (is_higher_better ? -100 : 100) * finding_increase(total, 0) / old;
    double rise = fmax(percent, 0);
    /* Both this measurement and the next may be off by half of the interval. */
    double slack = total->evidence.basis == BASIS_EXACT ? EXACT_SLACK * rise
                   : change->is_known ? 1 + fmax(MACHINE_SLACK * rise, change->high - change->low)
                                      : 1 + UNKNOWN_SLACK * rise;
    return (Cost){kind_of(row->measure), percent, rise + slack};
}

/* What rose outside the compiles and in them, as a part of all that the build command took. */
static Cost cost_of_unseen(const Comparison *comparison)
{
    const Account *accounts = comparison->unseen.accounts;
    const Finding *lead = findings_lead(&comparison->findings);
    double rise = (double)amount_to_real(accounts[NEW].unseen - accounts[OLD].unseen) +
                  (lead ? finding_increase(lead, 0) : 0);
    double percent = 100 * rise / (double)amount_to_real(accounts[OLD].cpu);
    return (Cost){COST_CPU, percent, 1 + (1 + UNKNOWN_SLACK) * fmax(percent, 0)};
}

static bool is_under(const Ceiling *ceilings, CostKind kind, double percent)
{
    /* So that a rise of exactly 8% is not over 8% by a rounding error. */
    return ceilings[kind].is_given &&
           percent <= (double)amount_to_real(ceilings[kind].percent) * (1 + 1e-12);
}

static bool is_noisy(const Finding *row)
{
    return row->verdict == ROW_SUSPECT ||
           (row->verdict == ROW_INCONCLUSIVE &&
            (row->reason == REASON_NOISE || row->reason == REASON_UNCONFIRMED));
}

static bool is_excused(const Comparison *comparison, const Ceiling *ceilings, const Finding *row)
{
    if (!row->measure ||
        (row->verdict != ROW_REGRESSED && row->verdict != ROW_GROWTH && !is_noisy(row)))
        return false;
    Cost cost = cost_of(comparison, row);
    return is_under(ceilings, cost.kind, cost.percent);
}

static Verdict outcome_under(const Comparison *comparison, const Ceiling *ceilings)
{
    Comparison rest = *comparison;
    rest.findings = (Findings){0};
    for (size_t i = 0; i < comparison->findings.count; i++) {
        VECTOR_PUSH(rest.findings, comparison->findings.items[i]);
        if (is_excused(comparison, ceilings, &rest.findings.items[i]))
            rest.findings.items[i].verdict = ROW_CHANGED;
    }
    if (is_excused(comparison, ceilings, &rest.unedited))
        rest.unedited.verdict = ROW_CHANGED;
    if (rest.unseen.has_risen)
        rest.unseen.has_risen = !is_under(ceilings, COST_CPU, cost_of_unseen(comparison).percent);
    Verdict verdict = outcome_of(&rest, true);
    free(rest.findings.items);
    return verdict;
}

static void add_cost(Acceptance *acceptance, Cost cost, bool fails)
{
    CostKind kind = cost.kind;
    if (fails && !is_under(acceptance->ceilings, kind, cost.percent))
        acceptance->excess[kind] = fmax(acceptance->excess[kind], cost.percent);
    if (!is_under(acceptance->ceilings, kind, cost.most) &&
        !is_under(acceptance->offer, kind, cost.most))
        acceptance->offer[kind] = (Ceiling){
            .is_given = true, .percent = (Amount)ceil(fmin(cost.most, HIGHEST_OFFER)) * AMOUNT_ONE};
}

/* A total that only looks higher this time may be shown to be so the next, so it is offered too. */
static void add_row(Acceptance *acceptance, const Comparison *comparison, const Finding *row)
{
    if (!row->measure || !outcome_heeds(comparison, row, true))
        return;
    bool fails = row->verdict == ROW_REGRESSED ||
                 (row->verdict == ROW_GROWTH && acceptance->failing <= VERDICT_GROWTH);
    bool looks_worse = row->evidence.shows >= SHOWS_HINT && row->evidence.is_rise &&
                       !row->is_secondary &&
                       (row->scope != SCOPE_PART || row->verdict == ROW_SUSPECT);
    if (fails || (is_noisy(row) && (looks_worse || acceptance->failing <= VERDICT_INCONCLUSIVE)))
        add_cost(acceptance, cost_of(comparison, row), fails);
}

static void make_offer(Acceptance *acceptance, const Comparison *comparison)
{
    for (size_t i = 0; i < comparison->findings.count; i++)
        add_row(acceptance, comparison, &comparison->findings.items[i]);
    add_row(acceptance, comparison, &comparison->unedited);
    if (comparison->unseen.has_risen && comparison->unseen.gates)
        add_cost(acceptance, cost_of_unseen(comparison), true);
    Ceiling both[COST_KIND_COUNT];
    for (CostKind kind = 0; kind < COST_KIND_COUNT; kind++)
        both[kind] =
            (acceptance->offer[kind].is_given ? acceptance->offer : acceptance->ceilings)[kind];
    acceptance->is_refused |= outcome_under(comparison, both) >= acceptance->failing;
}

static void mark_rows(const Comparison *comparison, const Ceiling *ceilings, Finding *rows,
                      size_t count)
{
    for (size_t i = 0; i < count; i++)
        rows[i].is_accepted =
            rows[i].verdict == ROW_REGRESSED && is_excused(comparison, ceilings, &rows[i]);
}

void accept_costs(Acceptance *acceptance, Comparison *comparison)
{
    bool fails = comparison->gated_verdict >= acceptance->failing;
    if (comparison->has_new_failure || comparison->lacks_new_work) {
        acceptance->is_refused |= fails;
        acceptance->lacks_work |= fails;
        return;
    }
    make_offer(acceptance, comparison);
    const Ceiling *ceilings = acceptance->ceilings;
    mark_rows(comparison, ceilings, comparison->findings.items, comparison->findings.count);
    mark_rows(comparison, ceilings, comparison->overall.items, comparison->overall.count);
    mark_rows(comparison, ceilings, &comparison->unedited, 1);
    Verdict verdict = outcome_under(comparison, ceilings);
    comparison->is_accepted = fails && verdict < acceptance->failing;
    if (comparison->is_accepted)
        comparison->gated_verdict = verdict;
}
