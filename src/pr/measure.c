#include "pr/measure.h"

#include <stdlib.h>

#include "model/manifest.h"
#include "model/stored.h"
#include "pr/blame.h"
#include "pr/health.h"
#include "process/signals.h"
#include "wrap/census.h"

typedef struct {
    const Bench *bench;
    const Config *config;
    const char *area, *prefix;
    Measured *measured;
    Arena *arena;
    Error *error;
} Campaign;

const char *config_prefix(const Config *config, Arena *arena)
{
    return *config->name ? arena_format(arena, "%s: ", config->name) : "";
}

bool measure_will_replay(const Bench *bench)
{
    return bench->recipe->replays && bench->siblings.replay;
}

static Command replay_command(const Bench *bench, const char *output,
                              const char *const inputs[SIDE_COUNT])
{
    Command command = {0};
    COMMAND_ADD(&command, bench->siblings.replay, "-o", output, inputs[OLD], inputs[NEW]);
    command_add_words(&command, &bench->recipe->replay_options);
    return command;
}

bool measure_check_options(const Bench *bench, const Config *config, Error *error)
{
    Attempt attempt = {.collection = bench->data,
                       .flags = config->flags,
                       .is_jobs_only = measure_will_replay(bench)};
    Command command = attempt_collect_command(&attempt, bench);
    if (!sibling_check(&command, bench->runner, error))
        return false;
    if (!measure_will_replay(bench)) {
        if (bench->recipe->replays)
            message_print(
                "paired replay needs Linux and stats-replay; repeating the whole builds instead");
        return true;
    }
    command = replay_command(bench, bench->data, side_names);
    return sibling_check(&command, bench->runner, error);
}

Ending measure_build_toolchains(Bench *bench, Error *error)
{
    for (Side side = OLD; bench->recipe->toolchain && side < SIDE_COUNT; side++) {
        Attempt attempt = {.side = side,
                           .last_step = STEP_TOOLCHAIN,
                           .area = "toolchain",
                           .name = side_names[side]};
        message_print("building the %s's compiler", side_role(side));
        Ending ending = blame_attempt(&attempt, bench, error);
        if (ending != ENDING_DONE)
            return ending;
        bench->compilers[side] = attempt.compiler;
    }
    return ENDING_DONE;
}

static Ending build_side(const Campaign *campaign, Side side, unsigned repetition)
{
    const Bench *bench = campaign->bench;
    /* The replay gives the passes, so this build need not pay for them. */
    bool is_for_replay = measure_will_replay(bench) && repetition == 1;
    Attempt attempt = {.side = side,
                       .last_step = STEP_BUILD,
                       .area = campaign->area,
                       .name = side_names[side],
                       .collection = campaign->measured->sides[side],
                       .flags = campaign->config->flags,
                       .is_jobs_only = is_for_replay};
    message_print("%sbuilding %sthe %s%s", campaign->prefix,
                  bench->recipe->toolchain ? "with " : "", side_role(side),
                  is_for_replay ? ""
                                : arena_format(campaign->arena, ", %u of %u", repetition,
                                               bench->recipe->repeats));
    Ending ending = blame_attempt(&attempt, bench, campaign->error);
    if (ending != ENDING_FAILED || attempt.step != STEP_BUILD)
        return ending;
    campaign->measured->head_failure =
        arena_format(campaign->arena, "%s%s", campaign->prefix, campaign->error->text);
    return ENDING_DONE;
}

/* Each side goes first in turn, so that a drift in the machine's speed falls on both. */
static Ending build_both(const Campaign *campaign, unsigned repetition)
{
    Side first = repetition % 2 ? OLD : NEW;
    Ending ending = build_side(campaign, first, repetition);
    return ending == ENDING_DONE ? build_side(campaign, first == OLD ? NEW : OLD, repetition)
                                 : ending;
}

/* A precise figure for less than half of the jobs is worth less than a rough one for all. */
static bool has_most_jobs(const char *run, Measured *measured)
{
    Words places = {0};
    Arena arena = {0};
    size_t left_out = 0;
    size_t timed = 0;
    run_list_jobs(run, &places, &arena);
    for (size_t i = 0; i < places.count; i++) {
        Manifest manifest;
        Error ignored;
        Arena strings = {0};
        if (manifest_read(places.items[i], &manifest, &strings, &ignored)) {
            left_out += manifest.left_out != NULL;
            timed += !manifest.left_out && manifest.metrics[JOB_METRIC_CPU] != AMOUNT_ABSENT;
        }
        manifest_release(&manifest);
        arena_release(&strings);
    }
    free(places.items);
    arena_release(&arena);
    measured->is_incomplete = left_out;
    return left_out <= timed;
}

static void name_sides(Measured *measured, const char *directory, Arena *arena)
{
    for (Side side = OLD; side < SIDE_COUNT; side++)
        measured->sides[side] = arena_format(arena, "%s/%s", directory, side_names[side]);
}

Ending measure_replay(const Bench *bench, const char *output, Measured *measured, Error *error)
{
    Arena *arena = &bench->runner->arena;
    Command command = replay_command(bench, output, measured->sides);
    Health health;
    health_begin(&health, bench->workspace->path, bench->data);
    command.watch = health_sample;
    command.context = &health;
    bool has_replayed = command_run(&command, bench->runner);
    if (signals_received() || health.shortage || (!has_replayed && runner_is_late(bench->runner))) {
        error_format(error, "the replay was cut short: %s",
                     health.shortage ? health.shortage : "interrupted");
        return ENDING_TROUBLE;
    }
    if (!has_replayed ||
        !has_most_jobs(arena_format(arena, "%s/%s/" RUN_PREFIX "1", output, side_names[OLD]),
                       measured))
        return ENDING_FAILED;
    measured->is_replayed = true;
    name_sides(measured, output, arena);
    return ENDING_DONE;
}

static Ending replay_pairs(const Campaign *campaign)
{
    const Bench *bench = campaign->bench;
    const char *output = arena_format(campaign->arena, "%s/%s/replay", bench->data, campaign->area);
    message_print("%sreplaying the compiles in pairs", campaign->prefix);
    Ending ending = measure_replay(bench, output, campaign->measured, campaign->error);
    if (ending == ENDING_FAILED)
        message_print(TOO_LITTLE_REPLAYED);
    return ending;
}

static Ending run_campaign(const Campaign *campaign)
{
    const Bench *bench = campaign->bench;
    for (unsigned repetition = 1; repetition <= bench->recipe->repeats; repetition++) {
        Ending ending = build_both(campaign, repetition);
        if (ending != ENDING_DONE || campaign->measured->head_failure)
            return ending;
        if (repetition == 1 && measure_will_replay(bench) &&
            (ending = replay_pairs(campaign)) != ENDING_FAILED)
            return ending;
    }
    return ENDING_DONE;
}

Ending measure_config(const Bench *bench, const Config *config, size_t number, Measured *measured,
                      Error *error)
{
    Arena *arena = &bench->runner->arena;
    const Campaign campaign = {.bench = bench,
                               .config = config,
                               .area = arena_format(arena, "%zu", number),
                               .prefix = config_prefix(config, arena),
                               .measured = measured,
                               .arena = arena,
                               .error = error};
    *measured = (Measured){0};
    name_sides(measured, arena_format(arena, "%s/%s", bench->data, campaign.area), arena);
    Ending ending = run_campaign(&campaign);
    if (!bench->workspace->is_kept)
        tree_remove_by_force(arena_format(arena, "%s/%s", bench->workspace->path, campaign.area));
    return ending;
}
