#include "compilers/cc/preprocessed.h"

#include <ctype.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/digest.h"
#include "base/path.h"
#include "compilers/cc/line.h"

/* A file that is being read. The compiler's own, such as <built-in>, count as the source. */
typedef struct {
    size_t file;
    /* As the markers spell it, and the number of the next line; 0 if that is unknown. */
    const char *name;
    unsigned line;
    bool is_precompiled;
} OpenFile;

typedef struct {
    Compile *compile;
    Inclusions *inclusions;
    /* Absolute, in order. Those before `first_for_brackets` serve only names in quotes. */
    Words directories;
    size_t first_for_brackets;
    /* One more than a file's place. */
    Map by_path, by_inode;
    VECTOR(OpenFile) open;
    /* The last #include, until what follows shows whether its file was read. */
    Inclusion pending;
    bool is_pending_next;
    /* What ends the raw string that a line left open, or nothing. */
    Buffer raw_end;
    Buffer name, path;
} Listener;

static void read_search_path(Listener *listener, Lines *messages)
{
    bool is_listing = false;
    for (Text line; lines_next(messages, &line);) {
        if (text_starts_with(line, "#include <"))
            listener->first_for_brackets = listener->directories.count;
        if (is_listing && *line.bytes == ' ')
            VECTOR_PUSH(listener->directories, cc_path(listener->compile, line.bytes + 1));
        else
            is_listing = text_starts_with(line, "#include ");
    }
}

static OpenFile *top(const Listener *listener)
{
    return &listener->open.items[listener->open.count - 1];
}

static IncludedFile *current_file(const Listener *listener)
{
    return &listener->inclusions->files.items[top(listener)->file];
}

/* Links give one file several paths. NULL if nothing is there. */
static size_t *slot_by_inode(Listener *listener, const char *path)
{
    FileStamp stamp = file_stamp(path);
    const intmax_t key[] = {stamp.device, stamp.inode};
    return stamp.inode ? map_get(&listener->by_inode, MAP_KEY(key), sizeof(size_t)) : NULL;
}

static size_t file_at(Listener *listener, const char *path, bool is_system)
{
    size_t *known = map_get(&listener->by_path, text_of(path), sizeof *known);
    size_t *same = *known ? NULL : slot_by_inode(listener, path);
    same = same ? same : known;
    if (!*same) {
        VECTOR_PUSH(listener->inclusions->files,
                    (IncludedFile){.path = path, .is_system = is_system});
        *same = listener->inclusions->files.count;
    }
    *known = *same;
    return *known - 1;
}

/* A file without a guard obeys its lines each time that it is read. */
static void add_line(Listener *listener, Inclusion line)
{
    IncludedFile *file = current_file(listener);
    for (size_t i = 0; i < file->lines.count; i++)
        if (file->lines.items[i].to == line.to && file->lines.items[i].number == line.number)
            return;
    VECTOR_PUSH(file->lines, line);
}

/* One more than the place of the file that the pending line names in a directory, or 0. */
static size_t look_in(Listener *listener, Text directory, bool follows_links)
{
    const char *name = listener->pending.spelling + 1;
    buffer_truncate(&listener->name, 0);
    if (*name != '/')
        buffer_format(&listener->name, "%.*s/", (int)directory.length, directory.bytes);
    buffer_add(&listener->name, (Text){name, strlen(name) - 1});
    path_normalise(&listener->path, buffer_text(&listener->name));
    const size_t *known = follows_links
                              ? slot_by_inode(listener, listener->name.bytes)
                              : map_find(&listener->by_path, buffer_text(&listener->path));
    return known ? *known : 0;
}

/* Where #include_next begins: after the nearest directory above the current file. */
static size_t next_directory(const Listener *listener)
{
    size_t next = 0;
    for (size_t i = 0; i < listener->directories.count; i++) {
        const char *directory = listener->directories.items[i];
        if (path_below(current_file(listener)->path, directory) &&
            (!next || strlen(directory) > strlen(listener->directories.items[next - 1])))
            next = i + 1;
    }
    return next;
}

static size_t search(Listener *listener, bool follows_links)
{
    bool is_quoted = *listener->pending.spelling == '"';
    size_t found = 0;
    if (is_quoted && !listener->is_pending_next)
        found = look_in(listener, path_directory(current_file(listener)->path), follows_links);
    size_t first = listener->is_pending_next ? next_directory(listener)
                   : is_quoted               ? 0
                                             : listener->first_for_brackets;
    for (size_t i = first; !found && i < listener->directories.count; i++)
        found = look_in(listener, text_of(listener->directories.items[i]), follows_links);
    return found;
}

/* No marker names a file that a guard kept from being read again, so it is searched for as the
 * compiler did, among those that have been read. */
static void settle_skipped(Listener *listener)
{
    if (!listener->pending.spelling)
        return;
    size_t found = search(listener, false);
    found = found ? found : search(listener, true);
    listener->pending.to = found - 1;
    if (found)
        add_line(listener, listener->pending);
    listener->pending.spelling = NULL;
}

/* The preprocessor reads the text of a header that the compile took ready-made. */
static bool is_precompiled(Listener *listener, const char *path)
{
    static const char *const endings[] = {".gch", ".pch"};
    Compile *compile = listener->compile;
    if (top(listener)->is_precompiled || top(listener)->file)
        return top(listener)->is_precompiled;
    bool is_ready = !*top(listener)->name && cc_find(compile, "-include-pch");
    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        const char *made = arena_format(&compile->arena, "%s%s", path, endings[i]);
        is_ready |= access(made, F_OK) == 0 && !words_have(&compile->outputs, made);
    }
    return is_ready;
}

static void enter(Listener *listener, const char *name, bool is_system)
{
    Compile *compile = listener->compile;
    OpenFile entered = {.name = ""};
    if (*name != '<') {
        const char *path = cc_path(compile, name);
        entered =
            (OpenFile){file_at(listener, path, is_system), name, 0, is_precompiled(listener, path)};
        Inclusion line = listener->pending;
        if (!line.spelling)
            line = (Inclusion){.spelling =
                                   arena_format(&compile->arena, "\"%s\"", path_base_name(path))};
        else if (!line.number)
            line.number = top(listener)->line;
        line.to = entered.file;
        add_line(listener, line);
    }
    listener->pending.spelling = NULL;
    VECTOR_PUSH(listener->open, entered);
}

/* Reads a marker's name from after its opening quote, and gives what follows it. */
static const char *unquote(Buffer *name, const char *at)
{
    buffer_truncate(name, 0);
    for (; *at && *at != '"'; at++) {
        char byte = *at;
        if (byte == '\\' && strspn(at + 1, "01234567") >= 3) {
            byte = (char)((at[1] - '0') << 6 | (at[2] - '0') << 3 | (at[3] - '0'));
            at += 3;
        } else if (byte == '\\' && at[1]) {
            byte = *++at;
        }
        buffer_add_char(name, byte);
    }
    return at + (*at == '"');
}

/* `# 12 "name" FLAGS`, where 1 enters a file, 2 returns to one, and 3 is a system header. */
static void take_marker(Listener *listener, const char *line)
{
    char *end;
    unsigned number = (unsigned)strtoul(line + 2, &end, 10);
    if (!string_starts_with(end, " \""))
        return;
    const char *flags = unquote(&listener->name, end + 2);
    const char *name =
        arena_format(&listener->compile->arena, "%s", buffer_string(&listener->name));
    if (!listener->open.count) {
        VECTOR_PUSH(listener->open,
                    (OpenFile){.file = file_at(listener, cc_path(listener->compile, name), false),
                               .name = name});
    } else if (strchr(flags, '1')) {
        enter(listener, name, strchr(flags, '3'));
    } else if (strchr(flags, '2') && listener->open.count > 1) {
        settle_skipped(listener);
        listener->open.count--;
    }
    top(listener)->line = string_is(name, top(listener)->name) ? number : 0;
}

static void take_directive(Listener *listener, const char *line)
{
    const char *opening = strpbrk(line, "<\"");
    const char *closing = opening ? strchr(opening + 1, *opening == '<' ? '>' : '"') : NULL;
    if (!closing || !(string_starts_with(line, "#include") || string_starts_with(line, "#import")))
        return;
    listener->is_pending_next = string_starts_with(line, "#include_next");
    listener->pending = (Inclusion){.number = top(listener)->line,
                                    .spelling = arena_copy(&listener->compile->arena, opening,
                                                           (size_t)(closing + 1 - opening))};
}

/* Gives where the literal that opens at a quote ends; a raw string's text is left to the caller. */
static const char *pass_literal(Buffer *raw_end, const char *line, const char *quote)
{
    const char *at = quote + 1;
    if (*quote == '"' && quote > line && quote[-1] == 'R' && strchr(at, '(')) {
        buffer_format(raw_end, ")%.*s\"", (int)strcspn(at, "("), at);
        return strchr(at, '(');
    }
    /* As in 1'000. */
    if (*quote == '\'' && quote > line && isxdigit((unsigned char)quote[-1]))
        return at;
    for (; *at && *at != *quote; at++)
        at += *at == '\\' && at[1];
    return at + (*at != '\0');
}

/* The lines of a raw string may look like directives. */
static void follow_raw_strings(Buffer *raw_end, const char *line)
{
    for (const char *at = raw_end->length || strstr(line, "R\"") ? line : NULL; at;) {
        if (!raw_end->length) {
            at = strpbrk(at, "\"'");
            at = at ? pass_literal(raw_end, line, at) : NULL;
        } else if ((at = strstr(at, raw_end->bytes))) {
            at += raw_end->length;
            buffer_truncate(raw_end, 0);
        }
    }
}

/* __FILE__ would make a text differ between checkouts, so absolute paths in quotes are left out. */
static void take_own_text(IncludedFile *file, Text text)
{
    const char *end = text.bytes + text.length;
    for (const char *from = text.bytes; from && from < end;) {
        const char *path = memmem(from, (size_t)(end - from), "\"/", 2);
        Text kept = {from, (size_t)((path ? path + 1 : end) - from)};
        file->bytes += kept.length;
        file->digest = digest_add_text(file->digest, kept);
        from = path ? memchr(path + 1, '"', (size_t)(end - path - 1)) : NULL;
    }
}

static void take_text(Listener *listener, Text text)
{
    IncludedFile *file = current_file(listener);
    if (!text.length || top(listener)->is_precompiled)
        return;
    if (file->is_system)
        file->bytes += text.length;
    else
        take_own_text(file, text);
}

static void take_line(Listener *listener, Text line)
{
    bool is_directive = *line.bytes == '#' && !listener->raw_end.length;
    if (is_directive && line.bytes[1] == ' ') {
        take_marker(listener, line.bytes);
        return;
    }
    if (!listener->open.count)
        return;
    if (line.length)
        settle_skipped(listener);
    if (is_directive) {
        take_directive(listener, line.bytes);
    } else {
        follow_raw_strings(&listener->raw_end, line.bytes);
        take_text(listener, text_trimmed(line));
    }
    /* clang does not count the lines of a raw string, so only the next marker can be trusted. */
    unsigned *number = &top(listener)->line;
    *number = *number && !listener->raw_end.length ? *number + 1 : 0;
}

void cc_read_preprocessed(Compile *compile, Lines *messages, Lines *output, Inclusions *inclusions)
{
    Listener listener = {.compile = compile, .inclusions = inclusions};
    read_search_path(&listener, messages);
    for (Text line; lines_next(output, &line);)
        take_line(&listener, line);
    settle_skipped(&listener);
    free(listener.directories.items);
    free(listener.open.items);
    map_release(&listener.by_path);
    map_release(&listener.by_inode);
    buffer_release(&listener.raw_end);
    buffer_release(&listener.name);
    buffer_release(&listener.path);
}
