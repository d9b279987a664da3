/* The stats that a build wrote into $STATS_DIR itself. */
#ifndef WRAP_OWN_STATS_H
#define WRAP_OWN_STATS_H

#include "base/amount.h"
#include "base/words.h"

typedef struct {
    const char *producer;
    /* What its files say that their compiles took. */
    Amount time;
    /* Its compiles were also caught, and are in the account by their processes' CPU time. */
    bool is_caught;
} OwnProducer;

/* Zeroed is empty. */
typedef struct {
    VECTOR(OwnProducer) producers;
    Arena arena;
} OwnStats;

/* Reads them. False if the run's directory holds no stats at all. */
bool own_stats_read(OwnStats *stats, const char *directory);
/* Whether they count a caught compile of this producer already. */
bool own_stats_replace(OwnStats *stats, const char *producer);
/* The time of the compiles in them that were not caught. */
Amount own_stats_uncaught_time(const OwnStats *stats);
void own_stats_release(OwnStats *stats);

#endif
