/* gcc's -ftime-report as text, among the lines of a log. */
#include "compilers/gcc/gcc.h"
#include "read/log.h"

#define GCC_REPORT_OPENING "Time variable  "

typedef struct {
    Reports reports;
    /* Those begun and not ended. Parallel compiles may mix their lines, which leaves sums right. */
    size_t open_count, header_line;
    bool has_cpu_columns;
    bool has_progress_lines;
    Buffer parent, pass;
} GccReports;

#define HEADER "^" GCC_REPORT_OPENING " *(usr +sys +)?wall +GGC *$"
#define SHARE "(?: \\( *\\d+%\\))?"
#define SECONDS " *(\\d{1,12}\\.\\d+)" SHARE
#define ROW                                                                         \
    "^ (`- )?(\\S+(?: \\S+)*?) *:(?:" SECONDS SECONDS ")??" SECONDS " +(\\d{1,12})" \
    "(?: ?([kMG])B?| ?)" SHARE " *$"
/* What is left of a row that was cut, or that other output broke into. */
#define ROW_FRAGMENT "\\d\\.\\d\\d \\( *\\d+%\\)|\\d[kM ] \\( *\\d+%\\)| TOTAL {20,}:"
#define ERROR_LINE "^\\S[^:]*:\\d+:(?:\\d+:)? (?:fatal )?error: "

#define PROGRESS "^\\[[ \\d%/]+\\] Building \\w+ object (.+)$"
#define RELATIVE_SOURCE " [\"']?([^-/\\s\"'][^\\s\"']*\\.(?:[cC]|cc|cpp|cxx|c\\+\\+))[\"']?(?: |$)"
#define OBJECT " -o [\"']?([^\\s\"']+\\.(?:o|obj))[\"']?(?: |$)"

enum { ROW_MARK, ROW_NAME, ROW_USER, ROW_SYS, ROW_WALL, ROW_GGC, ROW_GGC_UNIT, ROW_GROUPS };
/* gcc's have about 100 bytes. Other lines of a log can have millions. */
enum { LONGEST_ROW = 1024 };

void gcc_pass_name(Buffer *pass, const char *parent, Text name)
{
    buffer_truncate(pass, 0);
    /* Not simply below the parent, whose time does not include it. */
    if (parent) {
        buffer_add_string(pass, GCC_DETAILS_PASS "/");
        buffer_add_escaped(pass, text_of(parent), '/');
        buffer_add_char(pass, '/');
    }
    buffer_add_escaped(pass, name, '/');
}

static void add_values(GccReports *gcc, Log *log, const Text row[ROW_GROUPS])
{
    static const char *const clocks[] = {
        [ROW_USER] = "user", [ROW_SYS] = "sys", [ROW_WALL] = "wall"};
    Amount value;
    for (int column = ROW_USER; column <= ROW_WALL; column++)
        if (row[column].length && amount_scan(row[column].bytes, AMOUNT_DECIMALS, &value))
            reports_add(&gcc->reports, log, gcc->pass.bytes, clocks[column], UNIT_SECONDS, value);
    Text unit = row[ROW_GGC_UNIT];
    int shift = text_is(unit, "k") ? 10 : text_is(unit, "M") ? 20 : text_is(unit, "G") ? 30 : 0;
    amount_scan(row[ROW_GGC].bytes, AMOUNT_DECIMALS, &value);
    reports_add(&gcc->reports, log, gcc->pass.bytes, "ggc", UNIT_BYTES, value << shift);
}

static bool check_row(const GccReports *gcc, Log *log, const Text row[ROW_GROUPS])
{
    if (!gcc->open_count)
        return lines_fail(&log->lines, "a row of gcc's time report has no header above it, so the "
                                       "report's beginning is lost");
    if (!log->lines.has_ended && !row[ROW_GGC_UNIT].length)
        return lines_fail(&log->lines, "cut short: the last line has no end");
    if (gcc->open_count == 1 && gcc->has_cpu_columns != (row[ROW_USER].length > 0))
        return lines_fail(&log->lines, "this row lacks the columns of the header on line %zu",
                          gcc->header_line);
    return !row[ROW_MARK].length || (gcc->open_count == 1 && gcc->parent.length) ||
           lines_fail(&log->lines, "which row this detail belongs to is unknown; " LOG_TORN_ADVICE);
}

static void take_row(GccReports *gcc, Log *log, const Text row[ROW_GROUPS])
{
    if (!check_row(gcc, log, row))
        return;
    bool is_detail = row[ROW_MARK].length;
    gcc_pass_name(&gcc->pass, is_detail ? gcc->parent.bytes : NULL, row[ROW_NAME]);
    add_values(gcc, log, row);
    if (is_detail)
        return;
    buffer_truncate(&gcc->parent, 0);
    if (text_is(row[ROW_NAME], GCC_ROOT_PASS)) {
        gcc->open_count--;
        reports_end_one(&gcc->reports, log);
    } else {
        buffer_add(&gcc->parent, row[ROW_NAME]);
    }
}

/* An absolute source differs between checkouts, so its object names that compile. */
static void take_command(GccReports *gcc, Log *log, Text line)
{
    Text name;
    bool is_progress =
        *line.bytes == '[' && cached_capture(log->patterns, PROGRESS, line, &name, 1);
    gcc->has_progress_lines |= is_progress;
    if (is_progress || (!gcc->has_progress_lines && strstr(line.bytes, " -ftime-report") &&
                        (cached_capture(log->patterns, RELATIVE_SOURCE, line, &name, 1) ||
                         cached_capture(log->patterns, OBJECT, line, &name, 1))))
        reports_announce(&gcc->reports, log, text_of(""), name);
}

static void take(void *state, Log *log, Text line)
{
    GccReports *gcc = state;
    gcc->reports.producer = PRODUCER_GCC;
    Text groups[ROW_GROUPS];
    bool may_be_row = *line.bytes == ' ' && line.length <= LONGEST_ROW &&
                      (gcc->open_count || strstr(line.bytes, "%)") ||
                       text_starts_with(line, " " GCC_ROOT_PASS "    "));
    if (text_starts_with(line, GCC_REPORT_OPENING)) {
        if (!cached_capture(log->patterns, HEADER, line, groups, 1))
            lines_fail(&log->lines, "expected the columns of gcc's time report: usr, sys, wall and "
                                    "GGC, or wall and GGC");
        gcc->has_cpu_columns = !log->lines.failed && groups[0].length;
        gcc->header_line = log->lines.number;
        gcc->open_count++;
    } else if (may_be_row && cached_capture(log->patterns, ROW, line, groups, ROW_GROUPS)) {
        take_row(gcc, log, groups);
    } else if (gcc->open_count && log->lines.has_ended &&
               cached_match(log->patterns, ROW_FRAGMENT, line)) {
        lines_fail(&log->lines, "expected a whole row of gcc's time report; " LOG_TORN_ADVICE);
    } else if (strstr(line.bytes, " error: ") && cached_match(log->patterns, ERROR_LINE, line)) {
        gcc->reports.is_failing = true;
    } else {
        take_command(gcc, log, line);
    }
}

static bool finish(void *state, Log *log)
{
    GccReports *gcc = state;
    if (gcc->open_count)
        lines_fail(&log->lines,
                   "cut short: gcc's time report on line %zu, or one before it, has no TOTAL",
                   gcc->header_line);
    bool has_reports = gcc->reports.ended.count;
    reports_finish(&gcc->reports, log);
    buffer_release(&gcc->parent);
    buffer_release(&gcc->pass);
    return has_reports;
}

const LogFormat gcc_log = {
    .description = "gcc's -ftime-report",
    .opening = LOG_FIRST_LINE(GCC_REPORT_OPENING),
    .other_output = LOG_FIRST_LINE(
        "[^:\\n]+: (?:In|At) [a-z]|In file included from |In function |" LOG_COMMAND("cc|\\+\\+")),
    .state_size = sizeof(GccReports),
    .take = take,
    .finish = finish,
};
