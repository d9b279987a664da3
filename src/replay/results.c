#include "replay/results.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "model/run_marker.h"
#include "process/child.h"
#include "process/machine.h"
#include "replay/digest.h"
#include "replay/stand_in.h"

#define SCRATCH "stats-scratch"

static bool check_ours(const char *path, Arena *arena, Error *error)
{
    Words entries = {0};
    bool is_ours =
        file_is_regular(arena_format(arena, "%s/%s/" COLLECTION_MARKER, path, side_names[OLD]));
    directory_list(path, "*", &entries, arena);
    /* A user's own collections may well be called old and new. */
    for (Side side = OLD; side < SIDE_COUNT; side++)
        is_ours &=
            file_is_regular(arena_format(arena, "%s/%s/" REPLAY_MARKER, path, side_names[side]));
    bool ok =
        !entries.count || is_ours ||
        FAIL(error,
             "%s is not empty, and stats-replay did not make it; name a new or empty directory",
             path);
    free(entries.items);
    return ok;
}

/* Rounds that are added keep the name that pairs the earlier ones. */
static bool name_pairing(Results *results, CollectMode mode, const char *work, Error *error)
{
    Arena *arena = &results->arena;
    const char *earlier =
        mode == COLLECT_APPEND && results->sides[OLD].next_run > 1
            ? file_read(arena_format(arena, "%s/" REPLAY_MARKER, results->sides[OLD].path), arena)
            : NULL;
    if (earlier && !string_ends_with(earlier, work))
        return FAIL(error, "--append: the earlier rounds are of other work; give the same two "
                           "directories, --only, --all and --jobs-only as then, or --replace");
    results->pairing =
        earlier ? earlier
                : arena_format(arena, "replay-%jd-%s", (intmax_t)microseconds_since_1970(), work);
    for (Side side = OLD; side < SIDE_COUNT; side++) {
        const char *path = arena_format(arena, "%s/" REPLAY_MARKER, results->sides[side].path);
        if (!file_write(path, text_of(results->pairing)))
            return FAIL(error, "%s: cannot write: %s", path, strerror(errno));
    }
    return true;
}

bool results_open(Results *results, const char *path, CollectMode mode, const char *work,
                  bool is_paired, Error *error)
{
    *results = (Results){.sides = {{.lock = -1}, {.lock = -1}}};
    Arena *arena = &results->arena;
    Collection *sides = results->sides;
    results->machine = machine_describe(arena);
    if (!check_ours(path, arena, error))
        return false;
    for (Side side = OLD; side < SIDE_COUNT; side++)
        if (!collection_open(&sides[side], arena_format(arena, "%s/%s", path, side_names[side]),
                             mode, error))
            return false;
    if (sides[OLD].next_run != sides[NEW].next_run)
        return FAIL(error, "%s: its two sides have different rounds, so none can be added", path);
    if (!name_pairing(results, mode, work, error))
        return false;
    results->pairing = is_paired ? results->pairing : NULL;
    results->scratch = path_absolute(sides[OLD].path, "../" SCRATCH, arena);
    return directory_make_afresh(results->scratch, error);
}

static const char *last_run(const Results *results, Side side)
{
    return results->runs[side].items[results->runs[side].count - 1];
}

/* Each of the collected builds' accounts goes with one round. */
static Account account_of(const Results *results, const Plan *plan, Side side)
{
    const RecordedBuild *recording = &plan->recordings[side];
    size_t round = results->sides[side].next_run - 2;
    if (round >= recording->accounts.count)
        return (Account){0};
    Account account = recording->accounts.items[round];
    for (size_t i = 0; i < plan->temporary.count; i++) {
        Twin twin = plan->temporary.items[i].twins[side];
        for (const Recorded *job = twin.first; job < twin.first + twin.count; job++) {
            Amount cpu = merge_values(MERGE_MIN, account.cpu - account.unseen,
                                      job->manifest.metrics[JOB_METRIC_CPU]);
            account.unseen += cpu;
            account_add_program(&account, "(compiles of temporary files)", cpu);
        }
    }
    return account;
}

static bool mark(const Results *results, const Plan *plan, Side side, RunState state,
                 const char *control, Error *error)
{
    RunMarker marker = {.state = state,
                        .root = plan->recordings[side].root,
                        .settings = {[SETTING_MACHINE] = results->machine,
                                     [SETTING_PAIRING] = results->pairing,
                                     [SETTING_CONTROL] = control,
                                     [SETTING_SOURCE_BYTES] = plan->recordings[side].source_bytes},
                        .unread = plan->recordings[side].unread,
                        .account =
                            state == RUN_COMPLETE ? account_of(results, plan, side) : (Account){0}};
    return run_marker_write(last_run(results, side), &marker, error);
}

/* They are the same in every round, so the first has them for all. */
static bool copy_symbols(Results *results, const Plan *plan, Side side, Error *error)
{
    const char *from = plan->recordings[side].symbols;
    const char *to = arena_format(&results->arena, "%s/" SYMBOLS_FILE, last_run(results, side));
    return results->runs[side].count > 1 || !file_is_regular(from) || file_copy(from, to) ||
           FAIL(error, "%s: cannot write: %s", to, strerror(errno));
}

bool results_begin_round(Results *results, const Plan *plan, Error *error)
{
    Buffer run = {0};
    bool ok = true;
    for (Side side = OLD; ok && side < SIDE_COUNT; side++) {
        ok = collection_add_run(&results->sides[side], &run, error);
        VECTOR_PUSH(results->runs[side], arena_copy(&results->arena, run.bytes, run.length));
        buffer_add_string(&run, "/" JOBS_DIRECTORY);
        ok = ok && mark(results, plan, side, RUN_UNFINISHED, NULL, error) &&
             directory_make_afresh(run.bytes, error) && copy_symbols(results, plan, side, error);
    }
    buffer_release(&run);
    return ok;
}

/* A pair that has just been left out is taken out of the earlier rounds too. */
static bool write_stand_ins(Results *results, const Plan *plan, Error *error)
{
    VECTOR_RESERVE(results->told_runs, plan->pairs.count);
    bool ok = true;
    for (size_t i = 0; i < plan->pairs.count; i++) {
        const Pair *pair = &plan->pairs.items[i];
        size_t *told = &results->told_runs.items[i];
        for (; ok && !pair_is_run(pair) && *told < results->runs[OLD].count; ++*told)
            ok = stand_in_write(pair, OLD, results->runs[OLD].items[*told], error) &&
                 stand_in_write(pair, NEW, results->runs[NEW].items[*told], error);
    }
    return ok;
}

static bool write_temporary(const Results *results, const Plan *plan, Error *error)
{
    bool ok = true;
    for (size_t i = 0; i < plan->temporary.count; i++)
        for (Side side = OLD; ok && side < SIDE_COUNT; side++)
            ok = stand_in_write(&plan->temporary.items[i], side, last_run(results, side), error);
    return ok;
}

bool results_end_round(Results *results, const Plan *plan, const char *control, Error *error)
{
    return write_stand_ins(results, plan, error) && write_temporary(results, plan, error) &&
           mark(results, plan, OLD, RUN_COMPLETE, control, error) &&
           mark(results, plan, NEW, RUN_COMPLETE, control, error);
}

const char *results_spare_run(Results *results, Side side)
{
    const char *run = arena_format(&results->arena, "%s/%s", results->scratch, side_names[side]);
    mkdir(run, 0777);
    mkdir(arena_format(&results->arena, "%s/" JOBS_DIRECTORY, run), 0777);
    return run;
}

bool results_take_spare_run(Results *results, const Plan *plan, size_t round, Error *error)
{
    Arena *arena = &results->arena;
    for (const Pair *pair = plan->pairs.items; pair < plan->pairs.items + plan->pairs.count;
         pair++) {
        for (Side side = OLD;
             pair->is_wanted && pair_is_run(pair) && !pair->failure && side < SIDE_COUNT; side++) {
            for (size_t i = 0; i < pair->twins[side].count; i++) {
                const char *place = pair_place(pair, results->runs[side].items[round], i, arena);
                const char *spare = pair_place(pair, results_spare_run(results, side), i, arena);
                if (pair->has_report)
                    digest_move(place, spare);
                if (!tree_remove(place) || rename(spare, place) != 0)
                    return FAIL(error, "%s: cannot replace: %s", place, strerror(errno));
            }
        }
    }
    return write_stand_ins(results, plan, error);
}

bool results_drop_report(Results *results, const Pair *pair, size_t rounds, Error *error)
{
    bool ok = true;
    for (Side side = OLD; side < SIDE_COUNT; side++)
        for (size_t run = 0; run < rounds; run++)
            for (size_t i = 0; ok && i < pair->twins[side].count; i++)
                ok = digest_absence(
                    pair_place(pair, results->runs[side].items[run], i, &results->arena),
                    pair->twins[side].first[i].manifest.producer, pair->report_failure, error);
    return ok;
}

void results_drop_round(Results *results)
{
    for (Side side = OLD; side < SIDE_COUNT; side++) {
        tree_remove(last_run(results, side));
        results->runs[side].count--;
    }
}

void results_close(Results *results)
{
    if (results->scratch)
        tree_remove(results->scratch);
    for (Side side = OLD; side < SIDE_COUNT; side++) {
        collection_close(&results->sides[side]);
        free(results->runs[side].items);
    }
    free(results->told_runs.items);
    arena_release(&results->arena);
}
