/* An edit is charged what parsing its text took. Text also costs by what it instantiates, which no
 * compiler traces to it, so an edit that is alone in a compile is charged all of the rise. */
#include "explain/edits.h"

#include <math.h>
#include <stdlib.h>

#include "explain/include_tree.h"
#include "model/identity.h"

/* In seconds a byte. Where parsing is shared out by bytes, a slower rate means that something else
 * in the compile took the time. The standard library's headers take a quarter of this. */
#define SLOWEST_PARSING 2e-6
/* Lines whose parsing is less than this part of the rise cannot be all of it. */
#define CREDIBLE_PART 0.25
/* Moving an assertion to another line changes a text by less. */
enum { LEAST_EDIT = 32 };

typedef struct {
    Survey survey;
    Map by_job;
    const SurveyedCompile *compile;
    IncludeTree tree;
} Reading;

typedef struct {
    Reading sides[SIDE_COUNT];
    /* The rest is of one compile. For each node of the new tree, the number of its claim, or 0. */
    VECTOR(size_t) owners;
    VECTOR(SourceCause) lines, headers;
    /* The project's files that both sides read: those that differ at all, and by a real edit. */
    size_t changed, edited;
    double bytes_gained, bytes_lost;
} Edits;

static bool reading_init(Reading *reading, const Repetitions *side, Error *error)
{
    bool ok = survey_make(&reading->survey, side, error);
    for (size_t i = 0; ok && i < reading->survey.compiles.count; i++) {
        const SurveyedCompile *compile = &reading->survey.compiles.items[i];
        *(const SurveyedCompile **)map_get(&reading->by_job, MAP_KEY(compile->job),
                                           sizeof compile) = compile;
    }
    return ok;
}

static bool read_tree(Reading *reading, const Job *job)
{
    const SurveyedCompile *const *found = map_find(&reading->by_job, MAP_KEY(job));
    if (!found || !(*found)->graph || (*found)->is_graph_partial)
        return false;
    reading->compile = *found;
    include_tree_build(&reading->tree, &reading->survey, *found);
    return true;
}

/* The node of the same file on another side, or NULL. */
static const IncludeNode *twin_of(const IncludeNode *node, const Reading *other)
{
    const IncludeFile *file = includes_find_file(other->survey.includes, node->text->file->path);
    return file ? include_tree_find(&other->tree, file) : NULL;
}

static double seconds_of(int64_t time)
{
    return (double)amount_to_real(time);
}

static double parsing_of(const Reading *reading, const IncludeNode *node)
{
    const SurveyedCompile *compile = reading->compile;
    double bytes = (double)node->self.bytes;
    if (compile->is_timed)
        return seconds_of(node->self.time);
    double all = fmax(1, (double)reading->tree.nodes.items->total.bytes);
    double time = compile->parsing > 0 ? seconds_of(compile->parsing) : seconds_of(compile->time);
    return bytes * fmin(time / all, SLOWEST_PARSING);
}

/* A file that is new to the compile goes to the line that leads to it out of the files that are
 * not. A line that only changes the order of those is charged nothing. */
static void take_new_file(Edits *edits, const IncludeNode *node, size_t *owner)
{
    const Reading *new = &edits->sides[NEW];
    const IncludeNode *parent = &new->tree.nodes.items[node->parent];
    if (!twin_of(parent, &edits->sides[OLD])) {
        *owner = edits->owners.items[node->parent];
    } else if (parent->text->file->is_own) {
        VECTOR_PUSH(edits->lines, (SourceCause){.kind = CAUSE_INCLUDE,
                                                .path = parent->text->file->path,
                                                .line = node->line->number,
                                                .name = node->line->spelling,
                                                .is_estimate = !new->compile->is_timed});
        *owner = edits->lines.count;
    }
    edits->bytes_gained += (double)node->self.bytes;
    if (*owner)
        edits->lines.items[*owner - 1].rise += parsing_of(new, node);
}

static void take_kept_file(Edits *edits, const IncludeNode *node, const IncludeNode *old)
{
    const Reading *new = &edits->sides[NEW];
    int64_t growth = node->self.bytes - old->self.bytes;
    edits->changed += node->text->digest != old->text->digest;
    edits->edited += llabs(growth) >= LEAST_EDIT;
    if (!node->line || growth < LEAST_EDIT)
        return;
    double parsing = parsing_of(new, node);
    VECTOR_PUSH(edits->headers,
                (SourceCause){.kind = CAUSE_HEADER,
                              .path = node->text->file->path,
                              .counts = {old->self.bytes, node->self.bytes},
                              .rise = new->compile->is_timed
                                          ? fmax(0, parsing - parsing_of(&edits->sides[OLD], old))
                                          : parsing *(double)growth / (double)node->self.bytes,
                              .is_estimate = !new->compile->is_timed});
}

static void compare_trees(Edits *edits)
{
    const IncludeTree *old = &edits->sides[OLD].tree;
    const IncludeTree *new = &edits->sides[NEW].tree;
    edits->lines.count = edits->headers.count = edits->changed = edits->edited = 0;
    edits->bytes_gained = edits->bytes_lost = 0;
    VECTOR_RESERVE(edits->owners, new->nodes.count);
    for (size_t i = 0; i < new->nodes.count; i++) {
        const IncludeNode *node = &new->nodes.items[i];
        const IncludeNode *twin = twin_of(node, &edits->sides[OLD]);
        edits->owners.items[i] = 0;
        if (!twin && i)
            take_new_file(edits, node, &edits->owners.items[i]);
        else if (twin && node->text->file->is_own)
            take_kept_file(edits, node, twin);
    }
    for (size_t i = 0; i < old->nodes.count; i++)
        if (!twin_of(&old->nodes.items[i], &edits->sides[NEW]))
            edits->bytes_lost += (double)old->nodes.items[i].self.bytes;
}

static double sum_of(const SourceCause *claims, size_t count)
{
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += claims[i].rise;
    return sum;
}

static void scale_to(SourceCause *claims, size_t count, double total)
{
    double sum = sum_of(claims, count);
    for (size_t i = 0; sum > 0 && i < count; i++)
        claims[i].rise *= total / sum;
}

static bool has_same_command(const Twins *twins)
{
    Identity old = identity_parse(twins->jobs[OLD].items[0]->settings[SETTING_IDENTITY]);
    Identity new = identity_parse(twins->jobs[NEW].items[0]->settings[SETTING_IDENTITY]);
    return old.parts[IDENTITY_COMMAND] == new.parts[IDENTITY_COMMAND];
}

/* What a line brought is set against what the compile no longer reads, as when a header is renamed.
 */
static void divide_rise(Edits *edits, const Claimant *claimant)
{
    double rise = fmax(0, twins_rise(claimant->twins));
    bool is_all_known = claimant->is_shown && has_same_command(claimant->twins);
    double by_lines = sum_of(edits->lines.items, edits->lines.count) *
                      fmax(0, 1 - edits->bytes_lost / fmax(1, edits->bytes_gained));
    bool are_lines_all = is_all_known && !edits->edited && by_lines >= CREDIBLE_PART * rise;
    by_lines = are_lines_all ? rise : fmin(by_lines, rise);
    scale_to(edits->lines.items, edits->lines.count, by_lines);
    for (size_t i = 0; are_lines_all && i < edits->lines.count; i++)
        edits->lines.items[i].is_estimate = false;

    /* A smaller rest may as well be what the new lines instantiate. */
    bool is_rest_its_own = rise - by_lines > by_lines;
    if (is_all_known && edits->headers.count == 1 && edits->changed == 1 && is_rest_its_own) {
        edits->headers.items->rise = rise - by_lines;
        edits->headers.items->is_estimate &= edits->lines.count > 0;
    } else {
        scale_to(edits->headers.items, edits->headers.count,
                 fmin(rise - by_lines, sum_of(edits->headers.items, edits->headers.count)));
    }
}

static void claim_compile(Edits *edits, const Claimant *claimant)
{
    const Twins *twins = claimant->twins;
    if (!twins_are_both_there(twins) || !read_tree(&edits->sides[OLD], twins->jobs[OLD].items[0]) ||
        !read_tree(&edits->sides[NEW], twins->jobs[NEW].items[0]))
        return;
    compare_trees(edits);
    divide_rise(edits, claimant);
    for (size_t i = 0; i < edits->lines.count; i++)
        charges_add(claimant->charges, edits->lines.items[i].name, &edits->lines.items[i], twins);
    for (size_t i = 0; i < edits->headers.count; i++)
        charges_add(claimant->charges, edits->headers.items[i].path, &edits->headers.items[i],
                    twins);
}

bool claim_edits(Claimant claimant, const TwinsList *list, Error *error)
{
    const Repetitions *sides = claimant.judging->sides;
    if (!sides[OLD].build->includes.graphs.count || !sides[NEW].build->includes.graphs.count)
        return true;
    Edits edits = {0};
    bool ok = reading_init(&edits.sides[OLD], &sides[OLD], error) &&
              reading_init(&edits.sides[NEW], &sides[NEW], error);
    for (size_t i = 0; ok && i < list->count; i++) {
        claimant.twins = &list->items[i];
        claim_compile(&edits, &claimant);
    }
    for (Side side = OLD; side < SIDE_COUNT; side++) {
        survey_release(&edits.sides[side].survey);
        map_release(&edits.sides[side].by_job);
        include_tree_release(&edits.sides[side].tree);
    }
    free(edits.owners.items);
    free(edits.lines.items);
    free(edits.headers.items);
    return ok;
}
