#include "history/commits.h"

#include "pr/git.h"
#include "pr/revisions.h"

enum { NAME, SHORT_NAME, DATE, SUBJECT, PARENTS, TAGS, FIELD_COUNT };

/* `tags` is "tag: v1.0, tag: nightly". */
static const char *release_among(const char *tags, Arena *arena)
{
    static const char mark[] = "tag: ";
    while ((tags = strstr(tags, mark))) {
        tags += strlen(mark);
        size_t length = strcspn(tags, " ");
        if (strcspn(tags, "0123456789") < length)
            return arena_copy(arena, tags, length - (tags[length] != '\0'));
    }
    return NULL;
}

static bool list(Commits *commits, const char *root, const char *const *arguments, Runner *runner,
                 Error *error)
{
    Command command =
        GIT_COMMAND(root, "log", "--first-parent", "--reverse", "-z", "--encoding=UTF-8",
                    "--no-show-signature", "--decorate=short", "--decorate-refs=refs/tags",
                    "--format=%H%x00%h%x00%cs%x00%s%x00%P%x00%D");
    words_add_all(&command.words, arguments);
    COMMAND_ADD(&command, "--");
    if (!command_run(&command, runner))
        return FAIL(error, "git cannot list the commits");
    const char *end = command.captured.bytes + command.captured.length;
    for (const char *at = command.captured.bytes; at < end;) {
        const char *fields[FIELD_COUNT];
        for (size_t i = 0; i < FIELD_COUNT; i++) {
            fields[i] = at;
            at += at < end ? strlen(at) + 1 : 0;
        }
        VECTOR_PUSH(*commits, (Commit){fields[NAME], fields[SHORT_NAME], fields[DATE],
                                       fields[SUBJECT], release_among(fields[TAGS], &runner->arena),
                                       strchr(fields[PARENTS], ' ')});
    }
    return true;
}

bool commits_up_to(Commits *commits, const char *tip, const char *root, Runner *runner,
                   Error *error)
{
    return list(commits, root, (const char *[]){tip, NULL}, runner, error);
}

/* Where the line of first parents from `new` leaves what `old` has. */
static const char *find_start(const char *span, Runner *runner)
{
    const char *names = GIT(runner, NULL, "rev-list", "--first-parent", "--reverse", span, "--");
    if (!names || !*names)
        return names;
    return GIT(runner, NULL, "rev-parse", "--quiet", "--verify",
               arena_format(&runner->arena, "%s^", line_copy(names, &runner->arena)));
}

bool commits_of_range(Commits *commits, const char *range, Runner *runner, Error *error)
{
    static const char advice[] = "give a range such as v1.0..main";
    Arena *arena = &runner->arena;
    const char *dots = strstr(range, "..");
    const char *old;
    const char *new;
    if (!dots || dots == range || dots[2] == '.')
        return FAIL(error, "'%s' is not of the form A..B; %s", range, advice);
    const char *first = arena_copy(arena, range, (size_t)(dots - range));
    const char *last = dots[2] ? dots + 2 : "HEAD";
    if (!revision_resolve(runner, first, advice, &old, error) ||
        !revision_resolve(runner, last, advice, &new, error))
        return false;
    const char *span = arena_format(arena, "%s..%s", old, new);
    const char *start = find_start(span, runner);
    if (!start) {
        error_format(error, "the first parents of '%s' lead to no commit that '%s' has", last,
                     first);
        return revision_advise(runner, advice, error);
    }
    if (!*start)
        return FAIL(error, "'%s' adds no commit to '%s'; give the older one first", last, first);
    if (!list(commits, NULL, (const char *[]){"-1", start, NULL}, runner, error))
        return false;
    if (!string_is(start, old))
        message_print(
            "'%s' is not among the first parents of '%s'; starting at %s, where they part", first,
            last, commits->items->short_name);
    return list(commits, NULL, (const char *[]){span, NULL}, runner, error);
}
