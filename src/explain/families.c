/* Templates and functions that a compiler timed, with the instances of each together. */
#include <math.h>
#include <stdlib.h>

#include "base/symbol_name.h"
#include "explain/claims.h"

typedef struct {
    const char *name;
    /* Of its instances: their self times and their whole times added up, and the longest. */
    double self[SIDE_COUNT], sum[SIDE_COUNT], longest[SIDE_COUNT];
} Family;

typedef struct {
    Map by_name;
    VECTOR(Family *) list;
} Families;

static Families families_of(const Entities *entities)
{
    Families families = {0};
    Arena arena = {0};
    for (size_t i = 0; i < entities->count; i++) {
        const Entity *entity = &entities->items[i];
        MetricKind kind = entity->series->measure->traits.kind;
        if (kind != KIND_TIME && kind != KIND_SELF)
            continue;
        Text name = text_of(symbol_family(&arena, entity->series->entity));
        Family *family = map_get(&families.by_name, name, sizeof *family);
        if (!family->name)
            VECTOR_PUSH(families.list, family);
        family->name = map_key(family, name.length);
        for (Side side = OLD; side < SIDE_COUNT; side++) {
            double time = entity->values[side];
            (kind == KIND_SELF ? family->self : family->sum)[side] += time;
            if (kind == KIND_TIME)
                family->longest[side] = fmax(family->longest[side], time);
        }
    }
    arena_release(&arena);
    return families;
}

static void families_release(Families *families)
{
    free(families->list.items);
    map_release(&families->by_name);
}

static void charge(const Claimant *claimant, CauseKind kind, const char *name, double rise)
{
    SourceCause claim = {
        .kind = kind, .name = arena_format(claimant->arena, "%s", name), .rise = rise};
    charges_add(claimant->charges, name, &claim, claimant->twins);
}

/* With the templates that it instantiates in turn. Instances that lie inside each other cannot be
 * added up, and show that by a sum that is too large, or by having much of their time to
 * themselves.
 */
static double time_of(const Twins *twins, const Family *family, Side side)
{
    bool may_nest =
        family->sum[side] > twins->time[side] || 2 * family->self[side] > family->longest[side];
    return may_nest ? fmax(family->self[side], family->longest[side]) : family->sum[side];
}

/* Families lie inside each other, and the outermost is the one that the author wrote. So only the
 * one that rose most is charged, and the one that fell most is refunded. */
void claim_templates(const Claimant *claimant)
{
    Families families = families_of(claimant->entities);
    for (int sign = -1; sign <= 1; sign += 2) {
        const Family *outermost = NULL;
        double most = 0;
        for (size_t i = 0; i < families.list.count; i++) {
            const Family *family = families.list.items[i];
            double moved = sign * (time_of(claimant->twins, family, NEW) -
                                   time_of(claimant->twins, family, OLD));
            outermost = moved > most ? family : outermost;
            most = fmax(most, moved);
        }
        if (outermost)
            charge(claimant, CAUSE_TEMPLATE, outermost->name,
                   sign * fmin(most, fabs(twins_rise(claimant->twins))));
    }
    families_release(&families);
}

void claim_functions(const Claimant *claimant)
{
    Families families = families_of(claimant->entities);
    for (size_t i = 0; i < families.list.count; i++) {
        const Family *family = families.list.items[i];
        charge(claimant, CAUSE_FUNCTION, family->name, family->sum[NEW] - family->sum[OLD]);
    }
    families_release(&families);
}
