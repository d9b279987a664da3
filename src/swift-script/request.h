/* What process-stats-dir was asked, and a function for each of its modes. */
#ifndef SWIFT_SCRIPT_REQUEST_H
#define SWIFT_SCRIPT_REQUEST_H

#include <stdint.h>

#include "load/load.h"
#include "swift-script/selection.h"

typedef struct {
    const char *const *items;
    size_t count;
} Strings;

typedef struct {
    Strings directories;
    /* The mode's own: a baseline or an expression. */
    const char *argument;
    const char *output;
    bool is_verbose, is_paired;

    /* Its policy selects the modules. */
    Registry *registry;
    LoadOptions load;
    Selection selection;
    MergeRule merge_by;
    unsigned divide_by;
    bool merges_timers, groups_by_module;

    double percent_threshold;
    int64_t microsecond_threshold;
    bool sorts_by_percent, sorts_descending;
    bool is_markdown, has_emoji, closes_regressions;

    struct {
        const char *machine, *order, *tag, *url;
        Strings run_info, machine_info;
    } lnt;

    const char *flamegraph_script;
    bool browses;
} Request;

/* Gives the exit status, and with STATUS_TROUBLE sets the error. */
typedef int Mode(const Request *request, Error *error);

Mode mode_compare_directories, mode_compare_to_baseline, mode_set_baseline;
Mode mode_evaluate, mode_evaluate_delta;
Mode mode_lnt, mode_catapult, mode_incrementality, mode_render_profiles;

#endif
