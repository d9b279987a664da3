/* The formats that a summary is written in. */
#ifndef WRITE_SUMMARY_H
#define WRITE_SUMMARY_H

#include "merge/summary.h"
#include "model/registry.h"

void summary_write_csv(FILE *out, const Summary *summary);
void summary_write_long(FILE *out, const Summary *summary);
void summary_write_json(FILE *out, const Summary *summary);
void summary_write_markdown(FILE *out, const Summary *summary);
void summary_write_text(FILE *out, const Summary *summary);

/* The table of OxCaml's combine-profile-information.py: the rows that have counters. */
extern const Keys oxcaml_summary_keys;
/* By id, whether a series can matter to it. Free the result. */
bool *summary_mark_series_for_oxcaml(const Registry *registry);
/* Drops the rows and columns that the script's table lacks. Fails if none are left. */
bool summary_reduce_for_oxcaml(Summary *summary, Error *error);
void summary_write_oxcaml(FILE *out, const Summary *summary);

#endif
