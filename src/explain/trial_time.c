/* Each round times a few of the compiles, picked in proportion to their weights, and so gives an
 * estimate of its own. The spread of those holds both the machine's noise and the luck of the pick.
 */
#include "explain/trial_time.h"

#include <math.h>
#include <stdlib.h>

#include "judge/statistics.h"

enum { ROUNDS = 4, PICKS = 3 };
/* A margin of this share of the time comes of a stall of the machine. */
#define DISTURBED_MARGIN 0.05

/* What a pair of attempts stands for. */
typedef struct {
    size_t round;
    /* So many times its own saving. */
    double factor;
    /* Its new side precompiles the header, and so is all cost. */
    bool makes_header;
} Pick;

typedef struct {
    VECTOR(Pick) picks;
    VECTOR(Attempt) attempts;
    Alteration sides[SIDE_COUNT];
    /* By subject: the part of its collected time that the old side takes, where that is patched. */
    Map patched_parts;
} Sample;

static void add_pair(Sample *sample, const BenchSubject *subject, Pick pick)
{
    Attempt *last =
        sample->picks.count ? &sample->attempts.items[sample->attempts.count - 1] : NULL;
    Pick *previous = last ? &sample->picks.items[sample->picks.count - 1] : NULL;
    if (last && last->subject == subject && previous->round == pick.round && !pick.makes_header) {
        previous->factor += pick.factor;
        return;
    }
    VECTOR_PUSH(sample->picks, pick);
    for (Side side = OLD; side < SIDE_COUNT; side++)
        VECTOR_PUSH(sample->attempts,
                    (Attempt){.subject = subject, .alteration = sample->sides[side]});
    sample->attempts.items[sample->attempts.count - 1].alteration.makes_header = pick.makes_header;
}

/* A systematic sample. The rounds start at even steps, so that together they are one too. */
static void pick_round(Sample *sample, const Stakes *stakes, size_t round)
{
    double step = 0;
    for (size_t i = 0; i < stakes->count; i++)
        step += stakes->items[i].weight / (double)PICKS;
    double next = step * ((double)round + 0.5) / (double)ROUNDS;
    for (const Stake *stake = stakes->items; stake < stakes->items + stakes->count; stake++) {
        if (stakes->count <= PICKS) {
            add_pair(sample, stake->subject, (Pick){round, 1, false});
            continue;
        }
        while (next < stake->weight) {
            add_pair(sample, stake->subject, (Pick){round, step / stake->weight, false});
            next += step;
        }
        next -= stake->weight;
    }
}

static size_t count_timed(const Sample *sample)
{
    Map subjects = {0};
    for (size_t i = 0; i < sample->picks.count; i++)
        if (!sample->picks.items[i].makes_header)
            map_get(&subjects, MAP_KEY(sample->attempts.items[2 * i].subject), 1);
    size_t count = subjects.count;
    map_release(&subjects);
    return count;
}

/* A pair's ratio is exact where its seconds are not, so those are the collected build's. */
static void sum_up(const Sample *sample, Saving *saving)
{
    double totals[ROUNDS] = {0};
    double cost = 0;
    for (size_t i = 0; i < sample->picks.count; i++) {
        const Pick *pick = &sample->picks.items[i];
        const Attempt *pair = &sample->attempts.items[2 * i];
        const double *part = map_find(&sample->patched_parts, MAP_KEY(pair->subject));
        double before = (double)subject_cpu(pair->subject) * (part ? *part : 1);
        double after = before * (double)pair[NEW].cpu / (double)(pair[OLD].cpu + 1);
        totals[pick->round] += pick->makes_header ? -after : pick->factor * (before - after);
        cost += pick->makes_header ? after / (double)ROUNDS : 0;
    }
    Moments moments = {0};
    for (size_t round = 0; round < ROUNDS; round++)
        moments_add(&moments, totals[round]);
    Contrast contrast = contrast_pairs(&moments);
    saving->time = (Amount)contrast.change;
    saving->margin = (Amount)(student_critical(TAIL, contrast.spread.degrees_of_freedom) *
                              sqrt(contrast.spread.value * contrast.weight));
    saving->cost = (Amount)cost;
    saving->timed = count_timed(sample);
}

static Flaw find_failure(const Sample *sample)
{
    for (size_t i = 0; i < sample->attempts.count; i++) {
        const Attempt *attempt = &sample->attempts.items[i];
        if (attempt->failure)
            return (Flaw){FLAW_FAILS, attempt->subject->recorded->file,
                          diagnostic_message(attempt->failure)};
    }
    return (Flaw){0};
}

/* The collected times are from before the patch, so each compile is paired with and without it. */
static bool time_patch(Bench *bench, Sample *sample, Error *error)
{
    Sample patch = {.sides[NEW] = sample->sides[OLD]};
    for (size_t i = 0; i < sample->attempts.count; i++) {
        const BenchSubject *subject = sample->attempts.items[i].subject;
        if (!map_find(&sample->patched_parts, MAP_KEY(subject)))
            add_pair(&patch, subject, (Pick){0});
        map_get(&sample->patched_parts, MAP_KEY(subject), sizeof(double));
    }
    bool ok = bench_run(bench, patch.attempts.items, patch.attempts.count, true, error);
    for (size_t i = 0; ok && i < patch.picks.count; i++) {
        const Attempt *pair = &patch.attempts.items[2 * i];
        double *part = map_find(&sample->patched_parts, MAP_KEY(pair->subject));
        *part = (double)pair[NEW].cpu / (double)(pair[OLD].cpu + 1);
    }
    free(patch.picks.items);
    free(patch.attempts.items);
    return ok;
}

static bool run(Bench *bench, Sample *sample, Saving *saving, Flaw *flaw, Error *error)
{
    if (!bench_run(bench, sample->attempts.items, sample->attempts.count, true, error))
        return false;
    *flaw = find_failure(sample);
    if (flaw->kind)
        return true;
    sum_up(sample, saving);
    if (saving->time <= saving->margin ||
        (double)saving->time < SMALLEST_SAVING * (double)saving->compile_time)
        flaw->kind = FLAW_NO_SAVING;
    return true;
}

static int stake_order(const void *left, const void *right)
{
    const Stake *a = left;
    const Stake *b = right;
    return a->weight != b->weight ? ORDER(b->weight, a->weight) : ORDER(a->subject, b->subject);
}

bool saving_measure(Bench *bench, Stakes *stakes, const Variant *before, const Variant *after,
                    Saving *saving, Flaw *flaw, Error *error)
{
    Sample sample = {.sides = {{.overlay = before->overlay},
                               {.overlay = after->overlay, .header = after->header}}};
    *saving = (Saving){.compiles = stakes->count};
    for (size_t i = 0; i < stakes->count; i++)
        saving->compile_time += subject_cpu(stakes->items[i].subject);
    VECTOR_SORT(*stakes, stake_order);
    for (size_t round = 0; stakes->count && round < ROUNDS; round++) {
        pick_round(&sample, stakes, round);
        if (after->header)
            add_pair(&sample, sample.attempts.items[sample.attempts.count - 1].subject,
                     (Pick){round, 1, true});
    }
    bool ok = (!before->overlay || time_patch(bench, &sample, error)) &&
              run(bench, &sample, saving, flaw, error);
    if (ok && flaw->kind == FLAW_NO_SAVING &&
        (double)saving->margin > DISTURBED_MARGIN * (double)saving->compile_time)
        ok = run(bench, &sample, saving, flaw, error);
    free(sample.picks.items);
    free(sample.attempts.items);
    map_release(&sample.patched_parts);
    return ok;
}
