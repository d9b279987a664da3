#include "explain/leaves.h"

#include <math.h>
#include <stdlib.h>

#include "model/profile.h"

enum {
    MOST_NESTED = 500,
    /* Passes in stacks can lie partly inside each other, so no one order settles their parts. */
    NESTED_SWEEPS = 4,
};

static const char *pass_of(const Branch *branch)
{
    return branch->total->names[KEY_PASS];
}

static bool is_enclosing(const Branch *branch)
{
    return branch->total->measure->traits.flags & TRAIT_ENCLOSING;
}

static bool ends_level(const char *pass, size_t at)
{
    return at && pass[at] == '/' && pass[at - 1] != '\\';
}

static size_t levels_of(const char *pass)
{
    size_t levels = 0;
    for (size_t at = 0; pass[at]; at++)
        levels += ends_level(pass, at);
    return levels;
}

static int size_order(const void *left, const void *right)
{
    const Branch *a = left;
    const Branch *b = right;
    int order = ORDER(finding_size(b->total), finding_size(a->total));
    return order ? order : strcmp(pass_of(a), pass_of(b));
}

/* Phases overlap, so their sizes do not give their order. Their numbers do. */
static size_t outwardness(const Branch *branch)
{
    if (branch->phases)
        return branch->phases->count - branch->phase;
    return is_enclosing(branch) ? SIZE_MAX : 0;
}

static Branch branch_of(Finding *row)
{
    const Phases *phases = catalogue_phases(row->names[KEY_PASS]);
    return (Branch){.total = row,
                    .phases = phases,
                    .phase = phases ? phases->number_of(row->names[KEY_PASS]) : 0};
}

static int inner_first(const void *left, const void *right)
{
    const Branch *a = left;
    const Branch *b = right;
    int order = ORDER(outwardness(a), outwardness(b));
    order = order ? order : ORDER(levels_of(pass_of(b)), levels_of(pass_of(a)));
    return order ? order : ORDER(b->place, a->place);
}

static Branch *branch_named(const Breakdown *breakdown, Text pass)
{
    Branch *const *found = map_find(&breakdown->by_pass, pass);
    return found ? *found : NULL;
}

static bool has_metric(const Finding *row, const char *metric, Unit unit)
{
    return row->names[KEY_PASS] && !finding_is_whole(row) && !row->measure->traits.root_rank &&
           row->measure->unit == unit && string_is(row->measure->metric, metric);
}

static void gather(Breakdown *breakdown, const FindingList *rows, const Measure *measure,
                   const char *self)
{
    for (size_t i = 0; i < rows->count; i++)
        if (has_metric(rows->items[i], measure->metric, measure->unit))
            VECTOR_PUSH(breakdown->branches, branch_of(rows->items[i]));
    VECTOR_SORT(breakdown->branches, size_order);
    for (size_t i = 0; i < breakdown->branches.count; i++)
        breakdown->branches.items[i].place = i;
    VECTOR_SORT(breakdown->branches, inner_first);
    for (size_t i = 0; i < breakdown->branches.count; i++) {
        Branch *branch = &breakdown->branches.items[i];
        *(Branch **)map_get(&breakdown->by_pass, text_of(pass_of(branch)), sizeof branch) = branch;
    }
    for (size_t i = 0; i < rows->count; i++) {
        Finding *row = rows->items[i];
        Branch *branch = has_metric(row, self, measure->unit)
                             ? branch_named(breakdown, text_of(row->names[KEY_PASS]))
                             : NULL;
        if (branch)
            branch->self = row;
    }
}

static bool read_nesting(Breakdown *breakdown, StackSource stacks, const char *self, Error *error)
{
    const char *passes[MOST_NESTED] = {0};
    const Branch *branches = breakdown->branches.items;
    size_t count = breakdown->branches.count;
    for (size_t i = 0; i < count; i++)
        if (branches[i].place < MOST_NESTED)
            passes[branches[i].place] = pass_of(&branches[i]);
    Nesting *nesting = &breakdown->nesting;
    if (!nesting_read(nesting, stacks, self, passes, count < MOST_NESTED ? count : MOST_NESTED,
                      error))
        return false;
    double seen = 0;
    double all = 0;
    for (size_t i = 0; i < count; i++) {
        if (nesting_knows(nesting, branches[i].place)) {
            seen += nesting->seen[branches[i].place];
            all += finding_value(branches[i].total, OLD) + finding_value(branches[i].total, NEW);
        }
    }
    breakdown->trusts_self = seen >= 0.995 * all;
    return true;
}

bool breakdown_init(Breakdown *breakdown, const FindingList *rows, const Measure *measure,
                    StackSource stacks, Error *error)
{
    Arena arena = {0};
    const char *self = metric_of_self(&arena, measure->metric);
    *breakdown = (Breakdown){.trusts_self = true};
    gather(breakdown, rows, measure, self);
    bool may_lack_events = false;
    for (size_t i = 0; i < breakdown->branches.count; i++) {
        const Finding *row = breakdown->branches.items[i].self;
        may_lack_events |= row && row->measure->traits.flags & TRAIT_APPROXIMATE;
    }
    bool ok = !stacks.sides || !may_lack_events || read_nesting(breakdown, stacks, self, error);
    arena_release(&arena);
    return ok;
}

void breakdown_release(Breakdown *breakdown)
{
    free(breakdown->branches.items);
    map_release(&breakdown->by_pass);
    nesting_release(&breakdown->nesting);
}

typedef struct {
    Breakdown *breakdown;
    /* 1 or -1: the way that counts as an increase. */
    double sign;
    double drift;
    RowVerdict verdict;
} Search;

static Search begin_search(Breakdown *breakdown, RowVerdict verdict)
{
    Search search = {
        .breakdown = breakdown, .verdict = verdict, .sign = verdict == ROW_IMPROVED ? -1 : 1};
    for (size_t i = 0; i < breakdown->branches.count; i++) {
        Branch *branch = &breakdown->branches.items[i];
        branch->own = branch->explained = 0;
        branch->is_leaf = false;
        if (!i && branch->total->measure->traits.direction == DIRECTION_HIGHER)
            search.sign = -search.sign;
    }
    return search;
}

static double increase_of(const Search *search, const Finding *row)
{
    return search->sign * finding_increase(row, search->drift > 0 && row->evidence.pace > 0
                                                    ? row->evidence.pace
                                                    : search->drift);
}

static void add_leaf(const Search *search, Branch *leaf)
{
    const char *pass = pass_of(leaf);
    leaf->is_leaf = true;
    for (size_t at = 0; pass[at]; at++) {
        Branch *outer =
            ends_level(pass, at) ? branch_named(search->breakdown, (Text){pass, at}) : NULL;
        if (outer)
            outer->explained += leaf->own;
    }
}

/* Where nothing says what a pass contains, it may be any leaf that is smaller on both sides. */
static bool may_contain(const Nesting *nesting, const Branch *outer, const Branch *leaf)
{
    bool is_unplaced = nesting_knows(nesting, outer->place) && !nesting_knows(nesting, leaf->place);
    return (is_enclosing(outer) || is_unplaced) &&
           finding_value(outer->total, OLD) >= finding_value(leaf->total, OLD) &&
           finding_value(outer->total, NEW) >= finding_value(leaf->total, NEW);
}

/* How much of `rest`, which is still unexplained in a pass, a leaf's increase is taken to be. */
static double part_inside(const Nesting *nesting, const Branch *outer, const Branch *leaf,
                          double rest)
{
    if (outer->phases && outer->phases == leaf->phases)
        return fmin(fmax(rest, 0),
                    leaf->own * outer->phases->part_inside(leaf->phase, outer->phase));
    return may_contain(nesting, outer, leaf) && rest > leaf->own / 2 ? leaf->own : 0;
}

static double unexplained(const Search *search, const Branch *branch)
{
    const Nesting *nesting = &search->breakdown->nesting;
    if (branch->self && search->breakdown->trusts_self)
        return increase_of(search, branch->self);
    double rest = increase_of(search, branch->total) - branch->explained;
    if (!is_enclosing(branch) && !nesting_knows(nesting, branch->place) && !branch->phases)
        return rest;
    const Branch *branches = search->breakdown->branches.items;
    for (size_t i = 0; i < search->breakdown->branches.count; i++)
        if (branches[i].is_leaf)
            rest -= branches[i].own * nesting_inside(nesting, branches[i].place, branch->place);
    for (size_t i = (size_t)(branch - branches); i--;) {
        const Branch *leaf = &branches[i];
        if (leaf->is_leaf && leaf->own > 0)
            rest -= part_inside(nesting, branch, leaf, rest);
    }
    return rest;
}

/* Gives each pass its own part, and asks whether that makes it a leaf. */
static void sweep(const Search *search, bool (*is_leaf)(const Search *search, const Branch *branch))
{
    Breakdown *breakdown = search->breakdown;
    for (int round = 0; round < (breakdown->trusts_self ? 1 : NESTED_SWEEPS); round++) {
        for (size_t i = 0; i < breakdown->branches.count; i++) {
            Branch *branch = &breakdown->branches.items[i];
            branch->own = unexplained(search, branch);
            branch->explained = 0;
            branch->is_leaf = false;
            if (is_leaf(search, branch))
                add_leaf(search, branch);
        }
    }
}

static bool is_shown(const Finding *row, RowVerdict verdict)
{
    RowVerdict one_sided = verdict == ROW_REGRESSED ? ROW_ADDED : ROW_REMOVED;
    return row && !follows_whole(row) &&
           (finding_trend(row) == verdict || finding_trend(row) == one_sided);
}

static bool has_shown_row(const Branch *branch, RowVerdict verdict)
{
    return is_shown(branch->total, verdict) || is_shown(branch->self, verdict);
}

/* Most of the pass's change, or a part of it that is more than noise. */
static bool stands_alone(const Search *search, const Branch *branch)
{
    const Finding *total = branch->total;
    RowVerdict verdict = search->verdict;
    if (branch->own <= 0 || !has_shown_row(branch, verdict))
        return false;
    if (search->breakdown->trusts_self && is_shown(branch->self, verdict))
        return true;
    const Interval *interval =
        total->evidence.relative.is_known ? &total->evidence.relative : &total->evidence.change;
    double noise = (interval->high - interval->low) / 200 * finding_value(total, OLD);
    double increase = increase_of(search, total);
    bool knows_noise = interval->is_known || total->evidence.basis == BASIS_EXACT;
    bool is_real = (knows_noise && branch->own > 2 * noise) ||
                   (branch->self && finding_trend(branch->self) == verdict);
    return branch->own >= increase / 2 ||
           (is_real && !is_enclosing(branch) && branch->own > increase / 5);
}

void breakdown_find_shown(Breakdown *breakdown, RowVerdict verdict)
{
    Search search = begin_search(breakdown, verdict);
    Branch *branches = breakdown->branches.items;
    for (size_t i = 0; i < breakdown->branches.count; i++)
        search.drift = fmax(search.drift, branches[i].total->evidence.drift);
    sweep(&search, stands_alone);

    Branch *innermost = NULL;
    for (size_t i = 0; i < breakdown->branches.count; i++) {
        if (branches[i].is_leaf)
            return;
        if (!innermost && has_shown_row(&branches[i], verdict))
            innermost = &branches[i];
    }
    /* The change is spread over what the pass contains, and must not go untold. */
    if (innermost) {
        innermost->own = increase_of(&search, branch_row(innermost, verdict));
        innermost->is_leaf = true;
    }
}

static bool has_own_part(const Search *search, const Branch *branch)
{
    /* A pass that is in no stack is counted in the self cost of one that is. */
    if (!search->breakdown->trusts_self &&
        !nesting_knows(&search->breakdown->nesting, branch->place))
        return false;
    return !is_enclosing(branch) || branch->own > increase_of(search, branch->total) / 2;
}

void breakdown_find_all(Breakdown *breakdown)
{
    Search search = begin_search(breakdown, ROW_REGRESSED);
    sweep(&search, has_own_part);
}

Finding *branch_row(const Branch *branch, RowVerdict verdict)
{
    Finding *total = branch->total;
    Finding *self = branch->self;
    if (!self || is_shown(total, verdict) != is_shown(self, verdict))
        return is_shown(self, verdict) ? self : total;
    double own = fabs(branch->own);
    double total_gap = fabs(fabs(finding_increase(total, total->evidence.drift)) - own);
    double self_gap = fabs(fabs(finding_increase(self, self->evidence.drift)) - own);
    return self_gap + own / 10 < total_gap ? self : total;
}
