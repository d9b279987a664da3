#include "judge/significance.h"

#include <math.h>
#include <stdlib.h>

#include "judge/bystanders.h"
#include "judge/companions.h"
#include "judge/court.h"
#include "judge/family.h"
#include "judge/readings.h"
#include "judge/statistics.h"
#include "judge/threshold.h"

/* Each pool's chance of calling a regression where nothing changed. They add up to 5%, and the
 * same again goes to improvements. A replay is precise enough for the two to share one 5%, and a
 * missed regression costs more. Neutral rows cannot fail a build, so they are extra. */
typedef enum { POOL_LEAD, POOL_WHOLE, POOL_PARTS, POOL_NEUTRAL, POOL_COUNT } Pool;
static const struct {
    double unpaired, paired_rise, paired_fall;
} pool_rates[POOL_COUNT] = {[POOL_LEAD] = {0.035, 0.0125, 0.005},
                            [POOL_WHOLE] = {0.005, 0.0025, 0.0025},
                            [POOL_PARTS] = {0.01, 0.02, 0.0075},
                            [POOL_NEUTRAL] = {0.02, 0.01, 0.01}};

/* A machine's speed wanders by up to this percentage over minutes, which makes neighbouring runs
 * agree better than they should. A smaller change in the whole build needs so many times the
 * evidence. */
#define WANDER 25.0
#define WANDER_PENALTY 7

/* The part of a pass's budget that goes to its test in the typical compile. */
#define TYPICAL_PART 0.5
#define WITNESSED_TYPICAL_PART 0.75
/* An interval that reaches further than this percentage does not show "no change". */
#define TOLERANCE 3.0
/* How far single readings must differ to count: a timer's, and one as steady as peak memory. */
#define GROSS_TIMED 0.5
#define GROSS_STEADY 0.05

/* What the leading time cannot spend goes to the parts. That is sound, since how far its runs lie
 * apart all told says nothing of how they fall on the two sides. Modules and files take less of it:
 * the machine's wander is in their noise. */
static double spare_rate(const Court *court)
{
    double rate = pool_rates[POOL_LEAD].unpaired;
    bool is_tested = court->lead && court->trial->design->method == METHOD_REPETITIONS;
    if (is_tested && court->lead_reach >= log1p(WANDER / 100))
        return 0;
    return rate - (is_tested && court->is_by_pass ? rate / WANDER_PENALTY : TAIL);
}

static double rate_of(const Court *court, Pool pool, bool of_rise)
{
    double paired = of_rise ? pool_rates[pool].paired_rise : pool_rates[pool].paired_fall;
    double unpaired = pool_rates[pool].unpaired + (pool == POOL_PARTS ? spare_rate(court) : 0);
    return court->trial->budget *
           (court->trial->design->method == METHOD_PAIRED ? paired : unpaired);
}

static bool is_shown(const Test *test, double change, double chance)
{
    return test_chance(test, change > 0) < chance;
}

static double wander_penalty(const Court *court, double percent)
{
    return court->trial->design->method != METHOD_PAIRED && percent < WANDER ? WANDER_PENALTY : 1;
}

/* Whether the passes really did move together, one way. Without a time for the whole build, what
 * they have in common takes its place. */
static bool all_moved(const Court *court, const Estimate *row, bool is_rise)
{
    const Finding *lead = court->lead;
    if (lead)
        return finding_has_moved(lead) && (finding_delta(lead) > 0) == is_rise;
    Test common = row->common;
    common.least_error = 1e-9;
    return common.freedom > 0 &&
           test_chance(&common, is_rise) * wander_penalty(court, 100 * expm1(fabs(common.change))) <
               fmin(rate_of(court, POOL_LEAD, is_rise), TAIL * court->trial->budget);
}

/* The chance of a row's change if there was none; 1 for a change that is not worth a word. */
static double plain_chance(const Court *court, const Estimate *row, bool of_rise)
{
    const Test *test = court_is_relative(court, row) ? &row->relative : &row->raw;
    if (test->freedom == 0 || (test->change > 0) != of_rise ||
        !court_is_past_thresholds(court, row, test->change))
        return 1;
    /* A spike that was trimmed is still in the figures, which must not belie the verdict. */
    if (court->trial->design->method == METHOD_PAIRED &&
        (finding_delta(row->finding) > 0) != of_rise)
        return 1;
    /* When the other passes got faster, one that stood still is no slower. */
    if (court_is_relative(court, row) && all_moved(court, row, !of_rise) &&
        test_chance(&row->raw, of_rise) >= TAIL)
        return 1;
    return test_chance(test, of_rise);
}

static double chance_of(const Court *court, const Estimate *row, bool of_rise)
{
    bool wanders =
        measure_is_timed(row->finding->measure) && court_is_about_whole(court, row->finding);
    double chance = plain_chance(court, row, of_rise);
    /* A pass gets a second try, for a part of its budget, if its own interval shows the change. */
    if (row->typical.freedom > 0 && chance < TAIL) {
        double part = is_witnessed(row) ? WITNESSED_TYPICAL_PART : TYPICAL_PART;
        return fmin(chance / (1 - part), test_chance(&row->typical, of_rise) / part);
    }
    return chance * (wanders ? wander_penalty(court, 100 * expm1(fabs(row->raw.change))) : 1);
}

static Pool pool_of(const Court *court, const Finding *finding)
{
    if (finding->measure->traits.direction == DIRECTION_NEUTRAL)
        return POOL_NEUTRAL;
    return finding == court->lead                 ? POOL_LEAD
           : court_is_about_whole(court, finding) ? POOL_WHOLE
                                                  : POOL_PARTS;
}

static void call_changes(Court *court, Pool pool, bool of_rise)
{
    VECTOR(Hypothesis) hypotheses = {0};
    VECTOR(const Estimate *) members = {0};
    for (size_t i = 0; i < court->rows.count; i++) {
        const Estimate *row = &court->rows.items[i];
        if (pool_of(court, row->finding) != pool || court_is_waiting_time(court, row->finding))
            continue;
        VECTOR_PUSH(hypotheses, (Hypothesis){chance_of(court, row, of_rise),
                                             court_weight(court, row->finding)});
        VECTOR_PUSH(members, row);
    }
    /* The whole build's rows are judged in two lots, with and without a pass. */
    double rate = rate_of(court, pool, of_rise) / (pool == POOL_WHOLE ? 2 : 1);
    /* But for a leap of the leading time, a change that is called lies outside its interval. */
    double most = pool == POOL_LEAD && of_rise ? 1 : TAIL;
    double cutoff = discovery_cutoff(hypotheses.items, hypotheses.count, rate);
    for (size_t i = 0; i < members.count; i++) {
        const Hypothesis *hypothesis = &hypotheses.items[i];
        const Estimate *row = members.items[i];
        if (hypothesis->p >= most || hypothesis->p / hypothesis->weight > cutoff)
            continue;
        row->finding->verdict = verdict_of_move(row->finding->measure, of_rise);
        row->finding->drift = court_is_relative(court, row) ? exp(row->pace) : 0;
    }
    free(hypotheses.items);
    free(members.items);
}

/* Once the whole build has moved, saying that a part moved with it is no further risk. */
static bool follows_whole(const Court *court, const Estimate *row)
{
    double change = row->raw.change;
    return measure_is_timed(row->finding->measure) && all_moved(court, row, change > 0) &&
           court_is_past_thresholds(court, row, change) && is_shown(&row->raw, change, TAIL);
}

/* Whether every reading of one side lies far beyond every reading of the other. */
static bool is_gross(const Court *court, const Estimate *row)
{
    const Finding *finding = row->finding;
    const Design *design = court->trial->design;
    double sign = row->raw.change > 0 ? 1 : -1;
    const Traits *traits = &finding->measure->traits;
    bool is_part_size =
        finding->measure->unit == UNIT_BYTES && !traits->root_rank && !traits->headline;
    /* gcc prints a small size only where its timer happened to tick. */
    if (is_part_size && traits->flags & TRAIT_COARSE)
        return false;
    /* The memory in use during one pass depends on what other threads are doing. */
    bool is_unsteady = measure_is_timer(finding->measure) ||
                       (is_part_size && string_is(finding->measure->metric, "rss"));
    double limit = is_unsteady ? GROSS_TIMED : GROSS_STEADY;
    for (size_t i = 0; i < design->runs[OLD] * design->runs[NEW]; i++) {
        double old = reading_of(finding, OLD, i / design->runs[NEW]);
        double new = reading_of(finding, NEW, i % design->runs[NEW]);
        if (sign * (new - old) <= limit * fmin(fabs(old), fabs(new)))
            return false;
    }
    return true;
}

/* System time alone is only sampled, and a part's wall time tells mostly where the scheduler
 * stopped it. So where there is CPU time, it must have leapt too. */
static bool is_borne_out(const Court *court, const Finding *finding, bool is_rise)
{
    const char *metric = finding->measure->metric;
    double cpu[SIDE_COUNT];
    bool is_rough = string_is(metric, "sys") ||
                    (string_is(metric, "wall") && !court_is_about_whole(court, finding));
    if (!is_rough || !find_cpu_time(court->findings, court->finding_count, finding, cpu))
        return true;
    double least_time = (double)amount_to_real(thresholds_min_time(court->trial->thresholds));
    double leap = is_rise ? cpu[NEW] - cpu[OLD] : cpu[OLD] - cpu[NEW];
    return leap > fmax(least_time, GROSS_TIMED * fmin(cpu[OLD], cpu[NEW]));
}

/* The rule for runs that are too few to show their own spread. */
static RowVerdict judge_by_size(const Court *court, const Estimate *row)
{
    const Finding *finding = row->finding;
    RowVerdict plain = threshold_verdict(finding, court->trial->thresholds);
    Test floor = {.change = row->raw.change, .least_error = row->raw.least_error};
    bool is_tiny = finding->measure->unit != UNIT_SECONDS && !court_is_sizeable(court, finding);
    if (plain == ROW_UNCHANGED || is_tiny || !court_is_past_thresholds(court, row, floor.change))
        return ROW_UNCHANGED;
    double chance = rate_of(court, POOL_PARTS, floor.change > 0) / (double)court->rows.count;
    bool is_sure = is_gross(court, row) && is_shown(&floor, floor.change, chance) &&
                   is_borne_out(court, finding, floor.change > 0);
    return is_sure ? plain : ROW_INCONCLUSIVE;
}

static void judge_unproven(const Court *court, const Estimate *row)
{
    Finding *finding = row->finding;
    double margin = test_margin(&row->raw, TAIL);
    double reach = fabs(estimate_percent(row, fabs(row->raw.change) + margin));
    double tolerance = fmax(TOLERANCE, court_least_percent(court, finding->measure));
    bool is_wide =
        reach > tolerance &&
        court_is_material(court, finding, finding_size(finding) * (fabs(row->raw.change) + margin));
    finding->is_suspect =
        fmin(plain_chance(court, row, true), plain_chance(court, row, false)) < TAIL;
    finding->verdict = is_wide || finding->is_suspect ? ROW_INCONCLUSIVE : ROW_UNCHANGED;
}

static void settle(const Court *court, const Estimate *row)
{
    Finding *finding = row->finding;
    finding->basis = row->raw.freedom > 0 ? BASIS_TEST : BASIS_SINGLE_RUN;
    finding->change = estimate_interval(row, &row->raw);
    /* The interval is about the geometric mean, which one wild run can part from the plain one. */
    long double plain;
    if (finding->change.is_known && finding_percent(finding, &plain))
        finding->change = (Interval){(double)plain, fmin(finding->change.low, (double)plain),
                                     fmax(finding->change.high, (double)plain), true};
    if (court_is_relative(court, row)) {
        finding->relative = estimate_interval(row, &row->relative);
        finding->pace = exp(row->pace);
    }
    if (finding->verdict != ROW_UNCHANGED)
        return;
    RowVerdict by_size = row->raw.freedom <= 2 ? judge_by_size(court, row) : ROW_UNCHANGED;
    if (row->raw.freedom == 0 || (by_size != ROW_UNCHANGED && by_size != ROW_INCONCLUSIVE)) {
        finding->verdict = by_size;
        finding->is_suspect = by_size == ROW_INCONCLUSIVE;
    } else if (follows_whole(court, row)) {
        finding->verdict = verdict_of_move(finding->measure, row->raw.change > 0);
        finding->follows_whole = true;
    } else {
        judge_unproven(court, row);
    }
    finding->is_noisy = finding->verdict == ROW_INCONCLUSIVE;
}

/* A timer leaves out what is too small to print, and a profile what it happened not to hit. */
static RowVerdict judge_one_sided(const Court *court, Finding *finding)
{
    const Design *design = court->trial->design;
    const Measure *measure = finding->measure;
    Side side = finding->values[OLD] == AMOUNT_ABSENT ? NEW : OLD;
    Thresholds thresholds = *court->trial->thresholds;
    if (thresholds.min_time == AMOUNT_ABSENT && design->runs[side] > 1)
        thresholds.min_time = 0;
    RowVerdict plain = threshold_verdict(finding, &thresholds);
    if (plain == ROW_UNCHANGED || !court_is_material(court, finding, finding_size(finding)))
        return ROW_UNCHANGED;
    /* Against zero, the change is twice the mean of both sides. */
    double step = measure->traits.flags & TRAIT_COARSE ? readings_step(finding, design) : 0;
    Test floor = {.change = 2,
                  .least_error =
                      readings_least_error(finding, design, step, finding_size(finding) / 2)};
    bool is_sure = plain != ROW_INCONCLUSIVE && is_shown(&floor, 1, 1e-5);
    for (size_t run = 0; measure_is_timer(measure) && run < design->runs[side]; run++)
        is_sure &= reading_of(finding, side, run) != 0;
    finding->is_noisy = !is_sure;
    return is_sure ? plain : ROW_INCONCLUSIVE;
}

/* A pass that covers whole jobs takes the verdict of the whole build's row with its figures. */
static bool copy_from_whole(const Court *court, Finding *finding)
{
    for (size_t i = 0; finding->measure->traits.root_rank && i < court->trial->whole_count; i++) {
        const Finding *whole = &court->trial->whole[i];
        if (measure_order(whole->measure, finding->measure) != 0 || whole->omits_doubtful ||
            whole->values[OLD] != finding->values[OLD] ||
            whole->values[NEW] != finding->values[NEW] ||
            (whole->verdict == ROW_INCONCLUSIVE && !whole->is_noisy))
            continue;
        Finding copy = *whole;
        copy.is_sum = finding->is_sum;
        memcpy(copy.names, finding->names, sizeof copy.names);
        copy.measure = finding->measure;
        if (copy.measure->threshold != whole->measure->threshold ||
            copy.measure->traits.direction != whole->measure->traits.direction)
            continue;
        *finding = copy;
        return true;
    }
    return false;
}

/* Judges a finding if it needs no test, and otherwise adds it to those that do. */
static void admit(Court *court, Finding *finding)
{
    const Design *design = court->trial->design;
    const Measure *measure = finding->measure;
    bool is_one_sided =
        finding->values[OLD] == AMOUNT_ABSENT || finding->values[NEW] == AMOUNT_ABSENT;
    finding->verdict = ROW_UNCHANGED;
    if (copy_from_whole(court, finding))
        return;
    if (!design_trusts(design, measure)) {
        finding->basis = BASIS_NONE;
        finding->verdict = ROW_INCONCLUSIVE;
        finding->is_noisy = true;
    } else if (is_one_sided) {
        finding->verdict = judge_one_sided(court, finding);
    } else if (readings_are_exact(finding, design)) {
        finding->basis = BASIS_EXACT;
        finding->verdict = threshold_verdict(finding, court->trial->thresholds);
    } else if (measure->unit == UNIT_COUNT && measure->traits.flags & TRAIT_APPROXIMATE &&
               measure->traits.direction == DIRECTION_NEUTRAL) {
        finding->verdict = threshold_verdict(finding, court->trial->thresholds);
    } else if (finding_size(finding) > 0) {
        VECTOR_PUSH(court->rows, (Estimate){.finding = finding});
    }
    finding->is_secondary = !court->trial->keys->count && court->lead && finding != court->lead &&
                            measure->unit == UNIT_SECONDS;
    finding->is_minority = finding->is_secondary && !measure_is_split(measure) &&
                           finding_size(finding) < finding_size(court->lead) / 2;
}

/* The smallest change in the whole build's time that a test would call. */
static double smallest_shown(const Court *court, const Test *test)
{
    double chance = rate_of(court, POOL_LEAD, true);
    return fmin(test_margin(test, chance / wander_penalty(court, 0)),
                fmax(log1p(WANDER / 100), test_margin(test, chance)));
}

static Resolution resolution_of(const Court *court, const Estimate *lead)
{
    enum { MOST_RUNS_ADVISED = 200 };
    const Design *design = court->trial->design;
    double least = court_least_percent(court, lead->finding->measure);
    Resolution resolution = {.percent = fmax(least, 100 * expm1(smallest_shown(court, &lead->raw))),
                             .target =
                                 fmax(fmax(TOLERANCE, least), fabs(lead->finding->change.percent))};
    double now = 2 / (1 / (double)design->runs[OLD] + 1 / (double)design->runs[NEW]);
    for (unsigned runs = (unsigned)now + 1; !resolution.runs_needed && runs <= MOST_RUNS_ADVISED;
         runs += 1 + runs / 20) {
        double freedom = (runs - 1) * (design->method == METHOD_PAIRED ? 1 : 2);
        Test test = {0, lead->raw.error * sqrt(now / runs), freedom, lead->raw.least_error};
        /* Four times in five, which needs the change to clear its margin by 0.84 errors. */
        if (smallest_shown(court, &test) + 0.84 * test.error <= log1p(resolution.target / 100))
            resolution.runs_needed = runs;
    }
    return resolution;
}

void judge_findings(const Trial *trial, Finding *findings, size_t count, Resolution *resolution)
{
    if (trial->design->method == METHOD_THRESHOLDS) {
        for (size_t i = 0; i < count; i++)
            findings[i].verdict = threshold_verdict(&findings[i], trial->thresholds);
        return;
    }
    Court court;
    court_init(&court, trial, findings, count);
    for (size_t i = 0; i < count; i++)
        admit(&court, &findings[i]);
    court_estimate(&court);
    for (Pool pool = 0; pool < POOL_COUNT; pool++) {
        call_changes(&court, pool, true);
        call_changes(&court, pool, false);
    }
    release_bystanders(&court);
    for (size_t i = 0; i < court.rows.count; i++) {
        const Estimate *row = &court.rows.items[i];
        settle(&court, row);
        if (resolution && row->finding == court.lead && row->raw.freedom > 0)
            *resolution = resolution_of(&court, row);
    }
    court_release(&court);
}
