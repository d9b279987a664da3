#include "replay/replay.h"

#include <stdlib.h>

#include "base/progress.h"
#include "preload/guest.h"
#include "process/child.h"
#include "process/installed.h"
#include "process/signals.h"
#include "replay/memory.h"
#include "replay/round.h"
#include "replay/settled.h"
#include "replay/stalls.h"
#include "wrap/include_capture.h"

enum { MOST_LISTED = 20 };

typedef struct {
    const ReplayOptions *options;
    Plan plan;
    Results results;
    Toolchains toolchains;
    Round round;
    /* By RerunKind. */
    History histories[2];
    unsigned rounds, rounds_done;
    /* How many of the first rounds also run with the compilers' reports. */
    unsigned report_rounds;
    /* Why no more can be run, or NULL. */
    const char *obstacle;
    size_t pair_count;
    /* A file of a compiler that could not be levelled in the page cache. */
    const char *stuck;
    Amount round_began, last_duration;
    Arena arena;
} Replay;

static size_t count_pairs(const Plan *plan, bool (*counts)(const Pair *pair))
{
    size_t count = 0;
    for (size_t i = 0; i < plan->pairs.count; i++)
        count += counts(&plan->pairs.items[i]);
    return count;
}

static bool is_kept(const Pair *pair)
{
    return !pair->left_out;
}

static bool is_comparable(const Pair *pair)
{
    return !pair->left_out && pair->twins[OLD].count && pair->twins[NEW].count;
}

static bool has_failed(const Pair *pair)
{
    return pair->failure;
}

static void list_left_out(const Plan *plan)
{
    size_t listed = 0;
    for (const Pair *pair = plan->pairs.items; pair < plan->pairs.items + plan->pairs.count; pair++)
        if (pair->left_out && listed++ < MOST_LISTED)
            message_print("warning: %s: %s", pair_example(pair)->file, pair->left_out);
    if (listed > MOST_LISTED)
        message_print("warning: and %zu more, which stats-compare lists", listed - MOST_LISTED);
}

static bool check_any_left(const Plan *plan, Error *error)
{
    return count_pairs(plan, is_comparable) ||
           FAIL(error, count_pairs(plan, is_kept) == plan->pairs.count
                           ? "the two builds have no compile in common; were they collected from "
                             "the same place in their trees?"
                           : "no pair of compiles can be replayed");
}

static void describe_progress(void *untyped, Buffer *line)
{
    const Replay *state = untyped;
    const ReplayOptions *options = state->options;
    Amount now = clock_now();
    size_t done = state->round.thousandths_done;
    buffer_format(line, "stats-replay: round %u", state->rounds_done + 1);
    if (!options->budget)
        buffer_format(line, " of %u", state->rounds);
    if (state->round.kind == RERUN_REPORT)
        buffer_add_string(line, ", again with reports");
    buffer_format(line, ", %zu of %zu pairs", (size_t)state->round.pairs_done, state->pair_count);
    if (!state->rounds_done && !done)
        return;
    Amount spent = now - state->round_began;
    Amount each = state->rounds_done ? state->last_duration : spent * 1000 / (Amount)done;
    Amount left =
        (each > spent ? each - spent : 0) + each * (state->rounds - state->rounds_done - 1);
    buffer_add_string(line, ", ");
    progress_add_time_left(line, options->budget && now + left > state->round.deadline
                                     ? state->round.deadline - now
                                     : left);
}

static const char *describe_control(Replay *state)
{
    const Amount *cpu = state->round.control;
    if (!cpu[OLD])
        return NULL;
    return arena_format(
        &state->arena, "%s",
        amount_format(amount_divide(100 * AMOUNT_ONE * (cpu[NEW] - cpu[OLD]), cpu[OLD])).text);
}

/* A compile can die by chance, as when memory runs short. So those that fail run again, alone. */
static RoundResult run_twice_if_need_be(Replay *state, RerunKind kind, Error *error)
{
    Round *round = &state->round;
    Plan *plan = &state->plan;
    round->kind = kind;
    for (size_t i = 0; i < plan->pairs.count; i++) {
        plan->pairs.items[i].is_wanted = true;
        plan->pairs.items[i].cpu[OLD] = plan->pairs.items[i].cpu[NEW] = 0;
    }
    RoundResult result = round_run(round, error);
    if (result != ROUND_DONE || !count_pairs(plan, has_failed))
        return result;
    Amount memory = round->memory;
    round->memory = 0;
    round->has_control = false;
    for (size_t i = 0; i < plan->pairs.count; i++)
        plan->pairs.items[i].is_wanted = plan->pairs.items[i].failure;
    result = round_run(round, error);
    round->memory = memory;
    for (size_t i = 0; i < plan->pairs.count; i++)
        plan->pairs.items[i].is_wanted = true;
    return result;
}

/* Once a pair has good rounds enough to be judged by, this round goes and not the pair. */
static RoundResult run_plainly(Replay *state, Error *error)
{
    enum { FEWEST_GOOD_ROUNDS = 2 };
    Plan *plan = &state->plan;
    RoundResult result = run_twice_if_need_be(state, RERUN_PLAIN, error);
    /* Someone may edit or rebuild a tree while its compiles are being run. */
    if (result == ROUND_DONE)
        plan_check(plan);
    for (Pair *pair = plan->pairs.items;
         result == ROUND_DONE && pair < plan->pairs.items + plan->pairs.count; pair++) {
        if (pair->failure && !pair->left_out && state->rounds_done >= FEWEST_GOOD_ROUNDS) {
            state->obstacle =
                arena_format(&state->arena, "%s would not run again", pair_example(pair)->file);
            result = ROUND_CUT_SHORT;
        } else if (pair->failure) {
            plan_leave_out(plan, pair, pair->failed_side, pair->failure);
        }
    }
    if (result == ROUND_DONE)
        history_note(&state->histories[RERUN_PLAIN], plan, state->rounds_done);
    return result;
}

/* A pair whose report cannot be had keeps its times, and has no passes in any round. */
static RoundResult run_with_reports(Replay *state, Error *error)
{
    Plan *plan = &state->plan;
    state->round.has_control = false;
    RoundResult result = run_twice_if_need_be(state, RERUN_REPORT, error);
    for (Pair *pair = plan->pairs.items;
         result == ROUND_DONE && pair < plan->pairs.items + plan->pairs.count; pair++) {
        pair->report_failure =
            pair->failure ? "it failed when it was asked for its report" : pair->report_failure;
        if (pair->report_failure && pair_is_run(pair) &&
            !results_drop_report(&state->results, pair, state->rounds_done + 1, error))
            result = ROUND_FAILED;
    }
    if (result == ROUND_DONE)
        history_note(&state->histories[RERUN_REPORT], plan, state->rounds_done);
    return result;
}

static RoundResult play_round(Replay *state, Error *error)
{
    Round *round = &state->round;
    Results *results = &state->results;
    Progress progress = {.describe = describe_progress, .context = state};
    state->round_began = clock_now();
    state->pair_count = count_pairs(&state->plan, pair_is_run);
    round->number = results->sides[OLD].next_run;
    round->has_control = state->options->has_control;
    round->control[OLD] = round->control[NEW] = 0;
    if (!results_begin_round(results, &state->plan, error))
        return ROUND_FAILED;
    for (Side side = OLD; side < SIDE_COUNT; side++)
        round->directories[side] = results->runs[side].items[state->rounds_done];
    progress_show(&progress);
    const char *stuck = state->pair_count ? toolchains_level(&state->toolchains) : NULL;
    state->stuck = stuck ? stuck : state->stuck;
    RoundResult result = run_plainly(state, error);
    if (result == ROUND_DONE && state->rounds_done < state->report_rounds)
        result = run_with_reports(state, error);
    progress_hide(&progress);
    if (result == ROUND_DONE && !check_any_left(&state->plan, error))
        result = ROUND_FAILED;
    if (result != ROUND_DONE) {
        results_drop_round(results);
        return result;
    }
    state->rounds_done++;
    state->last_duration = clock_now() - state->round_began;
    return results_end_round(results, &state->plan, describe_control(state), error) ? ROUND_DONE
                                                                                    : ROUND_FAILED;
}

/* If this is cut short, or a pair fails, the first results stay. */
static bool mend_stalls(Replay *state, RerunKind kind, Error *error)
{
    Round *round = &state->round;
    History *history = &state->histories[kind];
    round->has_control = false;
    round->kind = kind;
    for (size_t i = 0; round->cores.count && i < history->rounds; i++) {
        if (!history_choose_stalled(history, &state->plan, i))
            continue;
        for (Side side = OLD; side < SIDE_COUNT; side++)
            round->directories[side] = kind == RERUN_PLAIN
                                           ? results_spare_run(&state->results, side)
                                           : state->results.runs[side].items[i];
        RoundResult result = round_run(round, error);
        if (result != ROUND_DONE)
            return result == ROUND_CUT_SHORT;
        if (kind == RERUN_PLAIN)
            plan_check(&state->plan);
        if (kind == RERUN_PLAIN && !results_take_spare_run(&state->results, &state->plan, i, error))
            return false;
        history_note(history, &state->plan, i);
    }
    return true;
}

/* Why a replay with a budget should stop now, or NULL. */
static const char *reason_to_stop(Replay *state)
{
    if (history_is_settled(&state->histories[RERUN_PLAIN], &state->plan))
        return "the verdict is settled";
    return state->rounds_done >= DEFAULT_ROUNDS &&
                   clock_now() + state->last_duration > state->round.deadline
               ? "the budget has no room for another"
               : NULL;
}

static bool play_rounds(Replay *state, Error *error)
{
    const ReplayOptions *options = state->options;
    const char *reason = NULL;
    while (!reason && !signals_received() && state->rounds_done < state->rounds) {
        RoundResult result = play_round(state, error);
        bool may_be_last =
            result == ROUND_DONE && (options->budget || state->rounds_done == state->rounds);
        if (result == ROUND_FAILED || (may_be_last && !(mend_stalls(state, RERUN_REPORT, error) &&
                                                        mend_stalls(state, RERUN_PLAIN, error))))
            return false;
        if (result == ROUND_CUT_SHORT)
            reason = state->obstacle ? state->obstacle : "the budget is spent";
        else if (options->budget && state->rounds_done < state->rounds)
            reason = reason_to_stop(state);
    }
    unsigned done = state->rounds_done;
    if (signals_received())
        return FAIL(error, "interrupted; %u whole round%s kept", done, done == 1 ? " is" : "s are");
    if (reason && done)
        message_print("stopped after %u round%s: %s", done, text_plural(done), reason);
    return done || FAIL(error, "the budget was spent before one round had ended; raise it, or "
                               "choose files with --only");
}

/* Only those of the compiles that were run can have changed. */
static bool capture_includes(Replay *state, Side side, Error *error)
{
    const Plan *plan = &state->plan;
    EndedCompiles compiles = {0};
    for (const Pair *pair = plan->pairs.items; pair < plan->pairs.items + plan->pairs.count; pair++)
        for (size_t i = 0; pair_is_run(pair) && i < pair->twins[side].count; i++) {
            const Recorded *recorded = &pair->twins[side].first[i];
            VECTOR_PUSH(compiles,
                        (EndedJob){recorded->place, &recorded->manifest, recorded->secrets});
        }
    bool ok = include_capture(&compiles, plan->recordings[side].root,
                              state->results.runs[side].items[0], error);
    free(compiles.items);
    return ok;
}

/* When the sources changed, passes only say where a change lies, and one report does that. A pass
 * is itself on trial otherwise, and a large build has more of each to judge by. */
static void choose_rounds(Replay *state)
{
    enum { MOST_ROUNDS_ON_A_BUDGET = 100, LARGE_SECONDS = 120 };
    const ReplayOptions *options = state->options;
    const Plan *plan = &state->plan;
    Amount cost = 0;
    for (size_t i = 0; i < plan->pairs.count; i++)
        cost += pair_is_run(&plan->pairs.items[i]) ? plan->pairs.items[i].cost / 2 : 0;
    unsigned differences = plan_differences(plan);
    bool only_explains = !differences || differences_are_of_sources(differences);
    state->rounds = options->rounds   ? options->rounds
                    : options->budget ? MOST_ROUNDS_ON_A_BUDGET
                                      : DEFAULT_ROUNDS;
    state->report_rounds = options->is_jobs_only ? 0
                           : options->rounds     ? options->rounds
                           : only_explains       ? 1
                           : options->budget || cost < LARGE_SECONDS * AMOUNT_ONE
                               ? state->rounds
                               : DEFAULT_ROUNDS - 1;
    state->round.granularity = "0";
}

static void prepare_pairs(Replay *state)
{
    Plan *plan = &state->plan;
    state->round.memory = memory_available();
    plan_check(plan);
    for (Pair *pair = plan->pairs.items; pair < plan->pairs.items + plan->pairs.count; pair++) {
        for (Side side = OLD; pair_is_run(pair) && side < SIDE_COUNT; side++)
            for (size_t i = 0; i < pair->twins[side].count; i++)
                pair->has_report |= rerun_has_report(&pair->twins[side].first[i]);
        if (pair_is_run(pair) && state->round.cores.count &&
            pair_memory(pair) > state->round.memory)
            plan_leave_out(plan, pair, NEW, "it needs more memory than is free beside its twin");
    }
}

static bool begin(Replay *state, Error *error)
{
    const ReplayOptions *options = state->options;
    Round *round = &state->round;
    system_list_cores(&round->cores);
    if (options->cores && options->cores < round->cores.count)
        round->cores.count = options->cores;
    if (!round->cores.count)
        message_print("warning: processes cannot be kept to a core here, so the sides take turns, "
                      "and the rounds are not paired");
    if (round->cores.count && !installed_file(GUEST_LIBRARY, &state->arena))
        message_print("warning: " GUEST_LIBRARY
                      " is not installed, so passes are timed by the wall "
                      "clock, and the compilers' libraries are not levelled in the page cache");
    const char *work =
        arena_format(&state->arena, "%jx-%s%s", (uintmax_t)plan_signature(&state->plan),
                     options->runs_all ? "all-" : "", options->is_jobs_only ? "jobs" : "passes");
    if (!results_open(&state->results, options->directory, options->mode, work, round->cores.count,
                      error))
        return false;
    round->scratch = state->results.scratch;
    children_adopt_orphans();
    signal(SIGCHLD, SIG_DFL);
    toolchains_survey(&state->toolchains, &state->plan, round->scratch, round->deadline);
    prepare_pairs(state);
    choose_rounds(state);
    return check_any_left(&state->plan, error);
}

bool replay(const ReplayOptions *options, int *interruption, Error *error)
{
    Replay state = {.options = options};
    state.round = (Round){.plan = &state.plan,
                          .toolchains = &state.toolchains,
                          .is_jobs_only = options->is_jobs_only,
                          .deadline = options->budget ? clock_now() + options->budget : 0};
    bool ok = plan_make(&state.plan, options->inputs, options->only, options->runs_all, error) &&
              check_any_left(&state.plan, error);
    if (ok) {
        signals_hold(NULL);
        signals_pass_to(0);
        ok = begin(&state, error) && play_rounds(&state, error) &&
             capture_includes(&state, OLD, error) && capture_includes(&state, NEW, error);
        results_close(&state.results);
        signals_restore();
    }
    *interruption = signals_received();
    list_left_out(&state.plan);
    if (state.stuck)
        message_print("warning: %s is in use or on a tmpfs, so it could not be levelled in the "
                      "page cache; that can favour one side by a few per cent",
                      state.stuck);
    free(state.round.cores.items);
    toolchains_release(&state.toolchains);
    history_release(&state.histories[RERUN_PLAIN]);
    history_release(&state.histories[RERUN_REPORT]);
    plan_release(&state.plan);
    arena_release(&state.arena);
    return ok;
}
