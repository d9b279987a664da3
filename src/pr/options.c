#include "pr/options.h"

enum { DEFAULT_REPEATS = 3, MOST_REPEATS = 999999 };

/* Those from OPTION_ROUNDS to OPTION_JOBS are stats-replay's, and those from OPTION_THRESHOLD to
 * OPTION_RULES are stats-compare's. */
enum {
    OPTION_NO_SUBMODULES,
    OPTION_KEEP,
    OPTION_CONFIG,
    OPTION_PREPARE,
    OPTION_TOOLCHAIN,
    OPTION_WORKLOAD,
    OPTION_ROUNDS,
    OPTION_BUDGET,
    OPTION_CONTROL,
    OPTION_ALL,
    OPTION_JOBS,
    OPTION_NO_REPLAY,
    OPTION_REPEAT,
    OPTION_STEADY,
    OPTION_THRESHOLD,
    OPTION_GROWTH,
    OPTION_GATE,
    OPTION_RULES,
    OPTION_COMPARE_OPTION,
    OPTION_COLLECT_OPTION,
    OPTION_REPLAY_OPTION,
    OPTION_FETCH,
    OPTION_PUSH,
    OPTION_COUNT
};

static const Option options[OPTION_COUNT] = {
    [OPTION_NO_SUBMODULES] = {.name = "no-submodules", .help = "do not check out submodules"},
    [OPTION_KEEP] = {.name = "keep", .help = "leave the checkouts in place"},
    [OPTION_CONFIG] = {.name = "config",
                       .argument = "NAME=FLAGS",
                       .help = "a configuration: add FLAGS to every compile"},
    [OPTION_PREPARE] = {.name = "prepare",
                        .argument = "CMD",
                        .help = "run this shell command, unmeasured, before BUILD"},
    [OPTION_TOOLCHAIN] = {.name = "toolchain",
                          .argument = "CMD",
                          .help = "build each revision as a compiler, and print its path"},
    [OPTION_WORKLOAD] = {.name = "workload",
                         .argument = "DIR",
                         .help = "what that compiler builds (default: the base)"},
    [OPTION_ROUNDS] = {.name = "rounds",
                       .argument = "N",
                       .help = "replay the compiles in pairs N times (default 3)"},
    [OPTION_BUDGET] = {.name = "budget",
                       .argument = "DURATION",
                       .help = "replay until then, or until the verdict is settled"},
    [OPTION_CONTROL] = {.name = "control", .help = "also pair the base with itself"},
    [OPTION_ALL] = {.name = "all", .help = "replay identical compiles too"},
    [OPTION_JOBS] = {.name = "jobs",
                     .letter = 'j',
                     .argument = "N",
                     .help = "replay on N cores (default: every core)"},
    [OPTION_NO_REPLAY] = {.name = "no-replay", .help = "repeat the whole builds instead"},
    [OPTION_REPEAT] = {.name = "repeat",
                       .argument = "N",
                       .help = "how often to do that (default 3)"},
    [OPTION_STEADY] = {.name = "steady", .help = "leave out the work that Swift's jobs race for"},
    [OPTION_THRESHOLD] = {.name = "threshold",
                          .argument = "PCT",
                          .help = "report changes over PCT per cent (default 1)"},
    [OPTION_GROWTH] = {.name = "growth",
                       .argument = "PCT|off",
                       .help = "how much more than its source a build may grow (default 5)"},
    [OPTION_GATE] = {.name = "gate",
                     .argument = "RE",
                     .help = "let only matching rows decide the exit status"},
    [OPTION_RULES] = {.name = "rules",
                      .argument = "FILE",
                      .help = "merge rules, directions, thresholds and gates"},
    [OPTION_COMPARE_OPTION] = {.name = "compare-option",
                               .argument = "OPT",
                               .help = "another option for stats-compare, as --NAME=VALUE"},
    [OPTION_COLLECT_OPTION] = {.name = "collect-option",
                               .argument = "OPT",
                               .help = "one for stats-collect"},
    [OPTION_REPLAY_OPTION] = {.name = "replay-option",
                              .argument = "OPT",
                              .help = "one for stats-replay"},
    [OPTION_FETCH] = {.name = "fetch",
                      .argument = "REMOTE",
                      .help = "first fetch the history from there"},
    [OPTION_PUSH] = {.name = "push",
                     .argument = "REMOTE",
                     .help = "push the history there at the end"},
};

const OptionTable request_options = {options, OPTION_COUNT};

/* Adds the options from `first` to `last` as they were given, and then each of the `others`. */
static void pass_on(const Given *first, const Given *last, const Given *others, Words *words,
                    Arena *arena)
{
    for (const Given *given = first; given <= last; given++)
        for (size_t i = 0; i < given->values.count; i++)
            VECTOR_PUSH(*words,
                        arena_format(arena, "--%s%s%s", given->option->name,
                                     given->option->argument ? "=" : "", given->values.items[i]));
    for (size_t i = 0; i < others->values.count; i++)
        VECTOR_PUSH(*words, others->values.items[i]);
}

static bool check_not_empty(CommandLine *line)
{
    for (const Given *given = line->given; given < line->shared + OPTION_COUNT; given++)
        for (size_t i = 0; given->option->argument && i < given->values.count; i++)
            if (!*given->values.items[i])
                return FAIL(&line->error, "--%s needs an argument", given->option->name);
    return true;
}

bool request_read(Request *request, CommandLine *line)
{
    const Given *given = line->shared;
    Recipe *recipe = &request->recipe;
    request->keeps = option_text(&given[OPTION_KEEP]);
    request->fetch_remote = option_text(&given[OPTION_FETCH]);
    request->push_remote = option_text(&given[OPTION_PUSH]);
    *recipe = (Recipe){.build = (const char *const *)line->command,
                       .prepare = option_text(&given[OPTION_PREPARE]),
                       .toolchain = option_text(&given[OPTION_TOOLCHAIN]),
                       .workload = option_text(&given[OPTION_WORKLOAD]),
                       .wants_submodules = !option_text(&given[OPTION_NO_SUBMODULES]),
                       .replays = !option_text(&given[OPTION_NO_REPLAY]),
                       .repeats = DEFAULT_REPEATS};
    pass_on(&given[OPTION_STEADY], &given[OPTION_STEADY], &given[OPTION_COLLECT_OPTION],
            &recipe->collect_options, &request->arena);
    pass_on(&given[OPTION_ROUNDS], &given[OPTION_JOBS], &given[OPTION_REPLAY_OPTION],
            &recipe->replay_options, &request->arena);
    pass_on(&given[OPTION_THRESHOLD], &given[OPTION_RULES], &given[OPTION_COMPARE_OPTION],
            &request->compare_options, &request->arena);
    bool ok = check_not_empty(line) &&
              option_number(&given[OPTION_REPEAT], 1, MOST_REPEATS, &recipe->repeats, &line->error);
    for (size_t i = 0; ok && i < given[OPTION_CONFIG].values.count; i++)
        ok = request_add_config(request, given[OPTION_CONFIG].values.items[i], &line->error);
    return ok;
}

const Given *request_option(const CommandLine *line, const char *name)
{
    const Given *given = line->shared;
    while (!string_is(given->option->name, name))
        given++;
    return given;
}
