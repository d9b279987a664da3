#include "history/notes.h"

#include <poll.h>
#include <stdlib.h>

#include "pr/git.h"
#include "process/signals.h"

/* Losing a race means that another job got through, so only other failures are counted. */
enum { MOST_FAILURES = 3, PAUSE_MILLISECONDS = 200 };

typedef struct Note {
    /* In the tree: the commit's name, with slashes in it where git likes. */
    const char *path;
    Words lines;
    bool is_changed;
} Note;

void notes_release(Notes *notes)
{
    for (size_t i = 0; i < notes->list.count; i++)
        free(notes->list.items[i]->lines.items);
    free(notes->list.items);
    map_release(&notes->by_commit);
    *notes = (Notes){.root = notes->root, .runner = notes->runner};
}

static Note *note_at(Notes *notes, const char *path)
{
    Buffer commit = {0};
    for (const char *at = path; *at; at++)
        buffer_add(&commit, (Text){at, *at != '/'});
    Note *note = map_get(&notes->by_commit, buffer_text(&commit), sizeof *note);
    buffer_release(&commit);
    if (!note->path) {
        note->path = path;
        VECTOR_PUSH(notes->list, note);
    }
    return note;
}

static void add_line(Note *note, const char *line)
{
    size_t place = 0;
    while (place < note->lines.count && strcmp(note->lines.items[place], line) < 0)
        place++;
    if (place < note->lines.count && string_is(note->lines.items[place], line))
        return;
    words_insert(&note->lines, place, line);
    note->is_changed = true;
}

/* Each blob comes as "SIZE PATH\nCONTENTS\n". */
static bool add_blobs(Notes *notes, Text blobs)
{
    Arena *arena = &notes->runner->arena;
    const char *end = blobs.bytes + blobs.length;
    for (const char *at = blobs.bytes; at < end;) {
        char *path;
        size_t size = strtoul(at, &path, 10);
        const char *contents = path + strcspn(path, "\n") + 1;
        if (*path != ' ' || contents >= end || size >= (size_t)(end - contents))
            return false;
        Note *note = note_at(notes, line_copy(path + 1, arena));
        Words lines = {0};
        words_split_at(&lines, arena_copy(arena, contents, size), '\n', arena);
        for (size_t i = 0; i < lines.count; i++)
            add_line(note, lines.items[i]);
        free(lines.items);
        at = contents + size + 1;
    }
    return true;
}

/* The entries of the tree are "MODE TYPE OBJECT\tPATH". */
static bool add_version(Notes *notes, const char *version, Error *error)
{
    const char *tree = GIT(notes->runner, notes->root, "ls-tree", "-r", "--full-tree", version);
    Buffer wanted = {0};
    for (const char *at = tree; at && (at = strstr(at, " blob ")); at += strcspn(at, "\n")) {
        at += strlen(" blob ");
        buffer_format(&wanted, "%.*s\n", (int)strcspn(at, "\n"), at);
    }
    Command command = GIT_COMMAND(notes->root, "cat-file", "--batch=%(objectsize) %(rest)");
    bool ok = command_feed(&command, buffer_text(&wanted), notes->runner) && tree &&
              add_blobs(notes, command.captured);
    buffer_release(&wanted);
    return ok || FAIL(error, "git cannot read the notes in %s", version);
}

static const char *current_tip(const Notes *notes)
{
    return GIT(notes->runner, notes->root, "rev-parse", "--quiet", "--verify", NOTES_REF);
}

static void mark_stored(Notes *notes, const char *tip)
{
    notes->tip = tip;
    for (size_t i = 0; i < notes->list.count; i++)
        notes->list.items[i]->is_changed = false;
}

bool notes_read(Notes *notes, Error *error)
{
    const char *tip = current_tip(notes);
    if (tip && !string_order(tip, notes->tip))
        return true;
    notes_release(notes);
    if (tip && !add_version(notes, tip, error))
        return false;
    mark_stored(notes, tip);
    return true;
}

const Words *notes_of(const Notes *notes, const char *commit)
{
    const Note *note = map_find(&notes->by_commit, text_of(commit));
    return note ? &note->lines : NULL;
}

static void add_note_order(Buffer *orders, const Note *note)
{
    size_t size = 0;
    for (size_t i = 0; i < note->lines.count; i++)
        size += strlen(note->lines.items[i]) + 1;
    buffer_format(orders, "M 100644 inline %s\ndata %zu\n", note->path, size);
    for (size_t i = 0; i < note->lines.count; i++)
        buffer_format(orders, "%s\n", note->lines.items[i]);
}

static bool run_quietly(Command *command, Text input, const Notes *notes, Error *error)
{
    command->capture = CAPTURE_BOTH;
    return command_feed(command, input, notes->runner) ||
           FAIL(error, "git cannot update " NOTES_REF ": %s",
                command->captured.bytes ? line_copy(command->captured.bytes, &notes->runner->arena)
                                        : "");
}

/* `git notes` would overwrite what another process has just added. fast-import refuses to. */
static bool commit_changes(Notes *notes, const char *other_parent, Error *error)
{
    Buffer orders = {0};
    buffer_format(&orders,
                  "commit " NOTES_REF "\nmark :1\ncommitter " PACKAGE " <" PACKAGE
                  "@localhost> now\n"
                  "data <<END\n%s measurements\nEND\n",
                  other_parent ? "Merge" : "Add");
    if (notes->tip)
        buffer_format(&orders, "from %s\n", notes->tip);
    if (other_parent)
        buffer_format(&orders, "merge %s\n", other_parent);
    for (size_t i = 0; i < notes->list.count; i++)
        if (notes->list.items[i]->is_changed)
            add_note_order(&orders, notes->list.items[i]);
    buffer_add_string(&orders, "\nget-mark :1\ndone\n");
    Command command =
        GIT_COMMAND(notes->root, "fast-import", "--quiet", "--done", "--date-format=now");
    bool ok = run_quietly(&command, buffer_text(&orders), notes, error);
    buffer_release(&orders);
    if (ok)
        mark_stored(notes, line_copy(command.captured.bytes, &notes->runner->arena));
    return ok;
}

/* After a failure to move a ref from `expected`, which now holds `found`. */
static bool may_retry(const char *expected, const char *found, unsigned *failures)
{
    if (string_order(expected, found))
        return !signals_received();
    poll(NULL, 0, PAUSE_MILLISECONDS);
    return ++*failures < MOST_FAILURES && !signals_received();
}

typedef bool Update(Notes *notes, const char *subject, const char *line, Error *error);

static bool update(Notes *notes, Update *change, const char *subject, const char *line,
                   Error *error)
{
    for (unsigned failures = 0;;) {
        if (!notes_read(notes, error))
            return false;
        const char *tip = notes->tip;
        if (change(notes, subject, line, error))
            return true;
        notes_release(notes);
        if (!may_retry(tip, current_tip(notes), &failures))
            return false;
    }
}

static bool append(Notes *notes, const char *commit, const char *line, Error *error)
{
    Note *note = note_at(notes, arena_format(&notes->runner->arena, "%.2s/%s", commit, commit + 2));
    add_line(note, line);
    return !note->is_changed || commit_changes(notes, NULL, error);
}

bool notes_add(Notes *notes, const char *commit, const char *line, Error *error)
{
    return update(notes, append, commit, line, error);
}

static bool is_ancestor(const Notes *notes, const char *older, const char *newer)
{
    return GIT(notes->runner, notes->root, "merge-base", "--is-ancestor", older, newer);
}

static bool merge(Notes *notes, const char *theirs, const char *unused, Error *error)
{
    (void)unused;
    const char *ours = notes->tip;
    if (ours && is_ancestor(notes, theirs, ours))
        return true;
    if (ours && !is_ancestor(notes, ours, theirs))
        return add_version(notes, theirs, error) && commit_changes(notes, theirs, error);
    Command command = GIT_COMMAND(notes->root, "update-ref", NOTES_REF, theirs, ours ? ours : "");
    return run_quietly(&command, text_of(""), notes, error) && notes_read(notes, error);
}

/* Sets `theirs` to the remote's version, or NULL. The remote is not named in messages, since it may
 * be a URL with a token in it. */
static bool fetch(Notes *notes, const char *remote, const char **theirs, Error *error)
{
    Runner *runner = notes->runner;
    Command list = GIT_COMMAND(notes->root, "ls-remote", "--", remote, NOTES_REF);
    if (!command_run(&list, runner))
        return FAIL(error, "git cannot reach the remote to fetch " NOTES_REF);
    const char *end = strstr(list.captured.bytes, "\t" NOTES_REF "\n");
    const char *start = end;
    while (end && start > list.captured.bytes && start[-1] != '\n')
        start--;
    *theirs = end ? arena_copy(&runner->arena, start, (size_t)(end - start)) : NULL;
    return !end || ((GIT(runner, notes->root, "fetch", "--quiet", "--no-tags",
                         "--no-write-fetch-head", "--no-recurse-submodules", "--no-auto-gc",
                         "--no-prune", "--no-filter", "--refmap=", "--", remote, NOTES_REF) ||
                     FAIL(error, "git cannot fetch " NOTES_REF)) &&
                    update(notes, merge, *theirs, NULL, error));
}

bool notes_fetch(Notes *notes, const char *remote, Error *error)
{
    const char *theirs;
    return fetch(notes, remote, &theirs, error);
}

bool notes_push(Notes *notes, const char *remote, Error *error)
{
    static const char refspec[] = NOTES_REF ":" NOTES_REF;
    const char *theirs;
    if (!fetch(notes, remote, &theirs, error) || !notes_read(notes, error))
        return false;
    for (unsigned failures = 0; string_order(notes->tip, theirs);) {
        Command push = GIT_COMMAND(notes->root, "push", "--quiet", "--no-follow-tags",
                                   "--recurse-submodules=no", "--", remote, refspec);
        push.capture = CAPTURE_BOTH;
        if (command_run(&push, notes->runner))
            break;
        const char *expected = theirs;
        if (!fetch(notes, remote, &theirs, error))
            return false;
        if (!may_retry(expected, theirs, &failures)) {
            fputs(push.captured.bytes, stderr);
            return FAIL(error,
                        "git cannot push " NOTES_REF "; the measurements are stored here only");
        }
    }
    return true;
}
