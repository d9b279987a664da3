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
    double self_rise;
} Families;

static void add_instance(Families *families, const Entity *entity, Arena *arena)
{
    bool is_self = entity->series->measure->traits.kind == KIND_SELF;
    const char *name = symbol_family(arena, entity->series->entity);
    Family *family = map_get(&families->by_name, text_of(name), sizeof *family);
    if (!family->name)
        VECTOR_PUSH(families->list, family);
    family->name = map_key(family, strlen(name));
    for (Side side = OLD; side < SIDE_COUNT; side++) {
        (is_self ? family->self : family->sum)[side] += entity->values[side];
        if (!is_self)
            family->longest[side] = fmax(family->longest[side], entity->values[side]);
    }
    if (is_self)
        families->self_rise += entity->values[NEW] - entity->values[OLD];
}

static Families families_of(const Entities *entities, Subject subject)
{
    Families families = {0};
    Arena arena = {0};
    for (size_t i = 0; i < entities->count; i++) {
        const Traits *traits = &entities->items[i].series->measure->traits;
        if (traits->subject == subject && (traits->kind == KIND_TIME || traits->kind == KIND_SELF))
            add_instance(&families, &entities->items[i], &arena);
    }
    arena_release(&arena);
    return families;
}

static void families_release(Families *families)
{
    free(families->list.items);
    map_release(&families->by_name);
}

static void charge(const Claimant *claimant, SourceCause claim)
{
    claim.name = arena_format(claimant->arena, "%s", claim.name);
    charges_add(claimant->charges, claim.name, &claim, claimant->twins);
}

/* Only the last part of the back end is timed by function, and the rest is taken to go with it.
 * Gives the seconds of the whole back end that one of those stands for. */
static double back_end_factor(const Entities *entities)
{
    double back_end[SIDE_COUNT] = {0};
    double timed[SIDE_COUNT] = {0};
    for (size_t i = 0; i < entities->count; i++) {
        const Traits *traits = &entities->items[i].series->measure->traits;
        for (Side side = OLD; traits->kind == KIND_TIME && side < SIDE_COUNT; side++) {
            back_end[side] += traits->stage == STAGE_BACK_END ? entities->items[i].values[side] : 0;
            timed[side] +=
                traits->subject == SUBJECT_FUNCTION ? entities->items[i].values[side] : 0;
        }
    }
    double rise = timed[NEW] - timed[OLD];
    return rise > 0
               ? fmax(1, fmin(back_end[NEW] / timed[NEW], (back_end[NEW] - back_end[OLD]) / rise))
               : 1;
}

void claim_functions(const Claimant *claimant)
{
    Families functions = families_of(claimant->entities, SUBJECT_FUNCTION);
    double factor = back_end_factor(claimant->entities);
    for (size_t i = 0; i < functions.list.count; i++) {
        const Family *family = functions.list.items[i];
        charge(claimant, (SourceCause){.kind = CAUSE_FUNCTION,
                                       .name = family->name,
                                       .rise = factor * (family->sum[NEW] - family->sum[OLD]),
                                       .is_estimate = factor > 1});
    }
    families_release(&functions);
}

/* How much longer it took to generate the code of all templates' instances. */
static double generation_rise(const Entities *entities)
{
    Families functions = families_of(entities, SUBJECT_FUNCTION);
    double rise = 0;
    for (size_t i = 0; i < functions.list.count; i++)
        if (family_is_of_template(functions.list.items[i]->name))
            rise += functions.list.items[i]->sum[NEW] - functions.list.items[i]->sum[OLD];
    families_release(&functions);
    return rise * back_end_factor(entities);
}

/* With the templates that it instantiates in turn. Instances that lie inside each other cannot be
 * added up. They show that by a sum that is too large, or by keeping much time to themselves. */
static double time_of(const Twins *twins, const Family *family, Side side)
{
    bool may_nest =
        family->sum[side] > twins->time[side] || 2 * family->self[side] > family->longest[side];
    return may_nest ? fmax(family->self[side], family->longest[side]) : family->sum[side];
}

/* The family that rose most, or with a sign of -1 fell most. It has no name if none did. */
static SourceCause outermost_of(const Families *templates, const Twins *twins, int sign)
{
    SourceCause claim = {.kind = CAUSE_TEMPLATE};
    for (size_t i = 0; i < templates->list.count; i++) {
        const Family *family = templates->list.items[i];
        double rise = time_of(twins, family, NEW) - time_of(twins, family, OLD);
        if (sign * rise > sign * claim.rise) {
            claim.name = family->name;
            claim.rise = rise;
        }
    }
    return claim;
}

/* Families lie inside each other, and the outermost is the one that the author wrote. So only that
 * one is charged, with as large a part of the instances' code as it has of their instantiation. */
void claim_templates(const Claimant *claimant)
{
    Families templates = families_of(claimant->entities, SUBJECT_TEMPLATE);
    double generation = generation_rise(claimant->entities);
    double most = fabs(twins_rise(claimant->twins));
    for (int sign = -1; sign <= 1; sign += 2) {
        SourceCause claim = outermost_of(&templates, claimant->twins, sign);
        if (!claim.name)
            continue;
        double part =
            claim.rise * templates.self_rise > 0 ? fmin(1, claim.rise / templates.self_rise) : 0;
        double code = fmax(0, sign * generation * part);
        claim.is_estimate = code > fabs(claim.rise) / 10;
        claim.rise = sign * fmin(fabs(claim.rise) + code, most);
        charge(claimant, claim);
    }
    families_release(&templates);
}
