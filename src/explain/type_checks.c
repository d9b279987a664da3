/* An edit moves the lines below it, and a function may move to another file. So the sides are
 * matched by the function's name, and by the file for what is in no function. */
#include <math.h>
#include <stdlib.h>

#include "explain/claims.h"

typedef struct {
    const char *key;
    SourceCause place;
    const double *times;
} Site;

/* The first colon that a number and then a space or the end follow is the line's. */
static Site site_of(const Entity *entity, Arena *arena)
{
    const char *text = entity->series->entity;
    Site site = {text, {.kind = CAUSE_TYPE_CHECK, .path = text}, entity->values};
    for (const char *colon = text; (colon = strchr(colon, ':')); colon++) {
        const char *end = colon + 1 + strspn(colon + 1, "0123456789");
        if (end == colon + 1 || (*end && *end != ' '))
            continue;
        site.place.path = arena_copy(arena, text, (size_t)(colon - text));
        site.place.line = (unsigned)strtoul(colon + 1, NULL, 10);
        site.place.name = *end ? end + 1 : NULL;
        site.key = *end ? site.place.name : site.place.path;
        break;
    }
    return site;
}

static int site_order(const void *left, const void *right)
{
    const Site *a = left;
    const Site *b = right;
    int order = strcmp(a->key, b->key);
    return order ? order : ORDER(a->times, b->times);
}

/* How unlike any old time a new one is. One that was as slow before has only moved. */
static double novelty_of(const Site *site, const Site *first, const Site *end)
{
    double novelty = site->times[NEW];
    for (const Site *old = first; old < end; old++)
        novelty = fmin(novelty, fabs(site->times[NEW] - old->times[OLD]));
    return novelty;
}

/* These are overloads, or a file's initial values. */
static void claim_namesakes(const Claimant *claimant, const Site *first, const Site *end)
{
    SourceCause claim = first->place;
    double rise = 0;
    double most = 0;
    for (const Site *site = first; site < end; site++) {
        double novelty = novelty_of(site, first, end);
        claim = novelty > most ? site->place : claim;
        most = fmax(most, novelty);
        rise += site->times[NEW] - site->times[OLD];
    }
    claim.rise = rise;
    charges_add(claimant->charges,
                arena_format(claimant->arena, "%s %s", claimant->twins->module, first->key), &claim,
                claimant->twins);
}

void claim_type_checks(const Claimant *claimant)
{
    VECTOR(Site) sites = {0};
    for (size_t i = 0; i < claimant->entities->count; i++)
        VECTOR_PUSH(sites, site_of(&claimant->entities->items[i], claimant->arena));
    VECTOR_SORT(sites, site_order);
    for (size_t first = 0, end = 0; first < sites.count; first = end) {
        while (end < sites.count && string_is(sites.items[first].key, sites.items[end].key))
            end++;
        claim_namesakes(claimant, sites.items + first, sites.items + end);
    }
    free(sites.items);
}
