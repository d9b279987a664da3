/* A build's code size: the loaded bytes of what it delivers. Those are its programs and libraries,
 * and the objects that went into none of them. */
#ifndef WRAP_CODE_SIZE_H
#define WRAP_CODE_SIZE_H

#include "wrap/delivered.h"
#include "wrap/ended_job.h"
#include "wrap/temporaries.h"

/* Zeroed is empty. */
typedef struct {
    /* Sets of what has been linked into something else: paths, and members of archives. */
    Map paths, members;
    /* By path: when the last job that wrote it started. */
    Map last_starts;
    /* By the path of a Rust library: those that must be linked wherever it is. */
    Map needs;
    VECTOR(Words *) lists;
    Delivered delivered;
} CodeSize;

/* Takes in a job that succeeded, whose inputs have been listed. */
void code_size_add(CodeSize *sizes, Temporaries *temporaries, Compile *compile,
                   const Manifest *manifest);
/* Once all have been: what a job adds to the total, which goes into `delivered` too. Absent if it
 * wrote no file of code. */
Amount code_size_of(CodeSize *sizes, Temporaries *temporaries, const EndedJob *job);
void code_size_release(CodeSize *sizes);

#endif
