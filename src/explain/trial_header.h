/* Trying a precompiled header, and saying how to adopt it. */
#ifndef EXPLAIN_TRIAL_HEADER_H
#define EXPLAIN_TRIAL_HEADER_H

#include "explain/trial_check.h"

/* Gives the header its flaw or its saving, in the tree as `patched` has it. */
bool trial_try_header(Trial *trial, Checker *checker, TriedHeader *header, const Variant *patched,
                      Error *error);
/* The name of the CMake target that a compile is for, or NULL. */
const char *subject_target(const BenchSubject *subject, Arena *arena);
/* Whether the spelling of an #include can be written anywhere without quoting. */
bool header_is_plain(const char *spelling);
void tried_header_release(TriedHeader *header);

#endif
