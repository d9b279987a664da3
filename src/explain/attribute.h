/* Saying which modules, files and entities a change lies in. */
#ifndef EXPLAIN_ATTRIBUTE_H
#define EXPLAIN_ATTRIBUTE_H

#include "judge/rows.h"

/* Gives blame to the causes and, in a comparison by pass, to the leading rows that moved. A share
 * is of all that moved in the same direction. `jobs` are those of the passes. */
bool attribute_changes(const Judging *judging, JobSet jobs, bool has_details,
                       Comparison *comparison, Error *error);

#endif
