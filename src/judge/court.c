#include "judge/court.h"

#include <math.h>
#include <stdlib.h>

#include "judge/luck.h"
#include "judge/readings.h"
#include "judge/statistics.h"
#include "judge/threshold.h"

/* Fractions of the build: a pass's change under the first is not worth reporting, and a pass
 * under the second gets less of the budget. */
#define NEGLIGIBLE 0.0003
#define SIZEABLE 0.005

static const Finding *leading_time(const Finding *whole, size_t count, const Design *design)
{
    const Finding *lead = NULL;
    for (size_t i = 0; i < count; i++)
        if (whole[i].measure->unit == UNIT_SECONDS && design_trusts(design, whole[i].measure) &&
            finding_value(&whole[i], OLD) > 0 && finding_value(&whole[i], NEW) > 0 &&
            (!lead || measure_order(whole[i].measure, lead->measure) < 0))
            lead = &whole[i];
    return lead;
}

bool court_is_about_whole(const Court *court, const Finding *finding)
{
    const Traits *traits = &finding->measure->traits;
    return !court->trial->keys->count ||
           (court->is_by_pass && (traits->root_rank || traits->headline));
}

/* A replay has no drift to take out, and modules and files do not drift together. */
bool court_is_relative(const Court *court, const Estimate *row)
{
    return row->relative.freedom > 0 && court->is_by_pass &&
           court->trial->design->method != METHOD_PAIRED;
}

static double share_of(const Court *court, const Finding *finding)
{
    double total = court->totals[finding->measure->unit];
    return measure_is_timer(finding->measure) && total > 0 ? finding_size(finding) / total : 1;
}

bool court_is_sizeable(const Court *court, const Finding *finding)
{
    return share_of(court, finding) >= SIZEABLE;
}

double court_least_percent(const Court *court, const Measure *measure)
{
    double percent = (double)amount_to_real(threshold_percent(measure, court->trial->thresholds));
    return measure_is_timed(measure) ? fmax(percent, court->trial->design->floor) : percent;
}

bool court_is_material(const Court *court, const Finding *finding, double change)
{
    const Measure *measure = finding->measure;
    Amount min_time = court->trial->thresholds->min_time;
    if (measure->unit == UNIT_SECONDS && min_time != AMOUNT_ABSENT)
        return fabs(change) > (double)amount_to_real(min_time);
    return !measure_is_timer(measure) || !court->is_by_pass ||
           fabs(change) > NEGLIGIBLE * court->totals[measure->unit];
}

bool court_is_past_thresholds(const Court *court, const Estimate *row, double change)
{
    double percent = estimate_percent(row, change);
    double old = finding_value(row->finding, OLD);
    return fabs(percent) > court_least_percent(court, row->finding->measure) &&
           court_is_material(court, row->finding,
                             row->scale > 0 ? change * row->scale : old * percent / 100);
}

/* Where a pass has a total and a self cost, one of them is tested in earnest. A replay records
 * every event, so its self costs are whole, and those are where a change arises. */
static bool is_second_choice(const Court *court, const Finding *finding)
{
    const Measure *measure = finding->measure;
    if (string_is(measure->metric, "self"))
        return court->trial->design->method != METHOD_PAIRED &&
               measure->traits.flags & TRAIT_APPROXIMATE;
    return court->trial->design->method == METHOD_PAIRED && string_is(measure->metric, "time") &&
           map_find(&court->with_self, MAP_KEY(finding->names));
}

double court_weight(const Court *court, const Finding *finding)
{
    const Measure *measure = finding->measure;
    bool is_rough =
        measure_is_split(measure) || !measure_is_timed(measure) || is_second_choice(court, finding);
    double size = fmin(1, share_of(court, finding) / SIZEABLE);
    return fmax(1e-6, size * size) * (is_rough ? 0.1 : 1);
}

/* Beside its CPU time, a part's wall time tells mostly where the scheduler happened to stop it. */
bool court_is_waiting_time(const Court *court, const Finding *finding)
{
    return court->has_cpu_time && string_is(finding->measure->metric, "wall") &&
           !court_is_about_whole(court, finding);
}

static void survey(Court *court, const Finding *findings, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        double *total = &court->totals[findings[i].measure->unit];
        court->has_cpu_time |= string_is(findings[i].measure->metric, "cpu") &&
                               !court_is_about_whole(court, &findings[i]);
        if (string_is(findings[i].measure->metric, "self"))
            map_get(&court->with_self, MAP_KEY(findings[i].names), 1);
        if (measure_is_timer(findings[i].measure))
            *total = fmax(*total, finding_size(&findings[i]));
    }
    if (court->lead)
        court->totals[UNIT_SECONDS] = finding_size(court->lead);
}

static double reach_of(const Finding *lead, const Design *design)
{
    Moments logs = {0};
    for (Side side = OLD; side < SIDE_COUNT; side++)
        for (size_t run = 0; run < design->runs[side]; run++)
            moments_add(&logs, log(reading_of(lead, side, run)));
    return sqrt(logs.squares * (1 / (double)design->runs[OLD] + 1 / (double)design->runs[NEW]));
}

void court_init(Court *court, const Trial *trial, const Finding *findings, size_t count)
{
    *court = (Court){.trial = trial,
                     .findings = findings,
                     .finding_count = count,
                     .is_by_pass = keys_are_pass(trial->keys),
                     .lead = trial->keys->count
                                 ? leading_time(trial->whole, trial->whole_count, trial->design)
                                 : leading_time(findings, count, trial->design)};
    court->lead_reach = court->lead ? reach_of(court->lead, trial->design) : 0;
    survey(court, findings, count);
}

/* The few compiles of a minority can agree by chance. They are no steadier than the build's. */
static void share_luck(const Court *court, Estimate *row)
{
    const Luck *own = row->finding->luck;
    const Luck *all = row->finding->is_minority ? court->lead->luck : NULL;
    const size_t *runs = court->trial->design->runs;
    if (!own || !all)
        return;
    double variance = luck_mean_variance(all) * luck_concentration(own, BY_SIZE);
    double weight = 1 / (double)runs[OLD] + 1 / (double)runs[NEW];
    row->raw.error = fmax(row->raw.error, sqrt(variance * weight));
}

/* Rows about the whole build are set apart, as what they have in common is the very change. */
void court_estimate(Court *court)
{
    Estimate *rows = court->rows.items;
    size_t whole = 0;
    for (size_t i = 0; i < court->rows.count; i++) {
        if (court_is_about_whole(court, rows[i].finding)) {
            Estimate moved = rows[i];
            rows[i] = rows[whole];
            rows[whole++] = moved;
        }
    }
    estimate_changes(rows, whole, court->trial->design, false);
    for (size_t i = 0; i < whole; i++)
        share_luck(court, &rows[i]);
    if (whole < court->rows.count)
        estimate_changes(rows + whole, court->rows.count - whole, court->trial->design, true);
}

void court_release(Court *court)
{
    free(court->rows.items);
    map_release(&court->with_self);
}
