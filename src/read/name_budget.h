/* Tables and trees give a name once for many values, and records repeat it for each. So a small
 * file with one huge name could fill any memory. */
#ifndef READ_NAME_BUDGET_H
#define READ_NAME_BUDGET_H

#include <stdbool.h>
#include <stdint.h>

enum { NAME_BYTES_FREE = 64 << 20, NAME_BYTES_EACH = 4096 };
#define NAME_BUDGET_PROBLEM \
    "names are too long for so many values: past 64 MiB in all, they may have 4 KiB a value"

/* For one file. Zeroed is unspent. */
typedef struct {
    uint64_t bytes, values;
} NameBudget;

/* Counts values that each have names of this length. False if they are too much. */
static inline bool name_budget_spend(NameBudget *budget, uint64_t length, uint64_t values)
{
    budget->bytes += length * values;
    budget->values += values;
    return budget->bytes <= NAME_BYTES_FREE + budget->values * NAME_BYTES_EACH;
}

#endif
