/* No function's instances are timed. They share a compile's rise by the size that they added. */
#include <math.h>
#include <stdlib.h>

#include "explain/claims.h"

typedef struct {
    const char *name;
    bool is_of_library;
    double copies[SIDE_COUNT], growth;
} Function;

typedef struct {
    VECTOR(Function) list;
    double sizes[SIDE_COUNT];
} Functions;

/* The entities of one function are neighbours. */
static Functions functions_of(const Entities *entities)
{
    Functions functions = {0};
    for (size_t i = 0; i < entities->count; i++) {
        const Entity *entity = &entities->items[i];
        const Traits *traits = &entity->series->measure->traits;
        bool is_size = traits->kind != KIND_COUNTER;
        if (!i || entity->series->entity != entity[-1].series->entity)
            VECTOR_PUSH(functions.list,
                        (Function){.name = entity->series->entity,
                                   .is_of_library = traits->subject == SUBJECT_LIBRARY_COPIES});
        Function *function = &functions.list.items[functions.list.count - 1];
        for (Side side = OLD; side < SIDE_COUNT; side++)
            (is_size ? functions.sizes : function->copies)[side] += entity->values[side];
        if (is_size)
            function->growth += entity->values[NEW] - entity->values[OLD];
    }
    return functions;
}

static double more_copies(const Function *function)
{
    return function->copies[NEW] - function->copies[OLD];
}

/* Each new copy of a generic function needs copies of what it calls. The report does not say what
 * that is, so the one that grew most takes the library's functions that gained as many. */
static void take_over_library(Functions *functions)
{
    Function *first = functions->list.items;
    Function *end = first + functions->list.count;
    Function *caller = NULL;
    for (Function *function = first; function < end; function++)
        if (!function->is_of_library && more_copies(function) > 1 &&
            (!caller || function->growth > caller->growth))
            caller = function;
    for (Function *function = first; caller && function < end; function++) {
        if (function->is_of_library && more_copies(function) >= more_copies(caller) - 1) {
            caller->growth += function->growth;
            function->growth = 0;
        }
    }
}

/* Seconds for each unit of size. It is no more than the compile's own on either side, so that a
 * little more code is not charged for a rise that came from elsewhere. */
static double price_of(const Functions *functions, const Twins *twins)
{
    const double *sizes = functions->sizes;
    double price = INFINITY;
    for (Side side = OLD; side < SIDE_COUNT; side++)
        price = sizes[side] > 0 ? fmin(price, twins->time[side] / sizes[side]) : price;
    if (sizes[NEW] > sizes[OLD])
        price = fmin(price, fmax(0, twins_rise(twins)) / (sizes[NEW] - sizes[OLD]));
    return isfinite(price) ? price : 0;
}

void claim_copies(const Claimant *claimant)
{
    Functions functions = functions_of(claimant->entities);
    double price = price_of(&functions, claimant->twins);
    take_over_library(&functions);
    for (size_t i = 0; i < functions.list.count; i++) {
        const Function *function = &functions.list.items[i];
        SourceCause claim = {
            .kind = CAUSE_COPIES,
            .name = function->name,
            .counts = {llround(function->copies[OLD]), llround(function->copies[NEW])},
            .rise = price * function->growth,
            .is_estimate = true};
        if (function->growth != 0)
            charges_add(claimant->charges, function->name, &claim, claimant->twins);
    }
    free(functions.list.items);
}
