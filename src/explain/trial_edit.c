#include "explain/trial_edit.h"

#include <stdlib.h>
#include <unistd.h>

#include "base/path.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

/* Past white space, and the comments that end on this line. */
static const char *skip_space(const char *at)
{
    for (;;) {
        at += strspn(at, " \t\f\v\r\n");
        const char *end = string_starts_with(at, "/*") ? strstr(at + 2, "*/") : NULL;
        if (!end)
            return string_starts_with(at, "//") ? "" : at;
        at = end + 2;
    }
}

/* Whether the line is a whole #include of that name, and nothing that goes on past it. */
static bool is_alone(const char *line, const char *spelling)
{
    const char *at = skip_space(line);
    if (*at != '#' || strstr(line, "\\\n") || strstr(line, "\\\r"))
        return false;
    at = skip_space(at + 1);
    if (!string_starts_with(at, "include"))
        return false;
    at = skip_space(at + strlen("include"));
    return string_starts_with(at, spelling) && !*skip_space(at + strlen(spelling));
}

static Text stem_of(const char *path)
{
    const char *name = path_base_name(path);
    return (Text){name, strcspn(name, ".")};
}

FlawKind edit_locate(TriedLine *line, const char *path, Arena *arena)
{
    const IncludeLine *include = line->suggestion->line;
    char *real = realpath(path, NULL);
    line->path = arena_format(arena, "%s", real ? real : path);
    free(real);
    line->stamp = file_stamp(line->path);
    line->text = (Text){file_read(line->path, arena), (size_t)line->stamp.size};
    if (!line->text.bytes || !include->number)
        return FLAW_NOT_ALONE;
    const char *end = line->text.bytes + line->text.length;
    const char *at = line->text.bytes;
    const char *next = at + (text_starts_with(line->text, BYTE_ORDER_MARK) ? 3 : 0);
    for (unsigned number = 0; number < include->number; number++) {
        at = next;
        next = memchr(at, '\n', (size_t)(end - at));
        next = next ? next + 1 : end;
    }
    line->start = (size_t)(at - line->text.bytes);
    line->length = (size_t)(next - at);
    const char *own = arena_copy(arena, at, line->length);
    if (!is_alone(own, include->spelling))
        return FLAW_NOT_ALONE;
    if (strstr(own, "IWYU pragma: keep") || strstr(own, "IWYU pragma: export"))
        return FLAW_MARKED;
    /* It is there to check the definitions against their declarations. */
    return include->to->is_own && text_equals(stem_of(include->to->path), stem_of(path))
               ? FLAW_OWN_HEADER
               : FLAW_NONE;
}

static int line_order(const void *left, const void *right)
{
    const TriedLine *a = *(TriedLine *const *)left;
    const TriedLine *b = *(TriedLine *const *)right;
    int order = strcmp(a->path, b->path);
    return order ? order : ORDER(a->start, b->start);
}

void edit_sort(LineSet *lines)
{
    VECTOR_SORT(*lines, line_order);
}

/* The lines are those of one file, in order. Empty lines at its end keep its length. */
static bool add_file(const char *overlay, TriedLine *const *lines, size_t count, bool keeps_numbers,
                     Error *error)
{
    Text text = lines[0]->text;
    Buffer edited = {0};
    size_t done = 0;
    for (size_t i = 0; i < count; i++) {
        buffer_add(&edited, (Text){text.bytes + done, lines[i]->start - done});
        buffer_add_string(&edited, keeps_numbers ? "\n" : "");
        done = lines[i]->start + lines[i]->length;
    }
    buffer_add(&edited, (Text){text.bytes + done, text.length - done});
    while (edited.length < text.length)
        buffer_add_char(&edited, '\n');
    bool ok = overlay_add(overlay, lines[0]->path, buffer_text(&edited), error);
    buffer_release(&edited);
    return ok;
}

size_t edit_count_in_file(const LineSet *lines, size_t first)
{
    size_t count = 1;
    while (first + count < lines->count &&
           string_is(lines->items[first + count]->path, lines->items[first]->path))
        count++;
    return count;
}

const char *edit_overlay(Bench *bench, const LineSet *lines, bool keeps_numbers, Error *error)
{
    const char *overlay = bench_new_directory(bench, error);
    for (size_t i = 0, count; overlay && i < lines->count; i += count) {
        count = edit_count_in_file(lines, i);
        if (!add_file(overlay, lines->items + i, count, keeps_numbers, error))
            return NULL;
    }
    return overlay;
}

static bool holds_all(const char *directory, const LineSet *lines)
{
    for (size_t i = 0; i < lines->count; i++)
        if (!path_below(lines->items[i]->path, directory))
            return false;
    return true;
}

const char *edit_choose_directory(const LineSet *lines, const char *root, Arena *arena)
{
    char *real = realpath(root, NULL);
    const char *above = arena_format(arena, "%s", real ? real : root);
    free(real);
    if (holds_all(above, lines))
        return above;
    for (const char *at = lines->items[0]->path; !string_is(at, "/");) {
        at = path_absolute(at, "..", arena);
        if (holds_all(at, lines) && access(arena_format(arena, "%s/.git", at), F_OK) == 0)
            return at;
    }
    while (!string_is(above, "/") && !holds_all(above, lines))
        above = path_absolute(above, "..", arena);
    return above;
}
