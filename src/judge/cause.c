#include "judge/cause.h"

#include <math.h>
#include <stdlib.h>

#include "judge/attribute.h"
#include "judge/leaves.h"
#include "judge/readings.h"
#include "model/profile.h"

/* A pass that was not shown to change is named only for this part of the increase. */
#define SMALLEST_UNSHOWN_PART 0.03

typedef struct {
    Finding *row;
    double amount;
} Suspect;

typedef VECTOR(Suspect) Suspects;

typedef struct {
    /* By pass, after the totals of the same work. */
    Findings *rows;
    const Repetitions *stacks; /* NULL without details */
    const Design *design;
    /* The regression to explain, and how much the work as a whole rose by it; 0 if it did not. */
    const Measure *target;
    double increase;
    /* Only some compilers have the target's clock, and the others' passes are no part of it. */
    bool is_minority;
    /* The leaves that were shown to regress, and every pass's part. */
    Suspects shown, all;
    /* Sets: the passes that some clock has told of, and the producers whose parts are known. */
    Map told, divided;
} Inquiry;

static bool is_same_cost(const Measure *a, const Measure *b)
{
    return a->unit == b->unit && (a->unit == UNIT_SECONDS || string_is(a->metric, b->metric));
}

/* False if another clock has told of this pass already. */
static bool is_news(Inquiry *inquiry, const Finding *row, RowVerdict verdict)
{
    if (row->measure->unit != UNIT_SECONDS)
        return true;
    const uintptr_t key[] = {(uintptr_t)row->names[KEY_PASS], verdict};
    size_t known = inquiry->told.count;
    map_get(&inquiry->told, MAP_KEY(key), 1);
    return inquiry->told.count > known;
}

static void mark_echoes(Inquiry *inquiry, Breakdown *breakdown, RowVerdict verdict, bool is_target)
{
    breakdown_find_shown(breakdown, verdict);
    for (size_t i = 0; i < breakdown->branches.count; i++) {
        const Branch *branch = &breakdown->branches.items[i];
        Finding *rows[] = {branch->total, branch->self};
        Finding *telling = branch->is_leaf ? branch_row(branch, verdict) : NULL;
        bool has_moved = telling || (rows[0]->verdict == verdict && !rows[0]->follows_whole);
        if (has_moved && !is_news(inquiry, branch->total, verdict))
            telling = NULL;
        for (size_t row = 0; row < COUNT_OF(rows); row++)
            if (rows[row] && rows[row]->verdict == verdict && rows[row] != telling)
                rows[row]->is_echo = true;
        if (telling && is_target && verdict == ROW_REGRESSED)
            VECTOR_PUSH(inquiry->shown, (Suspect){telling, branch->own});
    }
}

/* A replay shows a rise of the whole build that is far smaller than the noise of a coarse timer's
 * passes. The luckiest of those is no cause. */
static bool is_lost_in_noise(const Inquiry *inquiry, const Finding *row, double amount)
{
    double width = (row->change.high - row->change.low) / 100 * finding_value(row, OLD);
    return inquiry->design->method == METHOD_PAIRED && row->verdict != ROW_REGRESSED &&
           amount < width * 3 / 4;
}

/* Each producer's work is divided once, by the first of its clocks. */
static void divide_increase(Inquiry *inquiry, Breakdown *breakdown)
{
    const Measure *first = NULL;
    breakdown_find_all(breakdown);
    for (size_t i = 0; i < breakdown->branches.count; i++) {
        const Branch *branch = &breakdown->branches.items[i];
        const Measure *measure = branch->total->measure;
        first = first ? first : measure;
        const char **clock = map_get(&inquiry->divided, text_of(measure->producer), sizeof *clock);
        *clock = *clock ? *clock : first->metric;
        Finding *row = branch_row(branch, ROW_REGRESSED);
        if (*clock == first->metric && branch->is_leaf && design_trusts(inquiry->design, measure) &&
            branch->own >= SMALLEST_UNSHOWN_PART * inquiry->increase &&
            !is_lost_in_noise(inquiry, row, branch->own))
            VECTOR_PUSH(inquiry->all, (Suspect){row, branch->own});
    }
}

static bool break_down(Inquiry *inquiry, const Measure *measure, const FindingList *rows,
                       Error *error)
{
    Breakdown breakdown;
    bool is_target = inquiry->target && is_same_cost(measure, inquiry->target) &&
                     (!inquiry->is_minority || measure->metric == inquiry->target->metric);
    bool ok = breakdown_init(&breakdown, rows, measure, inquiry->stacks, error);
    mark_echoes(inquiry, &breakdown, ROW_REGRESSED, is_target);
    mark_echoes(inquiry, &breakdown, ROW_IMPROVED, is_target);
    if (is_target && inquiry->increase > 0)
        divide_increase(inquiry, &breakdown);
    breakdown_release(&breakdown);
    return ok;
}

typedef struct {
    const Measure *measure;
    int rank;
    const FindingList *rows;
} Metric;

static int metric_order(const void *left, const void *right)
{
    const Metric *a = left;
    const Metric *b = right;
    return a->rank == b->rank ? measure_order(a->measure, b->measure) : ORDER(a->rank, b->rank);
}

/* The regression's own clock comes first, and the halves of CPU time last. */
static int rank_of(const Inquiry *inquiry, const Measure *measure)
{
    if (measure_is_split(measure))
        return 2;
    return !inquiry->target || measure->metric != inquiry->target->metric;
}

/* A metric's rows are listed with those of its self cost. */
static FindingList *list_for(Map *lists, const Measure *measure)
{
    Text total = metric_of_total(measure->metric);
    return map_get(lists, total.length ? total : text_of(measure->metric), sizeof(FindingList));
}

static bool break_all_down(Inquiry *inquiry, Error *error)
{
    VECTOR(Metric) metrics = {0};
    Map seen = {0};
    Map lists = {0};
    for (size_t i = 0; i < inquiry->rows->count; i++) {
        const Measure *measure = inquiry->rows->items[i].measure;
        const uintptr_t key[] = {(uintptr_t)measure->metric, measure->unit};
        FindingList *list = list_for(&lists, measure);
        VECTOR_PUSH(*list, &inquiry->rows->items[i]);
        if (measure->traits.merge != MERGE_SUM || metric_of_total(measure->metric).length ||
            measure->traits.direction == DIRECTION_NEUTRAL || map_find(&seen, MAP_KEY(key)))
            continue;
        map_get(&seen, MAP_KEY(key), 1);
        VECTOR_PUSH(metrics, (Metric){measure, rank_of(inquiry, measure), list});
    }
    VECTOR_SORT(metrics, metric_order);
    bool ok = true;
    for (size_t i = 0; ok && i < metrics.count; i++)
        ok = break_down(inquiry, metrics.items[i].measure, metrics.items[i].rows, error);
    for (size_t i = 0; i < inquiry->rows->count; i++) {
        FindingList *list = list_for(&lists, inquiry->rows->items[i].measure);
        free(list->items);
        list->items = NULL;
    }
    map_release(&lists);
    map_release(&seen);
    free(metrics.items);
    return ok;
}

/* Once a peak has risen, every later pass reports it. */
static void mark_echoed_peaks(Findings *rows)
{
    for (const Finding *whole = rows->items; whole < rows->items + rows->count && whole->is_whole;
         whole++) {
        if (!finding_has_moved(whole) || whole->measure->traits.merge != MERGE_MAX ||
            whole->names[KEY_PASS])
            continue;
        for (Finding *row = rows->items; row < rows->items + rows->count; row++)
            row->is_echo |= !row->is_whole && row->verdict == whole->verdict &&
                            measure_order(row->measure, whole->measure) == 0;
    }
}

/* Of the clocks that say the same of one module or file, the first tells it. */
static void mark_echoed_clocks(Findings *rows)
{
    Map first_by_key = {0};
    for (size_t i = 0; i < rows->count; i++) {
        Finding *row = &rows->items[i];
        if (row->is_whole || !finding_has_moved(row) || row->measure->unit != UNIT_SECONDS)
            continue;
        Finding **first =
            map_get(&first_by_key, MAP_KEY(row->names), ROW_VERDICT_COUNT * sizeof *first);
        first += row->verdict;
        bool is_first = !*first || measure_order(row->measure, (*first)->measure) < 0;
        if (*first)
            (is_first ? *first : row)->is_echo = true;
        *first = is_first ? row : *first;
    }
    map_release(&first_by_key);
}

static int suspect_order(const void *left, const void *right)
{
    const Suspect *a = left;
    const Suspect *b = right;
    return a->amount == b->amount ? ORDER(a->row, b->row) : ORDER(b->amount, a->amount);
}

static double sum_of(const Suspects *suspects)
{
    double sum = 0;
    for (size_t i = 0; i < suspects->count; i++)
        sum += suspects->items[i].amount;
    return sum;
}

/* Where the passes that were shown to regress explain little, the largest others join them. */
static void add_unshown(Inquiry *inquiry)
{
    enum { MOST_SHOWN_KEPT = 3 };
    Suspects *shown = &inquiry->shown;
    shown->count = shown->count < MOST_SHOWN_KEPT ? shown->count : MOST_SHOWN_KEPT;
    size_t count = shown->count;
    VECTOR_SORT(inquiry->all, suspect_order);
    for (size_t i = 0; i < inquiry->all.count && shown->count < MOST_CAUSES; i++) {
        const Suspect *other = &inquiry->all.items[i];
        size_t same = 0;
        while (same < count &&
               shown->items[same].row->names[KEY_PASS] != other->row->names[KEY_PASS])
            same++;
        if (same < count)
            shown->items[same].amount = other->amount;
        else
            VECTOR_PUSH(*shown, *other);
    }
    VECTOR_SORT(*shown, suspect_order);
}

static void list_causes(Inquiry *inquiry, Causes *causes)
{
    Suspects *suspects = &inquiry->shown;
    VECTOR_SORT(*suspects, suspect_order);
    if (sum_of(suspects) < inquiry->increase / 2 && inquiry->all.count)
        add_unshown(inquiry);
    double total = fmax(inquiry->increase, sum_of(suspects));
    for (size_t i = 0; i < suspects->count && i < MOST_CAUSES; i++) {
        const Suspect *suspect = &suspects->items[i];
        /* Beside a far larger cause, it is a regression of its own and explains nothing. */
        if (suspect->amount <= 0 ||
            (suspect->amount < total / 100 && suspects->items->amount > total / 2))
            break;
        suspect->row->is_cause = true;
        suspect->row->is_echo = false;
        VECTOR_PUSH(*causes, (Cause){*suspect->row, 100 * suspect->amount / total});
    }
}

static bool inquire(Inquiry *inquiry, Causes *causes, Error *error)
{
    bool ok = break_all_down(inquiry, error);
    mark_echoed_peaks(inquiry->rows);
    list_causes(inquiry, causes);
    free(inquiry->shown.items);
    free(inquiry->all.items);
    map_release(&inquiry->told);
    map_release(&inquiry->divided);
    return ok;
}

/* The most important regression that is a sum of parts: a time, or else one of a whole job. */
static const Finding *find_target(const Findings *findings)
{
    const Finding *target = NULL;
    for (size_t i = 0; i < findings->count; i++) {
        const Finding *row = &findings->items[i];
        const Measure *measure = row->measure;
        if (row->verdict == ROW_REGRESSED && measure->traits.merge == MERGE_SUM &&
            measure->traits.direction == DIRECTION_LOWER &&
            (measure->unit == UNIT_SECONDS || measure->traits.root_rank) &&
            (!target || measure_importance(measure) < measure_importance(target->measure)))
            target = row;
    }
    return target;
}

/* Stops counting the jobs outside the modules or files that regressed as the target did. */
static void narrow_to_regressed(const Judging *judging, const Comparison *comparison,
                                const Measure *target)
{
    Map places = {0};
    for (size_t i = 0; i < comparison->findings.count; i++) {
        const Finding *row = &comparison->findings.items[i];
        const char *place[] = {row->names[KEY_MODULE], row->names[KEY_FILE]};
        if (row->verdict == ROW_REGRESSED && is_same_cost(row->measure, target))
            map_get(&places, MAP_KEY(place), 1);
    }
    const char *everywhere[] = {NULL, NULL};
    for (Side side = OLD; !map_find(&places, MAP_KEY(everywhere)) && side < SIDE_COUNT; side++) {
        Jobs *jobs = &judging->sides[side].build->jobs;
        for (size_t i = 0; i < jobs->count; i++)
            jobs->items[i].is_counted &= judging_has_place(judging, &places, &jobs->items[i]);
    }
    map_release(&places);
}

/* Rows of modules or files say nothing of passes, so the regressed ones are compared again. */
static bool inquire_by_pass(const Judging *judging, Inquiry *inquiry, Comparison *comparison,
                            Error *error)
{
    Findings rows = {0};
    narrow_to_regressed(judging, comparison, inquiry->target);
    bool ok = judge_whole(judging, &rows, NULL, error) &&
              judge_rows(judging, &(Keys){{KEY_PASS}, 1}, &rows, error);
    for (size_t i = 0; i < rows.count && rows.items[i].is_whole; i++)
        if (measure_order(rows.items[i].measure, inquiry->target) == 0)
            inquiry->increase = fmax(0, finding_increase(&rows.items[i], 0));
    inquiry->rows = &rows;
    ok = ok && inquire(inquiry, &comparison->causes, error);
    inquiry->rows = NULL;
    free(rows.items);
    return ok;
}

/* The other producers that are known write neither stacks nor entities. */
static bool may_have_details(const Finding *row)
{
    static const char *const flat[] = {PRODUCER_SWIFT, PRODUCER_LLVM, PRODUCER_GCC, PRODUCER_RUSTC,
                                       PRODUCER_OCAML};
    return !string_is(row->measure->pass, JOB_PASS) &&
           string_index(row->measure->producer, flat, COUNT_OF(flat)) < 0;
}

static bool wants_details(const Findings *findings)
{
    bool has_change = false;
    bool has_details = false;
    for (size_t i = 0; i < findings->count; i++) {
        const Finding *row = &findings->items[i];
        has_change |=
            finding_has_moved(row) && (row->measure->unit == UNIT_SECONDS || may_have_details(row));
        has_details |= may_have_details(row);
    }
    return has_change && has_details;
}

bool explain_changes(const Judging *judging, bool has_details, Comparison *comparison, Error *error)
{
    const Keys *keys = &comparison->keys;
    bool is_by_pass = keys_are_pass(keys);
    const Finding *target = find_target(&comparison->findings);
    comparison->wants_details =
        !judging->has_summary &&
        (is_by_pass ? wants_details(&comparison->findings) : target != NULL);
    /* Details that happen to be there must not make a pipe differ from a directory. */
    has_details &= comparison->wants_details;
    Inquiry inquiry = {.rows = &comparison->findings,
                       .stacks = has_details ? judging->sides : NULL,
                       .design = judging->design,
                       .target = target ? target->measure : NULL,
                       .is_minority = target && target->is_minority};
    if (target && is_by_pass && target->measure->traits.root_rank && !target->omits_doubtful)
        inquiry.increase = finding_increase(target, 0);

    if (is_by_pass)
        return inquire(&inquiry, &comparison->causes, error) &&
               attribute_changes(judging, has_details, comparison, error);
    mark_echoed_clocks(&comparison->findings);
    return !target || judging->has_summary ||
           (inquire_by_pass(judging, &inquiry, comparison, error) &&
            attribute_changes(judging, has_details, comparison, error));
}
