/* Where a query puts each series: those of one pass, entity and metric share a slot. */
#ifndef MERGE_SLOTS_H
#define MERGE_SLOTS_H

#include "merge/group.h"

typedef struct {
    /* These two are by series. */
    bool *is_taken;
    uint32_t *numbers;
    size_t count;
} Slots;

/* Whether each job gives only its root rows. */
bool query_takes_roots(const Query *query);

static inline const char *query_pass(const Query *query, const Series *series)
{
    return query->pass_names ? query->pass_names[series->id] : series->measure->pass;
}

void slots_assign(Slots *slots, const Registry *registry, const Query *query);
void slots_release(Slots *slots);

#endif
