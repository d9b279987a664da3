/* The one way in: reads any INPUTs into a build, on all cores. */
#ifndef LOAD_LOAD_H
#define LOAD_LOAD_H

#include "load/walk.h"
#include "model/build.h"
#include "model/events.h"

typedef struct {
    unsigned threads;
    /* A damaged file becomes a skipped job, and not an error. */
    bool keeps_going;
    /* The inputs were read before, so their warnings have been given. */
    bool has_warned;
    /* A long read says how far it is, if standard error is a terminal. */
    bool shows_progress;
    /* Read entities and stacks too. */
    bool wants_details;
    /* Of the details, only entities are wanted, so a trace's stacks are not found. */
    bool skips_stacks;
    /* Of a trace's details, only its spans are wanted. */
    bool wants_spans;
    /* Read Swift's files as its process-stats-dir.py does: each key is a series of its own, with
     * the key as its stack, and times are whole microseconds. */
    bool reads_as_script;
    /* The caller is about to divide, so run-N directories are an error. */
    bool refuses_run_directories;
    /* If set, gets the events that compilers recorded. Our own files have none, and are refused. */
    EventLog *events;
} LoadOptions;

/* Names each damaged file on standard error. Fails if any INPUT holds no stats at all. */
bool build_load(Build *build, const Inputs *inputs, const LoadOptions *options, Error *error);

#endif
