/* Adding up the sections and symbols of the files that a build delivers. */
#ifndef WRAP_DELIVERED_H
#define WRAP_DELIVERED_H

#include "base/map.h"
#include "store/secrets.h"
#include "store/size_table.h"

/* Zeroed is empty. */
typedef struct {
    SizeTable table;
    /* Its entries by name, and by the mangled names that were met. */
    Map by_name[SIZE_KIND_COUNT], by_symbol;
    Arena arena;
} Delivered;

typedef struct {
    /* NULL if it has gone. */
    const char *path;
    /* As reports give it. */
    const char *name;
    uintmax_t loaded_bytes;
} DeliveredFile;

void delivered_add(Delivered *delivered, const DeliveredFile *file, Secrets *secrets);
void delivered_release(Delivered *delivered);

#endif
