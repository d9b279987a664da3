/* Adding up what each compile charges to the causes of a rise in time. */
#ifndef EXPLAIN_LEDGER_H
#define EXPLAIN_LEDGER_H

#include "explain/twins.h"

/* Zeroed is empty. */
typedef struct {
    Map by_cause;
    VECTOR(struct Entry *) entries;
} Ledger;

/* Charges `claim->rise`, which may be a refund, to the cause of that kind that goes by `key`. The
 * largest claim describes it. Its strings must last as long as the ledger. */
void ledger_charge(Ledger *ledger, const char *key, const SourceCause *claim, const Twins *payer);
/* Adds the causes that have a real part of the whole build's `rise`, with strings in the arena,
 * and leaves the ledger empty. */
void ledger_close(Ledger *ledger, double rise, SourceCauses *causes, Arena *arena);

#endif
