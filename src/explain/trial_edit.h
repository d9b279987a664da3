/* Deleting #include lines from the text of their files. */
#ifndef EXPLAIN_TRIAL_EDIT_H
#define EXPLAIN_TRIAL_EDIT_H

#include "explain/trial.h"

/* Reads the line's file, finds the line, and gives what its text alone shows to be wrong. */
FlawKind edit_locate(TriedLine *line, const char *path, Arena *arena);
/* By file and line, as all the rest need them. */
void edit_sort(LineSet *lines);
/* How many of the lines from `first` on are in the same file. */
size_t edit_count_in_file(const LineSet *lines, size_t first);
/* Makes an overlay without the lines. With `keeps_numbers`, empty lines take their place. */
const char *edit_overlay(Bench *bench, const LineSet *lines, bool keeps_numbers, Error *error);
/* The root if the files lie below it; or else their repository, or a directory above them all. */
const char *edit_choose_directory(const LineSet *lines, const char *root, Arena *arena);

#endif
