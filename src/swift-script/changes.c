#include "swift-script/changes.h"

#include <math.h>
#include <stdlib.h>

#include "store/counter_key.h"

enum { MOST_OMISSIONS_SHOWN = 10 };

/* Through text, which rounds the binary value exactly, as Python does. */
double round_to_hundredths(double value)
{
    char text[400];
    snprintf(text, sizeof text, "%.2f", value);
    double rounded = strtod(text, NULL);
    return rounded == 0 ? 0 : rounded;
}

double percent_change(Quotient old, Quotient new)
{
    double base = quotient_real(old);
    double delta = quotient_real(new) - base;
    return delta == 0 ? 0 : round_to_hundredths(delta / fabs(base) * 100);
}

Change change_between(const Stat *old, const Stat *new, const Request *request)
{
    Quotient from = old ? old->value : (Quotient){0, 1};
    Quotient to = new ? new->value : (Quotient){0, 1};
    Amount rise = to.total * from.divisor - from.total * to.divisor;
    Change change = {
        .stat = new ? new : old,
        .old = quotient_whole(from),
        .new = quotient_whole(to),
        .delta = quotient_whole((Quotient){rise / from.divisor, to.divisor}),
        .percent = percent_change(from, to),
    };
    Unit unit = change.stat ? change.stat->unit : UNIT_COUNT;
    bool has_changed = fabs(change.percent) > request->percent_threshold &&
                       (unit != UNIT_SECONDS || amount_magnitude(change.delta) >
                                                    request->microsecond_threshold * AMOUNT_ONE);
    change.verdict = !has_changed                        ? ROW_UNCHANGED
                     : (rise > 0) == (unit != UNIT_RATE) ? ROW_REGRESSED
                                                         : ROW_IMPROVED;
    return change;
}

static void omit(Changes *changes, const Stat *stat, const char *reason)
{
    VECTOR_PUSH(changes->omissions, (Omission){stat->name, reason});
}

static int way_of(const Change *change)
{
    return (change->verdict == ROW_REGRESSED) - (change->verdict == ROW_IMPROVED);
}

/* Missing work can pass for an improvement, and can hide a regression in another module. */
static void add_doubtful(Changes *changes, Change change, const Request *request)
{
    const char *name = change.stat->name;
    changes->has_doubtful_stat = true;
    const Stat *sound_new = stats_find(&changes->sound[NEW], name);
    Change sound = change_between(stats_find(&changes->sound[OLD], name), sound_new, request);
    if (sound_new &&
        sound_row_stands_in(way_of(&change), way_of(&sound), true, way_of(&change) < 0))
        VECTOR_PUSH(changes->rows, sound);
    else if (change.verdict == ROW_IMPROVED)
        omit(changes, change.stat, "it fell, but work may be missing on the new side");
    else
        VECTOR_PUSH(changes->rows, change);
}

/* Why two values that differ cannot be compared; NULL if they can. */
static const char *obstacle(const Changes *changes, const Stat *old, const Stat *new)
{
    if (!new)
        return "not reported on the new side";
    if (new->zero_is_unmeasured && (!old || !old->value.total || !new->value.total))
        return "measured on one side only";
    bool is_scaled_by_script =
        changes->old_is_baseline &&
        new->unit != UNIT_SECONDS &&string_starts_with(new->key, TIMER_PREFIX) &&
        old &&fabs(quotient_real(old->value)) > 1e5 * fabs(quotient_real(new->value));
    return is_scaled_by_script ? "the baseline has it multiplied by a million; set it again" : NULL;
}

static bool is_doubtful(const Changes *changes, const Stat *stat)
{
    return changes->sides[NEW].is_grouped
               ? map_find(&changes->doubtful_modules, text_of(stat->module)) != NULL
               : changes->doubtful_modules.count > 0;
}

static void add_row(Changes *changes, const Stat *old, const Stat *new, const Request *request)
{
    const Stat *stat = new ? new : old;
    bool has_both =
        old && new && old->value.total != AMOUNT_ABSENT &&new->value.total != AMOUNT_ABSENT;
    if (stat->unit == UNIT_RATE && !has_both)
        return;
    Change change = change_between(old, new, request);
    /* All that a baseline has lost of the same value is its fraction. */
    if (changes->old_is_baseline && change.old == change.new)
        change.verdict = ROW_UNCHANGED;
    if (!old && change.verdict == ROW_UNCHANGED)
        return;
    const char *reason = change.verdict == ROW_UNCHANGED ? NULL : obstacle(changes, old, new);
    if (reason)
        omit(changes, stat, reason);
    else if (is_doubtful(changes, stat))
        add_doubtful(changes, change, request);
    else
        VECTOR_PUSH(changes->rows, change);
}

static bool is_job_timer(const Stat *stat, const Request *request)
{
    return !request->merges_timers && string_starts_with(stat->key, JOB_TIMER_PREFIX);
}

void changes_judge(Changes *changes, const Request *request)
{
    const Stats *sides = changes->sides;
    bool has_lost_job = false;
    for (size_t i = 0; i < sides[OLD].items.count; i++) {
        const Stat *old = sides[OLD].items.items[i];
        const Stat *new = stats_find(&sides[NEW], old->name);
        has_lost_job |= !new && is_job_timer(old, request);
        add_row(changes, old, new, request);
    }
    for (size_t i = 0; !changes->old_is_baseline && i < sides[NEW].items.count; i++) {
        const Stat *new = sides[NEW].items.items[i];
        if (stats_find(&sides[OLD], new->name))
            continue;
        /* A batch is named after its first file, so the same work comes back under a new name. */
        if (!has_lost_job || !is_job_timer(new, request))
            add_row(changes, NULL, new, request);
        else if (change_between(NULL, new, request).verdict != ROW_UNCHANGED)
            omit(changes, new, "the jobs' names differ; --merge-timers compares their sum");
    }
}

void changes_warn(const Changes *changes)
{
    for (size_t i = 0; i < changes->omissions.count && i < MOST_OMISSIONS_SHOWN; i++)
        message_print("warning: not compared: %s: %s", changes->omissions.items[i].name,
                      changes->omissions.items[i].reason);
    if (changes->omissions.count > MOST_OMISSIONS_SHOWN)
        message_print("and %zu more, which --markdown lists",
                      changes->omissions.count - MOST_OMISSIONS_SHOWN);
}

void changes_release(Changes *changes)
{
    for (Side side = OLD; side < SIDE_COUNT; side++) {
        stats_release(&changes->sides[side]);
        stats_release(&changes->sound[side]);
    }
    map_release(&changes->doubtful_modules);
    free(changes->rows.items);
    free(changes->omissions.items);
}
