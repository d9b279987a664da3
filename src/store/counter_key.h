/* The keys that baselines store, which are those of Swift's and LLVM's stats files, and the pass
 * and metric that each stands for. */
#ifndef STORE_COUNTER_KEY_H
#define STORE_COUNTER_KEY_H

#include "model/catalogue.h"

#define TIMER_PREFIX "time."
#define JOB_TIMER_PREFIX TIMER_PREFIX "swift-"
/* A microsecond, as an Amount of seconds. */
#define MICROSECOND (AMOUNT_ONE / 1000000)

/* The metric that a counter has by its kind. */
typedef struct {
    const char *metric;
    Unit unit;
    int decimals; /* the power of ten that turns the counter into an Amount */
} CounterKind;

CounterKind counter_key_kind(const char *key);
/* Whether a name ends as a timer's does: in ".wall", ".instr" and so on. */
bool counter_key_ends_as_timer(const char *key);
/* Sets `pass`, and gives the metric. */
CounterKind counter_key_read(const char *key, Buffer *pass);
/* Takes the job's own name out of "time.swift-frontend.MODULE-INPUT-TRIPLE-OUT-OPT.wall", using
 * `scratch`. Any other key is given back. */
Text counter_key_without_job(Text key, Buffer *scratch);
/* Sets `key` to the one that stands for a metric. False if there is none. */
bool counter_key_spell(Buffer *key, const char *pass, const char *metric, Unit unit);

#endif
