/* Charging a compile's rise to the #include lines that were added, and the headers that grew. */
#ifndef EXPLAIN_EDITS_H
#define EXPLAIN_EDITS_H

#include "explain/claims.h"

/* Needs no entities, and sets the claimant's twins itself. */
bool claim_edits(Claimant claimant, const TwinsList *list, Error *error);

#endif
