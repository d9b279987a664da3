#include "pr/steps.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/files.h"
#include "base/path.h"
#include "model/manifest.h"
#include "model/run_marker.h"
#include "model/stored.h"
#include "pr/checkout.h"
#include "pr/health.h"
#include "process/signals.h"
#include "wrap/census.h"

enum { STATUS_KILLED = 128 + SIGKILL };

typedef struct {
    Attempt *attempt;
    const Bench *bench;
    /* The place in the checkout that matches the working directory. */
    const char *tree;
    Health health;
    Arena *arena;
    Error *error;
} Work;

const char *step_name(Step step)
{
    static const char *const names[] = {[STEP_TOOLCHAIN] = "the --toolchain command",
                                        [STEP_PREPARE] = "the --prepare command",
                                        [STEP_BUILD] = "the build"};
    return names[step];
}

const char *side_role(Side side)
{
    return side == OLD ? "base" : "head";
}

const char *attempt_checkout(const Attempt *attempt, const Bench *bench)
{
    return arena_format(&bench->runner->arena, "%s/%s/%s", bench->workspace->path, attempt->area,
                        attempt->name);
}

static bool copy_workload(Work *work, const char *destination)
{
    const char *workload = work->bench->recipe->workload;
    Command copy = {0};
    COMMAND_ADD(&copy, "cp", "-RPp", "--", arena_format(work->arena, "%s/.", workload),
                destination);
    work->tree = destination;
    return command_run(&copy, work->bench->runner) || FAIL(work->error, "cannot copy %s", workload);
}

static bool lay_out_sources(Work *work)
{
    const Bench *bench = work->bench;
    const Repository *repository = &bench->repository;
    const char *destination = attempt_checkout(work->attempt, bench);
    bool is_workload = bench->recipe->toolchain && work->attempt->last_step != STEP_TOOLCHAIN;
    const char *commit = bench->commits[is_workload ? OLD : work->attempt->side];
    if (!tree_remove_by_force(destination) || !directories_make(destination))
        return FAIL(work->error, "cannot make a directory for the checkout: %s", strerror(errno));
    if (is_workload && bench->recipe->workload)
        return copy_workload(work, destination);
    work->tree =
        path_absolute(destination, *repository->prefix ? repository->prefix : ".", work->arena);
    return checkout_make(repository->root, commit, destination, bench->recipe->wants_submodules,
                         bench->runner, work->error) &&
           (access(arena_format(work->arena, "%s/.", work->tree), F_OK) == 0 ||
            FAIL(work->error, "%s has no directory %s; start in one that both sides have", commit,
                 repository->prefix));
}

static bool run_step(Work *work, Step step, Command *command)
{
    Attempt *attempt = work->attempt;
    attempt->step = step;
    command->directory = work->tree;
    command->value = step == STEP_TOOLCHAIN ? NULL : work->bench->compilers[attempt->side];
    command->variable = command->value ? "STATS_COMPILER" : NULL;
    command->watch = health_sample;
    command->context = &work->health;
    bool ok = command_run(command, work->bench->runner);
    if (command->status == STATUS_KILLED)
        attempt->complaint = "it was killed by SIGKILL, as for lack of memory";
    return ok;
}

static Ending build_toolchain(Work *work)
{
    Command command = {.capture = CAPTURE_OUTPUT};
    COMMAND_ADD(&command, "sh", "-c", work->bench->recipe->toolchain);
    bool ok = run_step(work, STEP_TOOLCHAIN, &command);
    Text output = command.captured;
    const char *last = command_last_line(&command);
    fwrite(output.bytes, 1, ok ? (size_t)(last - output.bytes) : output.length, stderr);
    fflush(stderr);
    if (!ok)
        return ENDING_FAILED;
    last = line_copy(last, work->arena);
    const char *path = *last == '/' ? last : arena_format(work->arena, "%s/%s", work->tree, last);
    if ((work->attempt->compiler = program_find(path, NULL, work->arena)))
        return ENDING_DONE;
    error_format(work->error,
                 "the --toolchain command must end by printing the compiler's path, as in "
                 "'make && echo bin/cc'; in the %s it printed '%s'",
                 side_role(work->attempt->side), last);
    return ENDING_TROUBLE;
}

static bool prepare(Work *work)
{
    Command command = {0};
    if (!work->bench->recipe->prepare)
        return true;
    COMMAND_ADD(&command, "sh", "-c", work->bench->recipe->prepare);
    return run_step(work, STEP_PREPARE, &command);
}

Command attempt_collect_command(const Attempt *attempt, const Bench *bench)
{
    Command command = {0};
    COMMAND_ADD(&command, bench->siblings.collect, "-o", attempt->collection, "--append");
    if (*attempt->flags)
        COMMAND_ADD(&command, "--flags", attempt->flags);
    if (bench->compilers[attempt->side])
        COMMAND_ADD(&command, "--compiler", bench->compilers[attempt->side]);
    if (attempt->is_jobs_only)
        COMMAND_ADD(&command, "--jobs-only");
    command_add_words(&command, &bench->recipe->collect_options);
    COMMAND_ADD(&command, "--");
    words_add_all(&command.words, bench->recipe->build);
    return command;
}

/* 0 if there is none. */
static unsigned last_run(const char *collection)
{
    Listing listing;
    Error ignored;
    unsigned last = 0;
    directory_read(collection, &listing, &ignored);
    for (size_t i = 0; i < listing.entries.count; i++) {
        unsigned number;
        if (run_number(text_of(listing.entries.items[i].name), &number) && number > last)
            last = number;
    }
    listing_release(&listing);
    return last;
}

static bool has_killed_compile(const char *run)
{
    Words places = {0};
    Arena arena = {0};
    bool is_killed = false;
    run_list_jobs(run, &places, &arena);
    for (size_t i = 0; !is_killed && i < places.count; i++) {
        Manifest manifest;
        Error ignored;
        is_killed = manifest_read(places.items[i], &manifest, &arena, &ignored) &&
                    manifest.has_ended && manifest.exit_status == STATUS_KILLED;
        manifest_release(&manifest);
    }
    free(places.items);
    arena_release(&arena);
    return is_killed;
}

static Ending collect(Work *work)
{
    Attempt *attempt = work->attempt;
    unsigned earlier = last_run(attempt->collection);
    Command command = attempt_collect_command(attempt, work->bench);
    if (run_step(work, STEP_BUILD, &command))
        return ENDING_DONE;
    /* Its status may be the build's or its own. */
    unsigned number = last_run(attempt->collection);
    const char *run = arena_format(work->arena, "%s/" RUN_PREFIX "%u", attempt->collection, number);
    RunMarker marker;
    if (number == earlier ||
        !run_marker_read(arena_format(work->arena, "%s/" RUN_MARKER, run), &marker, work->arena,
                         work->error) ||
        marker.state != RUN_FAILED) {
        error_format(work->error, "stats-collect could not measure the %s",
                     side_role(attempt->side));
        return ENDING_TROUBLE;
    }
    if (has_killed_compile(run))
        attempt->complaint = "a compile was killed by SIGKILL, as for lack of memory";
    return ENDING_FAILED;
}

static Ending run_steps(Work *work)
{
    if (!lay_out_sources(work))
        return ENDING_TROUBLE;
    if (work->attempt->last_step == STEP_TOOLCHAIN)
        return build_toolchain(work);
    if (!prepare(work))
        return ENDING_FAILED;
    return work->attempt->last_step == STEP_BUILD ? collect(work) : ENDING_DONE;
}

Ending attempt_run(Attempt *attempt, const Bench *bench, Error *error)
{
    Work work = {
        .attempt = attempt, .bench = bench, .arena = &bench->runner->arena, .error = error};
    attempt->complaint = NULL;
    /* The workspace is in TMPDIR, so this covers the compilers' temporary files too. */
    health_begin(&work.health, bench->workspace->path, bench->data);
    Ending ending = run_steps(&work);
    if (signals_received()) {
        error_format(error, "interrupted");
        return ENDING_TROUBLE;
    }
    const char *complaint = ending == ENDING_DONE ? NULL : health_complaint(&work.health);
    if (complaint)
        attempt->complaint = complaint;
    if (ending == ENDING_TROUBLE && attempt->complaint)
        error_format(error, "%s: %s", error->text, attempt->complaint);
    return ending;
}
