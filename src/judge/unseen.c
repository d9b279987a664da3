#include "judge/unseen.h"

#include <stdlib.h>

#include "judge/threshold.h"

/* In per cent. Less than this share of a build is what make, ar and the shell take in any. */
enum { SHARE_THAT_MATTERS = 10 };
/* How far, in per cent, every new reading must lie above every old one: with few runs, and with
 * this many a side. */
enum { LEAP_OF_FEW = 50, LEAP_OF_SEVERAL = 20, SEVERAL_RUNS = 3 };

/* What one side's repetitions have in common. */
typedef struct {
    size_t runs;
    Amount least, most;
    const Measure *measure;
} Range;

static void add_measurement(Account *account, const Job *job, Measurement measurement, Range *range)
{
    const Measure *measure = measurement.series->measure;
    if (string_is(measure->metric, ACCOUNT_CPU))
        account->cpu += measurement.value;
    else if (string_is(measure->metric, ACCOUNT_WALL))
        account->wall += measurement.value;
    if (!string_is(measure->metric, ACCOUNT_UNSEEN) || !measure->is_wanted)
        return;
    range->measure = measure;
    account->unseen += measurement.value;
    if (*job->file)
        account_add_program(account, job->file, measurement.value);
}

/* The shards of a repetition add up. */
static bool read_accounts(const Repetitions *side, Account *accounts, Range *range, Error *error)
{
    const Build *build = side->build;
    Measurements measurements = {0};
    Buffer scratch = {0};
    bool ok = true;
    for (const Job *job = build->jobs.items; job < build->jobs.items + build->jobs.count; job++) {
        for (size_t run = 0; ok && job->status == JOB_RUN_COMMAND && run < side->runs.count;
             run++) {
            if (side->runs.items[run] != job->run)
                continue;
            ok = job_fetch(job, build->spool, build->registry, &measurements, &scratch, error);
            for (size_t i = 0; i < measurements.count; i++)
                add_measurement(&accounts[run], job, measurements.items[i], range);
        }
    }
    free(measurements.items);
    buffer_release(&scratch);
    return ok;
}

static bool average(const Repetitions *side, Account *mean, Range *range, Error *error)
{
    Account *accounts = memory_zeroed(side->runs.count, sizeof *accounts);
    *range = (Range){.least = AMOUNT_ABSENT, .most = AMOUNT_ABSENT};
    bool ok = read_accounts(side, accounts, range, error);
    for (size_t run = 0; range->measure && run < side->runs.count; run++) {
        if (accounts[run].cpu <= 0)
            continue;
        range->runs++;
        range->least = merge_values(MERGE_MIN, range->least, accounts[run].unseen);
        range->most = merge_values(MERGE_MAX, range->most, accounts[run].unseen);
        account_add(mean, &accounts[run]);
    }
    Amount runs = range->runs ? (Amount)range->runs : 1;
    mean->cpu = amount_divide(mean->cpu, runs);
    mean->wall = amount_divide(mean->wall, runs);
    mean->unseen = amount_divide(mean->unseen, runs);
    for (size_t i = 0; i < mean->program_count; i++)
        mean->programs[i].cpu = amount_divide(mean->programs[i].cpu, runs);
    free(accounts);
    return ok;
}

static bool matters(const Account *account, const Thresholds *thresholds)
{
    return account->cpu > 0 && account->unseen > thresholds_min_time(thresholds) &&
           100 * account->unseen >= SHARE_THAT_MATTERS * account->cpu;
}

/* Work may have moved out of the compiles, and cost less where it went. */
static bool has_only_moved(const Comparison *comparison)
{
    const Account *accounts = comparison->unseen.accounts;
    const Finding *lead = comparison->findings.count ? comparison->findings.items : NULL;
    return accounts[NEW].cpu < accounts[OLD].cpu &&
           (comparison->is_partial || comparison->overall.count ||
            (lead && lead->verdict == ROW_IMPROVED));
}

/* If the jobs of the new build took longer too, the machine may just have been slower. */
static bool has_clearly_risen(const Account accounts[SIDE_COUNT], const Range ranges[SIDE_COUNT],
                              const Thresholds *thresholds)
{
    long double jobs[SIDE_COUNT];
    for (Side side = OLD; side < SIDE_COUNT; side++)
        jobs[side] = amount_to_real(accounts[side].cpu - accounts[side].unseen);
    long double drift = jobs[OLD] > 0 && jobs[NEW] > jobs[OLD] ? jobs[NEW] / jobs[OLD] : 1;
    int leap = ranges[OLD].runs >= SEVERAL_RUNS && ranges[NEW].runs >= SEVERAL_RUNS
                   ? LEAP_OF_SEVERAL
                   : LEAP_OF_FEW;
    Amount rise = accounts[NEW].unseen - accounts[OLD].unseen;
    return 100 * amount_to_real(ranges[NEW].least) >
               (100 + leap) * drift * amount_to_real(ranges[OLD].most) &&
           rise > thresholds_min_time(thresholds) &&
           100 * amount_to_real(rise) >
               amount_to_real(threshold_percent(ranges[NEW].measure, thresholds)) *
                   amount_to_real(accounts[OLD].cpu);
}

static const char *program_with_most_of_rise(const Account accounts[SIDE_COUNT])
{
    for (size_t i = 0; i < accounts[NEW].program_count; i++) {
        const ProgramTime *program = &accounts[NEW].programs[i];
        if (2 * (program->cpu - account_program_time(&accounts[OLD], program->name)) >
            accounts[NEW].unseen - accounts[OLD].unseen)
            return program->name;
    }
    return NULL;
}

bool judge_unseen(const Repetitions sides[SIDE_COUNT], const Thresholds *thresholds,
                  Comparison *comparison, Error *error)
{
    Unseen *unseen = &comparison->unseen;
    Account *accounts = unseen->accounts;
    Range ranges[SIDE_COUNT];
    for (Side side = OLD; side < SIDE_COUNT; side++) {
        if (!average(&sides[side], &accounts[side], &ranges[side], error))
            return false;
        unseen->matters |= matters(&accounts[side], thresholds);
    }
    if (!ranges[OLD].runs || !matters(&accounts[NEW], thresholds) ||
        ranges[NEW].measure->traits.direction != DIRECTION_LOWER)
        return true;
    unseen->has_risen =
        has_clearly_risen(accounts, ranges, thresholds) && !has_only_moved(comparison);
    unseen->gates = ranges[NEW].measure->gates;
    unseen->cause = unseen->has_risen ? program_with_most_of_rise(accounts) : NULL;
    return true;
}
