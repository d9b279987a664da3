/* What in the sources may be charged for the rise of one compile or module. Each of these is given
 * the entities of its subject. */
#ifndef EXPLAIN_CLAIMS_H
#define EXPLAIN_CLAIMS_H

#include "explain/charges.h"

/* Strings that the charges need go into the arena. */
typedef struct {
    const Judging *judging;
    /* The whole build's rise is past the noise. */
    bool is_shown;
    const Twins *twins;
    const Entities *entities;
    Charges *charges;
    Arena *arena;
} Claimant;

/* Functions and expressions that take longer to type-check. */
void claim_type_checks(const Claimant *claimant);
/* Functions that have more instances, with the library's instances that they bring. */
void claim_copies(const Claimant *claimant);
void claim_templates(const Claimant *claimant);
/* Functions that take longer to optimise and generate. */
void claim_functions(const Claimant *claimant);

#endif
