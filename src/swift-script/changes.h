/* Two sides' stats, row by row, under the script's threshold rule. */
#ifndef SWIFT_SCRIPT_CHANGES_H
#define SWIFT_SCRIPT_CHANGES_H

#include "judge/finding.h"
#include "swift-script/stats.h"

typedef struct {
    const Stat *stat; /* of either side */
    /* Each is cut to a whole number by itself, so they need not add up. */
    Amount old, new, delta;
    double percent;
    RowVerdict verdict; /* regressed, improved or unchanged */
} Change;

/* A module or a stat that has no row, or no part in the rows. */
typedef struct {
    const char *name, *reason;
} Omission;

typedef struct {
    Stats sides[SIDE_COUNT];
    /* The same without the doubtful jobs, if there are any and that can be had. */
    Stats sound[SIDE_COUNT];
    /* A set of the modules whose work may be missing from the new side. */
    Map doubtful_modules;
    bool has_new_failure;
    /* Some stat could be compared, though doubt may have left it without a row. */
    bool has_doubtful_stat;
    /* The old side lists the stats to compare. */
    bool old_is_baseline;
    VECTOR(Change) rows;
    VECTOR(Omission) omissions;
} Changes;

/* Reads the request's two directories into `sides`, without the modules that cannot be compared.
 * Release the changes whether or not this fails. */
bool changes_load(Changes *changes, const Request *request, Error *error);
/* For a new side with no old one to match: puts its incomplete modules in doubt. */
void changes_doubt(Changes *changes, const Directory *directory, bool old_has_failure);
/* Makes the rows. */
void changes_judge(Changes *changes, const Request *request);
/* Lists the omissions on standard error. */
void changes_warn(const Changes *changes);
void changes_release(Changes *changes);

/* NULL stands for zero. */
Change change_between(const Stat *old, const Stat *new, const Request *request);
/* Rounded to two decimals. A rise from zero is infinite. */
double percent_change(Quotient old, Quotient new);
double round_to_hundredths(double value);

#endif
