/* gcc's -ftime-report as text, among the lines of a log. */
#include "compilers/cc/log.h"
#include "compilers/gcc/gcc.h"

#define GCC_REPORT_OPENING "Time variable  "
#define LABELLED_OPENING "Execution times (seconds)"

enum { CLOCK_COUNT = 3 };

typedef struct {
    Reports reports;
    /* Those begun and not ended. Parallel compiles may mix their lines, which leaves sums right. */
    size_t open_count, header_line;
    bool has_cpu_columns;
    /* Before version 8 each value has its label, and TOTAL has the columns of the rows above. */
    bool is_labelled, has_column[CLOCK_COUNT];
    CcLog commands;
    Buffer parent, pass;
} GccReports;

#define HEADER "^" GCC_REPORT_OPENING " *(usr +sys +)?wall +GGC *$"
#define SHARE "(?: \\( *\\d+%\\))?"
#define SECONDS " *(\\d{1,12}\\.\\d+)" SHARE
#define NAME "^ (`- )?(\\S+(?: \\S+)*?) *:"
#define ROW                                                  \
    NAME "(?:" SECONDS SECONDS ")??" SECONDS " +(\\d{1,12})" \
         "(?: ?([kMG])B?| ?)" SHARE " *$"
#define LABELLED(label) "(?:" SECONDS " " label ")?"
#define LABELLED_ROW                                                                              \
    NAME "(?=.*%)" LABELLED("usr") LABELLED("sys") LABELLED("wall") "(?: *(\\d{1,12}) (k)B" SHARE \
                                                                    " ggc)? *$"
#define LABELLED_TOTAL                                                 \
    "^ ()(" GCC_ROOT_PASS ") *:" SECONDS "(?:" SECONDS ")?(?:" SECONDS \
    ")?(?: +(\\d{1,12}) (k)B)? *$"
/* What is left of a row that was cut, or that other output broke into. */
#define ROW_FRAGMENT \
    "\\d\\.\\d\\d \\( *\\d+%\\)|\\d[kM ] \\( *\\d+%\\)| TOTAL {15,}:|%\\)\\W+(?:usr|wall|ggc)\\b"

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
    if (row[ROW_GGC].length && amount_scan(row[ROW_GGC].bytes, AMOUNT_DECIMALS, &value))
        reports_add(&gcc->reports, log, gcc->pass.bytes, "ggc", UNIT_BYTES, value << shift);
}

static bool check_row(const GccReports *gcc, Log *log, const Text row[ROW_GROUPS])
{
    if (!gcc->open_count)
        return lines_fail(&log->lines, "a row of gcc's time report has no header above it, so the "
                                       "report's beginning is lost");
    if (!log->lines.has_ended && !row[ROW_GGC_UNIT].length)
        return lines_fail(&log->lines, "cut short: the last line has no end");
    if (gcc->open_count == 1 && !gcc->is_labelled &&
        gcc->has_cpu_columns != (row[ROW_USER].length > 0))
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

static bool capture_row(GccReports *gcc, Log *log, Text line, Text row[ROW_GROUPS])
{
    if (!gcc->is_labelled)
        return cached_capture(log->patterns, ROW, line, row, ROW_GROUPS);
    if (cached_capture(log->patterns, LABELLED_ROW, line, row, ROW_GROUPS)) {
        for (int i = 0; i < CLOCK_COUNT; i++)
            gcc->has_column[i] = row[ROW_USER + i].length;
        return true;
    }
    if (!cached_capture(log->patterns, LABELLED_TOTAL, line, row, ROW_GROUPS))
        return false;
    for (int i = 0; i < CLOCK_COUNT - 1; i++) {
        if (gcc->has_column[i] || row[ROW_WALL].length)
            continue;
        memmove(&row[ROW_USER + i + 1], &row[ROW_USER + i],
                (size_t)(CLOCK_COUNT - 1 - i) * sizeof *row);
        row[ROW_USER + i] = text_of("");
    }
    return true;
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
        gcc->is_labelled = false;
    } else if (text_starts_with(line, LABELLED_OPENING)) {
        gcc->header_line = log->lines.number;
        gcc->open_count++;
        gcc->is_labelled = gcc->has_column[0] = true;
    } else if (may_be_row && capture_row(gcc, log, line, groups)) {
        take_row(gcc, log, groups);
    } else if (gcc->open_count && log->lines.has_ended &&
               cached_match(log->patterns, ROW_FRAGMENT, line)) {
        lines_fail(&log->lines, "expected a whole row of gcc's time report; " LOG_TORN_ADVICE);
    } else {
        cc_log_take(&gcc->commands, &gcc->reports, log, line);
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
    .opening = LOG_FIRST_LINE(GCC_REPORT_OPENING "|\\Q" LABELLED_OPENING "\\E"),
    .other_output = LOG_FIRST_LINE(
        "[^:\\n]+: (?:In|At) [a-z]|In file included from |In function |" LOG_COMMAND("cc|\\+\\+")),
    .state_size = sizeof(GccReports),
    .take = take,
    .finish = finish,
};
