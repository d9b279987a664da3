/* Taking in what a compile reported of single headers, templates and functions. */
#ifndef EXPLAIN_SUBJECTS_H
#define EXPLAIN_SUBJECTS_H

#include "explain/named_costs.h"
#include "model/span.h"

typedef struct {
    Survey *survey;
    Includes *includes;
    CostLedger templates, functions;
    SurveyedCompile *compile;
    /* What the times and counts of the job being read are multiplied by. */
    double time_weight, count_weight;

    Map header_names;
    /* By a file's id: the last compile whose graph has it. */
    VECTOR(const SurveyedCompile *) last_readers;
    VECTOR(struct OpenSpan) open_headers, open_templates;
    bool is_past_headers;
    /* For a compile that has no graph, what its trace shows. */
    VECTOR(IncludeLine) seen_lines;
    Buffer path;
} Subjects;

void subjects_init(Subjects *subjects, Survey *survey, Includes *includes);
void subjects_begin_compile(Subjects *subjects, SurveyedCompile *compile);
/* One job's. They are put in order. */
void subjects_add_spans(Subjects *subjects, Spans *spans);
/* For a job without spans, such as a replay's: a measurement of an entity. */
void subjects_add_entity(Subjects *subjects, const Measurement *measurement);
void subjects_end_compile(Subjects *subjects);
/* Completes the survey's templates and functions, and releases the rest. */
void subjects_close(Subjects *subjects);

#endif
