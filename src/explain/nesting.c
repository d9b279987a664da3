#include "explain/nesting.h"

#include <stdlib.h>

#include "base/map.h"

typedef struct {
    const Series *series;
    Amount cost;
} Stack;

static bool add_side(Stack *stacks, const Repetitions *side, const bool *takes_job,
                     const char *metric, Error *error)
{
    const Build *build = side->build;
    Measurements measurements = {0};
    Buffer scratch = {0};
    bool ok = true;
    for (size_t job = 0; ok && job < build->jobs.count; job++) {
        if (!takes_job[job])
            continue;
        ok = job_fetch(&build->jobs.items[job], build->spool, build->registry, &measurements,
                       &scratch, error);
        for (size_t i = 0; ok && i < measurements.count; i++) {
            const Series *series = measurements.items[i].series;
            if (!*series->stack || *series->entity || !string_is(series->measure->metric, metric))
                continue;
            stacks[series->id].series = series;
            stacks[series->id].cost +=
                measurements.items[i].value / (Amount)repetitions_count(side);
        }
    }
    free(measurements.items);
    buffer_release(&scratch);
    return ok;
}

/* Series are numbered as threads meet them, and sums of doubles depend on their order. */
static int stack_order(const void *left, const void *right)
{
    const Stack *a = left;
    const Stack *b = right;
    int order =
        string_order(a->series ? a->series->stack : NULL, b->series ? b->series->stack : NULL);
    return order ? order : ORDER(a->cost, b->cost);
}

/* Sets `name` to the first frame of a stack, and gives the rest. */
static const char *take_frame(const char *stack, Buffer *name)
{
    buffer_truncate(name, 0);
    for (; *stack && *stack != ';'; stack++) {
        stack += stack[0] == '\\' && stack[1] == ';';
        buffer_add_char(name, *stack);
    }
    return stack + (*stack == ';');
}

static void add_stack(Nesting *nesting, const Map *places, const Stack *stack)
{
    double cost = (double)amount_to_real(stack->cost);
    VECTOR(size_t) outers = {0};
    Buffer name = {0};
    for (const char *rest = stack->series->stack; *rest;) {
        rest = take_frame(rest, &name);
        const size_t *place = map_find(places, buffer_text(&name));
        for (size_t i = 0; place && i < outers.count; i++)
            place = outers.items[i] == *place ? NULL : place;
        if (!place)
            continue;
        nesting->seen[*place] += cost;
        for (size_t i = 0; i < outers.count; i++)
            nesting->shared[*place * nesting->count + outers.items[i]] += cost;
        VECTOR_PUSH(outers, *place);
    }
    buffer_release(&name);
    free(outers.items);
}

bool nesting_read(Nesting *nesting, StackSource source, const char *metric,
                  const char *const *passes, size_t count, Error *error)
{
    *nesting = (Nesting){count, memory_zeroed(count, sizeof(double)),
                         memory_zeroed(count * count, sizeof(double))};
    size_t series_count = registry_series_count(source.sides->build->registry);
    Stack *stacks = memory_zeroed(series_count, sizeof *stacks);
    bool ok = add_side(stacks, &source.sides[OLD], source.jobs.has[OLD], metric, error) &&
              add_side(stacks, &source.sides[NEW], source.jobs.has[NEW], metric, error);
    qsort(stacks, series_count, sizeof *stacks, stack_order);

    Map places = {0};
    for (size_t i = 0; i < count; i++)
        *(size_t *)map_get(&places, text_of(passes[i]), sizeof i) = i;
    for (size_t i = 0; i < series_count; i++)
        if (stacks[i].series)
            add_stack(nesting, &places, &stacks[i]);
    map_release(&places);
    free(stacks);
    return ok;
}

bool nesting_knows(const Nesting *nesting, size_t pass)
{
    return pass < nesting->count && nesting->seen[pass] > 0;
}

double nesting_inside(const Nesting *nesting, size_t inner, size_t outer)
{
    return nesting_knows(nesting, inner) && nesting_knows(nesting, outer)
               ? nesting->shared[inner * nesting->count + outer] / nesting->seen[inner]
               : 0;
}

void nesting_release(Nesting *nesting)
{
    free(nesting->seen);
    free(nesting->shared);
}
