#include "compilers/cc/log.h"

#define ERROR_LINE "^\\S[^:]*:\\d+:(?:\\d+:)? (?:fatal )?error: "
#define PROGRESS "^\\[[ \\d%/]+\\] Building \\w+ object (.+)$"
#define RELATIVE_SOURCE " [\"']?([^-/\\s\"'][^\\s\"']*\\.(?:[cC]|cc|cpp|cxx|c\\+\\+))[\"']?(?: |$)"
#define OBJECT " -o [\"']?([^\\s\"']+\\.(?:o|obj))[\"']?(?: |$)"

/* An absolute source differs between checkouts, so its object names that compile. */
void cc_log_take(CcLog *state, Reports *reports, Log *log, Text line)
{
    if (strstr(line.bytes, " error: ") && cached_match(log->patterns, ERROR_LINE, line)) {
        reports->is_failing = true;
        return;
    }
    Text name;
    bool is_progress =
        *line.bytes == '[' && cached_capture(log->patterns, PROGRESS, line, &name, 1);
    state->has_progress_lines |= is_progress;
    if (is_progress || (!state->has_progress_lines && strstr(line.bytes, " -ftime-report") &&
                        (cached_capture(log->patterns, RELATIVE_SOURCE, line, &name, 1) ||
                         cached_capture(log->patterns, OBJECT, line, &name, 1))))
        reports_announce(reports, log, text_of(""), name);
}
