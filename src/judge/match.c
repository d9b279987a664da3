#include "judge/match.h"

#include <stdlib.h>

#include "base/map.h"
#include "model/profile.h"

typedef enum { FAILS_NEVER, FAILS_SOMETIMES, FAILS_ALWAYS } Failing;

/* One job, as both sides know it. */
typedef struct Work {
    const Job *example;
    struct Work *next;
    size_t jobs[SIDE_COUNT];
    Failing failing[SIDE_COUNT];
    bool has_gap[SIDE_COUNT], lacks_passes[SIDE_COUNT];
    bool is_dropped;
} Work;

/* What is matched as one: a file, or a Swift module. */
typedef struct {
    const char *module, *file;
    Work *first, *last;
    size_t jobs[SIDE_COUNT];
    bool has_failed[SIDE_COUNT], has_gap[SIDE_COUNT];
    bool is_dropped, is_doubtful, is_lone;
} Piece;

typedef struct {
    Repetitions *sides;
    Comparison *comparison;
    Shortfall *shortfalls;
    bool by_module, by_file, has_summary, all_are_doubtful;
    /* A damaged file of the old side may have held what looks like added work. */
    bool may_hide_old_work;
    Map piece_index, work_index, listings;
    VECTOR(Piece *) pieces;
} Matching;

static Piece *piece_of(Matching *matching, const Job *job)
{
    bool by_file =
        matching->by_file && (matching->has_summary || !catalogue_matches_by_module(job->producer));
    const char *key[] = {matching->by_module && *job->module ? job->module : NULL,
                         by_file && *job->file ? job->file : NULL};
    size_t known = matching->piece_index.count;
    Piece *piece = map_get(&matching->piece_index, MAP_KEY(key), sizeof *piece);
    if (matching->piece_index.count > known) {
        piece->module = key[0];
        piece->file = key[1];
        VECTOR_PUSH(matching->pieces, piece);
    }
    return piece;
}

static Work *work_of(Matching *matching, const Job *job)
{
    const char *key[] = {job->module, job->file, job->producer, job->variant};
    Work *work = map_get(&matching->work_index, MAP_KEY(key), sizeof *work);
    if (!work->example) {
        Piece *piece = piece_of(matching, job);
        work->example = job;
        *(piece->last ? &piece->last->next : &piece->first) = work;
        piece->last = work;
    }
    return work;
}

/* Each side's jobs are weighted by the other's repetitions, which makes the counts comparable. */
static void count_jobs(Matching *matching, Side side)
{
    const Jobs *jobs = &matching->sides[side].build->jobs;
    size_t others = repetitions_count(&matching->sides[other_side(side)]);
    size_t weight = others ? others : 1;
    for (size_t i = 0; i < jobs->count; i++) {
        if (jobs->items[i].is_counted) {
            work_of(matching, &jobs->items[i])->jobs[side] += weight;
            piece_of(matching, &jobs->items[i])->jobs[side] += weight;
        }
    }
}

/* A damaged file that did not say what it was about. */
static bool is_unplaced(const Matching *matching, const Gap *gap)
{
    return gap->kind == GAP_SKIPPED && !*gap->job->module &&
           (matching->by_module || !matching->has_summary);
}

static void count_gaps(Matching *matching, Side side)
{
    const Repetitions *repetitions = &matching->sides[side];
    for (size_t i = 0; i < repetitions->gaps.count; i++) {
        const Gap *gap = &repetitions->gaps.items[i];
        if (is_unplaced(matching, gap)) {
            /* With whole directories, the file that it held shows as missing by itself. */
            matching->shortfalls[side].lacks_jobs |= matching->has_summary;
            matching->all_are_doubtful |= matching->has_summary;
            matching->may_hide_old_work |= side == OLD;
        } else if (gap->kind == GAP_NO_STATS) {
            work_of(matching, gap->job)->lacks_passes[side] = true;
        } else if (gap->kind == GAP_FAILED) {
            piece_of(matching, gap->job)->has_failed[side] = true;
            work_of(matching, gap->job)->failing[side] =
                gap->job->is_counted || !repetitions->runs.count ? FAILS_ALWAYS : FAILS_SOMETIMES;
        } else if (gap->kind <= GAP_UNEVEN) {
            piece_of(matching, gap->job)->has_gap[side] = true;
            work_of(matching, gap->job)->has_gap[side] = true;
        }
    }
}

static const char *or_null(const char *name)
{
    return *name ? name : NULL;
}

static Failing build_failing(const Repetitions *repetitions)
{
    for (size_t i = 0; i < repetitions->gaps.count; i++)
        if (repetitions->gaps.items[i].kind == GAP_RUN_FAILED)
            return repetitions->runs.count ? FAILS_SOMETIMES : FAILS_ALWAYS;
    return FAILS_NEVER;
}

/* Such a failure may be the one that the new side has under another name. */
static bool has_vanished_failure(const Piece *piece)
{
    for (const Work *work = piece->first; work; work = work->next)
        if (work->failing[OLD] && !work->jobs[NEW] && !work->failing[NEW])
            return true;
    return false;
}

static bool is_new_failure(Matching *matching, const Gap *gap)
{
    if (gap->kind == GAP_RUN_FAILED)
        return build_failing(&matching->sides[NEW]) > build_failing(&matching->sides[OLD]);
    if (gap->kind != GAP_FAILED)
        return false;
    const Work *work = work_of(matching, gap->job);
    if (!work->jobs[OLD] && !work->failing[OLD])
        return !has_vanished_failure(piece_of(matching, gap->job));
    return work->failing[NEW] > work->failing[OLD];
}

/* Its job metrics are sound, and so are the passes where neither side has any for it. */
static void note_lack_of_passes(Matching *matching, Side side, const Job *job)
{
    const Work *work = work_of(matching, job);
    Piece *piece = piece_of(matching, job);
    if (work->lacks_passes[other_side(side)] || !piece->jobs[other_side(side)])
        return;
    matching->shortfalls[side].lacks_passes = piece->is_doubtful = true;
}

/* Stands for a gap that is the same in every repetition, and perhaps on both sides. */
typedef struct {
    size_t index;
    bool is_on[SIDE_COUNT];
} Listing;

/* Gives the gap's new entry in `list`, or NULL if it has one already. */
static Exclusion *list_once(Matching *matching, Exclusions *list, Side side, const Gap *gap)
{
    const Job *job = gap->job;
    Arena *arena = &matching->comparison->arena;
    bool can_be_shared = gap->kind == GAP_SKIPPED || gap->kind == GAP_NO_STATS;
    const void *key[] = {job->module, job->file, job->note, gap->reason,
                         can_be_shared ? NULL : gap};
    Listing *listing = map_get(&matching->listings, MAP_KEY(key), sizeof *listing);
    bool is_known = listing->is_on[OLD] || listing->is_on[NEW];
    listing->is_on[side] = true;
    if (is_known && listing->is_on[other_side(side)])
        list->items[listing->index].reason = arena_format(arena, "both builds: %s", gap->reason);
    if (is_known)
        return NULL;
    listing->index = list->count;
    VECTOR_PUSH(*list, (Exclusion){.module = or_null(job->module),
                                   .file = or_null(job->file),
                                   .reason = arena_format(arena, "%s build: %s", side_names[side],
                                                          gap->reason),
                                   .detail = or_null(job->note),
                                   .is_harmless = gap->kind == GAP_NO_STATS});
    return &list->items[listing->index];
}

static void list_gap(Matching *matching, Side side, const Gap *gap)
{
    Comparison *comparison = matching->comparison;
    if (gap->kind == GAP_NO_STATS) {
        note_lack_of_passes(matching, side, gap->job);
        list_once(matching, &comparison->warnings, side, gap);
    } else if (gap->kind == GAP_REUSED) {
        matching->shortfalls[side].skipped_code_generation = true;
        piece_of(matching, gap->job)->is_doubtful = true;
        list_once(matching, &comparison->warnings, side, gap);
    } else {
        Exclusion *entry = list_once(matching, &comparison->exclusions, side, gap);
        if (entry && side == NEW && is_new_failure(matching, gap)) {
            const Piece *piece = gap->kind == GAP_FAILED ? piece_of(matching, gap->job) : NULL;
            entry->is_new_failure = comparison->has_new_failure = true;
            entry->failed_name = piece && piece->file ? piece->file : entry->module;
        }
        comparison->is_partial |= gap->kind != GAP_RUN_DROPPED;
    }
}

static void exclude(Matching *matching, Piece *piece, const char *reason)
{
    piece->is_dropped = matching->comparison->is_partial = true;
    if (reason)
        VECTOR_PUSH(matching->comparison->exclusions,
                    (Exclusion){.module = piece->module, .file = piece->file, .reason = reason});
}

/* Added work leaves nothing unknown, as long as it is counted in the overall total. */
static void set_aside(Matching *matching, Piece *piece, Side side)
{
    Comparison *comparison = matching->comparison;
    bool has_other = matching->sides[other_side(side)].runs.count;
    bool was_partial = comparison->is_partial;
    exclude(matching, piece,
            side == NEW ? "only in the new build"
            : has_other ? "missing from the new build"
                        : NULL);
    piece->is_lone =
        has_other && comparison->method != METHOD_THRESHOLDS && !matching->may_hide_old_work;
    if (piece->is_lone) {
        comparison->exclusions.items[comparison->exclusions.count - 1].is_one_sided = true;
        comparison->is_partial = was_partial || side == OLD;
    }
}

/* Leaves out, on both sides, the jobs that one side lost. That is sound only if the rest are the
 * same jobs, for Swift may have shared the files out differently. */
static void match_around_gaps(Matching *matching, Piece *piece)
{
    bool rest_is_same = true;
    bool any_left = false;
    Shortfall unexplained[SIDE_COUNT] = {0};
    for (Work *work = piece->first; work; work = work->next) {
        bool is_same = work->jobs[OLD] == work->jobs[NEW];
        work->is_dropped = !is_same;
        any_left |= is_same && work->jobs[OLD];
        rest_is_same &= is_same || work->has_gap[OLD] || work->has_gap[NEW];
        for (Side side = OLD; side < SIDE_COUNT; side++)
            unexplained[side].lacks_jobs |=
                is_same && work->has_gap[side] && !work->has_gap[other_side(side)];
    }
    if (!rest_is_same || !any_left) {
        exclude(matching, piece,
                rest_is_same ? NULL : "left out whole: its other jobs differ between the builds");
        return;
    }
    for (Side side = OLD; side < SIDE_COUNT; side++) {
        matching->shortfalls[side].lacks_jobs |= unexplained[side].lacks_jobs;
        piece->is_doubtful |= unexplained[side].lacks_jobs;
    }
}

/* Fewer Swift jobs may be larger batches, a deleted file or a killed compiler. */
static void warn_of_fewer_jobs(Matching *matching, Piece *piece)
{
    const Work *work = piece->first;
    while (work->next && work->jobs[NEW] >= work->jobs[OLD])
        work = work->next;
    matching->shortfalls[NEW].lacks_jobs = piece->is_doubtful = true;
    VECTOR_PUSH(
        matching->comparison->warnings,
        (Exclusion){
            .module = piece->module,
            .file = or_null(work->example->file),
            .reason =
                "the new build has fewer jobs in this module, so a fall may be missing work"});
}

static void match_piece(Matching *matching, Piece *piece)
{
    bool has_gap = piece->has_gap[OLD] || piece->has_gap[NEW];
    bool has_fewer = !matching->has_summary && piece->jobs[NEW] < piece->jobs[OLD];
    if (piece->has_failed[OLD] || piece->has_failed[NEW] || (has_gap && matching->has_summary))
        exclude(matching, piece, NULL);
    else if (has_gap)
        match_around_gaps(matching, piece);
    else if (!piece->jobs[NEW] || !piece->jobs[OLD])
        set_aside(matching, piece, piece->jobs[NEW] ? NEW : OLD);
    else if (has_fewer && piece->file)
        exclude(matching, piece, "compiled fewer times in the new build");
    else if (has_fewer)
        warn_of_fewer_jobs(matching, piece);
}

static void match_pieces(Matching *matching)
{
    Comparison *comparison = matching->comparison;
    size_t files = 0;
    for (size_t i = 0; i < matching->pieces.count; i++) {
        Piece *piece = matching->pieces.items[i];
        match_piece(matching, piece);
        comparison->matched_units += !piece->is_dropped;
        files += piece->file != NULL;
    }
    comparison->units = matching->pieces.count;
    comparison->unit_noun = files == comparison->units ? "file"
                            : files                    ? "part"
                            : matching->by_module      ? "module"
                                                       : NULL;
}

static void mark_jobs(Matching *matching, Side side)
{
    Jobs *jobs = &matching->sides[side].build->jobs;
    Shortfall *shortfall = &matching->shortfalls[side];
    shortfall->lone_jobs =
        arena_alloc(&matching->comparison->arena, (jobs->count + 1) * sizeof(Job *));
    for (Job *job = jobs->items; job < jobs->items + jobs->count; job++) {
        const Piece *piece = job->is_counted ? piece_of(matching, job) : NULL;
        job->is_counted = piece && !piece->is_dropped && !work_of(matching, job)->is_dropped;
        job->is_doubtful = piece && (piece->is_doubtful || matching->all_are_doubtful);
        if (piece && piece->is_lone)
            shortfall->lone_jobs[shortfall->lone_count++] = job;
    }
}

static size_t stored_jobs(const Matching *matching, Side side)
{
    const Jobs *jobs = &matching->sides[side].build->jobs;
    size_t count = 0;
    for (size_t i = 0; i < jobs->count; i++)
        count += job_reference_size(&jobs->items[i]);
    return count;
}

/* A stored reference has no files to match, but it says how many jobs it covers. */
static void match_references(Matching *matching)
{
    size_t count = stored_jobs(matching, NEW);
    if (!count || count >= stored_jobs(matching, OLD))
        return;
    matching->shortfalls[NEW].lacks_jobs = matching->all_are_doubtful = true;
    VECTOR_PUSH(
        matching->comparison->warnings,
        (Exclusion){.reason = "the new reference has fewer jobs, so a fall may be missing work"});
}

void match_builds(Repetitions sides[SIDE_COUNT], const Keys *keys, Comparison *comparison,
                  Shortfall shortfalls[SIDE_COUNT])
{
    Matching matching = {
        .sides = sides,
        .comparison = comparison,
        .shortfalls = shortfalls,
        .by_module = keys_have(keys, KEY_MODULE),
        .by_file = keys_have(keys, KEY_FILE),
        .has_summary = sides[OLD].build->is_summary || sides[NEW].build->is_summary,
    };
    for (Side side = OLD; side < SIDE_COUNT; side++) {
        count_jobs(&matching, side);
        count_gaps(&matching, side);
        if (sides[side].lacks_repetitions && !sides[other_side(side)].lacks_repetitions &&
            !matching.has_summary) {
            shortfalls[side].lacks_jobs = matching.all_are_doubtful = true;
            VECTOR_PUSH(comparison->warnings,
                        (Exclusion){.reason = arena_format(
                                        &comparison->arena,
                                        "%s build: no job occurs as often as --divide-by says",
                                        side_names[side])});
        }
    }
    for (Side side = OLD; side < SIDE_COUNT; side++)
        for (size_t i = 0; i < sides[side].gaps.count; i++)
            list_gap(&matching, side, &sides[side].gaps.items[i]);
    match_references(&matching);
    match_pieces(&matching);
    comparison_sort_caveats(comparison);
    for (Side side = OLD; side < SIDE_COUNT; side++)
        mark_jobs(&matching, side);
    map_release(&matching.listings);
    map_release(&matching.piece_index);
    map_release(&matching.work_index);
    free(matching.pieces.items);
}
