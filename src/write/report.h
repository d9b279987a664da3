/* The formats that a comparison is written in. */
#ifndef WRITE_REPORT_H
#define WRITE_REPORT_H

#include "judge/comparison.h"

/* What GitHub takes. */
enum { COMMENT_BYTES = 65536 };

/* For people: these choose what to show. They write nothing, and fail, if not even the verdict fits
 * in the report's `max_bytes`. */
bool report_write_markdown(FILE *out, const Report *report);
bool report_write_text(FILE *out, const Report *report);
/* For programs: these list every row, and never fail. */
bool report_write_tsv(FILE *out, const Report *report);
bool report_write_json(FILE *out, const Report *report);

#endif
