/* Saying which modules, files and entities a change lies in. */
#ifndef JUDGE_ATTRIBUTE_H
#define JUDGE_ATTRIBUTE_H

#include "judge/rows.h"

/* Gives blame to the causes and, in a comparison by pass, to the leading rows that moved. A share
 * is of all that moved in the same direction. */
bool attribute_changes(const Judging *judging, bool has_details, Comparison *comparison,
                       Error *error);

#endif
