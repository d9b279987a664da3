/* A log of text, and what the readers of the reports in it share. Each is shown every line, since
 * a parallel build mixes its compilers' output. They fail through the log's lines. */
#ifndef READ_LOG_H
#define READ_LOG_H

#include "base/lines.h"
#include "read/pattern_cache.h"
#include "read/reader.h"

typedef struct {
    Reader *reader;
    PatternCache *patterns;
    Lines lines;
} Log;

#define LOG_TORN_ADVICE "if parallel compiles wrote into each other's lines, use make -O"

typedef struct {
    size_t job; /* an index into the reader's */
    const char *module, *file;
} ReportName;

/* The reports of a compiler that does not say what it compiled. The command before a report names
 * it, but only if commands and reports alternate all through the log: in a parallel build they do
 * not, and a guess would differ from build to build. Set `producer`, and zero the rest. */
typedef struct {
    const char *producer;
    Measurements pending;
    /* An error was printed, so the next report to end is of a compile that failed. */
    bool is_failing;
    bool is_out_of_step;
    ReportName announced;
    VECTOR(ReportName) ended;
} Reports;

/* Adds a value to the next report that ends. */
void reports_add(Reports *reports, Log *log, const char *pass, const char *metric, Unit unit,
                 Amount value);
/* Notes the command of a compile. An empty module stands for the file's directory. */
void reports_announce(Reports *reports, Log *log, Text module, Text file);
/* Makes a job of what was added. The pointer lasts until the next job is begun. */
Job *reports_end_one(Reports *reports, Log *log);
/* Marks the report that ended last as that of a failed compile. */
void reports_fail_last(Reports *reports, Log *log);
/* Names the jobs, once the log has given all of its own, and releases the rest. */
void reports_finish(Reports *reports, Log *log);

#endif
