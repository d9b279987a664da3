/* rustc's -Ztime-passes, as text or as JSON, among the lines of a log. */
#ifndef COMPILERS_RUST_REPORT_H
#define COMPILERS_RUST_REPORT_H

#include "read/log.h"

#define RUSTC_OPENING "time: (?:\\{\"pass\"| *\\d+\\.\\d{3}[;\\t])"

/* Set the producer, and zero the rest. */
typedef struct {
    Reports reports;
    /* cargo mixes the lines of its compiles, which leaves sums right. */
    size_t open_count;
    Buffer pass;
} RustcReports;

void rustc_reports_take(RustcReports *rustc, Log *log, Text line);
/* Releases them, and gives whether there were any. */
bool rustc_reports_finish(RustcReports *rustc, Log *log);

#endif
