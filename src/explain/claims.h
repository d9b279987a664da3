/* What in the sources may be charged for the rise of one compile or module. Each of these is given
 * the entities that have its traits. */
#ifndef EXPLAIN_CLAIMS_H
#define EXPLAIN_CLAIMS_H

#include "explain/ledger.h"

/* Strings that the ledger needs go into the arena. */
typedef struct {
    const Judging *judging;
    /* The whole build's rise is past the noise. */
    bool is_shown;
    const Twins *twins;
    const Entities *entities;
    Ledger *ledger;
    Arena *arena;
} Claimant;

/* Functions and expressions that take longer to type-check. */
void claim_type_checks(const Claimant *claimant);
/* Functions that have more instances, with the library's instances that they bring. */
void claim_copies(const Claimant *claimant);

#endif
