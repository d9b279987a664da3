/* Adding up what each compile charges to the causes of a rise in time. */
#ifndef EXPLAIN_CHARGES_H
#define EXPLAIN_CHARGES_H

#include "explain/twins.h"

/* Zeroed is empty. */
typedef struct {
    Map by_cause;
    VECTOR(struct Entry *) entries;
} Charges;

/* Charges `claim->rise`, which may be a refund, to the cause of that kind that goes by `key`. The
 * largest claim describes it. Its strings must last until they are settled. */
void charges_add(Charges *charges, const char *key, const SourceCause *claim, const Twins *payer);
/* Adds the causes that have a real part of the whole build's `rise`, with strings in the arena,
 * and leaves no charges. */
void charges_settle(Charges *charges, double rise, SourceCauses *causes, Arena *arena);

#endif
