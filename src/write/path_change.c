#include "write/path_change.h"

#include "base/json.h"
#include "model/human.h"

enum { MOST_JOBS_NAMED = 4 };

static bool is_among_longest(const PathChange *change, size_t index)
{
    size_t ahead = 0;
    for (size_t i = 0; i < change->job_count && ahead < MOST_JOBS_NAMED; i++)
        ahead += change->jobs[i].time > change->jobs[index].time ||
                 (change->jobs[i].time == change->jobs[index].time && i < index);
    return ahead < MOST_JOBS_NAMED;
}

void path_change_put(Page *page, const PathChange *change)
{
    if (!change->is_longer)
        return;
    const Amount *lengths = change->lengths;
    Buffer *text = &page->text;
    buffer_add_string(text, "The critical path, which more cores cannot shorten, grew from ");
    human_amount(text, lengths[OLD], UNIT_SECONDS);
    buffer_add_string(text, " to ");
    human_amount(text, lengths[NEW], UNIT_SECONDS);
    buffer_add_string(text, " of CPU time: ");
    bool was_named = true;
    for (size_t i = 0; i < change->job_count; i++) {
        bool is_named = is_among_longest(change, i);
        buffer_add_string(text, i && (is_named || was_named) ? " → " : "");
        if (is_named)
            page_add_name(page, change->jobs[i].name);
        else if (was_named)
            buffer_add_string(text, "…");
        was_named = is_named;
    }
    buffer_add_char(text, '.');
    page_paragraph(page);
}

void path_change_put_json(FILE *out, const PathChange *change)
{
    fputs(", \"critical_path\": ", out);
    if (change->lengths[OLD] <= 0 || change->lengths[NEW] <= 0) {
        fputs("null", out);
        return;
    }
    json_put_amount_member(out, "{", "old", change->lengths[OLD]);
    json_put_amount_member(out, ", ", "new", change->lengths[NEW]);
    fprintf(out, ", \"longer\": %s, \"jobs\": [", change->is_longer ? "true" : "false");
    for (size_t i = 0; i < change->job_count; i++) {
        fputs(i ? ", " : "", out);
        json_put_string(out, change->jobs[i].name);
    }
    fputs("]}", out);
}
