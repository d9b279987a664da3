/* What every step of one comparison works from. None of them changes it, or the builds. */
#ifndef JUDGE_JUDGING_H
#define JUDGE_JUDGING_H

#include "judge/match.h"
#include "judge/method.h"
#include "judge/settings.h"

typedef struct {
    const Repetitions *sides;
    /* Those of module and file that both sides have. */
    Keys places;
    bool has_summary;
    /* A side holds only some metrics, so the others are not looked at on either. */
    bool is_narrowed;
    Design design;
    Match match;
    Race race;
    const Thresholds *thresholds;
    /* As a comparison has them. */
    bool allows_growth;
    double allowance;
    double budget; /* of false alarms, as a part of the report's */
    Arena *arena;  /* lives as long as the findings */
    /* By metric: whether each side lacks it in some module or file for which the other has it. */
    Map lacked;
} Judging;

/* A row's own name for a metric, by which it is found. */
static inline const char *judging_name(const Judging *judging, Text name)
{
    return registry_name(judging->sides->build->registry, name);
}

#endif
