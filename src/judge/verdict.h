/* The rules: from a row's evidence to its verdict, and from the rows to that of the comparison. */
#ifndef JUDGE_VERDICT_H
#define JUDGE_VERDICT_H

#include "judge/judging.h"

/* Gives each of the rows its verdict and its reason. Nothing else sets either. */
void verdict_of_rows(const Judging *judging, Findings *rows);

#endif
