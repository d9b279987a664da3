/* Adding up the time of templates, or of functions, by name and by family. */
#ifndef EXPLAIN_NAMED_COSTS_H
#define EXPLAIN_NAMED_COSTS_H

#include "explain/survey.h"

/* Zeroed but for `costs` is ready. */
typedef struct {
    NamedCosts *costs;
    /* What the compile being read has used. */
    VECTOR(NamedCost *) used;
    /* A family's self time while one header was being read, over all compiles. */
    Map by_header;
    VECTOR(struct HeaderSite *) header_sites;
    Map by_outline;
    Buffer scratch;
} CostLedger;

/* The entry of an interned name, which this compile is then known to use. */
NamedCost *ledger_entry(CostLedger *ledger, const char *name);
/* The same, if this compile has used it already; otherwise NULL. */
NamedCost *ledger_find_used(const CostLedger *ledger, const char *name);
/* Adds self time to an entry and its family. `header` is the one being read, or NULL. */
void ledger_add_self(CostLedger *ledger, NamedCost *cost, const IncludeFile *header, int64_t time);
void ledger_end_compile(CostLedger *ledger, const char *file);
/* Completes the costs, and releases the ledger. */
void ledger_close(CostLedger *ledger);
void named_costs_release(NamedCosts *costs);

#endif
