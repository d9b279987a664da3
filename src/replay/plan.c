#include "replay/plan.h"

#include <stdlib.h>
#include <unistd.h>

#include "replay/renames.h"

static bool goes_by_module(const Recorded *recorded)
{
    return producer_has(recorded->manifest.producer, MATCHES_BY_MODULE);
}

/* 0 for compiles of one file, or of one Swift module. */
static int place_order(const Recorded *a, const Recorded *b)
{
    int order = strcmp(a->module, b->module);
    order = order ? order : ORDER(goes_by_module(a), goes_by_module(b));
    return order || goes_by_module(a) ? order : strcmp(a->file, b->file);
}

static int work_order(const Recorded *a, const Recorded *b)
{
    int order = place_order(a, b);
    order = order ? order : strcmp(a->file, b->file);
    return order ? order : strcmp(a->variant, b->variant);
}

static int recorded_order(const void *left, const void *right)
{
    const Recorded *a = left;
    const Recorded *b = right;
    int order = work_order(a, b);
    return order ? order : ORDER(a->manifest.start, b->manifest.start);
}

Amount twin_metric(Twin twin, JobMetric metric)
{
    Amount total = 0;
    for (size_t i = 0; i < twin.count; i++)
        total = merge_values(metric == JOB_METRIC_RSS ? MERGE_MAX : MERGE_SUM, total,
                             twin.first[i].manifest.metrics[metric]);
    return total;
}

bool pair_succeeded(const Pair *pair)
{
    for (const Twin *twin = pair->twins; twin < pair->twins + SIDE_COUNT; twin++)
        for (size_t i = 0; i < twin->count; i++)
            if (!twin->first[i].manifest.has_ended || twin->first[i].manifest.exit_status)
                return false;
    return true;
}

static void add_pair(Plan *plan, Twin old, Twin new)
{
    VECTOR_PUSH(
        plan->pairs,
        (Pair){.twins = {old, new},
               .cost = twin_metric(old, JOB_METRIC_CPU) + twin_metric(new, JOB_METRIC_CPU),
               .is_identical = old.count == 1 && new.count == 1 &&
                               identities_are_equal(&old.first->identity, &new.first->identity)});
}

static Twin take(Twin *group, size_t count)
{
    Twin taken = {group->first, count};
    *group = (Twin){group->first + count, group->count - count};
    return taken;
}

/* Outputs may be named differently on the two sides, so a compile goes without a twin only while
 * its side has more of them left. */
static void pair_group(Plan *plan, Twin old, Twin new)
{
    bool is_same_work = old.count == new.count;
    for (size_t i = 0; is_same_work && i < old.count; i++)
        is_same_work = work_order(&old.first[i], &new.first[i]) == 0;
    if (old.count && new.count && goes_by_module(old.first) && !is_same_work) {
        add_pair(plan, old, new);
        return;
    }
    while (old.count || new.count) {
        bool are_twins = old.count && new.count &&
                         (old.count == new.count || work_order(old.first, new.first) == 0);
        size_t from_old = are_twins || old.count > new.count;
        size_t from_new = are_twins || new.count > old.count;
        add_pair(plan, take(&old, from_old), take(&new, from_new));
    }
}

static Twin take_group(Twin *rest, const Recorded *example)
{
    size_t count = 0;
    while (count < rest->count && place_order(&rest->first[count], example) == 0)
        count++;
    return take(rest, count);
}

static void pair_all(Plan *plan)
{
    Twin rest[SIDE_COUNT];
    for (Side side = OLD; side < SIDE_COUNT; side++) {
        VECTOR_SORT(plan->recordings[side].compiles, recorded_order);
        rest[side] =
            (Twin){plan->recordings[side].compiles.items, plan->recordings[side].compiles.count};
    }
    while (rest[OLD].count || rest[NEW].count) {
        bool old_leads = !rest[NEW].count ||
                         (rest[OLD].count && place_order(rest[OLD].first, rest[NEW].first) <= 0);
        const Recorded *example = rest[old_leads ? OLD : NEW].first;
        pair_group(plan, take_group(&rest[OLD], example), take_group(&rest[NEW], example));
    }
}

const Recorded *pair_example(const Pair *pair)
{
    return pair->twins[pair->twins[NEW].count ? NEW : OLD].first;
}

static bool keep_only(Plan *plan, const Pattern *only, Error *error)
{
    size_t kept = 0;
    for (size_t i = 0; i < plan->pairs.count; i++) {
        const Recorded *example = pair_example(&plan->pairs.items[i]);
        bool found = false;
        if (!pattern_search(only, text_of(example->file), &found, error) ||
            (!found && !pattern_search(only, text_of(example->module), &found, error)))
            return false;
        if (found)
            plan->pairs.items[kept++] = plan->pairs.items[i];
    }
    plan->pairs.count = kept;
    return kept || FAIL(error, "--only matches nothing; it is searched in each file and module");
}

void plan_leave_out(Plan *plan, Pair *pair, Side side, const char *reason)
{
    Secrets renames = {0};
    renames_add(&renames, plan, pair, side);
    for (size_t i = 0; i < pair->twins[side].count; i++)
        reason = secrets_mask(pair->twins[side].first[i].secrets, reason);
    reason = secrets_mask(&renames, reason);
    pair->is_identical = false;
    if (!pair->left_out)
        pair->left_out = arena_format(&plan->arena, "not replayed: on the %s side, %s",
                                      side_names[side], reason);
    secrets_release(&renames);
}

static const char *describe_change(Compile *compile, const char *path, const char *root)
{
    Buffer name = {0};
    manifest_relative(&name, path, root);
    const char *reason =
        arena_format(&compile->arena,
                     string_ends_with(path, "/")
                         ? "the interface files in ./%s have changed since it was collected"
                     : access(path, F_OK) == 0 ? "%s has changed since it was collected"
                                               : "%s is gone",
                     name.bytes);
    buffer_release(&name);
    return reason;
}

const char *plan_find_obstacle(const Recorded *recorded, Compile *compile, const char *root,
                               Fingerprints *fingerprints)
{
    if (!recorded->manifest.has_ended)
        return "it never ended when it was collected";
    if (recorded->manifest.exit_status)
        return "it failed when it was collected";
    if (recorded->lacks_secrets)
        return "its command has a secret, which only the user and machine that collected it can "
               "put back";
    if (access(compile->directory, X_OK) != 0)
        return describe_change(compile, compile->directory, NULL);
    const char *changed = fingerprints_find_change(fingerprints, compile);
    if (changed)
        return describe_change(compile, changed, root);
    if (compile->role != ROLE_COMPILE && compile->role != ROLE_LINK)
        return "its command is not understood";
    return compile_redirect(compile, "/");
}

void plan_check(Plan *plan)
{
    fingerprints_look_again(&plan->fingerprints);
    for (Pair *pair = plan->pairs.items; pair < plan->pairs.items + plan->pairs.count; pair++) {
        for (Side side = OLD; side < SIDE_COUNT; side++) {
            for (size_t i = 0; pair_is_run(pair) && i < pair->twins[side].count; i++) {
                Compile compile;
                recorded_compile(&pair->twins[side].first[i], &compile);
                const char *obstacle =
                    plan_find_obstacle(&pair->twins[side].first[i], &compile,
                                       secrets_unmask(compile.secrets, plan->recordings[side].root),
                                       &plan->fingerprints);
                if (obstacle)
                    plan_leave_out(plan, pair, side, obstacle);
                compile_release(&compile);
            }
        }
    }
}

static bool is_temporary(const Pair *pair)
{
    bool is_any = false;
    for (const Twin *twin = pair->twins; twin < pair->twins + SIDE_COUNT; twin++)
        for (size_t i = 0; i < twin->count; i++)
            is_any |= twin->first[i].manifest.is_temporary;
    return is_any && pair_succeeded(pair);
}

/* A compile whose inputs the build itself deleted could never be replayed, so it must not leave
 * every comparison in doubt. If those are most of the build, though, a replay is the wrong tool. */
static void set_temporary_pairs_aside(Plan *plan)
{
    Amount balance = 0;
    for (const Pair *pair = plan->pairs.items; pair < plan->pairs.items + plan->pairs.count; pair++)
        balance += is_temporary(pair) ? -pair->cost : pair->cost;
    if (balance <= 0)
        return;
    size_t kept = 0;
    for (size_t i = 0; i < plan->pairs.count; i++) {
        Pair pair = plan->pairs.items[i];
        if (is_temporary(&pair))
            VECTOR_PUSH(plan->temporary, pair);
        else
            plan->pairs.items[kept++] = pair;
    }
    plan->pairs.count = kept;
}

static int pair_order(const void *left, const void *right)
{
    const Pair *a = left;
    const Pair *b = right;
    return a->cost == b->cost ? recorded_order(pair_example(a), pair_example(b))
                              : ORDER(b->cost, a->cost);
}

static bool is_lone(const Pair *pair, Side side)
{
    return !pair->twins[other_side(side)].count && pair_succeeded(pair);
}

/* A renamed source or library has no twin of its name. Work that went and work that came are run
 * beside each other all the same, the costliest first, so that they meet the same machine. */
static void join_lone_pairs(Plan *plan)
{
    Pair *end = plan->pairs.items + plan->pairs.count;
    for (Pair *gone = plan->pairs.items; gone < end; gone++) {
        for (Pair *come = plan->pairs.items; is_lone(gone, OLD) && gone->cost >= 0 && come < end;
             come++) {
            if (come->cost < 0 || !is_lone(come, NEW) ||
                pair_example(come)->manifest.is_link != pair_example(gone)->manifest.is_link)
                continue;
            gone->twins[NEW] = come->twins[NEW];
            gone->cost += come->cost;
            come->cost = -1;
        }
    }
    size_t kept = 0;
    for (const Pair *pair = plan->pairs.items; pair < end; pair++)
        if (pair->cost >= 0)
            plan->pairs.items[kept++] = *pair;
    plan->pairs.count = kept;
}

bool plan_make(Plan *plan, const char *const directories[SIDE_COUNT], const Pattern *only,
               bool runs_all, Error *error)
{
    *plan = (Plan){0};
    for (Side side = OLD; side < SIDE_COUNT; side++)
        if (!recording_read(&plan->recordings[side], directories[side], error))
            return false;
    pair_all(plan);
    if (only && !keep_only(plan, only, error))
        return false;
    set_temporary_pairs_aside(plan);
    VECTOR_SORT(plan->pairs, pair_order);
    join_lone_pairs(plan);
    for (size_t i = 0; i < plan->pairs.count; i++) {
        plan->pairs.items[i].number = i + 1;
        plan->pairs.items[i].is_identical &= !runs_all;
    }
    plan_check(plan);
    return true;
}

unsigned plan_differences(const Plan *plan)
{
    unsigned differences = 0;
    for (const Pair *pair = plan->pairs.items; pair < plan->pairs.items + plan->pairs.count; pair++)
        differences |= pair->twins[OLD].count && pair->twins[NEW].count
                           ? identities_differences(&pair->twins[OLD].first->identity,
                                                    &pair->twins[NEW].first->identity)
                           : DIFFERS_IN_INPUTS;
    return differences;
}

const char *pair_place(const Pair *pair, const char *run, size_t index, Arena *arena)
{
    return arena_format(arena, "%s/" JOBS_DIRECTORY "/%zu-%zu", run, pair->number, index);
}

uint64_t plan_signature(const Plan *plan)
{
    uint64_t signature = 0;
    for (const Pair *pair = plan->pairs.items; pair < plan->pairs.items + plan->pairs.count; pair++)
        for (Side side = OLD; side < SIDE_COUNT; side++)
            for (size_t i = 0; i < pair->twins[side].count; i++)
                signature = signature * 31 + (uint64_t)pair->twins[side].first[i].manifest.start;
    return signature;
}

void plan_release(Plan *plan)
{
    for (Side side = OLD; side < SIDE_COUNT; side++)
        recording_release(&plan->recordings[side]);
    free(plan->pairs.items);
    free(plan->temporary.items);
    fingerprints_release(&plan->fingerprints);
    arena_release(&plan->arena);
}
