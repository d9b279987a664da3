#include "write/explain.h"

static void add_part(Sheet *sheet, const char *before, int64_t time, int64_t whole)
{
    sheet_words(sheet, "%s", before);
    sheet_amount(sheet, time, UNIT_SECONDS);
    sheet_words(sheet, " (");
    sheet_share(sheet, time, whole);
    sheet_words(sheet, ")");
}

static void put_facts(Sheet *sheet, const Explanation *explanation)
{
    const Survey *survey = &explanation->survey;
    int64_t in_headers = explanation->savings.total.time;
    sheet_fact(sheet, "jobs", (Amount)survey->compiles.count * AMOUNT_ONE);
    sheet_fact(sheet, "runs", (Amount)repetitions_count(survey->repetitions) * AMOUNT_ONE);
    sheet_fact(sheet, "time", survey->time);
    sheet_fact(sheet, "front_end", known_time(survey->front_end));
    sheet_fact(sheet, "back_end", known_time(survey->back_end));
    sheet_fact(sheet, "headers", in_headers ? in_headers : AMOUNT_ABSENT);
    sheet_fact(sheet, "templates",
               survey->templates.total ? survey->templates.total : AMOUNT_ABSENT);
}

static void write_summary(Sheet *sheet, const Explanation *explanation)
{
    const Survey *survey = &explanation->survey;
    const IncludeSavings *savings = &explanation->savings;
    size_t repetitions = repetitions_count(survey->repetitions);
    sheet_section(sheet, "build", NULL);
    put_facts(sheet, explanation);
    sheet_amount(sheet, (Amount)survey->compiles.count * AMOUNT_ONE, UNIT_COUNT);
    sheet_words(sheet, " job%s took ", text_plural(survey->compiles.count));
    sheet_amount(sheet, survey->time, UNIT_SECONDS);
    sheet_words(sheet, "%s", survey->lacks_cpu_time ? "" : " of CPU time");
    if (repetitions > 1)
        sheet_words(sheet, ", as the mean of %zu runs", repetitions);
    if (survey->front_end != NO_TIME)
        add_part(sheet, ": the front end ", survey->front_end, survey->time);
    if (survey->front_end != NO_TIME && survey->back_end != NO_TIME)
        add_part(sheet, " and the back end ", survey->back_end, survey->time);
    sheet_words(sheet, ".");
    sheet_paragraph(sheet);
    if (!savings->total.time)
        return;
    add_part(sheet, savings->is_estimate ? "Headers took about " : "Headers took ",
             savings->total.time, survey->time);
    if (survey->templates.total)
        add_part(sheet, ", and templates, in headers or not, ", survey->templates.total,
                 survey->time);
    sheet_words(sheet, ".");
    sheet_paragraph(sheet);
}

static void write_notes(Sheet *sheet, const Explanation *explanation)
{
    const Survey *survey = &explanation->survey;
    size_t unlisted = 0;
    for (size_t i = 0; i < survey->compiles.count; i++) {
        const SurveyedCompile *compile = &survey->compiles.items[i];
        unlisted += compile->front_end != NO_TIME && (!compile->graph || compile->is_graph_partial);
    }
    if (!survey->lacks_cpu_time && !unlisted && !sheet->is_brief)
        return;
    sheet_section(sheet, "notes", sheet->is_brief ? NULL : "What is not known");
    if (survey->lacks_cpu_time) {
        sheet_words(sheet,
                    "Wrapping the build, with stats-collect -o DIR -- BUILD, would add each "
                    "job's CPU time and the links%s.",
                    unlisted ? ", what deleting each #include line saves, and what editing each "
                               "header rebuilds"
                             : "");
        sheet_paragraph(sheet);
    } else if (unlisted) {
        sheet_words(sheet,
                    "The #include lines of %zu compile%s are not known, so the savings and "
                    "rebuilds lack them; see stats-explain(1).",
                    unlisted, text_plural(unlisted));
        sheet_paragraph(sheet);
    }
    if (sheet->is_brief) {
        sheet_words(sheet, "For more, give --full, or --format html.");
        sheet_paragraph(sheet);
    }
}

void explain_write(Sheet *sheet, const Explanation *explanation)
{
    static void (*const sections[])(Sheet *, const Explanation *) = {
        write_summary,          explain_write_lines,   explain_write_tree,  explain_write_templates,
        explain_write_rebuilds, explain_write_headers, explain_write_jobs,  explain_write_functions,
        explain_write_passes,   explain_write_waits,   explain_write_links, write_notes,
        explain_write_trial,
    };
    sheet_begin(sheet, "Why this build is slow");
    for (size_t i = 0; i < COUNT_OF(sections); i++)
        sections[i](sheet, explanation);
    sheet_end(sheet);
}
