/* The sections on templates, functions, jobs and passes. */
#include <math.h>
#include <stdlib.h>

#include "base/demangle.h"
#include "base/path.h"
#include "write/explain.h"

enum { BRIEF_ROWS = 3, BRIEF_ROWS_ALONE = 8 };

static int time_order(const void *left, const void *right)
{
    const NamedCost *a = *(const NamedCost *const *)left;
    const NamedCost *b = *(const NamedCost *const *)right;
    return a->time != b->time ? ORDER(b->time, a->time) : strcmp(a->name, b->name);
}

static int self_order(const void *left, const void *right)
{
    const NamedCost *a = *(const NamedCost *const *)left;
    const NamedCost *b = *(const NamedCost *const *)right;
    return a->self != b->self ? ORDER(b->self, a->self) : strcmp(a->name, b->name);
}

/* The first `most` in some order, of those that have `mark` in their name. There can be millions,
 * so only those that have a chance are sorted. */
static NamedCostList pick(const NamedCostList *all, size_t most, const char *mark,
                          int (*order)(const void *, const void *))
{
    NamedCostList best = {0};
    const NamedCost *last = NULL;
    for (size_t i = 0; i < all->count; i++) {
        if ((!last || order(&all->items[i], &last) < 0) && strstr(all->items[i]->name, mark))
            VECTOR_PUSH(best, all->items[i]);
        if (best.count < 2 * most && i + 1 < all->count)
            continue;
        VECTOR_SORT(best, order);
        best.count = best.count < most ? best.count : most;
        last = best.count ? best.items[best.count - 1] : NULL;
    }
    return best;
}

static void put_count(Sheet *sheet, const NamedCost *cost)
{
    sheet_count_cell(sheet, (size_t)llround(cost->count));
}

static void put_sites(Sheet *sheet, const NamedCost *cost)
{
    Words files = {0};
    for (size_t i = 0; i < (sheet->is_brief ? 2 : MOST_SITES) && cost->sites[i].file; i++)
        VECTOR_PUSH(files,
                    sheet->is_brief ? path_base_name(cost->sites[i].file) : cost->sites[i].file);
    sheet_names_cell(sheet, &files, ", ");
    free(files.items);
}

static void put_template_families(Sheet *sheet, const NamedCosts *templates)
{
    static const SheetColumn columns[] = {
        {"self", "self", .is_number = true},
        {"time", "with nested", .is_number = true, .is_detail = true},
        {"count", "times", .is_number = true},
        {"compiles", "files", .is_number = true, .is_detail = true},
        {"family", .heading = "family"},
        {"sites", .heading = "instantiated most in"}};
    sheet_table(sheet, "families", columns, COUNT_OF(columns));
    NamedCostList best =
        pick(&templates->families, sheet_rows(sheet, SIZE_MAX, BRIEF_ROWS), "", self_order);
    for (size_t i = 0; i < best.count; i++) {
        const NamedCost *family = best.items[i];
        sheet_amount_cell(sheet, family->self, UNIT_SECONDS);
        sheet_amount_cell(sheet, known_time(family->time), UNIT_SECONDS);
        put_count(sheet, family);
        sheet_count_cell(sheet, family->compiles);
        sheet_name_cell(sheet, family->name);
        put_sites(sheet, family);
    }
    sheet_end_table(sheet);
    free(best.items);
}

/* Only those of templates. A replay does not keep the whole time of a family. */
static void put_by_time(Sheet *sheet, const char *key, const char *heading,
                        const NamedCostList *costs)
{
    const SheetColumn columns[] = {{"time", "time", .is_number = true},
                                   {"count", "times", .is_number = true},
                                   {"name", .heading = heading}};
    NamedCostList best = pick(costs, sheet->top, "<", time_order);
    if (best.count && best.items[0]->time != NO_TIME) {
        sheet_table(sheet, key, columns, COUNT_OF(columns));
        for (size_t i = 0; i < best.count; i++) {
            sheet_amount_cell(sheet, known_time(best.items[i]->time), UNIT_SECONDS);
            put_count(sheet, best.items[i]);
            sheet_name_cell(sheet, best.items[i]->name);
        }
        sheet_end_table(sheet);
    }
    free(best.items);
}

void explain_write_templates(Sheet *sheet, const Explanation *explanation)
{
    const NamedCosts *templates = &explanation->survey.templates;
    if (!templates->total)
        return;
    sheet_section(sheet, "templates", "Templates, by family");
    if (!sheet->is_brief) {
        sheet_words(sheet,
                    "Self time leaves out the templates that one instantiates, so it adds up.");
        sheet_paragraph(sheet);
    }
    put_template_families(sheet, templates);
    if (sheet->is_brief)
        return;
    sheet_words(sheet, "With all that they instantiate, these took longest. The rows overlap.");
    sheet_paragraph(sheet);
    put_by_time(sheet, "families_by_time", "family", &templates->families);
    put_by_time(sheet, "instances", "instance", &templates->instances);
}

void explain_write_functions(Sheet *sheet, const Explanation *explanation)
{
    static const SheetColumn columns[] = {
        {"time", "time", .is_number = true},
        {"compiles", "files", .is_number = true},
        {"name", .heading = "function"},
        {"file", .heading = "slowest in"},
        {"time_in_file", "in that file", true, .is_detail = true}};
    const Survey *survey = &explanation->survey;
    const NamedCosts *functions = &survey->functions;
    /* The brief screen has them only if they outweigh the templates. */
    if (!functions->total || (sheet->is_brief && functions->total < survey->templates.total))
        return;
    sheet_section(sheet, "functions", "Functions that took longest to compile");
    sheet_table(sheet, "functions", columns, COUNT_OF(columns));
    NamedCostList best =
        pick(&functions->instances, sheet_rows(sheet, SIZE_MAX, BRIEF_ROWS), "", time_order);
    for (size_t i = 0; i < best.count; i++) {
        const NamedCost *function = best.items[i];
        sheet_amount_cell(sheet, function->time, UNIT_SECONDS);
        sheet_count_cell(sheet, function->compiles);
        sheet_name_cell(sheet, demangle(&sheet->arena, function->name));
        sheet_name_cell(sheet, function->sites[0].file ? function->sites[0].file : "");
        sheet_amount_cell(sheet, function->sites[0].time, UNIT_SECONDS);
    }
    sheet_end_table(sheet);
    free(best.items);
    if (!sheet->is_brief)
        put_by_time(sheet, "families", "family", &functions->families);
}

typedef struct {
    const SurveyedCompile *compile;
    int64_t time;
} RankedJob;

static int job_order(const void *left, const void *right)
{
    const RankedJob *a = left;
    const RankedJob *b = right;
    return a->time != b->time ? ORDER(b->time, a->time) : ORDER(a->compile, b->compile);
}

/* A job that covers several files is named after only one, which may not be the slow one. */
static const char *job_name(Sheet *sheet, const Job *job)
{
    if (*job->file && producer_has(job->producer, MATCHES_BY_MODULE))
        return arena_format(&sheet->arena, "%s (job %s)", job->module, job->file);
    return *job->file ? job->file : job->module;
}

static void put_jobs(Sheet *sheet, const Survey *survey, const char *key, Stage stage, size_t brief)
{
    bool has_stages = survey->front_end != NO_TIME;
    const SheetColumn columns[] = {
        {"time", "time", .is_number = true},
        {"front_end", has_stages ? "front end" : NULL, .is_number = true},
        {"back_end", has_stages ? "back end" : NULL, .is_number = true},
        {"file", .heading = "job"},
        {.key = "variant"}};
    VECTOR(RankedJob) jobs = {0};
    for (size_t i = 0; i < survey->compiles.count; i++) {
        const SurveyedCompile *compile = &survey->compiles.items[i];
        int64_t time = stage == STAGE_FRONT_END  ? compile->front_end
                       : stage == STAGE_BACK_END ? compile->back_end
                                                 : compile->time;
        if (time != NO_TIME)
            VECTOR_PUSH(jobs, (RankedJob){compile, time});
    }
    VECTOR_SORT(jobs, job_order);
    sheet_table(sheet, key, columns, COUNT_OF(columns));
    for (size_t i = 0; i < sheet_rows(sheet, jobs.count, brief); i++) {
        const SurveyedCompile *compile = jobs.items[i].compile;
        sheet_amount_cell(sheet, compile->time, UNIT_SECONDS);
        sheet_amount_cell(sheet, known_time(compile->front_end), UNIT_SECONDS);
        sheet_amount_cell(sheet, known_time(compile->back_end), UNIT_SECONDS);
        sheet_name_cell(sheet, job_name(sheet, compile->job));
        sheet_name_cell(sheet, compile->job->variant);
    }
    sheet_end_table(sheet);
    free(jobs.items);
}

void explain_write_jobs(Sheet *sheet, const Explanation *explanation)
{
    const Survey *survey = &explanation->survey;
    sheet_section(sheet, "jobs", "The slowest jobs");
    put_jobs(sheet, survey, "jobs", STAGE_NONE,
             explanation->savings.headers.count ? BRIEF_ROWS : BRIEF_ROWS_ALONE);
    if (sheet->is_brief || survey->front_end == NO_TIME || survey->back_end == NO_TIME)
        return;
    sheet_words(sheet, "In the front end:");
    sheet_paragraph(sheet);
    put_jobs(sheet, survey, "by_front_end", STAGE_FRONT_END, 0);
    sheet_words(sheet, "In the back end:");
    sheet_paragraph(sheet);
    put_jobs(sheet, survey, "by_back_end", STAGE_BACK_END, 0);
}

void explain_write_passes(Sheet *sheet, const Explanation *explanation)
{
    static const SheetColumn columns[] = {{"time", "self", .is_number = true},
                                          {NULL, "share", .is_number = true},
                                          {"producer", .heading = "compiler"},
                                          {"pass", .heading = "pass"}};
    const Survey *survey = &explanation->survey;
    bool has_more_telling =
        explanation->savings.headers.count && (survey->templates.total || survey->functions.total);
    if (!survey->passes.count || (sheet->is_brief && has_more_telling))
        return;
    size_t brief = explanation->savings.headers.count || survey->functions.total ? BRIEF_ROWS
                                                                                 : BRIEF_ROWS_ALONE;
    sheet_section(sheet, "passes", "The slowest passes");
    sheet_table(sheet, "passes", columns, COUNT_OF(columns));
    for (size_t i = 0; i < sheet_rows(sheet, survey->passes.count, brief); i++) {
        const PassCost *pass = &survey->passes.items[i];
        sheet_amount_cell(sheet, pass->time, UNIT_SECONDS);
        sheet_share(sheet, pass->time, survey->time);
        sheet_cell(sheet);
        sheet_name_cell(sheet, pass->measure->producer);
        sheet_name_cell(sheet, pass->measure->pass);
    }
    sheet_end_table(sheet);
}
