#include "write/patch.h"

#include <stdlib.h>

#include "base/path.h"
#include "explain/trial_edit.h"

enum { CONTEXT = 3 };

typedef struct {
    /* With its ending. */
    Text text;
    bool is_deleted;
} Line;

typedef VECTOR(Line) FileLines;

/* A tab ends a name that has a space. One with worse is quoted, as git does it. */
static void put_name(FILE *out, const char *before, const char *side, const char *name)
{
    bool is_quoted = string_ends_with(name, " ");
    for (const char *at = name; *at; at++)
        is_quoted |= (unsigned char)*at < ' ' || *at == '"' || *at == '\\';
    fprintf(out, "%s %s%s", before, is_quoted ? "\"" : "", side);
    for (const char *at = name; *at; at++)
        fprintf(out,
                (unsigned char)*at < ' '    ? "\\%03o"
                : *at == '"' || *at == '\\' ? "\\%c"
                                            : "%c",
                *at);
    fputs(is_quoted ? "\"\n" : strchr(name, ' ') ? "\t\n" : "\n", out);
}

static void put_line(FILE *out, char mark, Text before, Text text)
{
    fputc(mark, out);
    fwrite(before.bytes, 1, before.length, out);
    fwrite(text.bytes, 1, text.length, out);
    if (!text.length || text.bytes[text.length - 1] != '\n')
        fputs("\n\\ No newline at end of file\n", out);
}

static void split(FileLines *lines, TriedLine *const *deleted, size_t count)
{
    Text text = deleted[0]->text;
    for (size_t start = 0, next = 0, end; start < text.length; start = end) {
        const char *newline = memchr(text.bytes + start, '\n', text.length - start);
        end = newline ? (size_t)(newline - text.bytes) + 1 : text.length;
        bool is_deleted = next < count && deleted[next]->start < end;
        VECTOR_PUSH(*lines, (Line){{text.bytes + start, end - start}, is_deleted});
        next += is_deleted;
    }
}

/* Past the last line of the hunk that has the deleted line `first`. */
static size_t end_of_hunk(const FileLines *lines, size_t first)
{
    size_t last = first;
    for (size_t i = first; i < lines->count && i <= last + 2 * (size_t)CONTEXT + 1; i++)
        last = lines->items[i].is_deleted ? i : last;
    return last + CONTEXT < lines->count ? last + CONTEXT + 1 : lines->count;
}

/* `mark` is the byte order mark of a first line that is deleted. It passes to the first that stays.
 * Gives the number of lines that the hunk deletes. */
static size_t put_hunk(FILE *out, const Line *lines, size_t start, size_t end, size_t gone,
                       Text mark)
{
    size_t kept = 0;
    for (size_t i = start; i < end; i++)
        kept += !lines[i].is_deleted;
    fprintf(out, "@@ -%zu,%zu +%zu,%zu @@\n", start + 1, end - start, start - gone + (kept > 0),
            kept);
    for (const Line *line = lines + start; line < lines + end; line++) {
        put_line(out, line->is_deleted || mark.length ? '-' : ' ', text_of(""), line->text);
        if (!line->is_deleted && mark.length) {
            put_line(out, '+', mark, line->text);
            mark.length = 0;
        }
    }
    return end - start - kept;
}

static void put_file(FILE *out, const char *directory, TriedLine *const *deleted, size_t count)
{
    const char *name = path_below(deleted[0]->path, directory);
    FileLines lines = {0};
    split(&lines, deleted, count);
    put_name(out, "---", "a/", name);
    put_name(out, "+++", "b/", name);
    for (size_t i = 0, gone = 0; i < lines.count; i++) {
        if (!lines.items[i].is_deleted)
            continue;
        size_t end = end_of_hunk(&lines, i);
        Text mark = {deleted[0]->text.bytes, i ? 0 : deleted[0]->start};
        gone += put_hunk(out, lines.items, i > CONTEXT ? i - CONTEXT : 0, end, gone, mark);
        i = end - 1;
    }
    free(lines.items);
}

void patch_write(FILE *out, const Trial *trial)
{
    for (size_t i = 0, count; i < trial->accepted.count; i += count) {
        count = edit_count_in_file(&trial->accepted, i);
        put_file(out, trial->patch_directory, trial->accepted.items + i, count);
    }
}
