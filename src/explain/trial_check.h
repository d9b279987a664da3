/* Checking that compiles give the same code after a change as before it. */
#ifndef EXPLAIN_TRIAL_CHECK_H
#define EXPLAIN_TRIAL_CHECK_H

#include "explain/trial.h"

/* It runs no compile twice. The caller sets the bench, and zeroes the rest. */
typedef struct {
    Bench *bench;
    Map attempts;
} Checker;

/* Zeroed is the tree as it is. */
typedef struct {
    /* The lines that are deleted, and the overlays without them: one as their patch has it, and one
     * that keeps the numbers of the other lines. */
    const LineSet *lines;
    const char *overlay, *numbered_overlay;
    /* One that has been precompiled, or NULL. */
    const char *header;
} Variant;

/* What came of one compile. */
typedef struct {
    const BenchSubject *subject;
    Flaw flaw;
    /* Its code differs only by the numbers of lines. */
    bool is_renumbered;
    intmax_t bytes_spared;
} Check;

typedef VECTOR(Check) Checks;

/* The lines are sorted, and outlive the variant. */
bool variant_make(Variant *variant, Bench *bench, const LineSet *lines, Error *error);
/* Fills in checks that have only their subjects, in their order. It stops once the flawed ones
 * outnumber the others by `patience`, or with no patience at the first, and drops the rest. */
bool checks_run(Checker *checker, Checks *checks, const Variant *before, const Variant *after,
                size_t patience, Error *error);
/* The first flaw, or none. */
Flaw checks_flaw(const Checks *checks);
/* An error or warning without its place. */
const char *diagnostic_message(const char *line);

#endif
