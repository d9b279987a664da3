/* Which modules of two directories can be compared, and which may lack work. */
#include <stdlib.h>

#include "judge/pieces.h"
#include "swift-script/changes.h"

static const char *name_of(const Piece *module)
{
    return module->module ? module->module : "";
}

static void omit(Changes *changes, const char *name, const char *reason)
{
    VECTOR_PUSH(changes->omissions, (Omission){name, reason});
}

static void doubt(Changes *changes, Piece *module)
{
    module->is_doubtful = true;
    map_get(&changes->doubtful_modules, text_of(name_of(module)), 1);
}

static void note_failures(Changes *changes, const Pieces *modules)
{
    if (modules->build_failing[NEW] && !modules->build_failing[OLD])
        omit(changes, "the build", "failed in a repetition on the new side");
    for (size_t i = 0; i < modules->list.count; i++) {
        const Piece *module = modules->list.items[i];
        if (module->failures[NEW] > module->failures[OLD])
            omit(changes, name_of(module), "fails to compile on the new side");
    }
    changes->has_new_failure = changes->omissions.count;
}

enum {
    REUSED = 1U << GAP_REUSED,
    UNEVEN = 1U << GAP_UNEVEN,
    LACKING = 1U << GAP_FAILED | 1U << GAP_SKIPPED | 1U << GAP_MISSING | 1U << GAP_NO_STATS
};

static bool has_alone(const Piece *module, Side side, unsigned gaps)
{
    return module->gaps[side] & gaps && !(module->gaps[other_side(side)] & gaps);
}

static bool new_side_is_short(const Piece *module)
{
    return module->gaps[NEW] & LACKING || module->jobs[NEW] < module->jobs[OLD] ||
           has_alone(module, NEW, REUSED);
}

/* Then the new side would seem to have risen. */
static bool old_side_is_short(const Piece *module)
{
    return has_alone(module, OLD, LACKING) || has_alone(module, OLD, REUSED) ||
           (has_alone(module, OLD, UNEVEN) && module->jobs[OLD] < module->jobs[NEW]);
}

/* Unlike match_builds, this keeps a module that fails, as the script does. One that may have been
 * renamed stays in the totals, which would otherwise rise by it. */
static void match_modules(Changes *changes, const Pieces *modules, bool is_grouped)
{
    bool lacks_any[SIDE_COUNT] = {0};
    for (size_t i = 0; !is_grouped && i < modules->list.count; i++)
        for (Side side = OLD; side < SIDE_COUNT; side++)
            lacks_any[side] |= !modules->list.items[i]->jobs[side];
    for (size_t i = 0; i < modules->list.count; i++) {
        Piece *module = modules->list.items[i];
        bool is_missing = !module->jobs[NEW] && !lacks_any[OLD];
        module->is_dropped = is_missing || old_side_is_short(module);
        if (module->is_dropped && !(is_missing && module->failures[NEW]))
            omit(changes, name_of(module),
                 is_missing ? "the module is missing on the new side"
                            : "the module is incomplete on the old side");
        if ((!module->is_dropped && new_side_is_short(module)) ||
            (!module->jobs[OLD] && lacks_any[NEW]))
            doubt(changes, module);
    }
}

void changes_doubt(Changes *changes, const Directory *directory, bool old_has_failure)
{
    Pieces modules = {.by_module = true};
    pieces_count(&modules, (Repetitions[SIDE_COUNT]){[NEW] = directory->repetitions}, NEW, NULL);
    if (!old_has_failure)
        note_failures(changes, &modules);
    for (size_t i = 0; i < modules.list.count; i++)
        if (new_side_is_short(modules.list.items[i]))
            doubt(changes, modules.list.items[i]);
    pieces_release(&modules);
}

static bool merge_modules(Stats *stats, const Directory *directory, Pieces *modules,
                          bool takes_doubtful, const Request *request, Error *error)
{
    const Jobs *jobs = &directory->build.jobs;
    bool *takes_job = memory_zeroed(jobs->count, sizeof *takes_job);
    for (size_t i = 0; i < jobs->count; i++) {
        const Piece *module = piece_of(modules, &jobs->items[i]);
        takes_job[i] = !module->is_dropped && (takes_doubtful || !module->is_doubtful);
    }
    stats->is_grouped = request->groups_by_module;
    bool ok = stats_merge(stats, directory, request, takes_job, error);
    free(takes_job);
    return ok;
}

static bool merge_sides(Changes *changes, const Directory directories[SIDE_COUNT],
                        const Request *request, Error *error)
{
    const Repetitions sides[] = {directories[OLD].repetitions, directories[NEW].repetitions};
    Pieces modules = {.by_module = true};
    for (Side side = OLD; side < SIDE_COUNT; side++)
        pieces_count(&modules, sides, side, NULL);
    note_failures(changes, &modules);
    match_modules(changes, &modules, request->groups_by_module);
    bool needs_sound = changes->doubtful_modules.count && !request->groups_by_module;
    bool ok = true;
    for (Side side = OLD; ok && side < SIDE_COUNT; side++) {
        const Directory *directory = &directories[side];
        ok = merge_modules(&changes->sides[side], directory, &modules, true, request, error) &&
             (!needs_sound ||
              merge_modules(&changes->sound[side], directory, &modules, false, request, error));
    }
    pieces_release(&modules);
    return ok;
}

bool changes_load(Changes *changes, const Request *request, Error *error)
{
    *changes = (Changes){0};
    Directory sides[SIDE_COUNT] = {0};
    bool ok = directory_load(&sides[OLD], request, directory_at(request, OLD), error) &&
              directory_load(&sides[NEW], request, directory_at(request, NEW), error);
    const Build builds[SIDE_COUNT] = {sides[OLD].build, sides[NEW].build};
    ok = ok && builds_check_selection(builds, SIDE_COUNT, error) &&
         directory_settle(&sides[OLD], request, error) &&
         directory_settle(&sides[NEW], request, error) &&
         merge_sides(changes, sides, request, error);
    directory_release(&sides[OLD]);
    directory_release(&sides[NEW]);
    return ok && (changes->sides[OLD].items.count || changes->sides[NEW].items.count ||
                  changes->omissions.count || stats_fail_empty(request, error));
}
