/* stats-flame: one build in and its flame graph out, or two and the change between them. */
#include "write/flame.h"

#include <stdlib.h>

#include "base/output.h"
#include "cli/tool.h"
#include "explain/file_tree.h"
#include "judge/match.h"
#include "model/profile.h"
#include "model/stored.h"

enum { MOST_WORK_NOTES = 8 };

typedef struct {
    const char *name;
    void (*write)(FILE *out, const Flame *flame);
} FlameFormat;

static const FlameFormat formats[] = {{"html", flame_write_html}, {"svg", flame_write_svg}};

typedef struct {
    const char *name;
    bool is_by_file;
} Stacking;

static const Stacking stackings[] = {{"pass", false}, {"file", true}};

enum { OPTION_FORMAT, OPTION_STACK, OPTION_METRIC, OPTION_DIVIDE_BY, OPTION_COUNT };

static const Option options[OPTION_COUNT] = {
    [OPTION_FORMAT] = {.name = "format",
                       .argument = "FORMAT",
                       .help = "",
                       .choices = CHOICES(formats)},
    [OPTION_STACK] = {.name = "stack",
                      .argument = "KIND",
                      .help = "stack the frames by: ",
                      .choices = CHOICES(stackings)},
    [OPTION_METRIC] = {.name = "metric",
                       .argument = "NAME",
                       .help = "draw this, such as alloc (default: time, if it is there)"},
    [OPTION_DIVIDE_BY] = {.name = "divide-by",
                          .argument = "N",
                          .help = "N repetitions were written into each directory"},
};

typedef struct {
    size_t count;
    Build builds[SIDE_COUNT];
    Repetitions sides[SIDE_COUNT];
    Tree tree;
    Flame flame;
    TreeRequest request;
    bool has_estimates;
    size_t work_notes;
    Arena arena;
} Drawing;

static void add_note(Drawing *drawing, const char *note)
{
    VECTOR_PUSH(drawing->flame.notes, note);
}

static void note_work(Drawing *drawing, const char *module, const char *file, const char *reason,
                      const char *outcome)
{
    const char *name = file && *file ? file : module ? module : "";
    if (++drawing->work_notes <= MOST_WORK_NOTES)
        add_note(drawing, arena_format(&drawing->arena, "%s%s%s%s", name, *name ? ": " : "", reason,
                                       outcome));
}

static bool has_profile(const Build *build)
{
    for (size_t i = 0; i < build->jobs.count; i++)
        if (build->jobs.items[i].is_counted &&
            string_is(build->jobs.items[i].module, PROFILE_MODULE))
            return true;
    return false;
}

static const Keys places = {{KEY_MODULE, KEY_FILE}, 2};

/* A project's author knows files and headers, and a compiler's knows passes. */
static bool has_changed_sources(const Drawing *drawing)
{
    Comparison comparison = {0};
    match_builds(drawing->sides, &(MatchRequest){.places = places}, &comparison);
    bool is_of_sources = comparison.difference.is_of_sources;
    comparison_release(&comparison);
    return is_of_sources;
}

/* Leaves out the work that only one side did, unless it can be drawn as a file of its own. */
static bool match_work(Drawing *drawing, Error *error)
{
    Comparison comparison = {0};
    bool is_by_file = drawing->request.is_by_file;
    Match match = match_builds(drawing->sides,
                               &(MatchRequest){.places = places, .counts_one_sided = is_by_file},
                               &comparison);
    const Shortfall *shortfalls = match.shortfalls;
    for (Side side = OLD; side < SIDE_COUNT; side++)
        for (size_t i = 0; i < drawing->builds[side].jobs.count; i++)
            drawing->builds[side].jobs.items[i].is_counted =
                match.standing[side][i] & (WORK_MATCHED | WORK_ONE_SIDED);
    bool is_profiled = has_profile(&drawing->builds[NEW]);
    drawing->flame.doubts_falls |= is_by_file && match.has_missing_work;
    for (size_t i = 0; i < comparison.exclusions.count; i++) {
        const Exclusion *work = &comparison.exclusions.items[i];
        bool is_in_profile = is_profiled && string_order(work->module, PROFILE_MODULE) != 0;
        if (is_by_file && work->is_one_sided && work->is_harmless)
            continue;
        drawing->flame.doubts_falls |= work->module && is_in_profile;
        note_work(drawing, work->module, work->file, work->reason,
                  !work->module || (is_by_file && work->is_one_sided) ? ""
                  : is_in_profile ? " (but a profile cannot leave it out)"
                                  : " (drawn on neither side)");
    }
    for (size_t i = 0; i < comparison.warnings.count; i++) {
        const Exclusion *work = &comparison.warnings.items[i];
        note_work(drawing, work->module, work->file, work->reason, "");
    }
    drawing->flame.doubts_falls |= shortfalls[NEW].lacks_jobs || shortfalls[NEW].lacks_passes ||
                                   shortfalls[NEW].skipped_code_generation;
    bool ok =
        comparison.matched_units || (is_by_file && match.has_one_sided) ||
        FAIL(error, "no tree to draw: the two sides have no complete module or file in common");
    comparison_release(&comparison);
    return ok;
}

static void note_gaps(Drawing *drawing, size_t side)
{
    const Repetitions *repetitions = &drawing->sides[side];
    for (size_t i = 0; i < repetitions->gaps.count; i++) {
        const Gap *gap = &repetitions->gaps.items[i];
        drawing->flame.doubts_falls |= side == NEW && gap->kind < GAP_RUN_FAILED;
        note_work(drawing, gap->job->module, gap->job->file, gap->reason,
                  drawing->count == 1 ? ""
                  : side == OLD       ? " (old build)"
                                      : " (new build)");
    }
}

static void note_unequal_work(Drawing *drawing, bool is_matched)
{
    const TreeSide *sides = drawing->tree.sides;
    bool shows_files = is_matched && drawing->request.is_by_file;
    if (!shows_files && sides[OLD].jobs != sides[NEW].jobs && sides[OLD].jobs && sides[NEW].jobs) {
        drawing->flame.doubts_falls |= sides[NEW].jobs < sides[OLD].jobs;
        add_note(drawing,
                 arena_format(&drawing->arena,
                              "The old side has %zu job%s and the new side %zu, so a "
                              "change may be work that only one of them did.",
                              sides[OLD].jobs, text_plural(sides[OLD].jobs), sides[NEW].jobs));
    } else if (!is_matched) {
        add_note(drawing, "The sides could not be matched file by file, so they are taken to have "
                          "done the same work.");
    }
    if (!sides[OLD].samples != !sides[NEW].samples)
        add_note(drawing, "Only one side is a sampled profile, so they were not measured alike.");
    if (drawing->flame.doubts_falls)
        add_note(drawing, "The new side may lack work, so falls are not coloured.");
}

static void note_tree(Drawing *drawing)
{
    const TreeSide *sides = drawing->tree.sides;
    if (drawing->work_notes > MOST_WORK_NOTES)
        add_note(drawing, arena_format(&drawing->arena, "And %zu more like those.",
                                       drawing->work_notes - MOST_WORK_NOTES));
    const TreeSide *last = &sides[drawing->count - 1];
    if (last->jobs_left_out && !last->prefers_profile)
        add_note(drawing, arena_format(&drawing->arena,
                                       "Left out %zu of %zu jobs, which have no figure for this.",
                                       last->jobs_left_out, last->jobs + last->jobs_left_out));
    if (drawing->has_estimates)
        add_note(drawing,
                 "Where the compiler does not time headers, their times are estimates from bytes.");
    if (sides[OLD].has_flat_jobs || sides[NEW].has_flat_jobs)
        add_note(drawing, "Jobs that report no call paths are drawn by module and file.");
    if (sides[OLD].prefers_profile || sides[NEW].prefers_profile)
        add_note(drawing, "Only the profile is drawn: the compilers' own figures are for the same "
                          "work.");
}

static bool load(Invocation *invocation, Drawing *drawing)
{
    const Given *divide = &invocation->own[OPTION_DIVIDE_BY];
    Error *error = &invocation->error;
    unsigned divide_by = 1;
    invocation->load.wants_details = true;
    /* Without a wrapper, only the nesting of a trace's spans shows its chains of headers. */
    const Stacking *stacking = option_choice(&invocation->own[OPTION_STACK]);
    invocation->load.wants_spans =
        stacking->is_by_file && !option_text(&invocation->own[OPTION_METRIC]);
    invocation->load.refuses_run_directories = option_text(divide);
    bool ok = option_number(divide, 1, MOST_RUNS, &divide_by, error);
    for (size_t side = 0; side < drawing->count; side++) {
        Build *build = &drawing->builds[side];
        build_init(build, invocation->registry);
        ok = ok && invocation_load(invocation, build, &invocation->operands[side], 1, false) &&
             repetitions_settle(&drawing->sides[side], build, divide_by, error);
        drawing->flame.repetitions[side] = repetitions_count(&drawing->sides[side]);
    }
    return ok && builds_check_selection(drawing->builds, drawing->count, error);
}

static void choose_stacking(const Invocation *invocation, Drawing *drawing, bool matches)
{
    const Given *given = &invocation->own[OPTION_STACK];
    const Stacking *stacking = option_choice(given);
    const char *metric = option_text(&invocation->own[OPTION_METRIC]);
    bool is_by_file = option_text(given)
                          ? stacking->is_by_file
                          : matches && !metric && !has_profile(&drawing->builds[NEW]) &&
                                has_changed_sources(drawing);
    drawing->request = (TreeRequest){metric, is_by_file, .draws_links = true};
    drawing->flame.is_by_file = is_by_file;
}

static bool make_tree(Invocation *invocation, Drawing *drawing)
{
    const Build *builds = drawing->builds;
    Error *error = &invocation->error;
    /* The name of a file that was named, such as a reference, means nothing to the other side. */
    bool matches = drawing->count == SIDE_COUNT;
    for (size_t side = 0; side < drawing->count; side++)
        matches &= !builds[side].is_one_named_file && !builds[side].is_summary &&
                   !build_is_reference(&builds[side]);
    for (size_t side = 0; !matches && side < drawing->count; side++)
        note_gaps(drawing, side);
    choose_stacking(invocation, drawing, matches);
    if ((matches && !match_work(drawing, error)) ||
        !(drawing->request.is_by_file && !drawing->request.metric
              ? file_tree_build(&drawing->tree, drawing->sides, drawing->count,
                                &drawing->has_estimates, error)
              : tree_build(&drawing->tree, drawing->sides, drawing->count, &drawing->request,
                           error)))
        return false;
    note_tree(drawing);
    if (drawing->count == SIDE_COUNT)
        note_unequal_work(
            drawing, matches || (builds[OLD].is_one_named_file && builds[NEW].is_one_named_file));
    return true;
}

static bool write_flame(Invocation *invocation, const Flame *flame)
{
    const FlameFormat *format = option_choice(&invocation->own[OPTION_FORMAT]);
    Output output;
    if (!output_open(&output, option_text(&invocation->common[COMMON_OUTPUT]), &invocation->error))
        return false;
    format->write(output.stream, flame);
    return output_commit(&output, &invocation->error);
}

static bool check_operands(Invocation *invocation)
{
    const char *const *paths = invocation->operands;
    size_t count = invocation->operand_count;
    if (!count || count > SIDE_COUNT)
        return FAIL(&invocation->error, "give one input or two: [OLD] NEW; see --help");
    return count == 1 || !string_is(paths[OLD], "-") || !string_is(paths[NEW], "-") ||
           FAIL(&invocation->error, "only one input can be standard input");
}

static int run(Invocation *invocation)
{
    if (!check_operands(invocation))
        return STATUS_TROUBLE;
    Drawing drawing = {.count = invocation->operand_count,
                       .flame = {.tree = &drawing.tree, .inputs = invocation->operands}};
    bool ok = load(invocation, &drawing) && make_tree(invocation, &drawing) &&
              write_flame(invocation, &drawing.flame);
    for (size_t side = 0; side < drawing.count; side++) {
        repetitions_release(&drawing.sides[side]);
        build_release(&drawing.builds[side]);
    }
    tree_release(&drawing.tree);
    free(drawing.flame.notes.items);
    arena_release(&drawing.arena);
    return ok ? STATUS_OK : STATUS_TROUBLE;
}

int main(int argc, char **argv)
{
    static const Tool tool = {
        .name = "stats-flame",
        .synopsis = "Usage: stats-flame [OPTION]... [OLD] NEW\n"
                    "Draw where a build's cost lies, or with OLD where it changed, as one file\n"
                    "that needs no network. Each is a directory, a profile, records, or -.\n",
        .statuses = "Exit status: 0 drawn, 2 trouble or no tree to draw.\n",
        .options = options,
        .option_count = OPTION_COUNT,
        .run = run,
    };
    return tool_main(&tool, argc, argv);
}
