/* Which modules of two directories can be compared, and which may lack work. */
#include <stdlib.h>

#include "swift-script/changes.h"

typedef struct {
    const char *name;
    size_t jobs[MOMENT_COUNT], failures[MOMENT_COUNT];
    bool lacks_jobs[MOMENT_COUNT], reuses_objects[MOMENT_COUNT];
    /* A job of it does not occur as often as --divide-by says. */
    bool is_uneven[MOMENT_COUNT];
    bool is_dropped, is_doubtful;
} Module;

typedef struct {
    Map by_name;
    VECTOR(Module *) items;
    bool has_failed_run[MOMENT_COUNT];
} Modules;

static Module *module_of(Modules *modules, const Job *job)
{
    Module *module = map_get(&modules->by_name, text_of(job->module), sizeof *module);
    if (!module->name)
        VECTOR_PUSH(modules->items, module);
    module->name = job->module;
    return module;
}

/* Weighted by the other side's repetitions, the two sides' counts are comparable. */
static void count_jobs(Modules *modules, const Directory *directory, Moment moment, size_t weight)
{
    const Jobs *jobs = &directory->build.jobs;
    for (const Job *job = jobs->items; job < jobs->items + jobs->count; job++)
        if (job->is_counted)
            module_of(modules, job)->jobs[moment] += weight;
    for (size_t i = 0; i < directory->repetitions.gaps.count; i++) {
        const Gap *gap = &directory->repetitions.gaps.items[i];
        modules->has_failed_run[moment] |= gap->kind == GAP_RUN_FAILED;
        if (!job_is_compile(gap->job))
            continue;
        Module *module = module_of(modules, gap->job);
        module->failures[moment] += gap->kind == GAP_FAILED ? gap->count : 0;
        module->reuses_objects[moment] |= gap->kind == GAP_REUSED;
        module->lacks_jobs[moment] |= gap->kind != GAP_REUSED && gap->kind != GAP_UNEVEN;
        module->is_uneven[moment] |= gap->kind == GAP_UNEVEN;
    }
}

static void omit(Changes *changes, const char *name, const char *reason)
{
    VECTOR_PUSH(changes->omissions, (Omission){name, reason});
}

static void note_failures(Changes *changes, const Modules *modules)
{
    if (modules->has_failed_run[AFTER] && !modules->has_failed_run[BEFORE])
        omit(changes, "the build", "failed in a repetition on the new side");
    for (size_t i = 0; i < modules->items.count; i++) {
        const Module *module = modules->items.items[i];
        if (module->failures[AFTER] > module->failures[BEFORE])
            omit(changes, module->name, "fails to compile on the new side");
    }
    changes->has_new_failure = changes->omissions.count;
}

static bool new_side_is_short(const Module *module)
{
    return module->lacks_jobs[AFTER] || module->jobs[AFTER] < module->jobs[BEFORE] ||
           module->reuses_objects[AFTER] > module->reuses_objects[BEFORE];
}

/* Then the new side would seem to have risen. */
static bool old_side_is_short(const Module *module)
{
    return module->lacks_jobs[BEFORE] > module->lacks_jobs[AFTER] ||
           module->reuses_objects[BEFORE] > module->reuses_objects[AFTER] ||
           (module->is_uneven[BEFORE] > module->is_uneven[AFTER] &&
            module->jobs[BEFORE] < module->jobs[AFTER]);
}

/* A module that may have been renamed stays in the totals, which would otherwise rise by it. */
static void match(Changes *changes, Module *module, bool may_be_renamed)
{
    if (!module->jobs[AFTER] && !may_be_renamed) {
        module->is_dropped = true;
        if (!module->failures[AFTER])
            omit(changes, module->name, "the module is missing on the new side");
    } else if (old_side_is_short(module)) {
        module->is_dropped = true;
        omit(changes, module->name, "the module is incomplete on the old side");
    } else {
        module->is_doubtful = new_side_is_short(module);
    }
}

static void match_modules(Changes *changes, const Modules *modules, bool is_grouped)
{
    bool any_added = false;
    bool any_gone = false;
    for (size_t i = 0; i < modules->items.count; i++) {
        any_added |= !modules->items.items[i]->jobs[BEFORE];
        any_gone |= !modules->items.items[i]->jobs[AFTER];
    }
    for (size_t i = 0; i < modules->items.count; i++) {
        Module *module = modules->items.items[i];
        match(changes, module, any_added && !is_grouped);
        module->is_doubtful |= any_gone && !is_grouped && !module->jobs[BEFORE];
        changes->has_doubt |= module->is_doubtful;
    }
}

static void mark_jobs(Modules *modules, Jobs *jobs)
{
    for (Job *job = jobs->items; job < jobs->items + jobs->count; job++) {
        const Module *module = job->is_counted ? module_of(modules, job) : NULL;
        job->is_counted = module && !module->is_dropped;
        job->is_doubtful = module && module->is_doubtful;
    }
}

static void modules_release(Modules *modules)
{
    map_release(&modules->by_name);
    free(modules->items.items);
}

void changes_doubt(Changes *changes, Directory *directory, bool old_has_failure)
{
    Modules modules = {0};
    count_jobs(&modules, directory, AFTER, 1);
    if (!old_has_failure)
        note_failures(changes, &modules);
    for (size_t i = 0; i < modules.items.count; i++) {
        Module *module = modules.items.items[i];
        module->is_doubtful = new_side_is_short(module);
        changes->has_doubt |= module->is_doubtful;
    }
    mark_jobs(&modules, &directory->build.jobs);
    modules_release(&modules);
}

static bool merge_sides(Changes *changes, Directory directories[MOMENT_COUNT],
                        const Request *request, Error *error)
{
    Modules modules = {0};
    count_jobs(&modules, &directories[BEFORE], BEFORE,
               repetitions_count(&directories[AFTER].repetitions));
    count_jobs(&modules, &directories[AFTER], AFTER,
               repetitions_count(&directories[BEFORE].repetitions));
    note_failures(changes, &modules);
    match_modules(changes, &modules, request->groups_by_module);
    bool ok = true;
    for (Moment moment = BEFORE; ok && moment < MOMENT_COUNT; moment++) {
        Directory *directory = &directories[moment];
        mark_jobs(&modules, &directory->build.jobs);
        changes->sides[moment].is_grouped = request->groups_by_module;
        ok = stats_merge(&changes->sides[moment], directory, request, false, error) &&
             (!changes->has_doubt || request->groups_by_module ||
              stats_merge(&changes->sound[moment], directory, request, true, error));
    }
    modules_release(&modules);
    return ok;
}

bool changes_load(Changes *changes, const Request *request, Error *error)
{
    *changes = (Changes){0};
    Directory sides[MOMENT_COUNT] = {0};
    bool ok = directory_load(&sides[BEFORE], request, directory_at(request, BEFORE), error) &&
              directory_load(&sides[AFTER], request, directory_at(request, AFTER), error);
    const Build builds[MOMENT_COUNT] = {sides[BEFORE].build, sides[AFTER].build};
    ok = ok && builds_check_selection(builds, MOMENT_COUNT, error) &&
         directory_settle(&sides[BEFORE], request, error) &&
         directory_settle(&sides[AFTER], request, error) &&
         merge_sides(changes, sides, request, error);
    directory_release(&sides[BEFORE]);
    directory_release(&sides[AFTER]);
    return ok && (changes->sides[BEFORE].items.count || changes->sides[AFTER].items.count ||
                  changes->omissions.count || stats_fail_empty(request, error));
}
