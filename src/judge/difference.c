#include "judge/difference.h"

#include <stdlib.h>

#include "model/identity.h"
#include "model/profile.h"
#include "model/unread.h"

/* Of all of a piece's jobs. Each part is the sum of their distinct digests. */
typedef struct {
    Identity sides[SIDE_COUNT];
    /* In the first repetition. */
    size_t jobs[SIDE_COUNT];
    bool is_begun[SIDE_COUNT];
} Twins;

static void add_identity(Twins *twins, Side side, const Job *job, Map *seen)
{
    Identity own = identity_parse(job->settings[SETTING_IDENTITY]);
    Identity *sum = &twins->sides[side];
    sum->is_known = own.is_known && (sum->is_known || !twins->is_begun[side]);
    sum->is_whole = own.is_whole && (sum->is_whole || !twins->is_begun[side]);
    twins->is_begun[side] = true;
    twins->jobs[side] += !job->sample;
    for (IdentityPart part = 0; part < IDENTITY_PART_COUNT; part++) {
        const uint64_t key[] = {(uintptr_t)sum, part, own.parts[part]};
        size_t known = seen->count;
        map_get(seen, MAP_KEY(key), 1);
        sum->parts[part] += seen->count > known ? own.parts[part] : 0;
    }
}

/* Each shard has its own figure, on all its jobs. */
static double source_bytes(const Repetitions *side)
{
    Map seen = {0};
    double bytes = 0;
    for (const Job *job = NULL; (job = next_job(side, job));) {
        const char *text = job->settings[SETTING_SOURCE_BYTES];
        if (text && !job->sample && !map_find(&seen, text_of(text))) {
            map_get(&seen, text_of(text), 1);
            bytes += strtod(text, NULL);
        }
    }
    map_release(&seen);
    return bytes;
}

/* `compilers` has, for each compiler's digest, whether each side used it. */
static unsigned differences_of(const Twins *twins, const Map *compilers, bool has_own[SIDE_COUNT])
{
    if (twins->is_begun[OLD] && twins->is_begun[NEW])
        return identities_differences(&twins->sides[OLD], &twins->sides[NEW]);
    Side side = twins->is_begun[OLD] ? OLD : NEW;
    const Identity *own = &twins->sides[side];
    const bool *is_used = map_find(compilers, MAP_KEY(own->parts[IDENTITY_COMPILER]));
    has_own[side] |= !is_used[other_side(side)];
    if (!own->is_known || (has_own[OLD] && has_own[NEW]))
        return DIFFERS_IN_COMPILER;
    return own->parts[IDENTITY_SOURCES] ? DIFFERS_IN_INPUTS : DIFFERS_IN_COMMAND;
}

Difference difference_find(const Repetitions sides[SIDE_COUNT], Pieces *pieces)
{
    Difference difference = {
        .source_bytes = {source_bytes(&sides[OLD]), source_bytes(&sides[NEW])}};
    Map by_piece = {0};
    Map seen = {0};
    Map compilers = {0};
    for (Side side = OLD; side < SIDE_COUNT; side++) {
        for (const Job *job = NULL; (job = next_job(&sides[side], job));) {
            const Piece *piece = piece_of(pieces, job);
            if (piece->is_dropped || producer_is_profiler(job->producer))
                continue;
            Twins *twins = map_get(&by_piece, MAP_KEY(piece), sizeof *twins);
            add_identity(twins, side, job, &seen);
            const uint64_t *compiler = &twins->sides[side].parts[IDENTITY_COMPILER];
            ((bool *)map_get(&compilers, MAP_KEY(*compiler), sizeof(bool[SIDE_COUNT])))[side] =
                true;
        }
    }
    unsigned differences = 0;
    bool has_own_compiler[SIDE_COUNT] = {0};
    bool is_known = true;
    for (size_t i = 0; i < pieces->list.count; i++) {
        Piece *piece = pieces->list.items[i];
        const Twins *twins = map_find(&by_piece, MAP_KEY(piece));
        if (!twins)
            continue;
        const Identity *old = &twins->sides[OLD];
        const Identity *new = &twins->sides[NEW];
        size_t jobs = twins->jobs[twins->jobs[OLD] > twins->jobs[NEW] ? OLD : NEW];
        unsigned own = differences_of(twins, &compilers, has_own_compiler);
        differences |= own;
        difference.has_new_flags |= (own & ~(unsigned)DIFFERS_IN_INPUTS) == DIFFERS_IN_COMMAND &&
                                    piece->file && old->parts[IDENTITY_SOURCES];
        is_known &= old->is_known == twins->is_begun[OLD] && new->is_known == twins->is_begun[NEW];
        piece->is_unedited = old->parts[IDENTITY_SOURCES] &&
                             old->parts[IDENTITY_SOURCES] == new->parts[IDENTITY_SOURCES];
        difference.compiles += jobs;
        difference.differing += identities_are_equal(old, new) ? 0 : jobs;
    }
    difference.is_of_sources = differences_are_of_sources(differences);
    difference.is_of_commands = differences == DIFFERS_IN_COMMAND;
    map_release(&by_piece);
    map_release(&seen);
    map_release(&compilers);
    return is_known ? difference : (Difference){0};
}

static bool is_link(const Job *job)
{
    Identity identity = identity_parse(job->settings[SETTING_IDENTITY]);
    return identity.is_known && !identity.parts[IDENTITY_SOURCES];
}

static bool accounts_for_job(const Fates *fates, const Job *job)
{
    if (is_link(job))
        return fates->accounts_for_links;
    for (size_t i = 0; i < fates->lists.count; i++)
        if (unread_accounts_for(fates->lists.items[i], job->file))
            return true;
    return false;
}

static Words lists_of(const Repetitions *side)
{
    Words lists = {0};
    const Jobs *jobs = &side->build->jobs;
    for (size_t i = 0; side->runs.count && i < jobs->count; i++)
        if (jobs->items[i].status == JOB_RUN_COMMAND && jobs->items[i].run == side->runs.items[0] &&
            string_is(jobs->items[i].variant, UNREAD_VARIANT))
            VECTOR_PUSH(lists, jobs->items[i].note);
    return lists;
}

/* A link has no source. It is taken to have been renamed if as many links are new, and to have gone
 * with its sources if any have gone. */
void fates_init(Fates *fates, const Repetitions sides[SIDE_COUNT], const Pieces *pieces)
{
    Words old_lists = lists_of(&sides[OLD]);
    *fates = (Fates){.lists = lists_of(&sides[NEW])};
    fates->dropped_sources = unread_count_dropped(&old_lists, &fates->lists);
    free(old_lists.items);
    size_t links[SIDE_COUNT] = {0};
    bool has_lost_source = false;
    for (size_t i = 0; i < pieces->list.count; i++) {
        for (const Work *work = pieces->list.items[i]->first; work; work = work->next) {
            if (work->jobs[OLD] && work->jobs[NEW])
                continue;
            links[work->jobs[OLD] ? OLD : NEW] += is_link(work->example);
            has_lost_source |= work->jobs[OLD] && accounts_for_job(fates, work->example);
        }
    }
    fates->accounts_for_links = has_lost_source || links[NEW] >= links[OLD];
}

bool fates_account_for(const Fates *fates, const Piece *piece)
{
    bool is_any = false;
    for (const Work *work = piece->first; work; work = work->next) {
        const Job *job = work->example;
        /* A job for a module as a whole goes with those for its files. */
        if (work->jobs[NEW] >= work->jobs[OLD] || (!piece->file && !unread_is_source(job->file)))
            continue;
        if (!accounts_for_job(fates, job))
            return false;
        is_any = true;
    }
    return is_any;
}

void fates_release(Fates *fates)
{
    free(fates->lists.items);
}
