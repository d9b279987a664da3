/* The rows of one metric, and the speed of the machine that they have in common. */
#ifndef JUDGE_FAMILY_H
#define JUDGE_FAMILY_H

#include "judge/estimate.h"
#include "judge/luck.h"

/* Each array has a logarithm for each run: the old side's, then the new side's. */
typedef struct {
    /* The largest first, and approximate rows after all the others. */
    Estimate *rows;
    size_t count;
    const Design *design;
    size_t width;
    double *values; /* room for one row's */
    /* What the rows have in common; and that beyond their compiles' factors, if `has_luck`. */
    double *run_factors, *factors;
    bool has_luck, has_witnesses;
} Family;

void family_init(Family *family, const Design *design);
void family_release(Family *family);
/* Begins again, with no factors. */
void family_set_rows(Family *family, Estimate *rows, size_t count);
/* False if too few rows are precise enough. Their `raw` tests must be set. */
bool family_find_factors(Family *family);

double reading_at(const Family *family, const Estimate *row, size_t index);
/* How slow the machine was where a row's work ran, as far as that has been found. */
double factor_at(const Family *family, const Estimate *row, size_t index);
Contrast contrast_of(const Family *family, const double *values);
/* Sets the family's values to a row's, on its scale, less its factors. */
Contrast contrast_row(const Family *family, const Estimate *row);

/* A row's luck, if that is against the other passes of its compiles. Otherwise NULL. */
const Luck *pass_luck(const Estimate *row);
bool is_witnessed(const Estimate *row);
/* The part of a row that lies in the compiles of its luck, which it must have. */
double coverage_of(const Family *family, const Estimate *row);

static inline bool is_approximate(const Estimate *row)
{
    return row->finding->measure->traits.flags & TRAIT_APPROXIMATE;
}

#endif
