/* The section on how long one waits. */
#include "merge/job_facts.h"
#include "write/explain.h"
#include "write/timeline.h"

enum { BRIEF_NAMES = 3 };

static Amount ratio(int64_t part, int64_t whole)
{
    return part > 0 && whole > 0 ? amount_divide((Amount)part * AMOUNT_ONE, whole) : AMOUNT_ABSENT;
}

static void put_facts(Sheet *sheet, const Waiting *waiting)
{
    sheet_fact(sheet, "run", waiting->run * AMOUNT_ONE);
    sheet_fact(sheet, "elapsed", waiting->elapsed);
    sheet_fact(sheet, "without_jobs", waiting->idle);
    sheet_fact(sheet, "cores", waiting->cores ? waiting->cores * AMOUNT_ONE : AMOUNT_ABSENT);
    sheet_fact(sheet, "cores_used", ratio(waiting->cpu, waiting->elapsed));
    sheet_fact(sheet, "mean_jobs", ratio(waiting->job_time, waiting->elapsed));
    sheet_fact(sheet, "most_jobs", waiting->lane_count * AMOUNT_ONE);
    sheet_fact(sheet, "critical_path",
               waiting->path.steps.count ? waiting->path.length : AMOUNT_ABSENT);
}

static void add_part(Sheet *sheet, const Waiting *waiting, int64_t time)
{
    sheet_amount(sheet, time, UNIT_SECONDS);
    sheet_words(sheet, " (");
    sheet_share(sheet, time, waiting->elapsed);
    sheet_words(sheet, ")");
}

static void put_elapsed(Sheet *sheet, const Waiting *waiting)
{
    double elapsed = (double)waiting->elapsed;
    sheet_words(sheet, "%s",
                waiting->cpu ? "The build took " : "From the first job to the last was ");
    sheet_amount(sheet, waiting->elapsed, UNIT_SECONDS);
    if (waiting->cpu && waiting->cores)
        sheet_words(sheet, " and used %.1f of %u core%s", (double)waiting->cpu / elapsed,
                    waiting->cores, text_plural(waiting->cores));
    if (waiting->lane_count == 1)
        sheet_words(sheet, ", one job at a time.");
    else
        sheet_words(sheet, ", with %.1f jobs at a time and %zu at most.",
                    (double)waiting->job_time / elapsed, waiting->lane_count);
    if (waiting->idle * 10 > waiting->elapsed) {
        sheet_words(sheet, " No job ran for ");
        add_part(sheet, waiting, waiting->idle);
        sheet_words(sheet, ".");
    }
    if (waiting->job_work < waiting->job_time / 4 * 3) {
        sheet_words(sheet, " Jobs were not running for ");
        sheet_share(sheet, waiting->job_time - waiting->job_work, waiting->job_time);
        sheet_words(sheet, " of their time, perhaps for lack of cores.");
    }
    if (waiting->untimed)
        sheet_words(sheet, " This lacks %zu job%s with no start or length.", waiting->untimed,
                    text_plural(waiting->untimed));
    sheet_paragraph(sheet);
}

/* A compiler's stats or a build tool's log show an order, and not whether it had to be so. */
static void put_unknown_path(Sheet *sheet)
{
    sheet_words(sheet,
                "The critical path is not known. It needs the files that each job read, which "
                "stats-collect records.");
    sheet_paragraph(sheet);
}

static size_t longest_step(const CriticalPath *path)
{
    size_t longest = 0;
    for (size_t i = 1; i < path->steps.count; i++)
        longest = path->steps.items[i].time > path->steps.items[longest].time ? i : longest;
    return longest;
}

static void put_path_length(Sheet *sheet, const Waiting *waiting)
{
    const CriticalPath *path = &waiting->path;
    const PathStep *longest = &path->steps.items[longest_step(path)];
    sheet_words(sheet, "The critical path, which more cores cannot shorten, is ");
    add_part(sheet, waiting, path->length);
    if (path->steps.count > 1) {
        sheet_words(sheet, " in %zu commands, with ", path->steps.count);
        sheet_amount(sheet, longest->time, UNIT_SECONDS);
    }
    sheet_words(sheet, " in ");
    sheet_name(sheet, graph_node_name(longest->node, &sheet->arena));
    sheet_words(sheet, ".");
    sheet_paragraph(sheet);
}

/* How long a step was ready, and waited for a core or for the build tool, shows a late start. */
static void put_path(Sheet *sheet, const Waiting *waiting)
{
    static const SheetColumn columns[] = {{"start", "start", .is_number = true},
                                          {"delay", "delayed by", .is_number = true},
                                          {"time", "work", .is_number = true},
                                          {"kind", "kind", .is_number = false},
                                          {"name", "critical path", .is_number = false}};
    const CriticalPath *path = &waiting->path;
    int64_t ready = 0;
    sheet_table(sheet, "path", columns, COUNT_OF(columns));
    for (const PathStep *step = path->steps.items; step < path->steps.items + path->steps.count;
         step++) {
        const Job *job = step->node->job;
        Period period = waiting_period_of(waiting, step);
        int64_t start = period.start;
        sheet_amount_cell(sheet, start, UNIT_SECONDS);
        sheet_amount_cell(sheet, start > ready ? start - ready : 0, UNIT_SECONDS);
        sheet_amount_cell(sheet, step->time, UNIT_SECONDS);
        sheet_words(sheet, "%s", !job ? "command" : job_is_link(job) ? "link" : "compile");
        sheet_cell(sheet);
        sheet_name_cell(sheet, graph_node_name(step->node, &sheet->arena));
        ready = period.end;
    }
    sheet_end_table(sheet);
}

static void put_shares(Sheet *sheet, const Waiting *waiting)
{
    static const SheetColumn columns[] = {{"share", "share of the wait", .is_number = true},
                                          {"time", "time", .is_number = true},
                                          {"start", "start", .is_number = true},
                                          {"file", "job", .is_number = false}};
    sheet_table(sheet, "shares", columns, COUNT_OF(columns));
    for (size_t i = 0; i < sheet_rows(sheet, waiting->by_share.count, 0); i++) {
        const WaitedJob *job = waiting->by_share.items[i];
        sheet_amount_cell(sheet, job->share, UNIT_SECONDS);
        sheet_amount_cell(sheet, job->end - job->start, UNIT_SECONDS);
        sheet_amount_cell(sheet, job->start, UNIT_SECONDS);
        sheet_name_cell(sheet, job_title(job->job));
    }
    sheet_end_table(sheet);
}

static void put_largest_shares(Sheet *sheet, const Waiting *waiting)
{
    sheet_words(sheet, "Largest shares of the wait: ");
    for (size_t i = 0; i < waiting->by_share.count && i < BRIEF_NAMES; i++) {
        const WaitedJob *job = waiting->by_share.items[i];
        sheet_words(sheet, "%s", i ? ", " : "");
        sheet_name(sheet, job_title(job->job));
        sheet_words(sheet, " ");
        sheet_share(sheet, job->share, waiting->elapsed);
    }
    sheet_words(sheet, ".");
    sheet_paragraph(sheet);
}

static void put_absence(Sheet *sheet, const Waiting *waiting)
{
    sheet_words(sheet, "%s",
                waiting->is_replay ? "A replay's jobs do not run as the build ran them. Explain "
                                     "the collected build for this."
                                   : "These jobs have no common clock, so the elapsed time and the "
                                     "critical path are not known. stats-collect records them.");
    sheet_paragraph(sheet);
}

void explain_write_waits(Sheet *sheet, const Explanation *explanation)
{
    const Waiting *waiting = &explanation->waiting;
    sheet_section(sheet, "waits", "How long one waits");
    if (!waiting->elapsed) {
        put_absence(sheet, waiting);
        return;
    }
    put_facts(sheet, waiting);
    put_elapsed(sheet, waiting);
    if (waiting->path.steps.count)
        put_path_length(sheet, waiting);
    else
        put_unknown_path(sheet);
    if (sheet->is_brief) {
        put_largest_shares(sheet, waiting);
        return;
    }
    if (sheet_picture(sheet))
        timeline_write(sheet_picture(sheet), waiting);
    if (waiting->path.steps.count)
        put_path(sheet, waiting);
    put_shares(sheet, waiting);
}
