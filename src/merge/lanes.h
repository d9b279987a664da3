/* Spreading one repetition's jobs over lanes. */
#ifndef MERGE_LANES_H
#define MERGE_LANES_H

#include "merge/schedule.h"

/* Gives each booking the first lane that is free when it starts, which needs only as many lanes as
 * there were jobs at once, and notes the level of memory at each start and end. */
void lanes_assign(Round *round);

#endif
