#include "load/problems.h"

#include <stdlib.h>

#include "base/path.h"
#include "load/formats.h"

enum { MOST_PROBLEMS_SHOWN = 20 };

static int problem_order(const void *left, const void *right)
{
    const Problem *a = left;
    const Problem *b = right;
    return a->severity == b->severity ? ORDER(a->file, b->file) : ORDER(b->severity, a->severity);
}

bool problems_report(Problems *problems, bool keeps_going, bool has_warned, Error *error)
{
    VECTOR_SORT(*problems, problem_order);
    if (problems->count && problems->items[0].severity == PROBLEM_FATAL)
        return FAIL(error, "%s", problems->items[0].text);
    if (has_warned && problems->count && problems->items[0].severity == PROBLEM_WARNING)
        return true;
    size_t damaged = 0;
    for (size_t i = 0; i < problems->count; i++) {
        bool is_damage = problems->items[i].severity == PROBLEM_DAMAGE;
        damaged += is_damage;
        if (i < MOST_PROBLEMS_SHOWN)
            message_print("%s%s",
                          !is_damage    ? "warning: "
                          : keeps_going ? "warning: skipped "
                                        : "",
                          problems->items[i].text);
    }
    if (problems->count > MOST_PROBLEMS_SHOWN)
        message_print("and %zu more", problems->count - MOST_PROBLEMS_SHOWN);
    return !damaged || keeps_going ||
           FAIL(error, "%zu file%s could not be used; --keep-going skips and lists such files",
                damaged, text_plural(damaged));
}

bool may_be_stats(const InputFile *file)
{
    return file->is_named || file->compressed_path ||
           word_matches(file->path, "*.json *.csv *.stats *.sarif *.statistics *.folded") ||
           format_with_part(path_base_name(file->path));
}

void explain_unknown(Reader *reader)
{
    Buffer known = {0};
    formats_describe(reader, &known);
    const Source *source = &reader->source;
    if (!source->length)
        error_format(&reader->error, "%s:1: no data: it is empty", source->name);
#ifndef HAVE_LIBARCHIVE
    else if (reader->file->is_named && unpack_may_apply(source_window(source)))
        error_format(&reader->error, "%s:1: not stats: it is binary, or not saved as UTF-8; %s",
                     source->name, UNPACK_LEFT_OUT);
#endif
    else if (strlen(source->bytes) < source->length)
        error_format(&reader->error, "%s:1: not stats: it is binary, or not saved as UTF-8",
                     source->name);
    else
        error_format(&reader->error, "%s:1: not in a known format (%s)", source->name,
                     buffer_string(&known));
    buffer_release(&known);
}

bool explain_no_data(const Walk *walk, size_t input, const char *name, Error *error)
{
    for (size_t i = walk->files.count; i--;) {
        const InputFile *file = &walk->files.items[i];
        if (file->run->input == input && file->is_named)
            break;
        if (file->run->input == input && input_needs_naming(file))
            return FAIL(error,
                        "%s: no data: found no measurements there; if it holds records or "
                        "archives, such as %s, %sname those that are parts of the build",
                        name, input_file_name(file), file->bundle ? "unpack it and " : "");
    }
    return FAIL(error, "%s: no data: found no measurements there", name);
}
