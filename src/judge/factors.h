/* A machine's speed changes from one compile to the next. The per-job factor measures that: it is
 * the median, over a compile's passes, of how far one run lies from the pass's mean. */
#ifndef JUDGE_FACTORS_H
#define JUDGE_FACTORS_H

#include "judge/judging.h"

/* `adjusted` has an array by run for each of the rows, which are by pass; or NULL for one that is
 * not a pass's time. Each holds the row's readings, and has the factors divided out of it. */
bool factors_divide_out(const Judging *judging, JobSet jobs, const Findings *rows,
                        double *const *adjusted, Error *error);

#endif
