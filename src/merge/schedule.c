#include "merge/schedule.h"

#include <stdlib.h>

#include "merge/lanes.h"

typedef enum {
    REMARK_NO_START,
    REMARK_NO_WALL,
    REMARK_NO_POSITIONS,
    REMARK_NO_PEAK,
    REMARK_NO_JOB,
    REMARK_CPU_TIME,
    REMARK_COUNT
} RemarkKind;

/* Each is said once: before the number of jobs, and after it. */
static const char *const remark_texts[REMARK_COUNT][2] = {
    [REMARK_NO_START] = {"left out", "with no recorded start"},
    [REMARK_NO_WALL] = {"left out", "with no recorded wall time"},
    [REMARK_NO_POSITIONS] = {"left out the passes of", "that recorded only how long they took"},
    [REMARK_NO_PEAK] = {"the memory track lacks", "with no recorded peak"},
    [REMARK_NO_JOB] = {"only the passes are drawn of", "whose trace has no stats file"},
    [REMARK_CPU_TIME] = {"the passes of",
                         "are in CPU time, so they are drawn early by any time spent waiting"},
};

typedef struct {
    size_t count;
    const Job *example;
} Remark;

static void remark(Remark *remarks, RemarkKind kind, const Job *job)
{
    if (!remarks[kind].count++)
        remarks[kind].example = job;
}

static void print_remarks(const Remark *remarks)
{
    for (RemarkKind kind = 0; kind < REMARK_COUNT; kind++) {
        size_t count = remarks[kind].count;
        const Job *job = remarks[kind].example;
        if (count)
            message_print("warning: %s %zu job%s %s (%s%s)", remark_texts[kind][0], count,
                          text_plural(count), remark_texts[kind][1], count > 1 ? "such as " : "",
                          job_title(job));
    }
}

static int recording_order(const void *left, const void *right)
{
    const Recording *a = left;
    const Recording *b = right;
    return a->source == b->source ? ORDER(a->part, b->part) : ORDER(a->source, b->source);
}

/* The first of a job's recordings, or NULL. The log is in order. */
static Recording *first_recording(const EventLog *log, const Job *job)
{
    if (!log->recordings.count || !job_is_process(job))
        return NULL;
    return bsearch(&(Recording){.source = job->source}, log->recordings.items,
                   log->recordings.count, sizeof(Recording), recording_order);
}

/* Swift names a job's trace just after its stats file, so of the jobs that are the same work, the
 * owner is the last to have started that has no trace yet, if it was still running. */
static bool find_owner(const Build *build, const Job *companion, bool *has_trace, const Job **owner,
                       Error *error)
{
    const Job *jobs = build->jobs.items;
    size_t index = (size_t)(companion - jobs);
    while (index && has_trace[index - 1] && job_identity_order(&jobs[index - 1], companion) == 0)
        index--;
    *owner = NULL;
    const Job *job = index ? &jobs[index - 1] : NULL;
    if (!job || job->run != companion->run || job_identity_order(job, companion) != 0)
        return true;
    JobFacts facts = {0};
    bool ok = job_facts_fetch(&facts, build, job, error);
    if (ok && facts.wall >= nanoseconds_of(companion->start - job->start)) {
        *owner = job;
        has_trace[index - 1] = true;
    }
    job_facts_release(&facts);
    return ok;
}

bool schedule_pair_companions(Build *build, EventLog *log, Error *error)
{
    Jobs *jobs = &build->jobs;
    VECTOR_SORT(log->recordings, recording_order);
    bool *has_trace = memory_zeroed(jobs->count, sizeof(bool));
    Recording **recordings = memory_zeroed(jobs->count, sizeof(Recording *));
    const Job **owners = memory_zeroed(jobs->count, sizeof(Job *));
    for (size_t i = 0; i < jobs->count; i++) {
        recordings[i] = first_recording(log, &jobs->items[i]);
        has_trace[i] = recordings[i];
    }
    bool ok = true;
    for (size_t i = 0; ok && i < jobs->count; i++) {
        if (recordings[i] && recordings[i]->is_companion)
            ok = find_owner(build, &jobs->items[i], has_trace, &owners[i], error);
        if (recordings[i] && owners[i]) {
            recordings[i]->source = owners[i]->source;
            recordings[i]->is_companion = false;
        }
    }
    size_t kept = 0;
    for (size_t i = 0; i < jobs->count; i++)
        if (!owners[i])
            jobs->items[kept++] = jobs->items[i];
    jobs->count = kept;
    VECTOR_SORT(log->recordings, recording_order);
    free(has_trace);
    free(recordings);
    free(owners);
    return ok;
}

static Booking booking_for(const EventLog *log, const Job *job, const JobFacts *facts)
{
    const Recording *first = first_recording(log, job);
    Booking booking = {.job = job,
                       .start = nanoseconds_of(job->start),
                       .end = AMOUNT_ABSENT,
                       .is_job = !first || !first->is_companion,
                       .recordings = first};
    memcpy(booking.peaks, facts->peaks, sizeof booking.peaks);
    while (first &&
           first + booking.recording_count < log->recordings.items + log->recordings.count &&
           first[booking.recording_count].source == job->source)
        booking.recording_count++;
    if (facts->wall != AMOUNT_ABSENT) {
        booking.end = booking.start + facts->wall;
    } else if (first && first->began && (!first->is_cpu_time || first->is_companion)) {
        /* Without a wrapper, all that is known of a clang job is what its events cover. */
        booking.start = recording_offset(first) + first->start;
        booking.end = recording_offset(first) + first->end;
    }
    return booking;
}

static void book(Schedule *schedule, const Job *job, const JobFacts *facts, Remark *remarks)
{
    Booking booking = booking_for(schedule->log, job, facts);
    if (job->start <= 0 || booking.end == AMOUNT_ABSENT) {
        remark(remarks, job->start <= 0 ? REMARK_NO_START : REMARK_NO_WALL, job);
        return;
    }
    bool has_positions = booking.recording_count;
    bool has_cpu_time = false;
    for (size_t i = 0; i < booking.recording_count; i++) {
        has_positions &= booking.recordings[i].began != 0;
        has_cpu_time |= booking.recordings[i].is_cpu_time;
    }
    if (!has_positions && facts->has_timed_passes)
        remark(remarks, REMARK_NO_POSITIONS, job);
    if (has_cpu_time)
        remark(remarks, REMARK_CPU_TIME, job);
    if (!booking.is_job)
        remark(remarks, REMARK_NO_JOB, job);
    VECTOR_PUSH(schedule->bookings, booking);
}

static int booking_order(const void *left, const void *right)
{
    const Booking *a = left;
    const Booking *b = right;
    int order = ORDER(a->job->run, b->job->run);
    order = order ? order : ORDER(a->start, b->start);
    order = order ? order : ORDER(a->end, b->end);
    return order ? order : ORDER(a->job, b->job);
}

static void add_rounds(Schedule *schedule)
{
    VECTOR_SORT(schedule->bookings, booking_order);
    schedule->start = AMOUNT_ABSENT;
    for (size_t i = 0; i < schedule->bookings.count; i++) {
        Booking *booking = &schedule->bookings.items[i];
        if (!i || booking[-1].job->run != booking->job->run)
            VECTOR_PUSH(schedule->rounds,
                        (Round){.run = booking->job->run, .state = "", .bookings = booking});
        schedule->rounds.items[schedule->rounds.count - 1].booking_count++;
        schedule->start = merge_values(MERGE_MIN, schedule->start, booking->start);
    }
    for (size_t i = 0; i < schedule->rounds.count; i++)
        lanes_assign(&schedule->rounds.items[i]);
}

static void remark_on_peaks(const Round *round, Remark *remarks)
{
    PeakKind kind = round->has_peaks[PEAK_RESIDENT] ? PEAK_RESIDENT : PEAK_HEAP;
    for (size_t i = 0; i < round->booking_count; i++)
        if (round->bookings[i].peaks[kind] == AMOUNT_ABSENT)
            remark(remarks, REMARK_NO_PEAK, round->bookings[i].job);
}

static void take_notice(Schedule *schedule, const Job *notice)
{
    static const char *const states[JOB_STATUS_COUNT] = {[JOB_RUN_FAILED] = "failed",
                                                         [JOB_RUN_UNFINISHED] = "did not finish",
                                                         [JOB_RUN_EMPTY] = "holds no stats"};
    if (!states[notice->status])
        return;
    message_print("warning: repetition %u %s", notice->run, states[notice->status]);
    for (size_t i = 0; i < schedule->rounds.count; i++)
        if (schedule->rounds.items[i].run == notice->run)
            schedule->rounds.items[i].state = states[notice->status];
}

static bool explain_no_bookings(const Jobs *jobs, Error *error)
{
    for (size_t i = 0; i < jobs->count; i++)
        if (jobs->items[i].settings[SETTING_PAIRING])
            return FAIL(error, "no data: a replay's jobs share their cores, so it keeps no wall "
                               "times; export the collected build that it ran again");
    return FAIL(error, "no data: no job has both a start and a wall time; run the build under "
                       "stats-collect, which records them");
}

bool schedule_init(Schedule *schedule, const Build *build, const EventLog *log, Error *error)
{
    *schedule = (Schedule){.build = build, .log = log};
    Remark remarks[REMARK_COUNT] = {0};
    JobFacts facts = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < build->jobs.count; i++) {
        const Job *job = &build->jobs.items[i];
        if (job->status == JOB_SKIPPED && !job->is_reported)
            message_print("warning: left out %s: %s", job->file, job->note);
        if (!job_is_process(job))
            continue;
        ok = job_facts_fetch(&facts, build, job, error);
        book(schedule, job, &facts, remarks);
    }
    job_facts_release(&facts);
    add_rounds(schedule);
    for (size_t i = 0; i < schedule->rounds.count; i++)
        remark_on_peaks(&schedule->rounds.items[i], remarks);
    for (size_t i = 0; i < build->jobs.count; i++)
        take_notice(schedule, &build->jobs.items[i]);
    print_remarks(remarks);
    return ok && (schedule->bookings.count || explain_no_bookings(&build->jobs, error));
}

void schedule_release(Schedule *schedule)
{
    for (size_t i = 0; i < schedule->rounds.count; i++)
        free(schedule->rounds.items[i].levels.items);
    free(schedule->rounds.items);
    free(schedule->bookings.items);
}
