#include "replay/replay.h"

#include <stdlib.h>

#include "guest/guest.h"
#include "launch/child.h"
#include "replay/round.h"
#include "replay/settled.h"
#include "replay/stalls.h"
#include "run/installed.h"
#include "run/progress.h"
#include "run/signals.h"

enum { MOST_LISTED = 20 };

typedef struct {
    const ReplayOptions *options;
    Plan plan;
    Results results;
    Toolchains toolchains;
    Round round;
    History history;
    unsigned rounds_done;
    size_t pair_count;
    /* A file of a compiler that could not be levelled in the page cache. */
    const char *stuck;
    Amount round_began, last_duration;
    Arena arena;
} Replay;

static size_t count_replayed(const Plan *plan, bool needs_both_sides)
{
    size_t count = 0;
    for (const Pair *pair = plan->pairs.items; pair < plan->pairs.items + plan->pairs.count; pair++)
        count += !pair->left_out &&
                 (!needs_both_sides || (pair->twins[OLD].count && pair->twins[NEW].count));
    return count;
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
    return count_replayed(plan, true) ||
           FAIL(error, count_replayed(plan, false) == plan->pairs.count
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
        buffer_format(line, " of %u", options->rounds);
    buffer_format(line, ", %zu of %zu pairs", (size_t)state->round.pairs_done, state->pair_count);
    if (!state->rounds_done && !done)
        return;
    Amount spent = now - state->round_began;
    Amount each = state->rounds_done ? state->last_duration : spent * 1000 / (Amount)done;
    Amount left =
        (each > spent ? each - spent : 0) + each * (options->rounds - state->rounds_done - 1);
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

/* Someone may edit or rebuild a tree while its compiles are being run. */
static RoundResult run_and_check(Replay *state, Error *error)
{
    RoundResult result = round_run(&state->round, error);
    if (result == ROUND_DONE)
        plan_check(&state->plan);
    return result;
}

static RoundResult play_round(Replay *state, Error *error)
{
    Round *round = &state->round;
    Results *results = &state->results;
    Progress progress = {.describe = describe_progress, .context = state};
    state->round_began = clock_now();
    state->pair_count = count_replayed(&state->plan, false);
    round->number = results->sides[OLD].next_run;
    round->has_control = state->options->has_control;
    for (size_t i = 0; i < state->plan.pairs.count; i++)
        state->plan.pairs.items[i].is_wanted = true;
    if (!results_begin_round(results, &state->plan, error))
        return ROUND_FAILED;
    for (Side side = OLD; side < SIDE_COUNT; side++)
        round->directories[side] = results->runs[side].items[state->rounds_done];
    progress_show(&progress);
    const char *stuck = toolchains_level(&state->toolchains);
    state->stuck = stuck ? stuck : state->stuck;
    RoundResult result = run_and_check(state, error);
    progress_hide(&progress);
    if (result == ROUND_DONE && !check_any_left(&state->plan, error))
        result = ROUND_FAILED;
    if (result != ROUND_DONE) {
        results_drop_round(results);
        return result;
    }
    history_note(&state->history, &state->plan, state->rounds_done++);
    state->last_duration = clock_now() - state->round_began;
    return results_end_round(results, &state->plan, describe_control(state), error) ? ROUND_DONE
                                                                                    : ROUND_FAILED;
}

/* If this is cut short, the first results stay. */
static bool mend_stalls(Replay *state, Error *error)
{
    Round *round = &state->round;
    round->has_control = false;
    for (size_t i = 0; round->cores.count && i < state->rounds_done; i++) {
        if (!history_choose_stalled(&state->history, &state->plan, i))
            continue;
        for (Side side = OLD; side < SIDE_COUNT; side++)
            round->directories[side] = results_spare_run(&state->results, side);
        RoundResult result = run_and_check(state, error);
        if (result != ROUND_DONE)
            return result == ROUND_CUT_SHORT;
        if (!results_take_spare_run(&state->results, &state->plan, i, error))
            return false;
        history_note(&state->history, &state->plan, i);
    }
    return true;
}

/* Why a replay with a budget should stop now, or NULL. */
static const char *reason_to_stop(Replay *state)
{
    const Collection *sides = state->results.sides;
    if (verdict_is_settled((const char *[]){sides[OLD].path, sides[NEW].path},
                           sides[OLD].next_run - 1))
        return "the verdict is settled";
    return clock_now() + state->last_duration > state->round.deadline
               ? "the budget has no room for another"
               : NULL;
}

static bool play_rounds(Replay *state, Error *error)
{
    const ReplayOptions *options = state->options;
    const char *reason = NULL;
    while (!reason && !signals_received() && state->rounds_done < options->rounds) {
        RoundResult result = play_round(state, error);
        bool may_be_last =
            result == ROUND_DONE && (options->budget || state->rounds_done == options->rounds);
        if (result == ROUND_FAILED || (may_be_last && !mend_stalls(state, error)))
            return false;
        if (result == ROUND_CUT_SHORT)
            reason = "the budget is spent";
        else if (options->budget && state->rounds_done < options->rounds)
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
        arena_format(&state->arena, "%jx-%s", (uintmax_t)plan_signature(&state->plan),
                     options->is_jobs_only ? "jobs" : "passes");
    if (!results_open(&state->results, options->directory, options->mode, work, round->cores.count,
                      error))
        return false;
    round->scratch = state->results.scratch;
    children_adopt_orphans();
    signal(SIGCHLD, SIG_DFL);
    toolchains_survey(&state->toolchains, &state->plan, round->scratch, round->deadline);
    return check_any_left(&state->plan, error);
}

bool replay(const ReplayOptions *options, int *interruption, Error *error)
{
    Replay state = {.options = options};
    state.round = (Round){.plan = &state.plan,
                          .toolchains = &state.toolchains,
                          .is_jobs_only = options->is_jobs_only,
                          .deadline = options->budget ? clock_now() + options->budget : 0};
    bool ok = plan_make(&state.plan, options->inputs, options->only, error) &&
              check_any_left(&state.plan, error);
    if (ok) {
        signals_hold(NULL);
        signals_pass_to(0);
        ok = begin(&state, error) && play_rounds(&state, error);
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
    history_release(&state.history);
    plan_release(&state.plan);
    arena_release(&state.arena);
    return ok;
}
