/* What a history follows, and changes in it that carry their error. */
#ifndef HISTORY_CHANGE_H
#define HISTORY_CHANGE_H

#include "judge/statistics.h"
#include "model/manifest.h"

typedef enum { COST_CPU, COST_MEMORY, COST_SIZE, COST_COUNT } Cost;

typedef struct {
    JobMetric metric;
    const char *title;
    /* Every round gives the same figure. */
    bool is_exact;
    /* In per cent, whatever the threshold: a heap grows by leaps. */
    double least_step;
} CostInfo;

extern const CostInfo costs[COST_COUNT];

/* "cpu" */
const char *cost_name(Cost cost);

/* The logarithm of a ratio, which is NAN if it was not measured. Zeroed is exactly no change. */
typedef struct {
    double value;
    /* The two parts of its 95% margin: that which the rounds show, and that which they cannot. */
    double noise, bias;
} Change;

/* From one logarithm for each round. */
Change change_of_rounds(const Moments *rounds, Cost cost);
/* One change and then another, which is subtracted if `sign` is -1. */
Change change_add(Change first, Change second, int sign);
/* Infinite after a single round. */
double change_margin(Change change);

typedef enum { ENDS_AGREE, ENDS_UNCLEAR, ENDS_DIFFER } Ends;

/* How a change stands to a threshold, which is a logarithm too. */
Ends change_judge(Change change, double threshold);

double percent_of_log(double value);
double log_of_percent(double percent);
/* Adds "+3.5% ± 0.3", or nothing if it was not measured. */
void change_describe(Buffer *out, Change change);
/* Adds "CPU time +3.5% ± 0.3, code size +1.2%", for the costs whose bits are set. */
void changes_describe(Buffer *out, const Change changes[COST_COUNT], unsigned chosen);

enum { ALL_COSTS = (1 << COST_COUNT) - 1 };

#endif
