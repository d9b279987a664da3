/* What each job of one build cost, and what its headers, templates and functions did. Times are
 * in nanoseconds, and are means over the repetitions. */
#ifndef EXPLAIN_SURVEY_H
#define EXPLAIN_SURVEY_H

#include "merge/repetitions.h"

/* For a time that was not measured. */
enum { NO_TIME = -1 };

/* One header in one compile. */
typedef struct {
    const IncludeFile *file;
    /* With the headers that it read, and without them; the second may be NO_TIME. */
    int64_t time, self;
    /* Instantiating members of the classes that it instantiated, which was put off until later. */
    int64_t deferred;
} HeaderTime;

typedef struct {
    /* That of the first repetition. */
    const Job *job;
    /* Its CPU time, or else the time that its compiler reported. */
    int64_t time;
    /* Parsing is the part of the front end that goes with the text read. Each may be NO_TIME. */
    int64_t front_end, parsing, back_end;
    /* NULL if nothing is known of what it included. */
    const IncludeGraph *graph;
    /* The graph comes from a trace alone, so it lacks small headers, guarded lines, and all
     * numbers, spellings and bytes. */
    bool is_graph_partial;
    /* Its compiler timed the headers. A header may come once for each repetition. */
    bool is_timed;
    VECTOR(HeaderTime) headers;
} SurveyedCompile;

/* A source or header in which time was spent. */
typedef struct {
    const char *file;
    int64_t time;
} Site;

enum { MOST_SITES = 3 };

/* A template's instance or a function, or a family of them. */
typedef struct NamedCost {
    const char *name;
    /* `time` holds all that lay inside it, once; NO_TIME where that is unknown. `self` leaves out
     * the templates inside, so those of different names add up. */
    int64_t time, self;
    double count;
    size_t compiles;
    /* Where most of `self` was spent. Those that are unused have no file. */
    Site sites[MOST_SITES];

    struct NamedCost *family;
    /* For the compile being read: how many of its spans are open, and its self time so far. */
    unsigned open;
    bool is_in_compile;
    int64_t in_compile;
    /* One more than the place, among the compile's headers, of the one that first had a span of it;
     * 0 if that was the source. */
    size_t first_header;
} NamedCost;

typedef VECTOR(const NamedCost *) NamedCostList;

typedef struct {
    /* In no order. */
    NamedCostList instances, families;
    int64_t total;
    Map by_name, by_family;
} NamedCosts;

/* A pass that holds no other that is listed. */
typedef struct {
    const Measure *measure;
    int64_t time;
} PassCost;

typedef struct {
    const Repetitions *repetitions;
    const Includes *includes;
    /* In the order of their jobs. Links are among them. */
    VECTOR(SurveyedCompile) compiles;
    NamedCosts templates, functions;
    /* The costliest first. */
    VECTOR(PassCost) passes;
    /* Of all the compiles. The stages are of those that reported them. */
    int64_t time, front_end, back_end;
    /* Some job's time is by another clock. */
    bool lacks_cpu_time;
} Survey;

/* The build was loaded with its details; with spans too, it is quicker and says more. Its includes
 * get the partial graphs. Release the survey whether or not this fails. */
bool survey_make(Survey *survey, const Repetitions *repetitions, Error *error);
void survey_release(Survey *survey);

#endif
