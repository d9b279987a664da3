/* gcc prints its time report among its diagnostics, and writes its counters to a file. */
#include "launch/cc_line.h"
#include "launch/compilers.h"

enum { OUTSIDE, IN_REPORT, AFTER_REPORT };

static void instrument(Compile *compile)
{
    compile->owes_stats = compile->role == ROLE_COMPILE;
    if (compile->links_too && compile_find(compile, "-flto -flto=*"))
        compile->note = "the parts of a link with -flto would print their reports over one another";
    if (!compile->owes_stats || compile->note)
        return;
    compile->report_name = "time-report.txt";
    compile->instrumentation = "-ftime-report";
    compile->shows_report = compile_find(compile, "-ftime-report -Q");

    compile_prepend(compile, (const char *[]){"-ftime-report", NULL});
    /* Each source would overwrite the counters of the one before. */
    if (compile->sources.count == 1 && !compile_find(compile, "-fdump-statistics* -fdump-*-all*") &&
        !cc_records_command(compile) && !compile_find(compile, "-flto -flto=*"))
        compile_prepend(compile,
                        (const char *[]){arena_format(&compile->arena,
                                                      "-fdump-statistics-stats=%s/statistics.txt",
                                                      compile->place),
                                         NULL});
}

/* A report is an empty line, its heading, and rows down to the total. A checking build of gcc
 * then adds two lines. */
static LineKind take_line(const Compile *compile, const char *line, int *state)
{
    (void)compile;
    bool is_remark =
        *state == AFTER_REPORT && (string_starts_with(line, "Extra diagnostic checks enabled") ||
                                   string_starts_with(line, "Configure with --enable-checking"));
    if (string_starts_with(line, "Time variable ") ||
        string_starts_with(line, "Execution times (seconds)"))
        *state = IN_REPORT;
    else if (*state == IN_REPORT && *line == ' ')
        *state = string_starts_with(line, " TOTAL ") ? AFTER_REPORT : IN_REPORT;
    else if (!is_remark)
        *state = OUTSIDE;
    return *state != OUTSIDE ? LINE_REPORT : *line ? LINE_OUTPUT : LINE_UNDECIDED;
}

/* Counters alone must not pass for the stats of a compile whose times were lost. */
static void gather(Compile *compile)
{
    if (compile->report_name && !file_is_regular(compile_in_place(compile, compile->report_name)))
        remove(compile_in_place(compile, "statistics.txt"));
}

const Compiler gcc_compiler = {
    .producer = PRODUCER_GCC,
    .names = {"gcc", "g++"},
    .languages = {"c", "c++"},
    .variables = CC_VARIABLES,
    .lists_headers = true,
    .queries = {"--version"},
    .version_pattern = "\\) (\\d[\\d.]*).*\\n.*Free Software Foundation",
    .parse = cc_parse,
    .instrument = instrument,
    .take_line = take_line,
    .gather = gather,
    .find_inputs = cc_find_inputs,
    .redirect = cc_redirect,
};
