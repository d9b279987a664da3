#include "run/wrap.h"

#include <errno.h>
#include <stdlib.h>

#include "base/files.h"
#include "launch/child.h"
#include "launch/counter.h"
#include "launch/protocol.h"
#include "model/run_marker.h"
#include "model/stored.h"
#include "run/census.h"
#include "run/machine.h"
#include "run/ocamlparam.h"
#include "run/perf.h"
#include "run/process.h"
#include "run/progress.h"

typedef struct {
    const WrapOptions *options;
    const char *root, *machine;
    Interception interception;
    Perf perf;
    Buffer run_directory;
    /* Builds are the warm-ups and then the repetitions. */
    unsigned builds_done;
    Amount began, last_duration;
    size_t last_count;
    /* Of the step that stopped us. */
    Outcome outcome;
    Error error;
    Arena arena;
} Wrap;

static bool mark(Wrap *wrap, RunState state)
{
    RunMarker marker = {.state = state,
                        .exit_status = wrap->outcome.status,
                        .root = wrap->root,
                        .settings = {[SETTING_MACHINE] = wrap->machine}};
    return run_marker_write(wrap->run_directory.bytes, &marker, &wrap->error);
}

/* `git clean` and `rm -rf build` take the stats along if they lie in the tree. */
static bool check_survived(Wrap *wrap, const char *name)
{
    return access(wrap->run_directory.bytes, F_OK) == 0 ||
           FAIL(&wrap->error, "%s deleted %s; collect into a directory that it leaves alone", name,
                wrap->run_directory.bytes);
}

static void describe_progress(void *untyped, Buffer *line)
{
    const Wrap *wrap = untyped;
    unsigned warmups = wrap->options->warmups;
    unsigned repeats = wrap->options->repeats;
    unsigned done = wrap->builds_done;
    Words jobs = {0};
    Arena arena = {0};
    run_list_jobs(wrap->run_directory.bytes, &jobs, &arena);
    buffer_format(line, "stats-collect: %s %u of %u, %zu",
                  done < warmups ? "warm-up" : "repetition",
                  1 + (done < warmups ? done : done - warmups), done < warmups ? warmups : repeats,
                  jobs.count);
    if (wrap->last_count)
        buffer_format(line, " of %zu", wrap->last_count);
    buffer_format(line, " compile%s, ",
                  text_plural(wrap->last_count ? wrap->last_count : jobs.count));
    Amount rest = wrap->last_duration - (clock_now() - wrap->began);
    if (done)
        progress_add_time_left(line, (rest > 0 ? rest : 0) +
                                         wrap->last_duration * (warmups + repeats - done - 1));
    else
        buffer_add_string(line, "time left not known yet");
    free(jobs.items);
    arena_release(&arena);
}

static bool run_step(Wrap *wrap, Words *command, Words *environment, const char *name)
{
    Outcome *outcome = &wrap->outcome;
    Progress progress = {.describe = describe_progress, .context = wrap};
    progress_show(&progress);
    bool has_run = process_run(words_terminated(command), words_terminated(environment), outcome,
                               &wrap->error);
    progress_hide(&progress);
    if (!has_run)
        return false;
    if (outcome->interruption)
        return FAIL(&wrap->error,
                    "interrupted; %s is marked as unfinished, and will not be counted",
                    wrap->run_directory.bytes);
    if (outcome->status)
        return FAIL(&wrap->error, "%s failed with exit status %d", name, outcome->status);
    return check_survived(wrap, name);
}

/* It runs as it would without us, but for STATS_DIR. */
static bool prepare(Wrap *wrap)
{
    Words command = {0};
    Words environment = {0};
    words_add_all(&command, (const char *[]){"/bin/sh", "-c", wrap->options->prepare, NULL});
    words_add_all(&environment, (const char *const *)environ);
    words_set_variable(&environment, VARIABLE_STATS_DIR, wrap->run_directory.bytes, &wrap->arena);
    bool ok = run_step(wrap, &command, &environment, "the --prepare command");
    free(command.items);
    free(environment.items);
    /* Only the build's own status is passed on. */
    wrap->outcome.status = 0;
    return ok;
}

/* This reaches a compiler that we do not catch, such as one that runs as bytecode. */
static bool reach_oxcaml(Wrap *wrap)
{
    Buffer settings = {0};
    bool ok =
        ocamlparam_extend(&settings, getenv("OCAMLPARAM"), wrap->run_directory.bytes, &wrap->error);
    words_set_variable(&wrap->interception.environment, "OCAMLPARAM", settings.bytes, &wrap->arena);
    buffer_release(&settings);
    return ok;
}

static bool explain_nothing(Wrap *wrap)
{
    const WrapOptions *options = wrap->options;
    const char *chosen = wrap->interception.chosen;
    const char *cause =
        wrap->last_count ? "the build before this one had compiles, so it was up to date; clean "
                           "it with --prepare"
        : options->compiles.measured.count
            ? arena_format(
                  &wrap->arena,
                  "it never compiled with %s; if it was up to date, clean it with --prepare",
                  chosen)
        : options->compiles.reaches_oxcaml ? "if it was up to date, clean it with --prepare; only "
                                             "OxCaml, not stock OCaml, writes CSV profiles"
        : !wrap->interception.catches
            ? "compilers cannot be caught here, as stats-catch.so is not installed; put "
              "stats-launch in front of the compiler, as in CC='stats-launch cc'"
            : arena_format(&wrap->arena,
                           "%s. Otherwise: name a compiler that we do not know with --measure "
                           "PATH; and a build that clears its environment, or compiles in a server "
                           "or a container, cannot be reached (see stats-collect(1))",
                           options->prepare
                               ? "it was probably still up to date after the --prepare command"
                               : "it was probably up to date; clean it with --prepare");
    return FAIL(&wrap->error, "the build wrote no stats into %s and compiled nothing: %s",
                wrap->run_directory.bytes, cause);
}

static bool check_captured(Wrap *wrap, size_t count)
{
    if (!count && !run_directory_has_files(wrap->run_directory.bytes))
        return explain_nothing(wrap);
    if (!count && wrap->options->uses_perf && wrap->builds_done == wrap->options->warmups)
        message_print("warning: the build was recorded, but ran no compiler that we know; if it "
                      "was up to date, clean it with --prepare");
    if (wrap->builds_done > wrap->options->warmups && count != wrap->last_count)
        message_print("warning: this build had %zu compiles and links, and the one before had %zu; "
                      "only those in every repetition are counted",
                      count, wrap->last_count);
    return true;
}

/* A failure of the build outranks any that follows it. */
static bool settle_failure(Wrap *wrap)
{
    Error failure = wrap->error;
    size_t count;
    if (wrap->outcome.status && !wrap->outcome.interruption &&
        (!mark(wrap, RUN_FAILED) ||
         !census_take(wrap->run_directory.bytes, wrap->root, &count, &wrap->error)))
        message_print("%s", wrap->error.text);
    wrap->error = failure;
    return false;
}

/* A recording is large, so only the first repetition keeps more than its stacks. */
static bool finish_perf(Wrap *wrap, bool has_built)
{
    unsigned warmups = wrap->options->warmups;
    PerfKeeping keeping = !has_built || wrap->builds_done < warmups ? PERF_KEEP_NOTHING
                          : wrap->builds_done > warmups             ? PERF_KEEP_STACKS
                                                                    : PERF_KEEP_ALL;
    Error ignored;
    return perf_finish(&wrap->perf, keeping, has_built ? &wrap->error : &ignored);
}

static bool run_build(Wrap *wrap)
{
    Interception *interception = &wrap->interception;
    bool uses_perf = wrap->options->uses_perf;
    if (uses_perf && !perf_start(&wrap->perf, wrap->run_directory.bytes, &interception->environment,
                                 &wrap->error))
        return false;
    bool has_built =
        run_step(wrap, &interception->command, &interception->environment, "the build");
    return (!uses_perf || finish_perf(wrap, has_built)) && has_built;
}

static bool build(Wrap *wrap)
{
    const WrapOptions *options = wrap->options;
    const char *directory = wrap->run_directory.bytes;
    Interception *interception = &wrap->interception;
    size_t count;
    wrap->began = clock_now();
    /* What a warm-up or the preparation compiled is not part of this build. */
    if ((options->prepare && !prepare(wrap)) || !run_directory_clear(directory, &wrap->error) ||
        !interception_begin_run(interception, directory, &wrap->error) ||
        (options->compiles.reaches_oxcaml && !reach_oxcaml(wrap)))
        return false;
    if (!run_build(wrap))
        return settle_failure(wrap);
    if (!interception_end_run(interception, &wrap->error) ||
        !census_take(directory, wrap->root, &count, &wrap->error) ||
        (wrap->builds_done >= options->warmups && !check_captured(wrap, count)))
        return false;
    wrap->builds_done++;
    wrap->last_count = count;
    wrap->last_duration = clock_now() - wrap->began;
    return true;
}

static bool collect_run(Wrap *wrap, Collection *collection)
{
    if (!collection_add_run(collection, &wrap->run_directory, &wrap->error) ||
        !mark(wrap, RUN_UNFINISHED))
        return false;
    while (wrap->builds_done < wrap->options->warmups)
        if (!build(wrap))
            return false;
    return build(wrap) && mark(wrap, RUN_COMPLETE);
}

int wrap_build(const WrapOptions *options, int *interruption)
{
    char *working_directory = realpath(".", NULL);
    Wrap wrap = {.options = options, .root = options->root ? options->root : working_directory};
    wrap.machine = machine_describe(&wrap.arena);
    Collection collection = {.lock = -1};
    /* The kernel takes milliseconds to open the first counter, so no compile's must be the first.
     */
    int counter = counter_open(COUNTER_INSTRUCTIONS);
    bool ok =
        (wrap.root ||
         FAIL(&wrap.error, "cannot find the working directory: %s", strerror(errno))) &&
        interception_init(&wrap.interception, &options->compiles, options->command, &wrap.error) &&
        (!options->uses_perf || perf_init(&wrap.perf, &options->perf_flags, &wrap.error)) &&
        collection_open(&collection, options->directory, options->mode, &wrap.error);
    for (unsigned index = 0; ok && index < options->repeats; index++)
        ok = collect_run(&wrap, &collection);
    if (!ok)
        message_print("%s", wrap.error.text);

    counter_close(counter);
    collection_close(&collection);
    perf_release(&wrap.perf);
    interception_release(&wrap.interception);
    buffer_release(&wrap.run_directory);
    arena_release(&wrap.arena);
    free(working_directory);
    *interruption = wrap.outcome.interruption;
    return ok ? STATUS_OK : wrap.outcome.status ? wrap.outcome.status : STATUS_TROUBLE;
}
