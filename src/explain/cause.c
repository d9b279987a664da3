#include "explain/cause.h"

#include <math.h>
#include <stdlib.h>

#include "explain/attribute.h"
#include "explain/leaves.h"
#include "explain/path_change.h"
#include "explain/sources.h"
#include "judge/readings.h"
#include "judge/weigh.h"
#include "model/profile.h"

/* A pass that was not shown to change is named only for this part of the increase. */
#define SMALLEST_UNSHOWN_PART 0.03

typedef struct {
    Finding *row;
    double amount;
} Candidate;

typedef VECTOR(Candidate) Candidates;

typedef struct {
    /* By pass, after the totals of the same work. */
    Findings *rows;
    StackSource stacks; /* with no sides, without details */
    const Design *design;
    /* The regression to explain, and how much the work as a whole rose by it; 0 if it did not. */
    const Measure *target;
    double increase;
    /* Only some compilers have the target's clock, and the others' passes are no part of it. */
    bool is_minority;
    /* The leaves that were shown to regress, and every pass's part. */
    Candidates shown, all;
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
        bool has_moved = telling || (finding_trend(rows[0]) == verdict && !follows_whole(rows[0]));
        if (has_moved && !is_news(inquiry, branch->total, verdict))
            telling = NULL;
        for (size_t row = 0; row < COUNT_OF(rows); row++)
            if (rows[row] && finding_trend(rows[row]) == verdict && rows[row] != telling)
                rows[row]->is_echo = true;
        if (telling && is_target && verdict == ROW_REGRESSED && telling->verdict != ROW_CHANGED)
            VECTOR_PUSH(inquiry->shown, (Candidate){telling, branch->own});
    }
}

/* A replay shows a rise of the whole build that is far smaller than the noise of a coarse timer's
 * passes. The luckiest of those is no cause. */
static bool is_lost_in_noise(const Inquiry *inquiry, const Finding *row, double amount)
{
    double width =
        (row->evidence.change.high - row->evidence.change.low) / 100 * finding_value(row, OLD);
    return inquiry->design->method->is_paired && finding_trend(row) != ROW_REGRESSED &&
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
            VECTOR_PUSH(inquiry->all, (Candidate){row, branch->own});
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
    for (const Finding *whole = rows->items;
         whole < rows->items + rows->count && finding_is_whole(whole); whole++) {
        if (!finding_has_moved(whole) || whole->measure->traits.merge != MERGE_MAX ||
            whole->names[KEY_PASS])
            continue;
        for (Finding *row = rows->items; row < rows->items + rows->count; row++)
            row->is_echo |= !finding_is_whole(row) && finding_trend(row) == finding_trend(whole) &&
                            measure_order(row->measure, whole->measure) == 0;
    }
}

/* Of the clocks that say the same of one module or file, the first tells it. */
static void mark_echoed_clocks(Findings *rows)
{
    Map first_by_key = {0};
    for (size_t i = 0; i < rows->count; i++) {
        Finding *row = &rows->items[i];
        if (finding_is_whole(row) || !finding_has_moved(row) || row->measure->unit != UNIT_SECONDS)
            continue;
        Finding **first =
            map_get(&first_by_key, MAP_KEY(row->names), ROW_VERDICT_COUNT * sizeof *first);
        first += finding_trend(row);
        bool is_first = !*first || measure_order(row->measure, (*first)->measure) < 0;
        if (*first)
            (is_first ? *first : row)->is_echo = true;
        *first = is_first ? row : *first;
    }
    map_release(&first_by_key);
}

static int candidate_order(const void *left, const void *right)
{
    const Candidate *a = left;
    const Candidate *b = right;
    return a->amount == b->amount ? ORDER(a->row, b->row) : ORDER(b->amount, a->amount);
}

static double sum_of(const Candidates *candidates)
{
    double sum = 0;
    for (size_t i = 0; i < candidates->count; i++)
        sum += candidates->items[i].amount;
    return sum;
}

/* Where the passes that were shown to regress explain little, the largest others join them. */
static void add_unshown(Inquiry *inquiry)
{
    enum { MOST_SHOWN_KEPT = 3 };
    Candidates *shown = &inquiry->shown;
    shown->count = shown->count < MOST_SHOWN_KEPT ? shown->count : MOST_SHOWN_KEPT;
    size_t count = shown->count;
    VECTOR_SORT(inquiry->all, candidate_order);
    for (size_t i = 0; i < inquiry->all.count && shown->count < MOST_CAUSES; i++) {
        const Candidate *other = &inquiry->all.items[i];
        size_t same = 0;
        while (same < count &&
               shown->items[same].row->names[KEY_PASS] != other->row->names[KEY_PASS])
            same++;
        if (same < count)
            shown->items[same].amount = other->amount;
        else
            VECTOR_PUSH(*shown, *other);
    }
    VECTOR_SORT(*shown, candidate_order);
}

static void list_causes(Inquiry *inquiry, Causes *causes)
{
    Candidates *candidates = &inquiry->shown;
    VECTOR_SORT(*candidates, candidate_order);
    if (sum_of(candidates) < inquiry->increase / 2 && inquiry->all.count)
        add_unshown(inquiry);
    double total = fmax(inquiry->increase, sum_of(candidates));
    for (size_t i = 0; i < candidates->count && i < MOST_CAUSES; i++) {
        const Candidate *candidate = &candidates->items[i];
        /* Beside a far larger cause, it is a regression of its own and explains nothing. */
        if (candidate->amount <= 0 ||
            (candidate->amount < total / 100 && candidates->items->amount > total / 2))
            break;
        candidate->row->is_cause = true;
        candidate->row->is_echo = false;
        VECTOR_PUSH(*causes, (Cause){*candidate->row, 100 * candidate->amount / total});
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

static bool is_to_explain(const Comparison *comparison, const Finding *row)
{
    return row->verdict == ROW_REGRESSED || row->verdict == ROW_SUSPECT ||
           (row->verdict == ROW_GROWTH && finding_is_whole(row) &&
            comparison->verdict >= VERDICT_GROWTH);
}

/* The most important rise that is a sum of parts: a time, or else one of a whole job. */
static const Finding *find_target(const Comparison *comparison)
{
    const Finding *target = NULL;
    for (size_t i = 0; i < comparison->findings.count; i++) {
        const Finding *row = &comparison->findings.items[i];
        const Measure *measure = row->measure;
        if (is_to_explain(comparison, row) && measure->traits.merge == MERGE_SUM &&
            measure->traits.direction == DIRECTION_LOWER &&
            (measure->unit == UNIT_SECONDS || measure->traits.root_rank) &&
            (!target || measure_importance(measure) < measure_importance(target->measure)))
            target = row;
    }
    return target;
}

/* Fills a set of the modules or files that rose as the target did. False if the whole build did. */
static bool find_risen_places(const Comparison *comparison, const Measure *target, Map *places)
{
    for (size_t i = 0; i < comparison->findings.count; i++) {
        const Finding *row = &comparison->findings.items[i];
        const char *place[] = {row->names[KEY_MODULE], row->names[KEY_FILE]};
        if (is_to_explain(comparison, row) && is_same_cost(row->measure, target))
            map_get(places, MAP_KEY(place), 1);
    }
    const char *everywhere[] = {NULL, NULL};
    return !map_find(places, MAP_KEY(everywhere));
}

static const Keys by_pass = {{KEY_PASS}, 1};

/* Rows of modules or files say nothing of passes, so the regressed ones are compared again. */
static bool inquire_by_pass(const Judging *judging, const Map *places, Inquiry *inquiry,
                            Comparison *comparison, Error *error)
{
    Findings rows = {0};
    bool ok = weigh_rows(judging, &by_pass, places, &rows, NULL, error);
    for (size_t i = 0; i < rows.count && finding_is_whole(&rows.items[i]); i++)
        if (measure_order(rows.items[i].measure, inquiry->target) == 0)
            inquiry->increase = fmax(0, finding_increase(&rows.items[i], 0));
    inquiry->rows = &rows;
    ok = ok && inquire(inquiry, &comparison->causes, error);
    inquiry->rows = NULL;
    free(rows.items);
    return ok;
}

static bool may_have_details(const Finding *row)
{
    return !string_is(row->measure->pass, JOB_PASS) && !(row->measure->traits.flags & TRAIT_FLAT);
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

/* A replay times its passes apart from the whole, and with the report on. */
static double increase_to_divide(const Findings *findings, const Finding *target)
{
    double increase = finding_increase(target, 0);
    for (size_t i = 0; i < findings->count && finding_is_whole(&findings->items[i]); i++) {
        const Finding *row = &findings->items[i];
        if (target->measure->unit == UNIT_SECONDS && row->measure->traits.kind == KIND_TIME &&
            row->evidence.basis == BASIS_SINGLE_RUN && target->evidence.basis == BASIS_TEST)
            increase = fmax(increase, finding_increase(row, 0));
    }
    return increase;
}

bool explain_changes(const Judging *judging, bool has_details, Comparison *comparison, Error *error)
{
    Findings *findings = &comparison->findings;
    bool is_by_pass = keys_are_pass(&comparison->keys);
    const Finding *target = find_target(comparison);
    const Finding *lead = findings_lead(findings);
    comparison->wants_details =
        !judging->has_summary && ((is_by_pass ? wants_details(findings) : target != NULL) ||
                                  sources_want_details(comparison));
    /* Details that happen to be there must not make a pipe differ from a directory. */
    has_details &= comparison->wants_details;
    Map risen = {0};
    const Map *places =
        !is_by_pass && target && find_risen_places(comparison, target->measure, &risen) ? &risen
                                                                                        : NULL;
    JobSet jobs = jobs_with(judging, weigh_parts_standing(judging, &by_pass), 0, places);
    Inquiry inquiry = {.rows = findings,
                       .stacks = {has_details ? judging->sides : NULL, jobs},
                       .design = &judging->design,
                       .target = target ? target->measure : NULL,
                       .is_minority = target && lead && target->is_secondary &&
                                      finding_size(target) < finding_size(lead) / 2};
    if (target && is_by_pass && target->measure->traits.root_rank && !target->omits_doubtful)
        inquiry.increase = increase_to_divide(findings, target);

    bool ok = explain_sources(judging, has_details, comparison, error);
    bool has_causes = is_by_pass || (target && !judging->has_summary);
    if (!is_by_pass)
        mark_echoed_clocks(findings);
    if (ok && has_causes)
        ok = (is_by_pass ? inquire(&inquiry, &comparison->causes, error)
                         : inquire_by_pass(judging, places, &inquiry, comparison, error)) &&
             attribute_changes(judging, jobs, has_details, comparison, error);
    map_release(&risen);
    return ok && path_change_find(judging, comparison, error);
}
