/* The tables of LLVM's -time-passes and clang's -ftime-report, among the lines of a log. Each is a
 * title between two rules, a line of columns, and rows down to a total. */
#include <stdlib.h>

#include "compilers/cc/log.h"
#include "compilers/llvm/llvm.h"

#define RULE "===-{20,}==="
#define COLUMN "-+ ?([A-Za-z][A-Za-z+ ]*?) ?-+"
/* A table whose total is too small to share out has dashes for its times. */
#define CELL "^ *(?:(-?\\d{1,19}(?:\\.\\d+)?)(?: \\( *[\\d.]+%\\))?|-----) "
#define INSTANCE " #\\d+$"
#define TOTAL_ROW "Total"

enum { MOST_COLUMNS = 8 };

typedef struct {
    const char *title, *metric;
    Unit unit;
} Column;

/* A table leaves out a column whose total is zero. */
static const Column columns[] = {
    {"User Time", "user", UNIT_SECONDS},   {"System Time", "sys", UNIT_SECONDS},
    {"Wall Time", "wall", UNIT_SECONDS},   {"Mem", "mem", UNIT_BYTES},
    {"Instr", "instructions", UNIT_COUNT},
};
enum { CLOCK_COUNT = 3 };

typedef enum {
    TABLE_OTHER,
    /* Its total is a part of the whole, where no table has that. */
    TABLE_PART,
    /* The same, and a program prints it last. */
    TABLE_LAST_PART,
    TABLE_WHOLE,
    /* Its rows overlap, so their total means nothing. */
    TABLE_UNGROUPED,
} TableKind;

static const struct {
    const char *title, *pass;
    TableKind kind;
} tables[] = {
    {"Pass execution timing report", "pass", TABLE_PART},
    {"Analysis execution timing report", "analysis", TABLE_PART},
    {"LLVM IR Parsing", "parsing", TABLE_LAST_PART},
    {"Clang front-end time report", "clang", TABLE_WHOLE},
    {"Clang time report", "clang", TABLE_WHOLE},
    {"Miscellaneous Ungrouped Timers", "ungrouped", TABLE_UNGROUPED},
};

typedef enum { OUTSIDE, AT_TITLE, AT_SECOND_RULE, AT_COLUMNS, AT_ROWS } Position;

/* What the tables of one run of a program have given so far. */
typedef struct {
    size_t tables;
    bool has_whole, has_parts;
    Amount parts[CLOCK_COUNT];
} Run;

typedef struct {
    Reports reports;
    CcLog commands;
    Position position;
    Run run;
    TableKind kind;
    Buffer group, pass;
    /* Indexes into `columns`, or -1 for one that is not kept. */
    int order[MOST_COLUMNS];
    size_t column_count;
} Timers;

static void end_run(Timers *timers, Log *log)
{
    const Run *run = &timers->run;
    for (size_t i = 0; run->has_parts && !run->has_whole && i < CLOCK_COUNT; i++)
        reports_add(&timers->reports, log, ROOT_PASS, columns[i].metric, UNIT_SECONDS,
                    run->parts[i]);
    if (run->tables)
        reports_end_one(&timers->reports, log);
    timers->run = (Run){0};
}

static void take_title(Timers *timers, Log *log, Text line)
{
    Text title = line;
    cached_capture(log->patterns, "^[ .]*(.*?)[ .]*$", line, &title, 1);
    buffer_truncate(&timers->group, 0);
    timers->kind = TABLE_OTHER;
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        if (text_is(title, tables[i].title)) {
            timers->kind = tables[i].kind;
            title = text_of(tables[i].pass);
        }
    }
    buffer_add_escaped(&timers->group, title, '/');
}

static void take_columns(Timers *timers, Log *log, Text line)
{
    if (timers->kind == TABLE_WHOLE && timers->run.has_whole)
        end_run(timers, log);
    timers->column_count = 0;
    for (Text title;
         cached_capture(log->patterns, COLUMN, line, &title, 1) && !text_is(title, "Name");) {
        int index = -1;
        for (size_t i = 0; i < COUNT_OF(columns); i++)
            index = text_is(title, columns[i].title) ? (int)i : index;
        if (timers->column_count < MOST_COLUMNS)
            timers->order[timers->column_count++] = index;
        size_t taken = (size_t)(title.bytes + title.length - line.bytes);
        taken += strspn(line.bytes + taken, "-");
        line = (Text){line.bytes + taken, line.length - taken};
    }
    timers->run.tables++;
    timers->position = AT_ROWS;
}

/* Leaves the row's name in `line`. */
static bool read_cells(const Timers *timers, Log *log, Text *line, Amount values[COUNT_OF(columns)])
{
    for (size_t i = 0; i < COUNT_OF(columns); i++)
        values[i] = i < CLOCK_COUNT ? 0 : AMOUNT_ABSENT;
    for (size_t i = 0; i < timers->column_count; i++) {
        Text groups[2];
        if (!cached_capture(log->patterns, "(" CELL ")", *line, groups, 2))
            return false;
        if (groups[1].length && timers->order[i] >= 0)
            amount_scan(groups[1].bytes, AMOUNT_DECIMALS, &values[timers->order[i]]);
        *line = (Text){line->bytes + groups[0].length, line->length - groups[0].length};
    }
    *line = text_trimmed(*line);
    return line->length && !cached_match(log->patterns, "\\d \\( *[\\d.]+%\\)", *line);
}

static void end_table(Timers *timers, Log *log, const Amount *totals)
{
    Run *run = &timers->run;
    bool is_part = timers->kind == TABLE_PART || timers->kind == TABLE_LAST_PART;
    for (size_t i = 0; is_part && i < CLOCK_COUNT; i++)
        run->parts[i] += totals[i];
    run->has_parts |= is_part;
    run->has_whole |= timers->kind == TABLE_WHOLE;
    timers->position = OUTSIDE;
    /* Some versions of clang print the whole first. */
    if (timers->kind == TABLE_LAST_PART || (timers->kind == TABLE_WHOLE && run->tables > 1))
        end_run(timers, log);
}

static void take_row(Timers *timers, Log *log, Text line)
{
    Amount values[COUNT_OF(columns)];
    if (!read_cells(timers, log, &line, values)) {
        lines_fail(&log->lines, "expected a whole row of LLVM's timers; " LOG_TORN_ADVICE);
        return;
    }
    bool is_total = text_is(line, TOTAL_ROW);
    Text instance;
    if (cached_capture(log->patterns, "(" INSTANCE ")", line, &instance, 1))
        line.length -= instance.length;
    Buffer *pass = &timers->pass;
    buffer_truncate(pass, 0);
    buffer_add_string(
        pass, is_total && timers->kind == TABLE_WHOLE ? ROOT_PASS : buffer_string(&timers->group));
    if (!is_total) {
        buffer_add_char(pass, '/');
        buffer_add_escaped(pass, line, '/');
    }
    for (size_t i = 0; i < COUNT_OF(columns); i++)
        if (values[i] != AMOUNT_ABSENT && !(is_total && timers->kind == TABLE_UNGROUPED))
            reports_add(&timers->reports, log, pass->bytes, columns[i].metric, columns[i].unit,
                        values[i]);
    if (is_total)
        end_table(timers, log, values);
}

static void take(void *state, Log *log, Text line)
{
    Timers *timers = state;
    timers->reports.producer = PRODUCER_LLVM;
    bool is_rule = text_starts_with(line, "===-") && cached_match(log->patterns, "^" RULE, line);
    if (timers->position == AT_ROWS) {
        take_row(timers, log, line);
    } else if (is_rule) {
        timers->position = timers->position == AT_SECOND_RULE ? AT_COLUMNS : AT_TITLE;
    } else if (timers->position == AT_TITLE) {
        take_title(timers, log, line);
        timers->position = AT_SECOND_RULE;
    } else if (timers->position == AT_COLUMNS && strstr(line.bytes, "--- Name ---")) {
        take_columns(timers, log, line);
    } else if (timers->position != AT_COLUMNS || !strstr(line.bytes, "Total Execution Time: ")) {
        /* The table of -stats has the same heading, and is no end of a run. */
        bool is_statistic = timers->position == AT_COLUMNS;
        if (!is_statistic || !cached_match(log->patterns, "^ *\\d+ \\S+ +- ", line)) {
            timers->position = OUTSIDE;
            end_run(timers, log);
            cc_log_take(&timers->commands, &timers->reports, log, line);
        }
    }
}

static bool finish(void *state, Log *log)
{
    Timers *timers = state;
    if (timers->position == AT_ROWS)
        lines_fail(&log->lines, "cut short: a table of LLVM's timers has no " TOTAL_ROW);
    end_run(timers, log);
    bool has_reports = timers->reports.ended.count;
    reports_finish(&timers->reports, log);
    buffer_release(&timers->group);
    buffer_release(&timers->pass);
    return has_reports;
}

const LogFormat llvm_log = {
    .description = "LLVM's -time-passes",
    .opening = LOG_FIRST_LINE(RULE),
    .other_output = LOG_FIRST_LINE(LOG_COMMAND("clang|opt|llc")),
    .state_size = sizeof(Timers),
    .take = take,
    .finish = finish,
};
