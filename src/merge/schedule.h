/* A build's jobs in time: when each ran, with which recordings, on the fewest lanes. */
#ifndef MERGE_SCHEDULE_H
#define MERGE_SCHEDULE_H

#include "merge/job_facts.h"
#include "model/events.h"

/* Times here are nanoseconds since 1970. */
typedef struct {
    const Job *job;
    Amount start, end;
    /* Otherwise it is a companion whose job was not found, and only its events are known. */
    bool is_job;
    Amount peaks[PEAK_COUNT];
    const Recording *recordings;
    size_t recording_count;
    size_t lane;
} Booking;

/* From this time on, the peaks of the jobs that are running add up to these. */
typedef struct {
    Amount time, peaks[PEAK_COUNT];
} Level;

/* One repetition. Its bookings are ordered by start. */
typedef struct {
    unsigned run;
    /* "" if it is complete. */
    const char *state;
    Booking *bookings;
    size_t booking_count, lane_count;
    VECTOR(Level) levels;
    bool has_peaks[PEAK_COUNT];
} Round;

typedef struct {
    const Build *build;
    const EventLog *log;
    VECTOR(Booking) bookings;
    VECTOR(Round) rounds;
    Amount start;
} Schedule;

/* Gives each companion recording to the job that it was written by, and removes its stand-in. */
bool schedule_pair_companions(Build *build, EventLog *log, Error *error);
/* Warns of all that has no place in time, and fails if nothing has one. Release the schedule
 * whether or not this fails. */
bool schedule_init(Schedule *schedule, const Build *build, const EventLog *log, Error *error);
void schedule_release(Schedule *schedule);

static inline Amount nanoseconds_of(int64_t microseconds)
{
    return (Amount)microseconds * 1000;
}

/* What a recording's clock must be moved by. */
static inline Amount recording_offset(const Recording *recording)
{
    return nanoseconds_of(recording->began) - recording->origin;
}

#endif
