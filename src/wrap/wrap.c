#include "wrap/wrap.h"

#include <errno.h>
#include <stdlib.h>

#include "base/files.h"
#include "base/progress.h"
#include "compile/table.h"
#include "model/human.h"
#include "model/run_marker.h"
#include "model/stored.h"
#include "preload/protocol.h"
#include "process/child.h"
#include "process/counter.h"
#include "process/foreground.h"
#include "process/machine.h"
#include "store/secrets.h"
#include "wrap/census.h"
#include "wrap/perf.h"
#include "wrap/sampler.h"
#include "wrap/watchdog.h"

typedef struct {
    const WrapOptions *options;
    const char *root, *machine, *source_bytes, *unread;
    Interception interception;
    Perf perf;
    Watchdog watchdog;
    Sampler sampler;
    /* Of our own environment. */
    Secrets secrets;
    Buffer run_directory;
    /* Of the last build, and the sum of the repetitions'. */
    Account account, total;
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
    RunMarker marker = {
        .state = state,
        .exit_status = wrap->outcome.status,
        .root = secrets_mask(&wrap->secrets, wrap->root),
        .settings = {[SETTING_MACHINE] = wrap->machine,
                     [SETTING_SOURCE_BYTES] = state == RUN_COMPLETE ? wrap->source_bytes : NULL},
        .account = state == RUN_COMPLETE ? wrap->account : (Account){0},
        .unread = state == RUN_COMPLETE ? wrap->unread : NULL};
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

/* Leaves the command's times in the account. */
static bool run_watched(Wrap *wrap, Words *command, Words *environment)
{
    pid_t pid;
    Amount began = clock_now();
    wrap->account = (Account){.start = microseconds_since_1970()};
    sampler_release(&wrap->sampler);
    sampler_init(&wrap->sampler);
    if (!process_start(words_terminated(command), words_terminated(environment), &pid,
                       &wrap->outcome, &wrap->error))
        return false;
    watchdog_guard(&wrap->watchdog, pid);
    sampler_start(&wrap->sampler, pid);
    process_wait(pid, &wrap->outcome);
    watchdog_guard(&wrap->watchdog, 0);
    wrap->account.wall = clock_now() - began;
    wrap->account.cpu = wrap->outcome.cpu + sampler_stop(&wrap->sampler);
    return true;
}

static bool run_step(Wrap *wrap, Words *command, Words *environment, const char *name)
{
    const Outcome *outcome = &wrap->outcome;
    Progress progress = {.describe = describe_progress, .context = wrap};
    progress_show(&progress);
    bool has_run = run_watched(wrap, command, environment);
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

static const char *reach_advice(Arena *arena)
{
    const char *advice = "If it was up to date, clean it with --prepare";
    for (const Compiler *const *compiler = compilers_all(); *compiler; compiler++)
        if ((*compiler)->reach_advice)
            advice = arena_format(arena, "%s. %s", advice, (*compiler)->reach_advice);
    return advice;
}

static void add_leading_programs(Buffer *text, const Account *account, const char *opening)
{
    for (size_t i = 0; i < account_leading_programs(account); i++)
        buffer_format(text, "%s%s", i ? " and " : opening, account->programs[i].name);
}

/* What the command spent its time on says more than a guess at the cause. */
static bool explain_nothing(Wrap *wrap)
{
    const CompileOptions *compiles = &wrap->options->compiles;
    Buffer text = {0};
    human_amount(&text, wrap->account.cpu, UNIT_SECONDS);
    buffer_add_string(&text, " of CPU time");
    add_leading_programs(&text, &wrap->account, ", mostly in ");
    const char *advice =
        wrap->last_count ? "The build before this one had compiles, so it was up to date; clean "
                           "it with --prepare"
        : compiles->reaches_uncaught ? reach_advice(&wrap->arena)
        : !wrap->interception.catches
            ? "Compilers are not caught here; put stats-launch in front of the compiler, as in "
              "CC='stats-launch cc'"
            : arena_format(
                  &wrap->arena,
                  "If it was up to date, clean it with --prepare. %s. A static compiler, or a "
                  "build "
                  "that clears its environment or compiles in a server or a container, needs more: "
                  "see stats-collect(1)",
                  compiles->measured.count
                      ? arena_format(&wrap->arena, "No compile by %s was caught",
                                     wrap->interception.chosen)
                      : "Name a compiler that we do not know with --measure PATH");
    error_format(&wrap->error,
                 "the build wrote no stats into %s, and no compile was caught in its %s. %s",
                 wrap->run_directory.bytes, text.bytes, advice);
    buffer_release(&text);
    return false;
}

/* The samples cannot tell which programs the build's own stats are of. */
static void settle_account(Wrap *wrap, const Tally *tally)
{
    Account *account = &wrap->account;
    account->cpu = merge_values(MERGE_MAX, account->cpu - tally->overhead, tally->jobs_cpu);
    account->unseen =
        merge_values(MERGE_MAX, 0, account->cpu - tally->jobs_cpu - tally->reported_time);
    if (!tally->reported_time)
        sampler_name_programs(&wrap->sampler, wrap->root, account);
    for (size_t i = 0; i < account->program_count; i++)
        account->programs[i].name = secrets_mask(
            &wrap->secrets, arena_format(&wrap->arena, "%s", account->programs[i].name));
}

static void say_coverage(const Wrap *wrap)
{
    const Account *total = &wrap->total;
    unsigned repeats = wrap->options->repeats;
    Buffer text = {0};
    human_amount(&text, (total->cpu - total->unseen) / repeats, UNIT_SECONDS);
    buffer_add_string(&text, " of ");
    human_amount(&text, total->cpu / repeats, UNIT_SECONDS);
    buffer_add_string(&text, repeats > 1 ? " of CPU time a build" : " of CPU time");
    add_leading_programs(&text, total, "; the rest was mostly ");
    message_print("measured %s", text.bytes);
    buffer_release(&text);
}

static bool take_census(Wrap *wrap, bool has_succeeded, Tally *tally)
{
    Commands commands = {0};
    /* The repetitions include the same files, so the first speaks for all. */
    bool wants_includes = has_succeeded && !wrap->options->compiles.is_jobs_only &&
                          wrap->builds_done == wrap->options->warmups;
    EndedRun run = {
        wrap->run_directory.bytes, wrap->root, wrap->interception.pad, has_succeeded, &wrap->arena,
        wrap->account.start,       &commands,  wants_includes};
    commands_read(&commands, wrap->interception.command_log, run.start);
    interception_end_run(&wrap->interception);
    bool ok = census_take(&run, tally, &wrap->error);
    commands_release(&commands);
    return ok;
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
    Tally tally;
    if (wrap->outcome.status && !wrap->outcome.interruption &&
        (!mark(wrap, RUN_FAILED) || !take_census(wrap, false, &tally)))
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
    Tally tally;
    wrap->began = clock_now();
    /* What a warm-up or the preparation compiled is not part of this build. */
    if ((options->prepare && !prepare(wrap)) || !run_directory_clear(directory, &wrap->error) ||
        !interception_begin_run(interception, directory, &wrap->error))
        return false;
    if (!run_build(wrap))
        return settle_failure(wrap);
    if (!interception_check_run(interception, &wrap->error) || !take_census(wrap, true, &tally))
        return false;
    settle_account(wrap, &tally);
    wrap->unread = tally.unread;
    wrap->source_bytes =
        tally.source_bytes ? arena_format(&wrap->arena, "%jd", tally.source_bytes) : NULL;
    if (wrap->builds_done >= options->warmups && !check_captured(wrap, tally.count))
        return false;
    wrap->builds_done++;
    wrap->last_count = tally.count;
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
    if (!build(wrap))
        return false;
    account_add(&wrap->total, &wrap->account);
    return mark(wrap, RUN_COMPLETE);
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
    secrets_add_variables(&wrap.secrets, (const char *const *)environ);
    if (ok)
        watchdog_start(&wrap.watchdog);
    for (unsigned index = 0; ok && index < options->repeats; index++)
        ok = collect_run(&wrap, &collection);
    if (ok)
        say_coverage(&wrap);
    else
        message_print("%s", secrets_mask(&wrap.secrets, wrap.error.text));

    watchdog_stop(&wrap.watchdog);
    sampler_release(&wrap.sampler);
    secrets_release(&wrap.secrets);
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
