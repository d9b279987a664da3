#include "replay/stalls.h"

#include <math.h>
#include <stdlib.h>

#include "judge/statistics.h"

/* With two rounds there is no telling which is the odd one. */
enum { FEWEST_ROUNDS = 3 };
/* In medians of the distances, which is about 3.4 standard deviations of well-behaved noise. */
#define APART 5.0
/* As a share of the CPU time: less is not worth a second run. */
#define SMALLEST_STALL 0.003

typedef struct Reading {
    /* The logarithm of new over old. */
    double change;
    Amount cpu[SIDE_COUNT];
    bool is_known, is_second;
} Reading;

typedef VECTOR(double) Numbers;

static Reading *reading_of(const History *history, const Plan *plan, size_t round, size_t pair)
{
    return &history->readings.items[round * plan->pairs.count + pair];
}

void history_note(History *history, const Plan *plan, size_t round)
{
    bool is_second = round < history->rounds;
    history->rounds += !is_second;
    VECTOR_RESERVE(history->readings, history->rounds * plan->pairs.count);
    for (size_t i = 0; i < plan->pairs.count; i++) {
        const Pair *pair = &plan->pairs.items[i];
        if (pair->is_wanted && !pair->failure && pair->cpu[OLD] > 0 && pair->cpu[NEW] > 0)
            *reading_of(history, plan, round, i) =
                (Reading){log((double)pair->cpu[NEW] / (double)pair->cpu[OLD]),
                          {pair->cpu[OLD], pair->cpu[NEW]},
                          true,
                          is_second};
    }
}

/* How far a round is from the pair's usual change. */
static double distance(const History *history, const Plan *plan, size_t round, size_t pair)
{
    const Reading *own = reading_of(history, plan, round, pair);
    if (!own->is_known || !pair_is_run(&plan->pairs.items[pair]))
        return 0;
    Numbers changes = {0};
    for (size_t i = 0; i < history->rounds; i++)
        VECTOR_PUSH(changes, reading_of(history, plan, i, pair)->change);
    double usual = median_of(changes.items, changes.count);
    free(changes.items);
    return fabs(own->change - usual);
}

/* A longer compile averages more of its noise away. */
static double weight_of(const Pair *pair)
{
    return sqrt((double)pair->cost);
}

static double typical_distance(const History *history, const Plan *plan)
{
    Numbers distances = {0};
    for (size_t round = 0; round < history->rounds; round++) {
        for (size_t pair = 0; pair < plan->pairs.count; pair++) {
            double weighted =
                distance(history, plan, round, pair) * weight_of(&plan->pairs.items[pair]);
            /* The round that is the median says nothing of the spread. */
            if (weighted > 0)
                VECTOR_PUSH(distances, weighted);
        }
    }
    double typical = distances.count ? median_of(distances.items, distances.count) : 0;
    free(distances.items);
    return typical;
}

size_t history_choose_stalled(History *history, Plan *plan, size_t round)
{
    if (history->rounds < FEWEST_ROUNDS)
        return 0;
    double typical = typical_distance(history, plan);
    size_t count = 0;
    for (size_t i = 0; i < plan->pairs.count; i++) {
        Pair *pair = &plan->pairs.items[i];
        double own = distance(history, plan, round, i);
        pair->is_wanted = !reading_of(history, plan, round, i)->is_second && own > SMALLEST_STALL &&
                          own * weight_of(pair) > APART * typical;
        count += pair->is_wanted;
    }
    return count;
}

double history_total_change(const History *history, const Plan *plan, size_t round)
{
    Amount totals[SIDE_COUNT] = {1, 1};
    for (size_t i = 0; i < plan->pairs.count; i++) {
        const Pair *pair = &plan->pairs.items[i];
        for (Side side = OLD; side < SIDE_COUNT && !pair->left_out; side++)
            totals[side] += pair->is_identical ? pair->cost / 2
                                               : reading_of(history, plan, round, i)->cpu[side];
    }
    return log((double)totals[NEW] / (double)totals[OLD]);
}

void history_release(History *history)
{
    free(history->readings.items);
}
