#include "explain/survey.h"

#include <math.h>
#include <stdlib.h>

#include "base/path.h"
#include "explain/subjects.h"
#include "merge/job_facts.h"

typedef struct {
    Survey *survey;
    const Build *build;
    Subjects subjects;
    JobFacts facts;
    Spans spans;
    /* By the id of a series. */
    int64_t *pass_times;
    /* Of the compile at hand, in STAGE_READING. */
    int64_t reading;
    Error *error;
} Surveyor;

/* The clocks of a compiler's passes, from the worst to go by to the best; 0 for other metrics. */
static int clock_rank(const Measure *measure)
{
    static const int ranks[METRIC_KIND_COUNT] = {
        [KIND_USER] = 1, [KIND_WALL] = 2, [KIND_TIME] = 3, [KIND_CPU] = 4};
    return measure->unit == UNIT_SECONDS ? ranks[measure->traits.kind] : 0;
}

/* A job's whole time by the best clock, and by its compiler's own. Either may be NULL. */
typedef struct {
    const Measurement *whole, *reported;
} JobTimes;

static bool covers_more(const Measurement *a, const Measurement *b)
{
    const Measure *mine = a->series->measure;
    const Measure *other = b ? b->series->measure : NULL;
    if (!other || mine->traits.root_rank != other->traits.root_rank)
        return !other || mine->traits.root_rank > other->traits.root_rank;
    return clock_rank(mine) > clock_rank(other);
}

static JobTimes find_whole_times(const JobFacts *facts)
{
    JobTimes times = {0};
    for (size_t i = 0; i < facts->totals.count; i++) {
        const Measurement *total = &facts->totals.items[i];
        const Measure *measure = total->series->measure;
        if (!measure->traits.root_rank || !clock_rank(measure))
            continue;
        if (covers_more(total, times.whole))
            times.whole = total;
        if (!string_is(measure->pass, JOB_PASS) && covers_more(total, times.reported))
            times.reported = total;
    }
    return times;
}

/* A compiler's wall clock ran on while the job waited for a core, and that is no work. */
static double working_share(const JobFacts *facts, const JobTimes *times)
{
    const Measurement *whole = times->whole;
    bool has_waited = whole && whole->series->measure->traits.kind == KIND_CPU &&
                      facts->wall > whole->value && times->reported &&
                      times->reported->series->measure->traits.kind != KIND_USER;
    return has_waited ? (double)whole->value / (double)facts->wall : 1;
}

static void add_time(int64_t *sum, Amount time, double weight)
{
    *sum = (*sum == NO_TIME ? 0 : *sum) + llround((double)time * weight);
}

static void add_pass(Surveyor *surveyor, const JobTimes *times, const Measurement *measurement)
{
    SurveyedCompile *compile = surveyor->subjects.compile;
    double weight = surveyor->subjects.time_weight;
    const Series *series = measurement->series;
    const Traits *traits = &series->measure->traits;
    if (series->measure->unit != UNIT_SECONDS)
        return;
    add_time(&surveyor->pass_times[series->id], measurement->value, weight);
    compile->is_timed |= traits->subject == SUBJECT_HEADER;
    if (!times->reported || traits->kind != times->reported->series->measure->traits.kind)
        return;
    if (traits->stage == STAGE_PARSING)
        add_time(&compile->parsing, measurement->value, weight);
    if (traits->stage == STAGE_READING)
        add_time(&surveyor->reading, measurement->value, weight);
    else if (traits->stage)
        add_time(traits->stage == STAGE_BACK_END ? &compile->back_end : &compile->front_end,
                 measurement->value, weight);
}

/* `report_weight` makes the mean of the jobs that have a report. */
static bool add_job(Surveyor *surveyor, const Job *job, double report_weight)
{
    Survey *survey = surveyor->survey;
    Subjects *subjects = &surveyor->subjects;
    const JobFacts *facts = &surveyor->facts;
    Spans *spans = &surveyor->spans;
    spans->count = job->spans.length / sizeof *spans->items;
    VECTOR_RESERVE(*spans, spans->count + 1);
    if (!job_facts_fetch(&surveyor->facts, surveyor->build, job, surveyor->error) ||
        !spool_read(surveyor->build->spool, job->spans, spans->items, surveyor->error))
        return false;
    JobTimes times = find_whole_times(facts);
    if (times.whole)
        add_time(&subjects->compile->time, times.whole->value,
                 1 / (double)repetitions_count(survey->repetitions));
    survey->lacks_cpu_time |= !times.whole || times.whole->series->measure->traits.kind != KIND_CPU;
    subjects->count_weight = report_weight;
    subjects->time_weight = report_weight * working_share(facts, &times);
    for (size_t i = 0; i < facts->all.count; i++) {
        if (*facts->all.items[i].series->entity)
            subjects_add_entity(subjects, &facts->all.items[i]);
        else
            add_pass(surveyor, &times, &facts->all.items[i]);
    }
    subjects_add_spans(subjects, spans);
    return true;
}

static bool is_surveyed(const Job *job)
{
    return job->is_counted && job_is_process(job) && !producer_has(job->producer, OBSERVES_WORK);
}

/* A replay may ask for the report in only one of its rounds. */
static bool has_report(const Job *job)
{
    return job->status != JOB_NO_STATS &&
           string_order(job->settings[SETTING_INSTRUMENTATION], NO_REPORT) != 0;
}

/* The jobs are those of one identity. */
static bool add_compile(Surveyor *surveyor, const Job *first, const Job *end)
{
    Survey *survey = surveyor->survey;
    double jobs = 0;
    double reports = 0;
    for (const Job *job = first; job < end; job++) {
        jobs += is_surveyed(job);
        reports += is_surveyed(job) && has_report(job);
    }
    SurveyedCompile *compile = &survey->compiles.items[survey->compiles.count++];
    *compile = (SurveyedCompile){
        .job = first, .front_end = NO_TIME, .parsing = NO_TIME, .back_end = NO_TIME};
    double weight =
        (reports > 0 ? jobs / reports : 1) / (double)repetitions_count(survey->repetitions);
    surveyor->reading = 0;
    subjects_begin_compile(&surveyor->subjects, compile);
    for (const Job *job = first; job < end; job++)
        if (is_surveyed(job) && !add_job(surveyor, job, weight))
            return false;
    subjects_end_compile(&surveyor->subjects);
    /* Headers instantiate some templates as they are read. Work beyond the reading itself is taken
     * to be the source's own. */
    if (surveyor->reading && compile->parsing > 2 * surveyor->reading)
        compile->parsing = 2 * surveyor->reading;
    survey->time += compile->time;
    if (compile->front_end != NO_TIME)
        add_time(&survey->front_end, compile->front_end, 1);
    if (compile->back_end != NO_TIME)
        add_time(&survey->back_end, compile->back_end, 1);
    return true;
}

static int pass_order(const void *left, const void *right)
{
    const PassCost *a = left;
    const PassCost *b = right;
    int order = ORDER(b->time, a->time);
    order = order ? order : strcmp(a->measure->pass, b->measure->pass);
    return order ? order : strcmp(a->measure->producer, b->measure->producer);
}

/* Self time is the best of all, where a compiler gives it. */
static int pass_rank(const Measure *measure)
{
    if (measure->traits.root_rank || (measure->traits.flags & TRAIT_ENCLOSING))
        return 0;
    return measure->traits.kind == KIND_SELF ? METRIC_KIND_COUNT : clock_rank(measure);
}

static PassCost *pass_cost(Map *by_name, const char *producer, Text pass)
{
    Buffer key = {0};
    buffer_format(&key, "%s %.*s", producer, (int)pass.length, pass.bytes);
    PassCost *cost = map_get(by_name, buffer_text(&key), sizeof *cost);
    buffer_release(&key);
    return cost;
}

static void list_passes(Surveyor *surveyor)
{
    const Series *const *all = registry_all_series(surveyor->build->registry);
    size_t count = registry_series_count(surveyor->build->registry);
    Map best_ranks = {0};
    Map by_name = {0};
    VECTOR(PassCost *) costs = {0};
    for (size_t id = 0; id < count; id++) {
        const Measure *measure = all[id]->measure;
        int *best = map_get(&best_ranks, text_of(measure->producer), sizeof *best);
        if (surveyor->pass_times[id] && pass_rank(measure) > *best)
            *best = pass_rank(measure);
    }
    for (size_t id = 0; id < count; id++) {
        const Measure *measure = all[id]->measure;
        const int *best = map_get(&best_ranks, text_of(measure->producer), sizeof *best);
        if (!surveyor->pass_times[id] || !*best || pass_rank(measure) != *best)
            continue;
        PassCost *cost = pass_cost(&by_name, measure->producer, text_of(measure->pass));
        if (!cost->measure)
            VECTOR_PUSH(costs, cost);
        *cost = (PassCost){measure, cost->time + surveyor->pass_times[id]};
        if (producer_has(measure->producer, NESTS_BY_PATH) && strchr(measure->pass, '/'))
            pass_cost(&by_name, measure->producer, path_directory(measure->pass))->time -=
                surveyor->pass_times[id];
    }
    for (size_t i = 0; i < costs.count; i++)
        if (costs.items[i]->time > 0)
            VECTOR_PUSH(surveyor->survey->passes, *costs.items[i]);
    VECTOR_SORT(surveyor->survey->passes, pass_order);
    free(costs.items);
    map_release(&by_name);
    map_release(&best_ranks);
}

bool survey_make(Survey *survey, const Repetitions *repetitions, Error *error)
{
    Build *build = repetitions->build;
    *survey = (Survey){.repetitions = repetitions,
                       .includes = &build->includes,
                       .front_end = NO_TIME,
                       .back_end = NO_TIME};
    Surveyor surveyor = {.survey = survey, .build = build, .error = error};
    surveyor.pass_times = memory_zeroed(registry_series_count(build->registry), sizeof(int64_t));
    subjects_init(&surveyor.subjects, survey, &build->includes);
    VECTOR_RESERVE(survey->compiles, build->jobs.count);
    bool ok = true;
    const Job *last = build->jobs.items + build->jobs.count;
    for (const Job *first = build->jobs.items, *end; ok && first < last; first = end) {
        end = first + 1;
        if (!is_surveyed(first))
            continue;
        while (end < last && job_identity_order(first, end) == 0)
            end++;
        ok = add_compile(&surveyor, first, end);
    }
    subjects_close(&surveyor.subjects);
    list_passes(&surveyor);
    job_facts_release(&surveyor.facts);
    free(surveyor.spans.items);
    free(surveyor.pass_times);
    return ok;
}

void survey_release(Survey *survey)
{
    for (size_t i = 0; i < survey->compiles.count; i++)
        free(survey->compiles.items[i].headers.items);
    free(survey->compiles.items);
    free(survey->passes.items);
    named_costs_release(&survey->templates);
    named_costs_release(&survey->functions);
}
