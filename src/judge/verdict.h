/* One verdict from all of a comparison's rows and caveats. */
#ifndef JUDGE_VERDICT_H
#define JUDGE_VERDICT_H

#include "judge/comparison.h"

/* With `only_gated`, from what may decide the exit status. */
Verdict verdict_of(const Comparison *comparison, bool only_gated);

#endif
