#include "judge/match.h"

#include "base/path.h"
#include "judge/difference.h"
#include "model/profile.h"

typedef struct {
    const Repetitions *sides;
    const MatchRequest *request;
    Comparison *comparison;
    Match match;
    Pieces pieces;
    Fates fates;
    bool all_are_doubtful;
    Map listings;
} Matching;

static bool is_present(const Matching *matching, Side side, size_t index)
{
    const bool *is_present = matching->request->is_present[side];
    return matching->sides[side].build->jobs.items[index].is_counted &&
           (!is_present || is_present[index]);
}

static const char *or_null(const char *name)
{
    return *name ? name : NULL;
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
        return matching->pieces.build_failing[NEW] > matching->pieces.build_failing[OLD];
    if (gap->kind != GAP_FAILED)
        return false;
    const Work *work = work_of(&matching->pieces, gap->job);
    if (!work->jobs[OLD] && !work->failing[OLD])
        return !has_vanished_failure(piece_of(&matching->pieces, gap->job));
    return work->failing[NEW] > work->failing[OLD];
}

/* Its job metrics are sound, and so are the passes where neither side has any for it. */
static void note_lack_of_passes(Matching *matching, Side side, const Job *job)
{
    const Work *work = work_of(&matching->pieces, job);
    Piece *piece = piece_of(&matching->pieces, job);
    if (work->lacks_passes[other_side(side)] || !piece->jobs[other_side(side)])
        return;
    matching->match.shortfalls[side].lacks_passes = piece->is_doubtful = true;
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

/* A job reads many files, and its error begins with the one to mend. NULL if it does not, or if
 * that is the system's. */
static const char *file_of_error(const Job *job, Arena *arena)
{
    size_t length = strcspn(job->note, ":");
    if (!job->note[length] || !strspn(job->note + length + 1, "0123456789") ||
        strchr("/<", *job->note) || job_failed_to_link(job))
        return NULL;
    const char *file = arena_copy(arena, job->note, length);
    return string_is(path_base_name(file), path_base_name(job->file)) ? job->file : file;
}

static void name_failure(Matching *matching, const Job *job, Exclusion *entry)
{
    const char *file = file_of_error(job, &matching->comparison->arena);
    if (!piece_of(&matching->pieces, job)->file)
        entry->file = file;
    entry->failed_name = file ? file : entry->file ? entry->file : entry->module;
    entry->is_of_link = job_failed_to_link(job);
}

static void list_gap(Matching *matching, Side side, const Gap *gap)
{
    Comparison *comparison = matching->comparison;
    if (gap->kind == GAP_NO_STATS) {
        note_lack_of_passes(matching, side, gap->job);
        list_once(matching, &comparison->warnings, side, gap);
    } else if (gap->kind == GAP_REUSED) {
        matching->match.shortfalls[side].skipped_code_generation = true;
        piece_of(&matching->pieces, gap->job)->is_doubtful = true;
        list_once(matching, &comparison->warnings, side, gap);
    } else {
        Exclusion *entry = list_once(matching, &comparison->exclusions, side, gap);
        if (entry && side == NEW && is_new_failure(matching, gap)) {
            entry->is_new_failure = comparison->has_new_failure = true;
            if (gap->kind == GAP_FAILED)
                name_failure(matching, gap->job, entry);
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

/* Work that is new, or whose source is accounted for, leaves nothing unknown. */
static void match_one_sided(Matching *matching, Piece *piece, Side side)
{
    bool has_other = matching->sides[other_side(side)].runs.count;
    bool is_missing = side == OLD && !fates_account_for(&matching->fates, piece);
    const char *reason = side == NEW  ? "only in the new build"
                         : is_missing ? "missing from the new build"
                                      : "removed, renamed, or now part of another compile";
    /* A damaged file of the old side may have held what looks like added work. */
    if (!has_other || !matching->request->counts_one_sided ||
        matching->pieces.has_unplaced_gap[OLD]) {
        exclude(matching, piece, has_other || side == NEW ? reason : NULL);
        return;
    }
    piece->is_one_sided = matching->match.has_one_sided = true;
    if (is_missing)
        matching->match.has_missing_work = matching->comparison->is_partial =
            matching->match.shortfalls[NEW].lacks_jobs = true;
    VECTOR_PUSH(matching->comparison->exclusions, (Exclusion){.module = piece->module,
                                                              .file = piece->file,
                                                              .reason = reason,
                                                              .is_harmless = !is_missing,
                                                              .is_one_sided = true});
}

/* Leaves out, on both sides, the jobs that one side lost. That is sound only if the rest are the
 * same jobs, for a module's files may have been shared out differently. */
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
        matching->match.shortfalls[side].lacks_jobs |= unexplained[side].lacks_jobs;
        piece->is_doubtful |= unexplained[side].lacks_jobs;
    }
}

/* Fewer jobs in a module may be larger batches, a deleted file or a killed compiler. */
static void warn_of_fewer_jobs(Matching *matching, Piece *piece)
{
    const Work *work = piece->first;
    while (work->next && work->jobs[NEW] >= work->jobs[OLD])
        work = work->next;
    matching->match.shortfalls[NEW].lacks_jobs = piece->is_doubtful = true;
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
    bool has_gap = (piece->gaps[OLD] | piece->gaps[NEW]) & GAPS_OF_LOSS;
    bool has_fewer = !matching->pieces.has_summary && piece->jobs[NEW] < piece->jobs[OLD] &&
                     !fates_account_for(&matching->fates, piece);
    if (piece->failures[OLD] || piece->failures[NEW] || (has_gap && matching->pieces.has_summary))
        exclude(matching, piece, NULL);
    else if (has_gap)
        match_around_gaps(matching, piece);
    else if (!piece->jobs[NEW] || !piece->jobs[OLD])
        match_one_sided(matching, piece, piece->jobs[NEW] ? NEW : OLD);
    else if (has_fewer && piece->file)
        exclude(matching, piece, "compiled fewer times in the new build");
    else if (has_fewer)
        warn_of_fewer_jobs(matching, piece);
}

static void match_pieces(Matching *matching)
{
    Comparison *comparison = matching->comparison;
    size_t files = 0;
    for (size_t i = 0; i < matching->pieces.list.count; i++) {
        Piece *piece = matching->pieces.list.items[i];
        match_piece(matching, piece);
        comparison->matched_units += !piece->is_dropped && !piece->is_one_sided;
        files += piece->file != NULL;
    }
    comparison->units = matching->pieces.list.count;
    comparison->unit_noun = files == comparison->units   ? "files"
                            : files                      ? "files and modules"
                            : matching->pieces.by_module ? "modules"
                                                         : NULL;
}

static unsigned char standing_of(Matching *matching, const Job *job)
{
    const Piece *piece = piece_of(&matching->pieces, job);
    /* Beside missing work, added work may be the same under another name. */
    bool is_doubtful = piece->is_doubtful || matching->all_are_doubtful ||
                       (piece->is_one_sided && matching->match.has_missing_work);
    if (piece->is_dropped || work_of(&matching->pieces, job)->is_dropped)
        return 0;
    return (piece->is_one_sided ? WORK_ONE_SIDED : WORK_MATCHED) |
           (is_doubtful ? WORK_DOUBTFUL : 0) | (piece->is_unedited ? 0 : WORK_EDITED);
}

static void mark_jobs(Matching *matching, Side side)
{
    const Jobs *jobs = &matching->sides[side].build->jobs;
    matching->match.standing[side] = arena_alloc(&matching->comparison->arena, jobs->count + 1);
    for (size_t i = 0; i < jobs->count; i++)
        if (is_present(matching, side, i))
            matching->match.standing[side][i] = standing_of(matching, &jobs->items[i]);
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
    matching->match.shortfalls[NEW].lacks_jobs = matching->all_are_doubtful = true;
    VECTOR_PUSH(
        matching->comparison->warnings,
        (Exclusion){.reason = "the new reference has fewer jobs, so a fall may be missing work"});
}

/* One job may have covered several sources, and cover fewer now. */
static void match_sources(Matching *matching)
{
    Comparison *comparison = matching->comparison;
    size_t count = matching->fates.dropped_sources;
    if (!count || comparison->is_partial)
        return;
    matching->match.shortfalls[NEW].lacks_jobs = matching->all_are_doubtful = true;
    comparison->is_partial = true;
    VECTOR_PUSH(
        comparison->exclusions,
        (Exclusion){.reason = arena_format(
                        &comparison->arena,
                        "missing from the new build: %zu source%s that it has and no longer reads",
                        count, text_plural(count))});
}

static void count_side(Matching *matching, Side side)
{
    const Repetitions *sides = matching->sides;
    Comparison *comparison = matching->comparison;
    pieces_count(&matching->pieces, sides, side, matching->request->is_present[side]);
    /* With whole directories, the file that it held shows as missing by itself. */
    if (matching->pieces.has_unplaced_gap[side] && matching->pieces.has_summary)
        matching->match.shortfalls[side].lacks_jobs = matching->all_are_doubtful = true;
    if (!sides[side].lacks_repetitions || sides[other_side(side)].lacks_repetitions ||
        matching->pieces.has_summary)
        return;
    matching->match.shortfalls[side].lacks_jobs = matching->all_are_doubtful = true;
    VECTOR_PUSH(
        comparison->warnings,
        (Exclusion){.reason = arena_format(&comparison->arena,
                                           "%s build: no job occurs as often as --divide-by says",
                                           side_names[side])});
}

Match match_builds(const Repetitions sides[SIDE_COUNT], const MatchRequest *request,
                   Comparison *comparison)
{
    Matching matching = {
        .sides = sides,
        .request = request,
        .comparison = comparison,
        .pieces = {.by_module = keys_have(&request->places, KEY_MODULE),
                   .by_file = keys_have(&request->places, KEY_FILE),
                   .has_summary = sides[OLD].build->is_summary || sides[NEW].build->is_summary},
    };
    for (Side side = OLD; side < SIDE_COUNT; side++)
        count_side(&matching, side);
    for (Side side = OLD; side < SIDE_COUNT; side++)
        for (size_t i = 0; i < sides[side].gaps.count; i++)
            list_gap(&matching, side, &sides[side].gaps.items[i]);
    match_references(&matching);
    fates_init(&matching.fates, sides, &matching.pieces);
    match_pieces(&matching);
    match_sources(&matching);
    comparison->difference = difference_find(sides, &matching.pieces);
    comparison_sort_caveats(comparison);
    for (Side side = OLD; side < SIDE_COUNT; side++)
        mark_jobs(&matching, side);
    matching.match.shows_same_work = matching.pieces.by_file;
    map_release(&matching.listings);
    fates_release(&matching.fates);
    pieces_release(&matching.pieces);
    return matching.match;
}
