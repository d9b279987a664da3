#include "cli/tool.h"

#include <errno.h>
#include <stdlib.h>

#include "base/parallel.h"
#include "base/path.h"
#include "cli/program.h"
#include "store/rules.h"

enum { MOST_THREADS = 1024 };

static const Option common_options[COMMON_OPTION_COUNT] = {
    [COMMON_OUTPUT] = {.name = "output",
                       .letter = 'o',
                       .argument = "FILE",
                       .help = "write there, whole or not at all"},
    [COMMON_JOBS] = {.name = "jobs",
                     .letter = 'j',
                     .argument = "N",
                     .help = "read with N threads (default: every core)"},
    [COMMON_SELECT_STAT] = {.name = "select-stat",
                            .argument = "RE",
                            .help = "keep only what matches, as PASS or PASS.METRIC"},
    [COMMON_EXCLUDE_STAT] = {.name = "exclude-stat",
                             .argument = "RE",
                             .help = "leave out what matches"},
    [COMMON_SELECT_MODULE] = {.name = "select-module",
                              .argument = "NAME",
                              .help = "keep only this module"},
    [COMMON_EXCLUDE_TIMERS] = {.name = "exclude-timers", .help = "leave out every timer"},
    [COMMON_RULES] = {.name = "rules",
                      .argument = "FILE",
                      .help = "merge rules, directions, thresholds and gates"},
    [COMMON_ROOT] = {.name = "root", .argument = "DIR", .help = "make paths relative to DIR"},
    [COMMON_KEEP_GOING] = {.name = "keep-going", .help = "skip and list damaged files"},
};

bool invocation_patterns(Invocation *invocation, const Given *given, Patterns *patterns)
{
    for (size_t i = 0; i < given->values.count; i++)
        if (!patterns_add(patterns, given->values.items[i], &invocation->error))
            return FAIL(&invocation->error, "--%s: %s", given->option->name,
                        invocation->error.text);
    return true;
}

/* The root may be another machine's, and need not exist here. */
static bool resolve_root(Invocation *invocation)
{
    const char *root = option_text(&invocation->common[COMMON_ROOT]);
    invocation->root = root ? realpath(root, NULL) : NULL;
    if (!root || invocation->root)
        return true;
    if (*root != '/' && (!*root || root[1] != ':'))
        return FAIL(&invocation->error, "--root %s: %s", root, strerror(errno));
    Buffer normal = {0};
    path_relative(&normal, text_of(root), NULL);
    invocation->root = normal.bytes;
    return true;
}

static bool apply_common_options(Invocation *invocation)
{
    const Given *given = invocation->common;
    Policy *policy = &invocation->policy;
    for (size_t i = 0; i < given[COMMON_SELECT_MODULE].values.count; i++)
        VECTOR_PUSH(policy->modules, given[COMMON_SELECT_MODULE].values.items[i]);
    for (size_t i = 0; i < given[COMMON_RULES].values.count; i++)
        if (!rules_read(given[COMMON_RULES].values.items[i], policy, &invocation->error))
            return false;
    policy->excludes_timers = option_text(&given[COMMON_EXCLUDE_TIMERS]);
    invocation->load = (LoadOptions){.threads = parallel_cores(),
                                     .keeps_going = option_text(&given[COMMON_KEEP_GOING]),
                                     .shows_progress = true};
    return option_number(&given[COMMON_JOBS], 1, MOST_THREADS, &invocation->load.threads,
                         &invocation->error) &&
           invocation_patterns(invocation, &given[COMMON_SELECT_STAT], &policy->selected) &&
           invocation_patterns(invocation, &given[COMMON_EXCLUDE_STAT], &policy->excluded) &&
           resolve_root(invocation);
}

/* A misspelt rule would otherwise leave its threshold or gate off, unnoticed. */
static void warn_of_idle_rules(const Invocation *invocation)
{
    size_t count = registry_series_count(invocation->registry);
    const Series *const *all = registry_all_series(invocation->registry);
    for (size_t i = 0; count && i < invocation->policy.rules.count; i++) {
        const Rule *rule = &invocation->policy.rules.items[i];
        size_t id = 0;
        while (id < count && (*all[id]->entity || !rule_matches(rule, all[id]->measure)))
            id++;
        if (id == count)
            message_print("warning: %s:%zu: the rule '%s' matches nothing; patterns are searched "
                          "in PASS and in PASS.METRIC",
                          rule->path, rule->line, pattern_expression(rule->pattern));
    }
}

static int run_tool(CommandLine *line)
{
    const Tool *tool = line->context;
    Invocation invocation = {.common = line->common,
                             .own = line->given,
                             .operands = line->operands,
                             .operand_count = line->operand_count,
                             .command = line->command,
                             .only_checks = line->only_checks};
    invocation.registry = registry_new(&invocation.policy);
    int status = apply_common_options(&invocation) ? tool->run(&invocation) : STATUS_TROUBLE;
    if (status != STATUS_TROUBLE)
        warn_of_idle_rules(&invocation);
    line->error = invocation.error;
    registry_free(invocation.registry);
    policy_release(&invocation.policy);
    free(invocation.root);
    return status;
}

int tool_main(const Tool *tool, int argc, char **argv)
{
    static char output_buffer[64 * 1024];
    setvbuf(stdout, output_buffer, _IOFBF, sizeof output_buffer);
    const Program program = {.name = tool->name,
                             .synopsis = tool->synopsis,
                             .statuses = tool->statuses,
                             .options = tool->options,
                             .option_count = tool->option_count,
                             .common = {common_options, COMMON_OPTION_COUNT},
                             .takes_command = tool->takes_command,
                             .survives_failed_writes = true,
                             .can_only_check = tool->can_only_check,
                             .run = run_tool,
                             .context = tool};
    return program_main(&program, argc, argv);
}

bool invocation_load(Invocation *invocation, Build *build, const char *const *paths, size_t count,
                     bool are_runs)
{
    Inputs inputs = {paths, count, are_runs, invocation->root};
    return build_load(build, &inputs, &invocation->load, &invocation->error);
}

bool invocation_settle(Invocation *invocation, Repetitions *repetitions, Build *build,
                       unsigned divide_by)
{
    *repetitions = (Repetitions){0};
    if (build->is_summary && divide_by > 1)
        return FAIL(&invocation->error, "a summary is averaged already; leave out --divide-by");
    if (!repetitions_settle(repetitions, build, divide_by, &invocation->error))
        return false;
    for (size_t i = 0; i < repetitions->gaps.count; i++) {
        const Gap *gap = &repetitions->gaps.items[i];
        if (!gap->job->is_reported)
            message_about_work(gap->job->module, gap->job->file, gap->reason, gap->job->note);
    }
    for (size_t i = 0; i < build->jobs.count; i++)
        if (build->jobs.items[i].is_counted)
            return true;
    return FAIL(&invocation->error, "no data: %s",
                repetitions->runs.count ? "no job ran in every repetition"
                                        : "no repetition is complete");
}

bool invocation_keys(Invocation *invocation, const Given *by, Keys *keys)
{
    const char *list = option_text(by);
    return !list || keys_parse(list, keys, &invocation->error) ||
           FAIL(&invocation->error, "--by: %s", invocation->error.text);
}

void message_about_work(const char *module, const char *file, const char *reason,
                        const char *detail)
{
    const char *parts[] = {module, file, reason, detail};
    Buffer line = {0};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        if (parts[i] && *parts[i] && !string_is(parts[i], "."))
            buffer_format(&line, ": %s", parts[i]);
    message_print("warning%s", buffer_string(&line));
    buffer_release(&line);
}
