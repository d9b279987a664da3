/* stats-export: a build in the format of another tool. */
#include <stdlib.h>
#include <unistd.h>

#include "base/output.h"
#include "cli/tool.h"
#include "merge/group.h"
#include "model/stored.h"
#include "write/chrome_trace.h"
#include "write/folded.h"
#include "write/lnt.h"

enum {
    OPTION_FORMAT,
    OPTION_RUNS,
    OPTION_DIVIDE_BY,
    OPTION_MACHINE,
    OPTION_ORDER,
    OPTION_BY,
    OPTION_FIELD,
    OPTION_MACHINE_INFO,
    OPTION_RUN_INFO,
    OPTION_METRIC,
    OPTION_COUNT
};

/* One run of the tool. */
typedef struct {
    Invocation *invocation;
    const Given *own;
    Error *error;
    unsigned divide_by;
    Build build;
    Repetitions repetitions;
    Output output;
} Export;

static bool load(Export *export, Registry *registry)
{
    static const char *const standard_input[] = {"-"};
    Invocation *invocation = export->invocation;
    size_t count = invocation->operand_count;
    invocation->load.refuses_run_directories = option_text(&export->own[OPTION_DIVIDE_BY]);
    build_init(&export->build, registry);
    return invocation_load(invocation, &export->build,
                           count ? invocation->operands : standard_input, count ? count : 1,
                           option_text(&export->own[OPTION_RUNS]));
}

static bool load_and_settle(Export *export)
{
    return load(export, export->invocation->registry) &&
           builds_check_selection(&export->build, 1, export->error) &&
           invocation_settle(export->invocation, &export->repetitions, &export->build,
                             export->divide_by);
}

static bool open_output(Export *export)
{
    return output_open(&export->output, option_text(&export->invocation->common[COMMON_OUTPUT]),
                       export->error);
}

/* Makes repetitions of the jobs that --divide-by tells apart. */
static bool divide_jobs(Export *export)
{
    Jobs *jobs = &export->build.jobs;
    if (export->divide_by == 1)
        return true;
    if (!repetitions_settle(&export->repetitions, &export->build, export->divide_by, export->error))
        return false;
    if (export->repetitions.divisor > 1)
        return FAIL(export->error,
                    "the repetitions cannot be told apart unless every job has a start and occurs "
                    "a multiple of %u times; leave out --divide-by",
                    export->divide_by);
    for (size_t i = 0; i < jobs->count; i++)
        jobs->items[i].run = jobs->items[i].sample + 1;
    return true;
}

static bool write_trace(Export *export, const EventLog *log)
{
    Schedule schedule;
    bool ok = schedule_init(&schedule, &export->build, log, export->error) && open_output(export);
    if (ok && !chrome_trace_write(export->output.stream, &schedule, export->error)) {
        output_discard(&export->output);
        ok = false;
    }
    schedule_release(&schedule);
    return ok && output_commit(&export->output, export->error);
}

static bool export_trace(Export *export)
{
    Invocation *invocation = export->invocation;
    /* A selection of stats chooses among passes, and must not take a job's own times away. */
    Policy every_stat = {0};
    memcpy(&every_stat.modules, &invocation->policy.modules, sizeof every_stat.modules);
    Registry *registry = registry_new(&every_stat);
    EventLog log;
    event_log_init(&log, invocation->registry);
    invocation->load.events = &log;
    bool ok =
        load(export, registry) && registry_check(log.selection, export->error) &&
        event_log_check_selection(&log, export->error) &&
        (!every_stat.modules.count || builds_check_selection(&export->build, 1, export->error)) &&
        schedule_pair_companions(&export->build, &log, export->error) && divide_jobs(export) &&
        write_trace(export, &log);
    invocation->load.events = NULL;
    event_log_release(&log);
    registry_free(registry);
    return ok;
}

static bool read_lnt_options(Export *export, LntRun *run)
{
    static const struct {
        int option;
        bool (*apply)(LntRun *run, const char *assignment, Error *error);
    } lists[] = {{OPTION_FIELD, lnt_set_field},
                 {OPTION_MACHINE_INFO, lnt_add_machine_info},
                 {OPTION_RUN_INFO, lnt_add_run_info}};
    run->machine = option_text(&export->own[OPTION_MACHINE]);
    run->order = option_text(&export->own[OPTION_ORDER]);
    if (!run->machine || !*run->machine || !run->order || !*run->order)
        return FAIL(export->error, "LNT files a report under a machine and a revision; give "
                                   "--machine NAME and --order REVISION");
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        const Given *given = &export->own[lists[i].option];
        for (size_t j = 0; j < given->values.count; j++)
            if (!lists[i].apply(run, given->values.items[j], export->error))
                return FAIL(export->error, "--%s: %s", given->option->name, export->error->text);
    }
    return true;
}

/* A summary keeps the keys that it has. */
static bool choose_keys(Export *export, Keys *keys)
{
    if (export->build.is_summary && option_text(&export->own[OPTION_BY]))
        return FAIL(export->error, "a summary is merged already; leave out --by");
    if (export->build.is_summary)
        *keys = export->build.summary_keys;
    return !keys_have(keys, KEY_RUN) ||
           FAIL(export->error, "LNT takes repetitions as samples, so run cannot be a key");
}

static bool export_lnt(Export *export)
{
    LntRun run;
    lnt_run_init(&run);
    Table table = {0};
    Query query = {.keys = {{KEY_MODULE, KEY_PASS}, 2}, .counts_gaps = true};
    bool ok = read_lnt_options(export, &run) &&
              invocation_keys(export->invocation, &export->own[OPTION_BY], &query.keys);
    export->invocation->load.wants_details = keys_have(&query.keys, KEY_ENTITY);
    ok = ok && load_and_settle(export) && choose_keys(export, &query.keys) &&
         group_jobs(&export->repetitions, &query, &table, export->error) &&
         lnt_check(&run, &table, export->error) &&
         build_period(&export->build, &run.start, &run.end, export->error) && open_output(export);
    if (ok)
        lnt_write(export->output.stream, &run, &table);
    table_release(&table);
    lnt_run_release(&run);
    return ok && output_commit(&export->output, export->error);
}

static bool export_folded(Export *export)
{
    Tree tree = {0};
    export->invocation->load.wants_details = true;
    bool ok = load_and_settle(export) &&
              tree_build(&tree, &export->repetitions, 1,
                         &(TreeRequest){.metric = option_text(&export->own[OPTION_METRIC])},
                         export->error) &&
              folded_check(&tree, &export->repetitions, export->error) && open_output(export);
    if (ok)
        folded_write(export->output.stream, &tree);
    tree_release(&tree);
    return ok && output_commit(&export->output, export->error);
}

typedef struct {
    const char *name;
    bool (*run)(Export *export);
    /* The options from `first_option` up to `end_option` are for this format alone. */
    int first_option, end_option;
} ExportFormat;

static const ExportFormat formats[] = {
    {"trace", export_trace, OPTION_COUNT, OPTION_COUNT},
    {"lnt", export_lnt, OPTION_MACHINE, OPTION_METRIC},
    {"folded", export_folded, OPTION_METRIC, OPTION_COUNT},
};

static const Option options[OPTION_COUNT] = {
    [OPTION_FORMAT] = {.name = "format",
                       .argument = "FORMAT",
                       .help = "",
                       .choices = CHOICES(formats)},
    [OPTION_RUNS] = {.name = "runs", .help = "each INPUT is one repetition"},
    [OPTION_DIVIDE_BY] = {.name = "divide-by",
                          .argument = "N",
                          .help = "N repetitions were written into one directory"},
    [OPTION_MACHINE] = {.name = "machine",
                        .argument = "NAME",
                        .help = "lnt: the machine (required)"},
    [OPTION_ORDER] = {.name = "order",
                      .argument = "REVISION",
                      .help = "lnt: the run's place in the history (required)"},
    [OPTION_BY] = {.name = "by",
                   .argument = "KEYS",
                   .help = "lnt: of module,file,pass,entity (default module,pass)"},
    [OPTION_FIELD] = {.name = "field",
                      .argument = "KIND=NAME",
                      .help = "lnt: the suite's field for a kind of value"},
    [OPTION_MACHINE_INFO] = {.name = "machine-info",
                             .argument = "KEY=VALUE",
                             .help = "lnt: a fact about the machine"},
    [OPTION_RUN_INFO] = {.name = "run-info",
                         .argument = "KEY=VALUE",
                         .help = "lnt: a fact about the run"},
    [OPTION_METRIC] = {.name = "metric",
                       .argument = "NAME",
                       .help = "folded: what the stacks cost (default: time, if it is there)"},
};

static bool check_usage(Export *export, const ExportFormat *chosen)
{
    const Given *own = export->own;
    for (const ExportFormat *other = formats; other < formats + COUNT_OF(formats); other++)
        for (int i = other->first_option; other != chosen && i < other->end_option; i++)
            if (option_text(&own[i]))
                return FAIL(export->error, "--%s is for --format %s", options[i].name, other->name);
    if (option_text(&own[OPTION_RUNS]) && option_text(&own[OPTION_DIVIDE_BY]))
        return FAIL(export->error, "give --runs or --divide-by, not both");
    if (!export->invocation->operand_count && isatty(STDIN_FILENO))
        return FAIL(export->error, "give an INPUT; see --help");
    return option_number(&own[OPTION_DIVIDE_BY], 1, MOST_RUNS, &export->divide_by, export->error);
}

static int run(Invocation *invocation)
{
    Export export = {invocation, invocation->own, &invocation->error, .divide_by = 1};
    const ExportFormat *format = option_choice(&export.own[OPTION_FORMAT]);
    bool ok = check_usage(&export, format) && format->run(&export);
    repetitions_release(&export.repetitions);
    build_release(&export.build);
    return ok ? STATUS_OK : STATUS_TROUBLE;
}

int main(int argc, char **argv)
{
    static const Tool tool = {
        .name = "stats-export",
        .synopsis =
            "Usage: stats-export --format FORMAT [OPTION]... [INPUT]...\n"
            "Write a build as a Chrome trace for Perfetto, a report for an LNT server, or folded\n"
            "stacks for a flame graph. A trace needs the build's directory.\n",
        .statuses = "Exit status: 0 done, 2 trouble.\n",
        .options = options,
        .option_count = OPTION_COUNT,
        .run = run,
    };
    return tool_main(&tool, argc, argv);
}
