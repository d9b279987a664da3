/* Call stacks with their costs, turned into passes with an inclusive and a self cost. */
#ifndef READ_PROFILE_H
#define READ_PROFILE_H

#include "base/lines.h"
#include "model/profile.h"
#include "read/reader.h"

/* The stacks of one metric. Set the fields before the gap, and zero the rest. */
typedef struct Profile {
    const char *producer, *metric;
    Unit unit;
    /* Something else gives the total of this work. */
    bool omits_root;
    /* If set, each frame is one of these passes, a space and an entity. */
    const struct Profile *passes;

    /* The frames of the stack that is being read, from the outermost unless it is reversed. */
    VECTOR(struct Symbol *) frames;
    Map index;
    VECTOR(struct Symbol *) symbols;
    size_t stack_count;
    Amount total, samples;
    const char *self_metric;
    Buffer text;
    Arena arena;
} Profile;

/* Begins the job of a file that may be about any part of a build. */
Job *profile_begin_job(Reader *reader, const char *producer);
/* As lines_next, but fails a line that would hide others: one with a NUL or a bare CR. */
bool profile_next_line(Lines *lines, Text *line);

void profile_push_frame(Profile *profile, Text name);
/* For a stack that was given leaf first. */
void profile_reverse_frames(Profile *profile);
/* Ends a stack of one frame or more. `samples` is 0 if its cost was not sampled. */
void profile_end_stack(Profile *profile, Reader *reader, Amount cost, Amount samples);
/* Shares samples out by cost, where only their number is known. */
void profile_spread_samples(Profile *profile, Amount samples);
/* Adds a figure about the whole profile, or about one entity's part of it. */
void profile_add_figure(const Profile *profile, Reader *reader, const char *metric, Unit unit,
                        const char *entity, Amount value);
/* Adds the passes to the reader. */
void profile_report(Profile *profile, Reader *reader);
/* The same, for a profile that has `passes`. */
void profile_report_entities(Profile *profile, Reader *reader);
void profile_release(Profile *profile);

#endif
