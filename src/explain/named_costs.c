#include "explain/named_costs.h"

#include <stdlib.h>

#include "base/symbol_name.h"

struct HeaderSite {
    NamedCost *family;
    Site site;
};

static void use(CostLedger *ledger, NamedCost *cost)
{
    if (!cost->is_in_compile)
        VECTOR_PUSH(ledger->used, cost);
    cost->is_in_compile = true;
}

/* A name without what lies in its angle brackets, or all of it if those do not pair off. */
static Text outline(Buffer *out, const char *name)
{
    size_t depth = 0;
    buffer_truncate(out, 0);
    for (const char *at = name; *at; at += *at != '\0') {
        size_t length = strcspn(at, "<>");
        if (!depth)
            buffer_add(out, (Text){at, length + (at[length] != '\0')});
        at += length;
        depth = *at == '<' ? depth + 1 : depth - (*at && depth);
    }
    return depth ? text_of(name) : buffer_text(out);
}

/* Names with one outline have one family, which takes much longer to find. */
static NamedCost *family_of(CostLedger *ledger, const char *name)
{
    NamedCost **known =
        map_get(&ledger->by_outline, outline(&ledger->scratch, name), sizeof *known);
    if (*known)
        return *known;
    Arena arena = {0};
    Text text = text_of(symbol_family(&arena, name));
    NamedCost *family = *known = map_get(&ledger->costs->by_family, text, sizeof *family);
    if (!family->name)
        VECTOR_PUSH(ledger->costs->families, family);
    family->name = map_key(family, text.length);
    arena_release(&arena);
    return family;
}

NamedCost *ledger_entry(CostLedger *ledger, const char *name)
{
    NamedCosts *costs = ledger->costs;
    NamedCost *cost = map_get(&costs->by_name, MAP_KEY(name), sizeof *cost);
    if (!cost->name) {
        cost->name = name;
        cost->family = family_of(ledger, name);
        VECTOR_PUSH(costs->instances, cost);
    }
    use(ledger, cost);
    use(ledger, cost->family);
    return cost;
}

NamedCost *ledger_find_used(const CostLedger *ledger, const char *name)
{
    NamedCost *cost = map_find(&ledger->costs->by_name, MAP_KEY(name));
    return cost && cost->is_in_compile ? cost : NULL;
}

void ledger_add_self(CostLedger *ledger, NamedCost *cost, const IncludeFile *header, int64_t time)
{
    NamedCost *family = cost->family;
    ledger->costs->total += time;
    cost->self += time;
    cost->in_compile += time;
    family->self += time;
    if (!header) {
        family->in_compile += time;
        return;
    }
    const void *key[] = {family, header};
    struct HeaderSite *known = map_get(&ledger->by_header, MAP_KEY(key), sizeof *known);
    if (!known->family)
        VECTOR_PUSH(ledger->header_sites, known);
    *known = (struct HeaderSite){family, {header->path, known->site.time + time}};
}

static void offer_site(NamedCost *cost, Site site)
{
    for (size_t i = 0; site.time > 0 && i < MOST_SITES; i++) {
        Site held = cost->sites[i];
        if (site.time > held.time || (site.time == held.time && strcmp(site.file, held.file) < 0)) {
            cost->sites[i] = site;
            site = held;
        }
    }
}

void ledger_end_compile(CostLedger *ledger, const char *file)
{
    while (ledger->used.count) {
        NamedCost *cost = ledger->used.items[--ledger->used.count];
        offer_site(cost, (Site){file, cost->in_compile});
        cost->compiles++;
        cost->in_compile = 0;
        cost->first_header = 0;
        cost->is_in_compile = false;
    }
}

void ledger_close(CostLedger *ledger)
{
    for (size_t i = 0; i < ledger->header_sites.count; i++)
        offer_site(ledger->header_sites.items[i]->family, ledger->header_sites.items[i]->site);
    free(ledger->used.items);
    free(ledger->header_sites.items);
    map_release(&ledger->by_header);
    map_release(&ledger->by_outline);
    buffer_release(&ledger->scratch);
}

void named_costs_release(NamedCosts *costs)
{
    free(costs->instances.items);
    free(costs->families.items);
    map_release(&costs->by_name);
    map_release(&costs->by_family);
}
