/* The same work on the two sides of a comparison, with what it cost there. */
#ifndef EXPLAIN_TWINS_H
#define EXPLAIN_TWINS_H

#include "judge/judging.h"

/* A compile, or a module whose jobs cover changing sets of files. One side may lack it. */
typedef struct {
    /* The file is NULL for a module. */
    const char *module, *file;
    /* Of all repetitions. */
    VECTOR(const Job *) jobs[SIDE_COUNT];
    /* In seconds, in the mean repetition. */
    double time[SIDE_COUNT];
} Twins;

typedef VECTOR(Twins) TwinsList;

/* Only what was compared. `clock` is the measure of whole jobs that gives the times, or NULL. */
bool twins_list(const Judging *judging, const Measure *clock, TwinsList *list, Error *error);
void twins_list_release(TwinsList *list);

static inline bool twins_are_both_there(const Twins *twins)
{
    return twins->jobs[OLD].count && twins->jobs[NEW].count;
}

static inline double twins_rise(const Twins *twins)
{
    return twins->time[NEW] - twins->time[OLD];
}

/* Reads the entities of some subjects. */
typedef struct {
    const Judging *judging;
    bool *is_wanted;
    bool wants_any;
    Measurements measurements;
    Buffer scratch;
} EntityReader;

/* An entity's value in the mean repetition that has such entities; 0 where a side lacks it. A time
 * leaves out its share of what the report and waits for a core added to the job. */
typedef struct {
    const Series *series;
    double values[SIDE_COUNT];
} Entity;

typedef VECTOR(Entity) Entities;

/* `subjects` has the bit of each. With functions comes the back end as a whole, unnamed. */
void entity_reader_init(EntityReader *reader, const Judging *judging, unsigned subjects);
void entity_reader_release(EntityReader *reader);
/* Sets `entities`, by name. There are none if a side did the work and reported none, for then
 * nothing is known of it. */
bool twins_read_entities(EntityReader *reader, const Twins *twins, Entities *entities,
                         Error *error);

#endif
