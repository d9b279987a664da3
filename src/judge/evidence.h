/* Finding what each row's figures show, within one budget of false alarms. */
#ifndef JUDGE_EVIDENCE_H
#define JUDGE_EVIDENCE_H

#include "judge/judging.h"

/* Sets the evidence of all the rows. Their parts are by `keys`, and are of `jobs`. Sets
 * `resolution` where the leading time is tested. */
bool evidence_gather(const Judging *judging, const Keys *keys, JobSet jobs, Findings *rows,
                     Resolution *resolution, Error *error);

#endif
