/* stats-collect: stats files in, records out; or a build in, a directory of stats out. */
#include <limits.h>
#include <signal.h>

#include "base/output.h"
#include "cli/tool.h"
#include "model/stored.h"
#include "store/records_write.h"
#include "wrap/wrap.h"

/* Those from OPTION_REPEAT on are for wrapping a build. */
enum {
    OPTION_RUNS,
    OPTION_REPEAT,
    OPTION_WARMUP,
    OPTION_PREPARE,
    OPTION_FLAGS,
    OPTION_COMPILER,
    OPTION_MEASURE,
    OPTION_GRANULARITY,
    OPTION_JOBS_ONLY,
    OPTION_NO_CATCH,
    OPTION_STEADY,
    OPTION_OXCAML,
    OPTION_PERF,
    OPTION_PERF_FLAGS,
    OPTION_APPEND,
    OPTION_REPLACE,
    OPTION_COUNT
};

static const Option options[OPTION_COUNT] = {
    [OPTION_RUNS] = {.name = "runs", .help = "each INPUT is one repetition"},
    [OPTION_REPEAT] = {.name = "repeat",
                       .argument = "N",
                       .help = "run the build N times (default 1)"},
    [OPTION_WARMUP] = {.name = "warmup",
                       .argument = "N",
                       .help = "first run it N times without keeping stats"},
    [OPTION_PREPARE] = {.name = "prepare",
                        .argument = "CMD",
                        .help = "run this shell command before every build"},
    [OPTION_FLAGS] = {.name = "flags",
                      .argument = "FLAGS",
                      .help = "add these to every compile; or LANGUAGE=FLAGS"},
    [OPTION_COMPILER] = {.name = "compiler",
                         .argument = "PATH",
                         .help = "compile with this in place of the build's own"},
    [OPTION_MEASURE] = {.name = "measure",
                        .argument = "PATH",
                        .help = "measure only this compiler, whatever its name"},
    [OPTION_GRANULARITY] = {.name = "granularity",
                            .argument = "US",
                            .help = "clang drops shorter events (default 500)"},
    [OPTION_JOBS_ONLY] = {.name = "jobs-only", .help = "measure processes, and turn no reports on"},
    [OPTION_NO_CATCH] = {.name = "no-catch", .help = "keep only the stats that the build asks for"},
    [OPTION_STEADY] = {.name = "steady", .help = "leave out the work that Swift's jobs race for"},
    [OPTION_OXCAML] = {.name = "oxcaml", .help = "turn OxCaml's profiles on through OCAMLPARAM"},
    [OPTION_PERF] = {.name = "perf", .help = "profile the build with perf; implies --jobs-only"},
    [OPTION_PERF_FLAGS] = {.name = "perf-flags",
                           .argument = "FLAGS",
                           .help = "add these to `perf record`; implies --perf"},
    [OPTION_APPEND] = {.name = "append", .help = "add repetitions to those in DIR"},
    [OPTION_REPLACE] = {.name = "replace", .help = "delete the repetitions in DIR first"},
};

static bool refuse(Invocation *invocation, const Given *given, const char *advice)
{
    return !option_text(given) || FAIL(&invocation->error, "--%s %s", given->option->name, advice);
}

static Words values_of(const Given *given)
{
    return (Words){.items = given->values.items, .count = given->values.count};
}

static bool read_wrap_options(Invocation *invocation, WrapOptions *wrap)
{
    static const char *const advice = "applies to reading; give it when you read the directory";
    const Given *own = invocation->own;
    Error *error = &invocation->error;
    bool appends = option_text(&own[OPTION_APPEND]);
    bool replaces = option_text(&own[OPTION_REPLACE]);
    bool uses_perf = option_text(&own[OPTION_PERF]) || option_text(&own[OPTION_PERF_FLAGS]);
    *wrap = (WrapOptions){
        .command = invocation->command,
        .directory = option_text(&invocation->common[COMMON_OUTPUT]),
        .mode = appends    ? COLLECT_APPEND
                : replaces ? COLLECT_REPLACE
                           : COLLECT_FRESH,
        .repeats = 1,
        .prepare = option_text(&own[OPTION_PREPARE]),
        .compiles =
            {
                .flags = values_of(&own[OPTION_FLAGS]),
                .compilers = values_of(&own[OPTION_COMPILER]),
                .measured = values_of(&own[OPTION_MEASURE]),
                .granularity = option_text(&own[OPTION_GRANULARITY]),
                .is_jobs_only = uses_perf || option_text(&own[OPTION_JOBS_ONLY]),
                .catches_nothing = option_text(&own[OPTION_NO_CATCH]),
                .is_steady = option_text(&own[OPTION_STEADY]),
                .reaches_uncaught = option_text(&own[OPTION_OXCAML]),
            },
        .uses_perf = uses_perf,
        .perf_flags = values_of(&own[OPTION_PERF_FLAGS]),
        .root = invocation->root,
    };
    if (!wrap->command[0])
        return FAIL(error, "no build command follows --");
    if (!wrap->directory || !*wrap->directory || string_is(wrap->directory, "-"))
        return FAIL(error, "wrapping a build needs -o DIR");
    if (invocation->operand_count)
        return FAIL(error, "'%s' stands before --: give INPUTs or a build, not both",
                    invocation->operands[0]);
    if (appends && replaces)
        return FAIL(error, "give --append or --replace, not both");
    for (int common = COMMON_SELECT_STAT; common <= COMMON_RULES; common++)
        if (!refuse(invocation, &invocation->common[common], advice))
            return false;
    unsigned microseconds;
    return refuse(invocation, &own[OPTION_RUNS], advice) &&
           option_number(&own[OPTION_GRANULARITY], 0, INT_MAX, &microseconds, error) &&
           option_number(&own[OPTION_REPEAT], 1, MOST_RUNS, &wrap->repeats, error) &&
           option_number(&own[OPTION_WARMUP], 0, MOST_RUNS, &wrap->warmups, error);
}

static int collect_build(Invocation *invocation)
{
    WrapOptions wrap;
    if (!read_wrap_options(invocation, &wrap))
        return STATUS_TROUBLE;
    if (invocation->only_checks)
        return STATUS_OK;
    int interruption;
    int status = wrap_build(&wrap, &interruption);
    /* Ending by the signal is what tells a calling shell to stop too. */
    if (interruption)
        raise(interruption);
    return status;
}

static bool write_records(Invocation *invocation, Output *output)
{
    Error *error = &invocation->error;
    Build build;
    build_init(&build, invocation->registry);
    invocation->load.wants_details = true;
    records_begin(output->stream);
    bool ok =
        output_flush(output, error) &&
        invocation_load(invocation, &build, invocation->operands, invocation->operand_count,
                        option_text(&invocation->own[OPTION_RUNS])) &&
        (!build.is_summary ||
         FAIL(error, "%s: a summary is averaged already, and cannot be turned back into records",
              invocation->operands[0])) &&
        builds_check_selection(&build, 1, error) && records_write(output->stream, &build, error);
    build_release(&build);
    return ok;
}

static bool collect_records(Invocation *invocation)
{
    for (int own = OPTION_REPEAT; own < OPTION_COUNT; own++)
        if (!refuse(invocation, &invocation->own[own], "needs a build to run: -o DIR -- BUILD..."))
            return false;
    if (!invocation->operand_count)
        return FAIL(&invocation->error, "give an INPUT, or -o DIR -- BUILD...; see --help");
    if (invocation->only_checks)
        return true;
    Output output;
    if (!output_open(&output, option_text(&invocation->common[COMMON_OUTPUT]), &invocation->error))
        return false;
    if (write_records(invocation, &output))
        return output_commit(&output, &invocation->error);
    output_discard(&output);
    return false;
}

static int run(Invocation *invocation)
{
    if (invocation->command)
        return collect_build(invocation);
    return collect_records(invocation) ? STATUS_OK : STATUS_TROUBLE;
}

int main(int argc, char **argv)
{
    static const Tool tool = {
        .name = "stats-collect",
        .synopsis = "Usage: stats-collect [OPTION]... INPUT...\n"
                    "       stats-collect -o DIR [OPTION]... -- BUILD...\n"
                    "Read compilers' stats files and write them as records. Or run a build, and\n"
                    "keep the stats of each of its compiles in DIR/run-1, DIR/run-2, ...\n",
        .statuses = "Exit status: 0 done, 2 trouble; or that of a build that failed.\n",
        .options = options,
        .option_count = OPTION_COUNT,
        .takes_command = true,
        .can_only_check = true,
        .run = run,
    };
    return tool_main(&tool, argc, argv);
}
