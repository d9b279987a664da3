/* Trying to delete #include lines, one by one and then together. */
#ifndef EXPLAIN_TRIAL_LINES_H
#define EXPLAIN_TRIAL_LINES_H

#include "explain/trial_check.h"

/* Gives the line its flaw or its saving. */
bool trial_try_line(Trial *trial, Checker *checker, TriedLine *line, Error *error);
/* Accepts the sound lines that can go together, and gives the tree without them. */
bool trial_combine_lines(Trial *trial, Checker *checker, Variant *patched, Error *error);

#endif
