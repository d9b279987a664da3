/* rustc's -Ztime-passes, as text or as JSON, among the lines of a log. */
#include "compilers/rust/rust.h"
#include "read/log.h"

#define RUSTC_OPENING "time: (?:\\{\"pass\"| *\\d+\\.\\d{3}[;\\t])"

typedef struct {
    Reports reports;
    /* cargo mixes the lines of its compiles, which leaves sums right. */
    size_t open_count;
    Buffer pass;
} RustcReports;

#define JSON_ROW                                                               \
    "^time: \\{\"pass\":\"(.+)\",\"time\":(\\d{1,12}(?:\\.\\d+)?(?:e-\\d+)?)," \
    "\"rss_start\":(?:(\\d{1,20})|null),\"rss_end\":(?:(\\d{1,20})|null)\\} *$"
#define MEGABYTES " *(\\d{1,12})MB"
/* An editor may have turned the tab into spaces, which is safe to accept after the sizes. */
#define TEXT_ROW                                                                                 \
    "^time: +(\\d{1,12}\\.\\d{3})(?|; rss:" MEGABYTES " ->" MEGABYTES " \\( *[-+]\\d+MB\\)\\s+|" \
    "; rss(?: start| end)?:" MEGABYTES "\\s+|\\t+)(\\S(?:.*[^ ])?) *$"
#define ROW_FRAGMENT "time: \\{\"pass\"|,\"rss_end\":|time: +\\d+\\.\\d{3}; rss"
#define SOURCE " ([^-\\s`\"'][^\\s`\"']*\\.rs)(?:[ `]|$)"
#define CRATE " --crate-name[ =](\\w+)"

#define FIRST_PASS "parse_crate"
enum { MEGABYTE = 1000000, RSS_READINGS = 2 };

typedef struct {
    Text pass, time;
    const Text *rss; /* before and after; empty if unknown */
    bool is_json;
} Row;

static void add_values(RustcReports *rustc, Log *log, const Row *row)
{
    buffer_truncate(&rustc->pass, 0);
    buffer_add_escaped(&rustc->pass, row->pass, '/');
    Amount value;
    amount_scan(row->time.bytes, AMOUNT_DECIMALS, &value);
    reports_add(&rustc->reports, log, rustc->pass.bytes, "time", UNIT_SECONDS, value);
    /* Memory is read only between passes, so the whole compile's peak is the most of any. */
    const char *const passes[] = {rustc->pass.bytes, ROOT_PASS};
    for (size_t i = 0; i < RSS_READINGS; i++) {
        if (!row->rss[i].length)
            continue;
        amount_scan(row->rss[i].bytes, AMOUNT_DECIMALS, &value);
        for (size_t j = 0; j < COUNT_OF(passes); j++)
            reports_add(&rustc->reports, log, passes[j], "rss", UNIT_BYTES,
                        row->is_json ? value : value * MEGABYTE);
    }
}

static void take_row(RustcReports *rustc, Log *log, const Row *row)
{
    bool is_total = text_is(row->pass, ROOT_PASS);
    bool is_headless = is_total && !rustc->open_count && !log->reader->is_reading_part;
    /* Only the text leaves short passes out. */
    if (is_headless && row->is_json)
        lines_fail(&log->lines, "rustc's report has no " FIRST_PASS ", so its beginning is lost");
    add_values(rustc, log, row);
    rustc->open_count += text_is(row->pass, FIRST_PASS);
    if (is_total) {
        rustc->open_count -= rustc->open_count > 0;
        reports_end_one(&rustc->reports, log)->settings[SETTING_CLOCK] =
            reader_name(log->reader, text_of(BY_WALL_CLOCK));
    }
}

static void take_command(RustcReports *rustc, Log *log, Text line)
{
    Text source;
    Text crate;
    if (!cached_capture(log->patterns, SOURCE, line, &source, 1))
        return;
    if (!cached_capture(log->patterns, CRATE, line, &crate, 1))
        cached_capture(log->patterns, "(?<![^/])([^/]*)\\.rs$", source, &crate, 1);
    /* A dependency's source lies where each machine keeps them. */
    reports_announce(&rustc->reports, log, crate, *source.bytes == '/' ? crate : source);
}

static void take(void *state, Log *log, Text line)
{
    RustcReports *rustc = state;
    rustc->reports.producer = PRODUCER_RUSTC;
    Text groups[2 + RSS_READINGS];
    bool may_be_row = text_starts_with(line, "time: ");
    if (may_be_row && cached_capture(log->patterns, JSON_ROW, line, groups, COUNT_OF(groups)))
        take_row(rustc, log, &(Row){groups[0], groups[1], &groups[2], true});
    else if (may_be_row && cached_capture(log->patterns, TEXT_ROW, line, groups, COUNT_OF(groups)))
        take_row(rustc, log, &(Row){groups[3], groups[0], &groups[1], false});
    else if ((strstr(line.bytes, "time: ") || strstr(line.bytes, "rss_end")) &&
             cached_match(log->patterns, ROW_FRAGMENT, line))
        lines_fail(&log->lines, log->lines.has_ended
                                    ? "expected a whole line of -Ztime-passes; " LOG_TORN_ADVICE
                                    : "cut short: the last line has no end");
    else if (text_starts_with(line, "error: aborting due to ") ||
             strstr(line.bytes, "\"message\":\"aborting due to "))
        rustc->reports.is_failing = true;
    else if (text_starts_with(line, "error: could not compile "))
        reports_fail_last(&rustc->reports, log);
    else if (strstr(line.bytes, "time-passes"))
        take_command(rustc, log, line);
}

static bool finish(void *state, Log *log)
{
    RustcReports *rustc = state;
    if (rustc->open_count || rustc->reports.pending.count)
        lines_fail(&log->lines, "cut short: a report of rustc's passes has no '" ROOT_PASS "'");
    bool has_reports = rustc->reports.ended.count;
    reports_finish(&rustc->reports, log);
    buffer_release(&rustc->pass);
    return has_reports;
}

const LogFormat rustc_log = {
    .description = "rustc's -Ztime-passes",
    .opening = LOG_FIRST_LINE(RUSTC_OPENING),
    .other_output =
        LOG_FIRST_LINE("\\{\"\\$message_type\"| +Compiling \\S+ v|" LOG_COMMAND("rustc")),
    .stale_path = "/.fingerprint/",
    .state_size = sizeof(RustcReports),
    .take = take,
    .finish = finish,
};
