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

/* What CI services put before each line of a log. */
#define LOG_TIMESTAMP "\\d{4}-\\d\\d-\\d\\dT\\d\\d:\\d\\d:\\d\\d(?:\\.\\d+)?Z "
/* A pattern for a text whose first line that is not blank begins with one of these. */
#define LOG_FIRST_LINE(choices) "^(?:[ \\t\\r]*\\n)*+(?:" LOG_TIMESTAMP ")?(?:" choices ")"
/* A pattern for an echoed command that runs one of these programs. */
#define LOG_COMMAND(programs) "\\S*(?:" programs ")(?:[-.]\\S{1,64})? (?:\\S+ )?-"

/* One compiler's report, as it is found among the lines of a log. */
typedef struct LogFormat {
    /* For a list of what can be read. */
    const char *description;
    /* Each is a LOG_FIRST_LINE: of a report, and of other output of such a build, or NULL. */
    const char *opening, *other_output;
    /* A part of the paths where its build tool keeps the output of earlier builds; or NULL. */
    const char *stale_path;
    /* The state is zeroed for each log. */
    size_t state_size;
    void (*take)(void *state, Log *log, Text line);
    /* Releases the state, and gives whether there were any reports. */
    bool (*finish)(void *state, Log *log);
} LogFormat;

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
