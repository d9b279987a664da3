/* The formats that a comparison is written in. */
#ifndef WRITE_REPORT_H
#define WRITE_REPORT_H

#include "judge/comparison.h"

/* For people: these choose what to show. */
void report_write_markdown(FILE *out, const Report *report);
void report_write_text(FILE *out, const Report *report);
/* For programs: these list every row. */
void report_write_tsv(FILE *out, const Report *report);
void report_write_json(FILE *out, const Report *report);

#endif
