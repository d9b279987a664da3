/* What a job waited for, as SETTING_NEEDS has it: nodes with semicolons between them.
 *
 *     ID NEED NEED...;ID,START,END,NAME NEED...;...
 *
 * The first node is the job. Each other is a command that is no job, or an archive, and is
 * described once in a repetition. A NEED is an ID, or ID@N for only the first N thousandths of that
 * job. */
#ifndef MODEL_NEEDS_H
#define MODEL_NEEDS_H

#include <stdint.h>

#include "base/text.h"

enum { NEED_WHOLE = 1000 };

typedef struct {
    uint64_t id;
    unsigned part;
} Need;

typedef VECTOR(Need) NeedList;

typedef struct {
    uint64_t id;
    /* For a command. Times are microseconds since 1970. */
    int64_t start, end;
    Text name;
    NeedList needs;
} NeedsNode;

/* An ID that no other job or command of the build is likely to have. */
uint64_t needs_id(int64_t start, const char *name);
/* Adds a node, with each of its needs once. This sorts them. */
void needs_add_node(Buffer *out, NeedsNode *node);
/* Reads the next node, and adds to its needs. False at the end, or where the text is not one. */
bool needs_read_node(const char **text, NeedsNode *node);

#endif
