/* Rows of one timed metric lend each other strength: each is tested against the others. */
#ifndef JUDGE_SHARING_H
#define JUDGE_SHARING_H

#include "judge/family.h"

/* Sets the rows' other tests, and revises the raw one. The family's factors have been found. */
void share_noise(const Family *family);

#endif
