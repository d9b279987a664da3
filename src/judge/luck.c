#include "judge/luck.h"

#include <math.h>
#include <stdlib.h>

#include "judge/compiles.h"
#include "judge/readings.h"

/* A compile that moved by so many standard errors more than the others did has really changed. */
#define BEYOND_LUCK 3.5
/* Where the total of a Swift job has more variance than this, the rest is work that it took from
 * the other jobs or left to them. Their sum does not have it. */
#define MOST_SWIFT_LUCK 0.02
/* Witnesses follow a phase better where it runs for longer, so its even weights lean that way: they
 * are this power of its size. */
#define WITNESSED_LEAN 0.25

/* A finding, with its readings in the compile at hand. */
typedef struct {
    Luck *luck;
    struct Clock *clock;
    Amount *readings;
    bool is_met;
    /* Their mean, and their logarithms less the mean of those. */
    double size, *deviations;
    /* For a phase of Swift: its index, and where its clock's witnesses take its readings. */
    size_t phase;
    double *seconds;
} Row;

/* The passes that have one metric; or all the rows that cover whole jobs, which are not compared
 * with each other. */
typedef struct Clock {
    VECTOR(Row *) met;
    /* Of the compiles' factors. */
    Luck luck;
    Witnesses *witnesses; /* NULL without a phase of Swift */
} Clock;

/* Where a series goes: to its own row, and user or system time to their sum too. */
typedef struct {
    Row *own, *sum;
} Route;

typedef struct {
    Compiles compiles;
    size_t old_runs, width;
    Route *routes; /* by series */
    Clock totals;
    VECTOR(Clock *) clocks;
    Map clock_index, rows;
    /* Of the compile at hand, on one clock; and those of one of its rows. */
    double *factors, *row_factors;
    VECTOR(double) column;
    Arena arena;
} Survey;

static double *new_runs(const Survey *survey, Arena *arena)
{
    return arena_alloc(arena, survey->width * sizeof(double));
}

static Clock *clock_of(Survey *survey, const Measure *measure)
{
    Clock *clock = map_get(&survey->clock_index, text_of(measure->metric), sizeof *clock);
    if (!clock->luck.deviations) {
        clock->luck.deviations = new_runs(survey, &survey->arena);
        VECTOR_PUSH(survey->clocks, clock);
    }
    return clock;
}

static bool is_added_time(const Measure *measure)
{
    return measure->unit == UNIT_SECONDS && measure->traits.merge == MERGE_SUM;
}

/* User or system time alone is too rough to tell which phases go together. */
static void place_phase(Survey *survey, Row *row, const Finding *finding)
{
    row->phase = phase_of(finding->names[KEY_PASS]);
    if (row->phase == PHASE_COUNT || measure_is_split(finding->measure))
        return;
    Clock *clock = clock_of(survey, finding->measure);
    if (!clock->witnesses)
        clock->witnesses = witnesses_new(survey->old_runs, survey->width, &survey->arena);
    row->seconds = witnesses_seconds(clock->witnesses, row->phase);
}

static void add_row(Survey *survey, Finding *finding, Arena *arena)
{
    const Traits *traits = &finding->measure->traits;
    bool is_total = traits->root_rank || traits->headline;
    const char *key[] = {finding->names[KEY_PASS],
                         finding->is_sum ? NULL : finding->measure->metric};
    Row *row = map_get(&survey->rows, MAP_KEY(key), sizeof *row);
    *row = (Row){.luck = arena_alloc(arena, sizeof(Luck)),
                 .clock = is_total ? &survey->totals : clock_of(survey, finding->measure),
                 .readings = arena_alloc(&survey->arena, survey->width * sizeof(Amount)),
                 .deviations = new_runs(survey, &survey->arena)};
    if (!is_total) {
        row->luck->deviations = new_runs(survey, arena);
        row->luck->paced_sizes = new_runs(survey, arena);
    }
    place_phase(survey, row, finding);
    finding->luck = row->luck;
}

static void find_routes(Survey *survey, const Registry *registry, bool is_by_pass)
{
    size_t count = registry_series_count(registry);
    survey->routes = arena_alloc(&survey->arena, count * sizeof(Route));
    bool *is_wanted = arena_alloc(&survey->arena, count * sizeof *is_wanted);
    survey->compiles.is_wanted = is_wanted;
    for (size_t id = 0; id < count; id++) {
        const Series *series = registry_all_series(registry)[id];
        const Measure *measure = series->measure;
        if (!series->is_selected || *series->entity || !is_added_time(measure) ||
            !(is_by_pass || measure->traits.root_rank))
            continue;
        const char *own[] = {is_by_pass ? measure->pass : NULL, measure->metric};
        const char *sum[] = {own[0], NULL};
        survey->routes[id] =
            (Route){map_find(&survey->rows, MAP_KEY(own)),
                    measure_is_split(measure) ? map_find(&survey->rows, MAP_KEY(sum)) : NULL};
        is_wanted[id] = survey->routes[id].own || survey->routes[id].sum;
    }
}

static void add_reading(Row *row, size_t run, Amount value)
{
    if (!row)
        return;
    if (!row->is_met)
        VECTOR_PUSH(row->clock->met, row);
    row->is_met = true;
    row->readings[run] = merge_values(MERGE_SUM, row->readings[run], value);
}

static void add_readings(size_t run, const Measurements *measurements, void *context)
{
    const Survey *survey = context;
    for (size_t i = 0; i < measurements->count; i++) {
        const Route *route = &survey->routes[measurements->items[i].series->id];
        add_reading(route->own, run, measurements->items[i].value);
        add_reading(route->sum, run, measurements->items[i].value);
    }
}

/* Clears a row's readings for the next compile. False if some run had none. */
static bool take_deviations(const Survey *survey, Row *row)
{
    bool is_complete = true;
    double mean = 0;
    row->size = 0;
    for (size_t run = 0; is_complete && run < survey->width; run++) {
        double reading = (double)amount_to_real(row->readings[run]);
        is_complete = reading > 0;
        row->deviations[run] = is_complete ? log(reading) : 0;
        row->size += reading / (double)survey->width;
        mean += row->deviations[run] / (double)survey->width;
    }
    for (size_t run = 0; run < survey->width; run++) {
        row->deviations[run] -= mean;
        if (row->seconds)
            row->seconds[run] = (double)amount_to_real(row->readings[run]);
        row->readings[run] = 0;
    }
    row->is_met = false;
    return is_complete;
}

static void keep_complete_rows(const Survey *survey, Clock *clock)
{
    size_t kept = 0;
    for (size_t i = 0; i < clock->met.count; i++)
        if (take_deviations(survey, clock->met.items[i]))
            clock->met.items[kept++] = clock->met.items[i];
    clock->met.count = kept;
}

/* A compile's factor in a run is the median deviation of its passes. Gives the largest's size. */
static double find_factors(Survey *survey, const Clock *clock)
{
    double size = 0;
    VECTOR_RESERVE(survey->column, clock->met.count);
    for (size_t run = 0; run < survey->width; run++) {
        for (size_t i = 0; i < clock->met.count; i++) {
            survey->column.items[i] = clock->met.items[i]->deviations[run];
            size = fmax(size, clock->met.items[i]->size);
        }
        survey->factors[run] = median_of(survey->column.items, clock->met.count);
    }
    return size;
}

static Contrast contrast_runs(const Survey *survey, const double *values)
{
    return contrast_groups(values, survey->old_runs, survey->width);
}

static void add_weight(Weights *weights, double weight, double variance)
{
    double square = weight * weight;
    weights->total += weight;
    weights->squares += square;
    weights->fourths += square * square;
    weights->variances += weight * variance;
    weights->variances_by_squares += square * variance;
}

static void add_compile(const Survey *survey, Luck *luck, double size, const double *deviations,
                        double even_weight)
{
    double variance = contrast_runs(survey, deviations).spread.value;
    luck->compiles++;
    add_weight(&luck->weights[BY_SIZE], size, variance);
    add_weight(&luck->weights[EVENLY], even_weight, variance);
    for (size_t run = 0; run < survey->width; run++)
        luck->deviations[run] += even_weight * deviations[run];
}

/* The first reading: how far compiles' factors differ. Short compiles count for less. */
static void note_factors(Survey *survey, Clock *clock)
{
    double size = find_factors(survey, clock);
    add_compile(survey, &clock->luck, size, survey->factors, size);
    if (clock->witnesses)
        witnesses_learn(clock->witnesses);
}

/* What the factors vary by, less what those of one run have in common. */
static void settle_clock(const Survey *survey, Clock *clock)
{
    Luck *luck = &clock->luck;
    if (clock->witnesses)
        witnesses_settle(clock->witnesses);
    double total = luck->weights[BY_SIZE].total;
    luck->factor_variance = luck->compiles ? luck_mean_variance(luck) : 0;
    if (luck->compiles < 2)
        return;
    for (size_t run = 0; run < survey->width; run++)
        luck->deviations[run] /= total;
    double own = luck->factor_variance - contrast_runs(survey, luck->deviations).spread.value;
    luck->compile_variance = fmax(0, own / (1 - luck_concentration(luck, BY_SIZE)));
}

/* A file that became slower in all its passes must not pass for an unlucky one. Gives the change
 * in its factor, against the other compiles', if that is no luck; or zero. */
static double real_change(const Survey *survey, const Luck *all, double size, double change)
{
    if (all->compiles < 2)
        return 0;
    /* It is itself a part of the mean that it is held against. */
    double apart = 1 - 2 * size / all->weights[BY_SIZE].total + luck_concentration(all, BY_SIZE);
    double weight = contrast_runs(survey, survey->factors).weight;
    return pow(change / BEYOND_LUCK, 2) > all->compile_variance * weight * apart ? change : 0;
}

static double even_weight_of(const Survey *survey, const Row *row)
{
    if (!row->seconds)
        return 1;
    double variance = contrast_runs(survey, row->deviations).spread.value;
    return variance > PASSED_VARIANCE ? 0 : pow(row->size, WITNESSED_LEAN);
}

static void note_pass(const Survey *survey, Row *row, double passes_change, double stages_change)
{
    const Clock *clock = row->clock;
    bool is_witnessed =
        row->seconds && witnesses_hear(clock->witnesses, row->phase, survey->row_factors);
    const double *factors = is_witnessed ? survey->row_factors : survey->factors;
    double change = is_witnessed ? stages_change : passes_change;
    double new_part = 1 - (double)survey->old_runs / (double)survey->width;
    for (size_t run = 0; run < survey->width; run++) {
        row->deviations[run] -= factors[run];
        row->luck->paced_sizes[run] +=
            row->size * exp(factors[run] - change * ((run >= survey->old_runs) - new_part));
    }
    double even_weight = even_weight_of(survey, row);
    add_compile(survey, row->luck, row->size, row->deviations, even_weight);
    row->luck->passed_size += even_weight > 0 ? 0 : row->size;
    row->luck->factor_variance = clock->luck.factor_variance;
    row->luck->compile_variance = clock->luck.compile_variance;
    row->luck->is_witnessed |= is_witnessed;
}

/* The second reading: each pass against its witnesses, or else the others of its compile. */
static void note_passes(Survey *survey, Clock *clock)
{
    if (clock->luck.compiles < 2 && !clock->witnesses)
        return;
    double size = find_factors(survey, clock);
    const Luck *all = &clock->luck;
    double passes_change = real_change(survey, all, size,
                                       contrast_runs(survey, survey->factors).change -
                                           contrast_runs(survey, all->deviations).change);
    /* The median of the passes can move with just one stage, if that has most of the timers. */
    double stages_change =
        clock->witnesses ? real_change(survey, all, size, witnesses_pace_change(clock->witnesses))
                         : 0;
    for (size_t i = 0; i < clock->met.count; i++)
        note_pass(survey, clock->met.items[i], passes_change, stages_change);
}

static void note_totals(const Survey *survey, const Clock *totals, double most_variance)
{
    for (size_t i = 0; i < totals->met.count; i++) {
        const Row *row = totals->met.items[i];
        double variance = contrast_runs(survey, row->deviations).spread.value;
        row->luck->compiles++;
        add_weight(&row->luck->weights[BY_SIZE], row->size, fmin(variance, most_variance));
    }
}

static bool read_compiles(Survey *survey, bool is_first, Error *error)
{
    for (size_t index = 0; index < survey->compiles.list.count; index++) {
        if (!compiles_read(&survey->compiles, index, add_readings, survey, error))
            return false;
        keep_complete_rows(survey, &survey->totals);
        if (is_first)
            note_totals(survey, &survey->totals,
                        survey->compiles.list.items[index].is_swift ? MOST_SWIFT_LUCK
                                                                    : (double)INFINITY);
        survey->totals.met.count = 0;
        for (size_t i = 0; i < survey->clocks.count; i++) {
            Clock *clock = survey->clocks.items[i];
            keep_complete_rows(survey, clock);
            if (clock->witnesses)
                witnesses_take_compile(clock->witnesses);
            if (clock->met.count >= FEWEST_SHARING)
                (is_first ? note_factors : note_passes)(survey, clock);
            clock->met.count = 0;
        }
    }
    return true;
}

static void survey_release(Survey *survey)
{
    for (size_t i = 0; i < survey->clocks.count; i++)
        free(survey->clocks.items[i]->met.items);
    free(survey->clocks.items);
    free(survey->totals.met.items);
    free(survey->column.items);
    map_release(&survey->clock_index);
    map_release(&survey->rows);
    compiles_release(&survey->compiles);
    arena_release(&survey->arena);
}

bool luck_measure(const Repetitions sides[SIDE_COUNT], const Query *query, Finding *findings,
                  size_t count, Arena *arena, Error *error)
{
    Survey survey = {.old_runs = sides[OLD].runs.count,
                     .width = sides[OLD].runs.count + sides[NEW].runs.count};
    compiles_init(&survey.compiles, sides, query->skips_doubtful);
    /* A lone compile's factor is its run's, but its phases still have their witnesses. */
    for (size_t i = 0; i < count; i++)
        if (is_added_time(findings[i].measure) &&
            (survey.compiles.list.count > 1 || phase_of(findings[i].names[KEY_PASS]) < PHASE_COUNT))
            add_row(&survey, &findings[i], arena);
    bool ok = true;
    if (survey.rows.count) {
        survey.factors = new_runs(&survey, &survey.arena);
        survey.row_factors = new_runs(&survey, &survey.arena);
        find_routes(&survey, sides->build->registry, query->keys.count);
        ok = read_compiles(&survey, true, error);
    }
    for (size_t i = 0; i < survey.clocks.count; i++)
        settle_clock(&survey, survey.clocks.items[i]);
    ok = ok && (!survey.clocks.count || read_compiles(&survey, false, error));
    for (Finding *row = findings; row < findings + count; row++)
        row->luck = row->luck && row->luck->compiles ? row->luck : NULL;
    survey_release(&survey);
    return ok;
}

double luck_mean_variance(const Luck *luck)
{
    return luck->weights[BY_SIZE].variances / luck->weights[BY_SIZE].total;
}

double luck_concentration(const Luck *luck, Weighting weighting)
{
    return luck->weights[weighting].squares / pow(luck->weights[weighting].total, 2);
}

Variance luck_variance(const Luck *luck, Weighting weighting, double freedom)
{
    const Weights *weights = &luck->weights[weighting];
    return (Variance){weights->variances_by_squares / pow(weights->total, 2),
                      freedom * pow(weights->squares, 2) / weights->fourths};
}
