#include "explain/charges.h"

#include <math.h>
#include <stdlib.h>

/* In per cent of the rise. Noise can give any line a smaller part. */
#define SMALLEST_PART 10
enum { MOST_LISTED = 4 };

typedef struct Entry {
    SourceCause cause;
    const char *key;
    double largest_claim;
    VECTOR(Payer) payers;
    /* Their numbers by name, and a set of the lines that claimed. */
    Map numbers, lines;
} Entry;

static void add_payer(Entry *entry, const char *name, double rise)
{
    size_t *number = map_get(&entry->numbers, text_of(name), sizeof *number);
    if (!*number) {
        VECTOR_PUSH(entry->payers, (Payer){name, 0});
        *number = entry->payers.count;
    }
    entry->payers.items[*number - 1].rise += rise;
}

void charges_add(Charges *charges, const char *key, const SourceCause *claim, const Twins *payer)
{
    /* Instances belong to a whole crate, and not to the file that it starts from. */
    bool is_module = !payer->file || claim->kind == CAUSE_COPIES;
    Buffer name = {0};
    buffer_format(&name, "%d %s", claim->kind, key);
    Entry *entry = map_get(&charges->by_cause, buffer_text(&name), sizeof *entry);
    if (!entry->key)
        VECTOR_PUSH(charges->entries, entry);
    entry->key = map_key(entry, name.length);
    SourceCause sum = entry->cause;
    if (claim->rise > entry->largest_claim) {
        entry->largest_claim = claim->rise;
        entry->cause = *claim;
        entry->cause.are_modules = is_module;
    }
    entry->cause.rise = sum.rise + claim->rise;
    entry->cause.is_estimate = sum.is_estimate || claim->is_estimate;
    if (claim->kind == CAUSE_COPIES)
        for (Side side = OLD; side < SIDE_COUNT; side++)
            entry->cause.counts[side] = sum.counts[side] + claim->counts[side];
    add_payer(entry, is_module ? payer->module : payer->file, claim->rise);
    if (claim->kind == CAUSE_INCLUDE) {
        buffer_format(&name, " %u %s", claim->line, claim->path);
        map_get(&entry->lines, buffer_text(&name), 1);
    }
    buffer_release(&name);
}

static int entry_order(const void *left, const void *right)
{
    const Entry *a = *(const Entry *const *)left;
    const Entry *b = *(const Entry *const *)right;
    int order = ORDER(b->cause.rise, a->cause.rise);
    return order ? order : strcmp(a->key, b->key);
}

static int payer_order(const void *left, const void *right)
{
    const Payer *a = left;
    const Payer *b = right;
    return a->rise == b->rise ? strcmp(a->name, b->name) : ORDER(b->rise, a->rise);
}

static const char *copy_of(const char *string, Arena *arena)
{
    return string ? arena_copy(arena, string, strlen(string)) : NULL;
}

static SourceCause settle(Entry *entry, double scale, double whole, Arena *arena)
{
    SourceCause cause = entry->cause;
    Payer *payers = arena_alloc(arena, entry->payers.count * sizeof *payers);
    VECTOR_SORT(entry->payers, payer_order);
    for (size_t i = 0; i < entry->payers.count && entry->payers.items[i].rise > 0; i++)
        payers[cause.payer_count++] =
            (Payer){entry->payers.items[i].name, scale * entry->payers.items[i].rise};
    cause.payers = payers;
    cause.path = copy_of(cause.path, arena);
    cause.name = copy_of(cause.name, arena);
    cause.other_lines = entry->lines.count ? entry->lines.count - 1 : 0;
    cause.rise *= scale;
    cause.percent = 100 * cause.rise / whole;
    return cause;
}

/* What fell is set against what rose, so that a new name for old work is no cause. */
static double scale_of(const Charges *charges, double rise)
{
    double gross = 0;
    double net = 0;
    for (size_t i = 0; i < charges->entries.count; i++) {
        gross += fmax(0, charges->entries.items[i]->cause.rise);
        net += charges->entries.items[i]->cause.rise;
    }
    return net > 0 ? fmin(net, rise) / gross : 0;
}

void charges_settle(Charges *charges, double rise, SourceCauses *causes, Arena *arena)
{
    VECTOR_SORT(charges->entries, entry_order);
    double scale = scale_of(charges, rise);
    for (size_t i = 0; i < charges->entries.count; i++) {
        Entry *entry = charges->entries.items[i];
        if (i < MOST_LISTED && 100 * scale * entry->cause.rise >= SMALLEST_PART * rise)
            VECTOR_PUSH(*causes, settle(entry, scale, rise, arena));
        free(entry->payers.items);
        map_release(&entry->numbers);
        map_release(&entry->lines);
    }
    free(charges->entries.items);
    map_release(&charges->by_cause);
    *charges = (Charges){0};
}
