#include "write/timeline.h"

#include <stdlib.h>

#include "base/escape.h"
#include "base/path.h"
#include "merge/job_facts.h"
#include "model/human.h"

/* In pixels. Places along the picture are percentages, so that zooming leaves its text alone. */
enum {
    AXIS = 20,
    ROW = 22,
    GAP = 8,
    LANES_HEIGHT = 480,
    THINNEST_LANE = 3,
    THINNEST_LABELLED = 11,
    NARROWEST_LABELLED = 36,
    MOST_ZOOM = 16,
    ZOOM_STEP = 4
};

#define USUAL_WIDTH 1000.0

static const char style[] =
    "<style>\n"
    ".timeline .view { overflow-x: auto; margin: 6px 0; }\n"
    ".timeline .view > svg { display: block; width: 100%; font: 11px system-ui, sans-serif; }\n"
    ".timeline label { margin: 0 10px 0 3px; }\n"
    ".timeline rect { width: 100%; height: 100%; }\n"
    ".timeline line { stroke: #8884; }\n"
    ".timeline line.wait { stroke: #e5484d; stroke-dasharray: 2 3; }\n"
    ".timeline .tick { fill: currentColor; opacity: 0.7; }\n"
    ".timeline .even { fill: #a9c7ea; background: #a9c7ea; }\n"
    ".timeline .odd { fill: #86afe0; }\n"
    ".timeline .link { fill: #c5aef0; background: #c5aef0; }\n"
    ".timeline .critical { fill: #ff8f87; background: #ff8f87; stroke: #d1352b; }\n"
    ".timeline .command { fill: #f6c66b; background: #f6c66b; }\n"
    ".timeline svg svg:hover rect { stroke: #000; stroke-width: 2; }\n"
    ".timeline i { display: inline-block; width: 11px; height: 11px; margin: 0 4px 0 12px; }\n"
    ".timeline .z4, .timeline .z16 { display: none; }\n"
    "#zoom4:checked ~ .view > svg { width: 400%; }\n"
    "#zoom16:checked ~ .view > svg { width: 1600%; }\n"
    "#zoom4:checked ~ .view .z4, #zoom16:checked ~ .view :is(.z4, .z16) { display: inline; }\n"
    "</style>\n";

typedef struct {
    const char *kind, *name;
    int64_t start, end;
    size_t top, height;
    /* Negative if there is none to show. */
    int64_t share;
} Bar;

typedef struct {
    FILE *out;
    const Waiting *waiting;
    size_t lanes_top, lane_height, height;
} Picture;

static double percent_at(const Picture *picture, int64_t time)
{
    return picture->waiting->elapsed ? 100 * (double)time / (double)picture->waiting->elapsed : 0;
}

static void put_time(FILE *out, const char *before, int64_t time)
{
    Buffer text = {0};
    human_amount(&text, time, UNIT_SECONDS);
    fprintf(out, "%s%s", before, text.bytes);
    buffer_release(&text);
}

/* The least zoom at which a length is this many pixels; more than MOST_ZOOM if there is none. */
static unsigned zoom_for(const Picture *picture, int64_t length, double pixels)
{
    unsigned zoom = 1;
    while (zoom <= MOST_ZOOM && percent_at(picture, length) / 100 * USUAL_WIDTH * zoom < pixels)
        zoom *= ZOOM_STEP;
    return zoom;
}

/* Each is an inner picture, which cuts its label off. */
static void put_bar(const Picture *picture, const Bar *bar, double least_pixels)
{
    FILE *out = picture->out;
    double width = percent_at(picture, bar->end - bar->start);
    double least = 100 * least_pixels / USUAL_WIDTH;
    double left = percent_at(picture, bar->start);
    width = width > least ? width : least;
    fprintf(out, "<svg x=\"%.4f%%\" width=\"%.4f%%\" y=\"%zu\" height=\"%zu\"><title>",
            left + width > 100 ? 100 - width : left, width, bar->top, bar->height);
    escape_put_html(out, bar->name);
    put_time(out, "\n", bar->end - bar->start);
    put_time(out, ", from ", bar->start);
    if (bar->share >= 0)
        put_time(out, "\nshare of the wait: ", bar->share);
    fprintf(out, "</title><rect class=\"%s\"/>", bar->kind);
    unsigned zoom = zoom_for(picture, bar->end - bar->start, NARROWEST_LABELLED);
    if (zoom <= MOST_ZOOM && bar->height >= THINNEST_LABELLED) {
        fprintf(out, "<text class=\"z%u\" x=\"3\" y=\"%zu\">", zoom, bar->height / 2 + 4);
        escape_put_html(out, path_base_name(bar->name));
        fputs("</text>", out);
    }
    fputs("</svg>\n", out);
}

/* The step is 1, 2 or 5 times a power of ten. A zoomed picture has more ticks. */
static void put_axis(const Picture *picture)
{
    int64_t elapsed = picture->waiting->elapsed;
    int64_t step = 1000;
    for (unsigned i = 0; elapsed / step >= 12; i++)
        step = i % 3 == 1 ? step / 2 * 5 : step * 2;
    for (int64_t tenths = 0; tenths * (step / 10) < elapsed; tenths++) {
        int64_t time = tenths * (step / 10);
        double at = percent_at(picture, time);
        fprintf(picture->out, "<g class=\"z%d\"><line x1=\"%.4f%%\" x2=\"%.4f%%\" y2=\"%zu\"/>",
                tenths % 10 == 0  ? 1
                : tenths % 5 == 0 ? ZOOM_STEP
                                  : MOST_ZOOM,
                at, at, picture->height);
        if (at < 96)
            fprintf(picture->out, "<text class=\"tick\" x=\"%.4f%%\" dx=\"3\" y=\"12\">%s s</text>",
                    at, amount_format(time).text);
        fputs("</g>\n", picture->out);
    }
}

static Bar bar_of_step(const Waiting *waiting, const PathStep *step, Arena *arena)
{
    const GraphNode *node = step->node;
    Period period = waiting_period_of(waiting, step);
    return (Bar){node->job ? "critical" : "command",
                 graph_node_name(node, arena),
                 period.start,
                 period.end,
                 AXIS,
                 ROW - 1,
                 -1};
}

/* The dotted line is where the path was ready to go on, and waited for a core or the build tool. */
static void put_path(const Picture *picture)
{
    const CriticalPath *path = &picture->waiting->path;
    Arena arena = {0};
    Bar last = bar_of_step(picture->waiting, &path->steps.items[path->steps.count - 1], &arena);
    fprintf(picture->out, "<line class=\"wait\" x2=\"%.4f%%\" y1=\"%d\" y2=\"%d\"/>\n",
            percent_at(picture, last.start), AXIS + ROW / 2, AXIS + ROW / 2);
    for (size_t i = 0; i < path->steps.count; i++) {
        Bar bar = bar_of_step(picture->waiting, &path->steps.items[i], &arena);
        put_bar(picture, &bar, 1);
    }
    arena_release(&arena);
}

static Bar bar_of_job(const Picture *picture, const WaitedJob *job, const char *kind)
{
    size_t height = picture->lane_height;
    return (Bar){kind,
                 job_title(job->job),
                 job->start,
                 job->end,
                 picture->lanes_top + job->lane * height,
                 height - 1,
                 job->share};
}

/* Jobs that no zoom could tell apart are one bar. */
typedef struct {
    Bar bar;
    size_t jobs, bars;
} Lane;

static void flush_lane(const Picture *picture, Lane *lane)
{
    char name[64];
    snprintf(name, sizeof name, "%zu short jobs", lane->jobs);
    lane->bar.name = lane->jobs > 1 ? name : lane->bar.name;
    if (lane->jobs)
        put_bar(picture, &lane->bar, 1 / (double)MOST_ZOOM);
    lane->jobs = 0;
}

static void put_jobs(const Picture *picture)
{
    const Waiting *waiting = picture->waiting;
    const WaitedJob *end = waiting->jobs.items + waiting->jobs.count;
    Lane *lanes = memory_zeroed(waiting->lane_count, sizeof *lanes);
    for (const WaitedJob *job = waiting->jobs.items; job < end; job++) {
        Lane *lane = &lanes[job->lane];
        if (job->is_critical)
            continue;
        if (lane->jobs && zoom_for(picture, job->end - lane->bar.start, 4) > MOST_ZOOM) {
            lane->bar.end = job->end;
            lane->bar.share += job->share;
        } else {
            flush_lane(picture, lane);
            lane->bar = bar_of_job(picture, job,
                                   job_is_link(job->job) ? "link"
                                   : lane->bars++ % 2    ? "odd"
                                                         : "even");
        }
        lane->jobs++;
    }
    for (size_t i = 0; i < waiting->lane_count; i++)
        flush_lane(picture, &lanes[i]);
    free(lanes);
    /* These come last, so that nothing covers them. */
    for (const WaitedJob *job = waiting->jobs.items; job < end; job++) {
        Bar bar = bar_of_job(picture, job, "critical");
        if (job->is_critical)
            put_bar(picture, &bar, 1);
    }
}

static void put_controls(const Picture *picture)
{
    const Waiting *waiting = picture->waiting;
    fputs("Zoom: ", picture->out);
    for (unsigned zoom = 1; zoom <= MOST_ZOOM; zoom *= ZOOM_STEP)
        fprintf(
            picture->out,
            "<input type=\"radio\" name=\"zoom\" id=\"zoom%u\"%s><label for=\"zoom%u\">%u×</label>",
            zoom, zoom == 1 ? " checked" : "", zoom, zoom);
    fputs("<i class=\"even\"></i>job", picture->out);
    bool has_link = false;
    bool has_command = false;
    for (size_t i = 0; i < waiting->jobs.count; i++)
        has_link |= !waiting->jobs.items[i].is_critical && job_is_link(waiting->jobs.items[i].job);
    for (size_t i = 0; i < waiting->path.steps.count; i++)
        has_command |= !waiting->path.steps.items[i].node->job;
    fprintf(picture->out, "%s%s%s", has_link ? "<i class=\"link\"></i>link" : "",
            waiting->path.steps.count
                ? "<i class=\"critical\"></i>critical path, which the top row repeats"
                : "",
            has_command ? "<i class=\"command\"></i>other command on it" : "");
}

void timeline_write(FILE *out, const Waiting *waiting)
{
    size_t lane_height = LANES_HEIGHT / waiting->lane_count;
    bool has_path = waiting->path.steps.count;
    Picture picture = {out, waiting, AXIS + (has_path ? ROW + GAP : 0),
                       lane_height > ROW             ? ROW
                       : lane_height < THINNEST_LANE ? THINNEST_LANE
                                                     : lane_height,
                       0};
    picture.height = picture.lanes_top + waiting->lane_count * picture.lane_height;
    fprintf(out, "%s<div class=\"timeline\">", style);
    put_controls(&picture);
    fprintf(out,
            "\n<div class=\"view\"><svg height=\"%zu\" role=\"img\" aria-label=\"The build's jobs "
            "in time\">\n",
            picture.height);
    put_axis(&picture);
    if (has_path)
        put_path(&picture);
    put_jobs(&picture);
    fputs("</svg></div></div>\n", out);
}
