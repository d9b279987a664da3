#include "history/lab.h"

#include <errno.h>
#include <stdlib.h>

#include "base/files.h"
#include "history/batch.h"
#include "process/child.h"
#include "process/signals.h"

/* After so many commits have failed and none has built, the command is in doubt. */
enum { MOST_FAILURES_ALONE = 6 };
/* Whole builds are repeated in this area, which no configuration has. */
enum { AREA_OF_REPEATS = 0 };

bool lab_open(Lab *lab, Error *error)
{
    Bench *bench = &lab->bench;
    Arena *arena = &bench->runner->arena;
    if (!workspace_open(&lab->workspace, NULL, lab->request->keeps, arena, error))
        return false;
    bench->workspace = &lab->workspace;
    bench->data = arena_format(arena, "%s/data", lab->workspace.path);
    lab->builds.bench = bench;
    lab->hush.path = lab->is_verbose ? NULL : arena_format(arena, "%s/log", bench->data);
    return directories_make(bench->data) || FAIL(error, "%s: %s", bench->data, strerror(errno));
}

void lab_close(Lab *lab)
{
    workspace_close(&lab->workspace);
    builds_release(&lab->builds);
    hush_release(&lab->hush);
    free(lab->unstored_failures.items);
}

void lab_use_config(Lab *lab, const Config *config, Track *track)
{
    lab->config = config;
    lab->track = track;
    lab->has_built = lab->has_unreplayable_work = false;
    lab->unstored_failures.count = 0;
    builds_use_config(&lab->builds, config);
}

/* The time limit ends builds and replays, but never the storing of a result. */
static void begin_work(Lab *lab)
{
    lab->bench.runner->deadline = lab->deadline;
    hush_begin(&lab->hush);
}

static void end_work(Lab *lab, Ending ending)
{
    lab->is_out_of_time = ending != ENDING_DONE && runner_is_late(lab->bench.runner);
    lab->bench.runner->deadline = 0;
    hush_end(&lab->hush, ending != ENDING_DONE && !lab->is_out_of_time && !signals_received());
}

static bool store_failures(Lab *lab, Error *error)
{
    const Standing *standings = lab->track->chronicle.standings;
    while (lab->has_built && lab->unstored_failures.count) {
        size_t commit = lab->unstored_failures.items[--lab->unstored_failures.count];
        const char *line = entry_of_failure(&lab->track->series, standings[commit].failure,
                                            &lab->bench.runner->arena);
        if (!notes_add(lab->notes, lab->commits->items[commit].name, line, error))
            return false;
    }
    return lab->unstored_failures.count < MOST_FAILURES_ALONE ||
           FAIL(error,
                "none of the %zu commits that were tried builds; check the command, or end "
                "the range at a commit that builds",
                lab->unstored_failures.count);
}

static void announce_build(Lab *lab, const Commit *commit)
{
    Arena *arena = &lab->bench.runner->arena;
    size_t left = search_builds_left(lab->search, &lab->track->chronicle);
    message_print("%sbuild %u%s: %s %s", config_prefix(lab->config, arena), lab->build_count + 1,
                  left ? arena_format(arena, " of about %zu", lab->build_count + left) : "",
                  commit->short_name, commit->subject);
    lab->build_count++;
}

/* False for trouble. Otherwise it is built, or broken, or time is up. */
static bool build(Lab *lab, size_t index, Error *error)
{
    const Commit *commit = &lab->commits->items[index];
    Step failed;
    if (builds_find(&lab->builds, commit->name)->collection)
        return true;
    announce_build(lab, commit);
    begin_work(lab);
    Ending ending = builds_make(&lab->builds, commit->name, &failed, error);
    end_work(lab, ending);
    if (lab->is_out_of_time || ending == ENDING_TROUBLE)
        return lab->is_out_of_time;
    lab->has_built |= ending == ENDING_DONE;
    lab->fresh_builds++;
    if (ending == ENDING_FAILED) {
        Standing *standing = &lab->track->chronicle.standings[index];
        standing->failure = step_name(failed);
        standing->is_broken = true;
        VECTOR_PUSH(lab->unstored_failures, index);
        message_print("%s failed; stepping over %s", standing->failure, commit->short_name);
    }
    return store_failures(lab, error);
}

/* Only a step's cause needs the compilers' reports. For those, stats-replay chooses the rounds. */
static Ending replay(Bench bench, Task task, Measured *measured, Error *error)
{
    Recipe recipe = *bench.recipe;
    bench.recipe = &recipe;
    recipe.replay_options = words_copy(&recipe.replay_options);
    if (task.purpose != FOR_CAUSE) {
        VECTOR_PUSH(recipe.replay_options, "--jobs-only");
        VECTOR_PUSH(recipe.replay_options,
                    arena_format(&bench.runner->arena, "--rounds=%u", task.rounds));
    }
    Ending ending = measure_replay(&bench, bench.data, measured, error);
    free(recipe.replay_options.items);
    return ending;
}

static Ending repeat_builds(Bench bench, const Config *config, Task task, Measured *measured,
                            Error *error)
{
    Recipe recipe = *bench.recipe;
    bench.recipe = &recipe;
    recipe.replays = false;
    recipe.repeats = task.rounds;
    tree_remove_by_force(bench.data);
    directories_make(bench.data);
    Ending ending = measure_config(&bench, config, AREA_OF_REPEATS, measured, error);
    return ending == ENDING_DONE && measured->head_failure ? ENDING_FAILED : ending;
}

/* Leaves the sides unnamed if the two must first be built again. A replay leaves out a compile
 * whose compiler or headers have changed, and an upgrade during a long search does that to every
 * build. */
static Ending measure_pair(Lab *lab, Task task, const char *output, Measured *measured,
                           Error *error)
{
    Bench bench = lab->bench;
    bench.data = output;
    for (Side side = OLD; side < SIDE_COUNT; side++) {
        bench.commits[side] = lab->commits->items[side == OLD ? task.old : task.new].name;
        const Built *built = builds_find(&lab->builds, bench.commits[side]);
        bench.compilers[side] = built->compiler;
        measured->sides[side] = built->collection;
    }
    if (!measure_will_replay(&bench))
        return repeat_builds(bench, lab->config, task, measured, error);
    Ending ending = replay(bench, task, measured, error);
    if (ending == ENDING_TROUBLE || (ending == ENDING_DONE && !measured->is_incomplete))
        return ending;
    lab->has_unreplayable_work |= lab->fresh_builds == SIDE_COUNT;
    if (!lab->has_unreplayable_work) {
        builds_use_config(&lab->builds, lab->config);
        *measured = (Measured){0};
        return ENDING_DONE;
    }
    if (ending == ENDING_DONE)
        return ending;
    message_print("warning: " TOO_LITTLE_REPLAYED);
    return repeat_builds(bench, lab->config, task, measured, error);
}

static bool store_batch(Lab *lab, const char *base, size_t new, const Batch *batch, Error *error)
{
    const Commit *commits = lab->commits->items;
    for (size_t old = 0; old < new; old++)
        if (string_is(commits[old].name, base))
            chronicle_add(&lab->track->chronicle, old, new, batch);
    return notes_add(lab->notes, commits[new].name,
                     entry_of_batch(&lab->track->series, base, batch, &lab->bench.runner->arena),
                     error);
}

bool lab_store(Lab *lab, const char *old, const Measured *measured, Error *error)
{
    Batch batch;
    lab->has_built = true;
    /* The comment has given the warnings. */
    hush_begin(&lab->hush);
    bool ok = batch_read(&batch, measured, true, lab->request, &lab->bench, error);
    hush_end(&lab->hush, !ok);
    ok = ok && store_batch(lab, old, lab->commits->count - 1, &batch, error);
    batch_release(&batch);
    return ok;
}

static void announce_pair(const Lab *lab, Task task)
{
    static const char *const purposes[] = {[FOR_SEARCH] = "",
                                           [FOR_CLARITY] = ", to be sure",
                                           [FOR_CAUSE] = ", for the cause",
                                           [FOR_LEVEL] = ", for its level"};
    const Commit *commits = lab->commits->items;
    const ChainLink *link = chronicle_link(&lab->track->chronicle, task.old, task.new);
    Buffer figures = {0};
    unsigned agreeing = search_costs_where(lab->search, link->changes, ENDS_AGREE);
    changes_describe(&figures, link->changes, ~agreeing | 1U << COST_CPU);
    message_print("  %s..%s (%zu commit%s), %u round%s%s: %s", commits[task.old].short_name,
                  commits[task.new].short_name, task.new - task.old,
                  text_plural(task.new - task.old), link->rounds, text_plural(link->rounds),
                  purposes[task.purpose],
                  link->is_same ? "no compile differs" : buffer_string(&figures));
    buffer_release(&figures);
}

static bool pair(Lab *lab, Task task, Error *error)
{
    const char *output =
        arena_format(&lab->bench.runner->arena, "%s/pair-%u", lab->bench.data, ++lab->pair_count);
    Measured measured = {0};
    Batch batch = {0};
    begin_work(lab);
    bool ok = measure_pair(lab, task, output, &measured, error) == ENDING_DONE;
    bool is_stale = ok && !measured.sides[OLD];
    if (ok && !is_stale) {
        lab->bench.runner->deadline = 0;
        ok = batch_read(&batch, &measured, task.purpose == FOR_CAUSE, lab->request, &lab->bench,
                        error);
    }
    end_work(lab, ok ? ENDING_DONE : ENDING_TROUBLE);
    if (!lab->workspace.is_kept)
        tree_remove_by_force(output);
    if (is_stale)
        message_print("the builds so far can no longer be replayed, so they will be made again");
    else if ((ok = ok &&
                   store_batch(lab, lab->commits->items[task.old].name, task.new, &batch, error)))
        announce_pair(lab, task);
    batch_release(&batch);
    return ok || lab->is_out_of_time;
}

bool lab_perform(Lab *lab, Task task, Error *error)
{
    const size_t ends[] = {task.new, task.old};
    lab->fresh_builds = 0;
    builds_find(&lab->builds, lab->commits->items[task.old].name);
    for (size_t i = 0; i < COUNT_OF(ends); i++) {
        if ((lab->is_out_of_time = lab->deadline && clock_now() > lab->deadline))
            return true;
        if (!build(lab, ends[i], error))
            return false;
        if (lab->is_out_of_time || lab->track->chronicle.standings[ends[i]].is_broken)
            return true;
    }
    return pair(lab, task, error);
}
