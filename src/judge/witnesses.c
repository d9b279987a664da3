#include "judge/witnesses.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "judge/statistics.h"

enum {
    /* Weights that were fitted to some noise would hide it. So the noise is dealt into folds, and
     * each is heard with weights from the others. The change is heard with weights from all. */
    FOLDS = 4,
    ALL_FOLDS = FOLDS,
    FITTING_STEPS = 8,
    FEWEST_STAGES = 3,
};

/* Seconds. A shorter phase has more noise of its own than it has of the machine's. */
#define SHORTEST_WITNESS 0.001
/* Two phases are first taken to differ by one of these variances, on the word of so many readings.
 */
#define PRIOR_NEAR 0.005
#define PRIOR_FAR 0.015
#define PRIOR_READINGS 8
/* The part of its gap from a phase that a witness is taken to share with no other witness. */
#define OWN_NOISE 0.1
/* A witness that moved by so many standard errors against the stages may have really changed: in
 * the build, and in one compile. It would make the phase seem to move the other way. */
#define SUSPECT_IN_BUILD 3.0
#define SUSPECT_IN_COMPILE 3.5

/* A phase's whole time, and its own: that less the phases wholly inside it. The own time is the
 * witness, so that a part can be held against the rest of its parent. */
typedef enum { WHOLE, OWN, SPAN_COUNT } Span;

/* Logarithms in the compile at hand, as Helmert's contrasts for each side. */
typedef struct {
    double *contrasts;
    bool is_present;
    /* Against the median of the stages. */
    Contrast moved;
} Trace;

/* Sums over compiles. A long compile weighs more, as its phases take turns more often. */
typedef struct {
    double squares, weight;
} Gap;

/* A compile, and how far its median stage moved. */
typedef struct {
    double size, change;
} Pace;

struct Witnesses {
    size_t old_runs, width;
    double *seconds, *values, *pace; /* by phase and run; then two by run */
    Trace traces[SPAN_COUNT][PHASE_COUNT];
    double size, pace_change;

    /* Between each span of a phase and each witness. */
    Gap gaps[FOLDS][SPAN_COUNT][PHASE_COUNT][PHASE_COUNT];
    double total_size, compiles;
    struct {
        double compiles, change, variance;
    } moves[PHASE_COUNT];
    VECTOR(Pace) paces; /* until they are settled */

    double usual_pace_change;
    double weights[FOLDS + 1][PHASE_COUNT][PHASE_COUNT];
};

Witnesses *witnesses_new(size_t old_runs, size_t width, Arena *arena)
{
    Witnesses *witnesses = arena_alloc(arena, sizeof *witnesses);
    size_t row = width * sizeof(double);
    witnesses->old_runs = old_runs;
    witnesses->width = width;
    witnesses->seconds = arena_alloc(arena, PHASE_COUNT * row);
    witnesses->values = arena_alloc(arena, row);
    witnesses->pace = arena_alloc(arena, row);
    for (Span span = WHOLE; span < SPAN_COUNT; span++)
        for (size_t phase = 0; phase < PHASE_COUNT; phase++)
            witnesses->traces[span][phase].contrasts = arena_alloc(arena, row);
    return witnesses;
}

double *witnesses_seconds(Witnesses *witnesses, size_t phase)
{
    return witnesses->seconds + phase * witnesses->width;
}

/* Leaves the logarithms, less their mean, in `contrasts`. Gives the geometric mean, or zero for
 * a phase that is absent. */
static double take_trace(Witnesses *witnesses, Span span, size_t phase, double least)
{
    Trace *trace = &witnesses->traces[span][phase];
    const double *seconds = witnesses_seconds(witnesses, phase);
    Moments logs = {0};
    for (size_t run = 0; run < witnesses->width && seconds[run] > 0; run++)
        moments_add(&logs, trace->contrasts[run] = log(seconds[run]));
    trace->is_present = logs.count == (double)witnesses->width && exp(logs.mean) > least;
    for (size_t run = 0; trace->is_present && run < witnesses->width; run++)
        trace->contrasts[run] -= logs.mean;
    return trace->is_present ? exp(logs.mean) : 0;
}

/* Parents come first in the table, so a part is still whole when it is taken from its own. */
static void subtract_parts(Witnesses *witnesses)
{
    for (size_t phase = PHASE_ROOT + 1; phase < PHASE_COUNT; phase++) {
        size_t parent = phases[phase].parent;
        if (phases[phase].kind != PHASE_STAGE && phases[phase].kind != PHASE_PART)
            continue;
        double *outer = witnesses_seconds(
            witnesses, witnesses->traces[WHOLE][parent].is_present ? parent : PHASE_ROOT);
        for (size_t run = 0; run < witnesses->width; run++)
            outer[run] -= witnesses_seconds(witnesses, phase)[run];
    }
}

/* Each stage has one voice, however many timers it has. False if there are too few. */
static bool find_pace(Witnesses *witnesses)
{
    for (size_t run = 0; run < witnesses->width; run++) {
        double stages[PHASE_COUNT];
        size_t count = 0;
        for (size_t phase = 0; phase < PHASE_COUNT; phase++) {
            const Trace *trace = &witnesses->traces[phase == PHASE_ROOT ? OWN : WHOLE][phase];
            if (phases[phase].kind == PHASE_STAGE && trace->is_present)
                stages[count++] = trace->contrasts[run];
        }
        if (count < FEWEST_STAGES)
            return false;
        witnesses->pace[run] = median_of(stages, count);
    }
    return true;
}

static void finish_trace(const Witnesses *witnesses, Trace *trace)
{
    size_t old_runs = witnesses->old_runs;
    for (size_t run = 0; run < witnesses->width; run++)
        witnesses->values[run] = trace->contrasts[run] - witnesses->pace[run];
    trace->moved = contrast_groups(witnesses->values, old_runs, witnesses->width);
    helmert_apply(trace->contrasts, old_runs);
    helmert_apply(trace->contrasts + old_runs, witnesses->width - old_runs);
}

void witnesses_take_compile(Witnesses *witnesses)
{
    witnesses->size = 0;
    for (size_t phase = 0; phase < PHASE_COUNT; phase++)
        witnesses->size = fmax(witnesses->size, take_trace(witnesses, WHOLE, phase, 0));
    subtract_parts(witnesses);
    for (size_t phase = 0; phase < PHASE_COUNT; phase++)
        take_trace(witnesses, OWN, phase,
                   phases[phase].kind == PHASE_BULK ? INFINITY : SHORTEST_WITNESS);
    memset(witnesses->seconds, 0, PHASE_COUNT * witnesses->width * sizeof(double));

    bool has_pace = find_pace(witnesses);
    witnesses->pace_change =
        has_pace ? contrast_groups(witnesses->pace, witnesses->old_runs, witnesses->width).change
                 : NAN;
    for (Span span = WHOLE; span < SPAN_COUNT; span++) {
        for (size_t phase = 0; phase < PHASE_COUNT; phase++) {
            Trace *trace = &witnesses->traces[span][phase];
            trace->is_present &= has_pace;
            if (trace->is_present)
                finish_trace(witnesses, trace);
        }
    }
}

/* A side's first contrast is its mean, and the others are noise. */
static size_t fold_of(const Witnesses *witnesses, size_t run)
{
    if (run == 0 || run == witnesses->old_runs)
        return ALL_FOLDS;
    return (run - (run > witnesses->old_runs)) % FOLDS;
}

static bool is_telling(const Trace *trace)
{
    return trace->is_present && trace->moved.spread.value <= PASSED_VARIANCE;
}

static void add_gaps(Witnesses *witnesses, Span span, size_t phase)
{
    const Trace *trace = &witnesses->traces[span][phase];
    for (size_t other = 0; is_telling(trace) && other < PHASE_COUNT; other++) {
        const Trace *witness = &witnesses->traces[OWN][other];
        for (size_t run = 0; is_telling(witness) && run < witnesses->width; run++) {
            size_t fold = fold_of(witnesses, run);
            if (fold == ALL_FOLDS)
                continue;
            Gap *gap = &witnesses->gaps[fold][span][phase][other];
            double difference = trace->contrasts[run] - witness->contrasts[run];
            gap->squares += witnesses->size * difference * difference;
            gap->weight += witnesses->size;
        }
    }
}

void witnesses_learn(Witnesses *witnesses)
{
    witnesses->total_size += witnesses->size;
    witnesses->compiles += witnesses->size > 0;
    if (!isnan(witnesses->pace_change))
        VECTOR_PUSH(witnesses->paces, ((Pace){witnesses->size, witnesses->pace_change}));
    for (size_t phase = 0; phase < PHASE_COUNT; phase++) {
        add_gaps(witnesses, WHOLE, phase);
        add_gaps(witnesses, OWN, phase);
        const Trace *own = &witnesses->traces[OWN][phase];
        if (is_telling(own)) {
            witnesses->moves[phase].compiles++;
            witnesses->moves[phase].change += own->moved.change;
            witnesses->moves[phase].variance += own->moved.spread.value * own->moved.weight;
        }
    }
}

/* The variance of a difference, going by all the folds but one. */
static double gap_without(const Witnesses *witnesses, size_t fold, Span span, size_t phase,
                          size_t other)
{
    double prior = PRIOR_READINGS * witnesses->total_size / witnesses->compiles;
    Gap sum = {prior * (phases_are_near(phase, other) ? PRIOR_NEAR : PRIOR_FAR), prior};
    for (size_t i = 0; i < FOLDS; i++) {
        sum.squares += i == fold ? 0 : witnesses->gaps[i][span][phase][other].squares;
        sum.weight += i == fold ? 0 : witnesses->gaps[i][span][phase][other].weight;
    }
    return sum.squares / sum.weight;
}

/* What lies inside a phase may be the very reason that it changed. Fold 1 has the first noise of
 * each side, so it shows whether the two ever met. */
static bool can_witness(const Witnesses *witnesses, size_t other, size_t phase)
{
    size_t outer = phases[phase].kind == PHASE_BULK ? phases[phase].parent : phase;
    double change = witnesses->moves[other].change / SUSPECT_IN_BUILD;
    return !phase_is_within(other, outer) && change * change < witnesses->moves[other].variance &&
           witnesses->gaps[1][WHOLE][phase][other].weight > 0;
}

/* Seeks the positive weights whose mean follows the phase best. Witnesses that stray from it
 * together share one weight. */
static void fit_weights(Witnesses *witnesses, size_t fold, size_t phase)
{
    double *weights = witnesses->weights[fold][phase];
    double gaps[PHASE_COUNT];
    double shared[PHASE_COUNT][PHASE_COUNT];
    for (size_t a = 0; a < PHASE_COUNT; a++) {
        gaps[a] = gap_without(witnesses, fold, WHOLE, phase, a);
        weights[a] = can_witness(witnesses, a, phase) ? 1 / (gaps[a] * gaps[a]) : 0;
        shared[a][a] = (1 + OWN_NOISE) * gaps[a];
        for (size_t b = 0; b < a; b++)
            shared[a][b] = shared[b][a] =
                fmax(0, gaps[a] + gaps[b] - gap_without(witnesses, fold, OWN, a, b)) / 2;
    }
    for (int step = 0; step < FITTING_STEPS; step++) {
        double errors[PHASE_COUNT] = {0};
        for (size_t a = 0; a < PHASE_COUNT; a++)
            for (size_t b = 0; b < PHASE_COUNT; b++)
                errors[a] += shared[a][b] * weights[b];
        for (size_t a = 0; a < PHASE_COUNT; a++)
            weights[a] = weights[a] > 0 ? weights[a] / errors[a] : 0;
    }
}

static int pace_order(const void *left, const void *right)
{
    return ORDER(((const Pace *)left)->change, ((const Pace *)right)->change);
}

/* The median by size. A mean would pass one compile's real change on to all the others. */
static void settle_paces(Witnesses *witnesses)
{
    VECTOR_SORT(witnesses->paces, pace_order);
    double left = 0;
    for (size_t i = 0; i < witnesses->paces.count; i++)
        left += witnesses->paces.items[i].size / 2;
    for (size_t i = 0; i < witnesses->paces.count && left > 0; i++) {
        left -= witnesses->paces.items[i].size;
        witnesses->usual_pace_change = witnesses->paces.items[i].change;
    }
    free(witnesses->paces.items);
}

double witnesses_pace_change(const Witnesses *witnesses)
{
    return isnan(witnesses->pace_change) ? 0
                                         : witnesses->pace_change - witnesses->usual_pace_change;
}

void witnesses_settle(Witnesses *witnesses)
{
    settle_paces(witnesses);
    for (size_t fold = 0; witnesses->compiles > 0 && fold <= ALL_FOLDS; fold++)
        for (size_t phase = 0; phase < PHASE_COUNT; phase++)
            fit_weights(witnesses, fold, phase);
}

static bool is_sound_here(const Witnesses *witnesses, size_t other)
{
    const Trace *own = &witnesses->traces[OWN][other];
    double change = own->moved.change / SUSPECT_IN_COMPILE;
    return is_telling(own) &&
           change * change * witnesses->moves[other].compiles < witnesses->moves[other].variance;
}

bool witnesses_hear(const Witnesses *witnesses, size_t phase, double *factors)
{
    for (size_t run = 0; run < witnesses->width; run++) {
        const double *weights = witnesses->weights[fold_of(witnesses, run)][phase];
        double sum = 0;
        double total = 0;
        for (size_t other = 0; other < PHASE_COUNT; other++) {
            if (weights[other] > 0 && is_sound_here(witnesses, other)) {
                sum += weights[other] * witnesses->traces[OWN][other].contrasts[run];
                total += weights[other];
            }
        }
        if (total == 0)
            return false;
        factors[run] = sum / total;
    }
    helmert_undo(factors, witnesses->old_runs);
    helmert_undo(factors + witnesses->old_runs, witnesses->width - witnesses->old_runs);
    return true;
}
