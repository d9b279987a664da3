/* Adding up the sections and symbols of the files that a build delivers. */
#ifndef WRAP_DELIVERED_H
#define WRAP_DELIVERED_H

#include "store/size_table.h"
#include "wrap/temporaries.h"

/* Zeroed is empty. */
typedef struct {
    SizeTable table;
    /* Its entries by name, and by the mangled names that were met. */
    Map by_name[SIZE_KIND_COUNT], by_symbol;
    Arena arena;
} Delivered;

void delivered_add(Delivered *delivered, Temporaries *temporaries, const Product *product,
                   Secrets *secrets);
void delivered_release(Delivered *delivered);

#endif
