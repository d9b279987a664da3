/* gcc prints its time report among its diagnostics, and writes its counters to a file. */
#include <stdlib.h>

#include "compilers/cc/line.h"
#include "compilers/gcc/gcc.h"
#include "compilers/lld/lld.h"
#include "preload/guest.h"
#include "process/installed.h"

enum { FIRST_WITH_WALL_TIME_ONLY = 15 };
enum { OUTSIDE, IN_REPORT, AFTER_REPORT };

/* The build's own report would be left with the false times, and a plugin may rely on them. */
static void refine_clock(Compile *compile)
{
    if (!compile->shows_report && !cc_find(compile, "-fplugin=*"))
        environment_ask_guest(&compile->environment, GUEST_FINE_CLOCK, "1", &compile->arena);
}

/* Why the report must be left off, or NULL. */
static const char *find_obstacle(Compile *compile)
{
    if (compile->links_too && cc_is_on(compile, "-flto -flto=*", "-fno-lto"))
        return "the parts of a link with -flto would print their reports over one another";
    if (cc_writes_sarif(compile))
        return "the report would go into the build's SARIF" CC_REPLAY_HINT;
    const char *recorder = cc_find(compile, "-ftime-report") ? NULL : cc_recorder(compile);
    return recorder ? arena_format(&compile->arena, CC_RECORDED_NOTE, recorder) : NULL;
}

static void instrument(Compile *compile)
{
    lld_instrument_driver(compile);
    compile->owes_stats = compile->role == ROLE_COMPILE;
    compile->note = compile->owes_stats ? find_obstacle(compile) : NULL;
    if (!compile->owes_stats || compile->note)
        return;
    compile->report_name = "time-report.txt";
    compile->instrumentation = "-ftime-report";
    compile->shows_report = cc_find(compile, "-ftime-report -Q");

    if (!cc_find(compile, "-ftime-report"))
        cc_add(compile, (const char *[]){"-ftime-report", NULL});
    refine_clock(compile);
    compile->clock = compile->major >= FIRST_WITH_WALL_TIME_ONLY ? BY_WALL_CLOCK : NULL;
    /* Each source would overwrite the counters of the one before. */
    if (compile->sources.count == 1 && !cc_recorder(compile) &&
        !cc_find(compile, "-fdump-statistics* -fdump-*-all* --compile-std-module"))
        cc_add(compile, (const char *[]){arena_format(&compile->arena,
                                                      "-fdump-statistics-stats=%s/statistics.txt",
                                                      compile->place),
                                         NULL});
}

/* A report is an empty line, its heading, and rows down to the total. A checking build of gcc
 * then adds two lines. */
static LineKind take_line(const Compile *compile, const char *line, int *state)
{
    (void)compile;
    if (string_is(line, FINE_CLOCK_NOTICE))
        return LINE_REPORT;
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

/* After a row's colon, only the times have a decimal point. */
static void add_scaled_back(Buffer *out, const char *line)
{
    const char *at = strrchr(line, ':') ? strrchr(line, ':') : line + strlen(line);
    buffer_add(out, (Text){line, (size_t)(at - line)});
    while (*at) {
        Amount value;
        size_t length = strspn(at, "0123456789.");
        if (memchr(at, '.', length) && amount_scan(at, AMOUNT_DECIMALS, &value))
            buffer_format(out, " %.5Lf", amount_to_real(value) / (long double)FINE_CLOCK_SCALE);
        else
            buffer_add(out, (Text){at, length ? length : 1});
        at += length ? length : 1;
    }
    buffer_add_char(out, '\n');
}

static void gather(Compile *compile)
{
    lld_gather(compile);
    if (!compile->report_name)
        return;
    const char *path = compile_in_place(compile, compile->report_name);
    const char *report = file_read(path, &compile->arena);
    if (report && !strstr(report, FINE_CLOCK_NOTICE))
        return;
    Words lines = {0};
    Buffer scaled = {0};
    words_split_at(&lines, report ? report : "", '\n', &compile->arena);
    for (size_t i = 0; i < lines.count; i++)
        if (!string_is(lines.items[i], FINE_CLOCK_NOTICE))
            add_scaled_back(&scaled, lines.items[i]);
    /* Counters alone must not pass for the stats of a compile whose times were lost. */
    if (!scaled.length || !file_write(path, buffer_text(&scaled))) {
        remove(path);
        remove(compile_in_place(compile, "statistics.txt"));
    }
    free(lines.items);
    buffer_release(&scaled);
}

const Compiler gcc_compiler = {
    .producers = LIST_OF(Producer, &gcc_producer),
    .formats = LIST_OF(Format, &gcc_statistics_format, &gcc_sarif_format),
    .log = &gcc_log,
    .names = {"gcc", "g++"},
    .languages = {"c", "c++"},
    .variables = CC_VARIABLES,
    .takes_cpu_clock = true,
    .ask_for_inputs = cc_ask_for_headers,
    .gather_inputs = cc_gather_headers,
    .queries = {"--version"},
    .version_pattern = "\\) (\\d[\\d.]*).*\\n.*Free Software Foundation",
    .dialect = CC_GCC,
    .hand_over = cc_hand_over,
    .parse = cc_parse,
    .instrument = instrument,
    .take_line = take_line,
    .gather = gather,
    .find_inputs = cc_find_inputs,
    .redirect = cc_redirect,
    .trial = &gcc_trial,
    .list_inclusions = cc_list_inclusions,
};
