/* gcc's -ftime-report as text, among the lines of a log. */
#ifndef COMPILERS_GCC_REPORT_H
#define COMPILERS_GCC_REPORT_H

#include "read/log.h"

#define GCC_REPORT_OPENING "Time variable  "

/* Set the producer, and zero the rest. */
typedef struct {
    Reports reports;
    /* Those begun and not ended. Parallel compiles may mix their lines, which leaves sums right. */
    size_t open_count, header_line;
    bool has_cpu_columns;
    bool has_progress_lines;
    Buffer parent, pass;
} GccReports;

void gcc_reports_take(GccReports *gcc, Log *log, Text line);
/* Releases them, and gives whether there were any. */
bool gcc_reports_finish(GccReports *gcc, Log *log);

/* Sets `pass` to that of a time variable. `parent` is NULL, or for a row of
 * -ftime-report-details the variable that it is listed under. */
void gcc_pass_name(Buffer *pass, const char *parent, Text name);

#endif
