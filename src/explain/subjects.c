#include "explain/subjects.h"

#include <math.h>
#include <stdlib.h>

#include "base/files.h"
#include "model/manifest.h"

struct OpenSpan {
    int64_t end;
    /* A header's place among the compile's. */
    size_t header;
    NamedCost *cost;
    /* The header that was being read when a template's span began, or NULL. */
    const IncludeFile *site;
};

/* The files that a trace's name may mean: from where the compiler ran, and from the root. */
typedef struct {
    bool is_known;
    const IncludeFile *files[2];
} HeaderName;

void subjects_init(Subjects *subjects, Survey *survey, Includes *includes)
{
    *subjects = (Subjects){.survey = survey,
                           .includes = includes,
                           .templates.costs = &survey->templates,
                           .functions.costs = &survey->functions};
    VECTOR_RESERVE(subjects->last_readers, includes->files.count);
}

void subjects_begin_compile(Subjects *subjects, SurveyedCompile *compile)
{
    const Job *job = compile->job;
    subjects->compile = compile;
    compile->graph = includes_find_graph(subjects->includes, job->file, job->variant);
    compile->is_graph_partial = compile->graph && !compile->graph->directory;
    compile->graph = compile->is_graph_partial ? NULL : compile->graph;
    for (size_t i = 0; compile->graph && i < compile->graph->count; i++)
        subjects->last_readers.items[compile->graph->texts[i]->file->id] = compile;
}

static const IncludeFile *find_from(Subjects *subjects, const char *directory, const char *name)
{
    Arena arena = {0};
    const char *root = subjects->compile->graph->root;
    const char *start = path_absolute(root ? root : "/", directory, &arena);
    manifest_relative(&subjects->path, path_absolute(start, name, &arena), root);
    arena_release(&arena);
    return includes_find_file(subjects->includes, subjects->path.bytes);
}

/* NULL if the compile's graph lacks it. */
static const IncludeFile *header_named(Subjects *subjects, const char *name)
{
    const IncludeGraph *graph = subjects->compile->graph;
    const void *key[] = {name, graph ? graph->directory : NULL, graph ? graph->root : NULL};
    HeaderName *known = map_get(&subjects->header_names, MAP_KEY(key), sizeof *known);
    if (!known->is_known && graph)
        *known = (HeaderName){
            true, {find_from(subjects, graph->directory, name), find_from(subjects, ".", name)}};
    else if (!known->is_known)
        *known = (HeaderName){true, {includes_add_file(subjects->includes, name, false)}};
    if (!graph)
        return known->files[0];
    for (size_t i = 0; i < COUNT_OF(known->files); i++) {
        const IncludeFile *file = known->files[i];
        if (file && file->id < subjects->last_readers.capacity &&
            subjects->last_readers.items[file->id] == subjects->compile)
            return file;
    }
    return NULL;
}

static int64_t weighed(const Subjects *subjects, int64_t time)
{
    return llround((double)time * subjects->time_weight);
}

/* The header that is being read at some time, or NULL. */
static HeaderTime *header_at(Subjects *subjects, int64_t time)
{
    size_t *count = &subjects->open_headers.count;
    while (*count && subjects->open_headers.items[*count - 1].end <= time)
        --*count;
    return *count
               ? &subjects->compile->headers.items[subjects->open_headers.items[*count - 1].header]
               : NULL;
}

static void add_header(Subjects *subjects, const Span *span)
{
    SurveyedCompile *compile = subjects->compile;
    const IncludeFile *file = header_named(subjects, span->name);
    if (!file)
        return;
    int64_t time = weighed(subjects, span->end - span->start);
    HeaderTime *outer = header_at(subjects, span->start);
    if (outer)
        outer->self = outer->self > time ? outer->self - time : 0;
    if (!compile->graph)
        VECTOR_PUSH(subjects->seen_lines,
                    (IncludeLine){.from = outer ? outer->file : NULL, .to = file, .spelling = ""});
    bool is_inside_itself = false;
    for (size_t i = 0; i < subjects->open_headers.count; i++)
        is_inside_itself |=
            compile->headers.items[subjects->open_headers.items[i].header].file == file;
    VECTOR_PUSH(subjects->open_headers,
                (struct OpenSpan){.end = span->end, .header = compile->headers.count});
    VECTOR_PUSH(compile->headers, (HeaderTime){file, is_inside_itself ? 0 : time, time, 0});
}

/* Gives the innermost template that is still open at some time, or NULL. */
static struct OpenSpan *template_at(Subjects *subjects, int64_t time)
{
    for (; subjects->open_templates.count; subjects->open_templates.count--) {
        struct OpenSpan *top = &subjects->open_templates.items[subjects->open_templates.count - 1];
        if (top->end > time)
            return top;
        top->cost->open--;
        top->cost->family->open--;
    }
    return NULL;
}

/* A span inside another of its name or family is in that one's time already. */
static void count_span(const Subjects *subjects, NamedCost *cost, int64_t time)
{
    for (; cost; cost = cost->family) {
        cost->time += cost->open || cost->time == NO_TIME ? 0 : time;
        cost->count += cost->open ? 0 : subjects->count_weight;
    }
}

/* The entry of the class template's instance that a name is a member of, or NULL. */
static const NamedCost *class_of(Subjects *subjects, const char *name)
{
    size_t depth = 0;
    for (const char *at = name; (at = strpbrk(at, "<>")); at++) {
        depth = *at == '<' ? depth + 1 : depth - 1;
        if (depth)
            continue;
        Registry *registry = subjects->survey->repetitions->build->registry;
        Text owner = {name, (size_t)(at + 1 - name)};
        return at[1] == ':' ? ledger_find_used(&subjects->templates, registry_name(registry, owner))
                            : NULL;
    }
    return NULL;
}

/* Functions are instantiated after the last line, in the order that they were used, and the trace
 * does not say where that was. If a header goes, and its class with it, so do the class's members.
 * From the first member of one of the source's own classes on, all are the source's. */
static void credit_header(Subjects *subjects, const char *name, int64_t time)
{
    const NamedCost *owner = subjects->is_past_headers ? NULL : class_of(subjects, name);
    if (owner && owner->first_header)
        subjects->compile->headers.items[owner->first_header - 1].deferred += time;
    else if (owner)
        subjects->is_past_headers = true;
}

static void add_template(Subjects *subjects, const Span *span)
{
    CostLedger *ledger = &subjects->templates;
    const struct OpenSpan *outer = template_at(subjects, span->start);
    const HeaderTime *header = header_at(subjects, span->start);
    struct OpenSpan opened = {.end = outer && outer->end < span->end ? outer->end : span->end,
                              .cost = ledger_entry(ledger, span->name),
                              .site = header ? header->file : NULL};
    int64_t time = weighed(subjects, opened.end - span->start);
    if (outer)
        ledger_add_self(ledger, outer->cost, outer->site, -time);
    else if (!header)
        credit_header(subjects, span->name, time);
    if (header && !opened.cost->first_header)
        opened.cost->first_header = (size_t)(header - subjects->compile->headers.items) + 1;
    ledger_add_self(ledger, opened.cost, opened.site, time);
    count_span(subjects, opened.cost, time);
    opened.cost->open++;
    opened.cost->family->open++;
    VECTOR_PUSH(subjects->open_templates, opened);
}

/* A function has a span in each of several passes, and counts once. */
static void add_function(Subjects *subjects, const char *name, int64_t time)
{
    NamedCost *cost = ledger_entry(&subjects->functions, name);
    bool is_first = !cost->in_compile;
    ledger_add_self(&subjects->functions, cost, NULL, time);
    for (; cost; cost = cost->family) {
        cost->time += time;
        cost->count += is_first && time;
    }
}

static int span_order(const void *left, const void *right)
{
    const Span *a = left;
    const Span *b = right;
    if (a->start != b->start)
        return ORDER(a->start, b->start);
    return a->end != b->end ? ORDER(b->end, a->end) : strcmp(a->name, b->name);
}

void subjects_add_spans(Subjects *subjects, Spans *spans)
{
    VECTOR_SORT(*spans, span_order);
    subjects->is_past_headers = false;
    for (const Span *span = spans->items; span < spans->items + spans->count; span++) {
        if (span->subject == SUBJECT_HEADER)
            add_header(subjects, span);
        else if (span->subject == SUBJECT_TEMPLATE)
            add_template(subjects, span);
        else
            add_function(subjects, span->name, weighed(subjects, span->end - span->start));
    }
    template_at(subjects, INT64_MAX);
    subjects->open_headers.count = 0;
}

static void add_template_entity(Subjects *subjects, const Measurement *measurement, int64_t time)
{
    const Series *series = measurement->series;
    MetricKind kind = series->measure->traits.kind;
    NamedCost *cost = ledger_entry(&subjects->templates, series->entity);
    cost->family->time = NO_TIME;
    cost->time += kind == KIND_TIME ? time : 0;
    if (kind == KIND_SELF)
        ledger_add_self(&subjects->templates, cost, NULL, time);
    for (; kind == KIND_CALLS && cost; cost = cost->family)
        cost->count += (double)amount_to_real(measurement->value) * subjects->count_weight;
}

void subjects_add_entity(Subjects *subjects, const Measurement *measurement)
{
    const Series *series = measurement->series;
    const Traits *traits = &series->measure->traits;
    int64_t time = weighed(subjects, (int64_t)measurement->value);
    bool is_function = traits->subject == SUBJECT_FUNCTION || traits->subject == SUBJECT_TYPE_CHECK;
    if (traits->subject == SUBJECT_TEMPLATE) {
        add_template_entity(subjects, measurement, time);
    } else if (is_function && traits->kind == KIND_TIME) {
        add_function(subjects, series->entity, time);
    } else if (traits->subject == SUBJECT_HEADER && traits->kind == KIND_TIME &&
               subjects->compile->graph) {
        const IncludeFile *file = header_named(subjects, series->entity);
        if (file)
            VECTOR_PUSH(subjects->compile->headers, (HeaderTime){file, time, NO_TIME, 0});
    }
}

/* Each header goes below the one that first included it. A graph that has no directory is known to
 * be partial. */
static void make_partial_graph(Subjects *subjects)
{
    typedef struct {
        const IncludeFile *file;
        VECTOR(const IncludeLine *) lines;
    } Draft;
    Includes *includes = subjects->includes;
    const Job *job = subjects->compile->job;
    const IncludeFile *source = includes_add_file(includes, job->file, false);
    Map drafts = {0};
    VECTOR(Draft *) order = {0};
    for (size_t i = 0; i <= subjects->seen_lines.count; i++) {
        IncludeLine line = i ? subjects->seen_lines.items[i - 1] : (IncludeLine){.to = source};
        Draft *draft = map_get(&drafts, MAP_KEY(line.to->id), sizeof *draft);
        if (draft->file)
            continue;
        draft->file = line.to;
        VECTOR_PUSH(order, draft);
        line.from = line.from ? line.from : source;
        Draft *outer = map_get(&drafts, MAP_KEY(line.from->id), sizeof *outer);
        if (i)
            VECTOR_PUSH(outer->lines, includes_add_line(includes, &line));
    }
    const IncludeText **texts = memory_zeroed(order.count, sizeof *texts);
    for (size_t i = 0; i < order.count; i++) {
        Draft *draft = order.items[i];
        texts[i] = includes_add_text(includes, &(IncludeText){.file = draft->file,
                                                              .lines = draft->lines.items,
                                                              .line_count = draft->lines.count});
        free(draft->lines.items);
    }
    subjects->compile->graph = includes_add_graph(
        includes, &(IncludeGraph){job->file, job->variant, .texts = texts, .count = order.count});
    free(texts);
    free(order.items);
    map_release(&drafts);
}

void subjects_end_compile(Subjects *subjects)
{
    SurveyedCompile *compile = subjects->compile;
    compile->is_graph_partial = subjects->seen_lines.count;
    if (compile->is_graph_partial)
        make_partial_graph(subjects);
    subjects->seen_lines.count = 0;
    const Job *job = compile->job;
    const char *site = producer_has(job->producer, MATCHES_BY_MODULE) ? job->module : job->file;
    ledger_end_compile(&subjects->templates, site);
    ledger_end_compile(&subjects->functions, site);
}

void subjects_close(Subjects *subjects)
{
    ledger_close(&subjects->templates);
    ledger_close(&subjects->functions);
    map_release(&subjects->header_names);
    free(subjects->last_readers.items);
    free(subjects->open_headers.items);
    free(subjects->open_templates.items);
    free(subjects->seen_lines.items);
    buffer_release(&subjects->path);
}
