#include "read/walk.h"

#include <dirent.h>
#include <errno.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "base/map.h"
#include "base/path.h"
#include "model/stored.h"
#include "read/swift_profile.h"

typedef struct {
    Walk *walk;
    const Inputs *inputs;
    size_t input;
    /* The canonical paths of the build's INPUTs, and of what links have led to from this one. */
    VECTOR(const char *) trees;
    /* A set of each repetition with each directory that a link has led it to. */
    Map linked;
    /* Within a collected directory, but not in one of its repetitions. */
    bool is_beside_runs;
    Buffer path, relative;
    Error *error;
} Walker;

static InputRun *add_run(Walker *walker, unsigned number, bool is_directory)
{
    InputRun *run = arena_alloc(&walker->walk->arena, sizeof *run);
    *run = (InputRun){.input = walker->input, .number = number, .is_directory = is_directory};
    VECTOR_PUSH(walker->walk->runs, run);
    return run;
}

/* Goes down one level of the relative path. The first run-N is a repetition, not a level. */
static InputRun *descend(Walker *walker, InputRun *run, Text name)
{
    unsigned number;
    if (!run->is_directory && !walker->is_beside_runs && run_number(name, &number))
        return add_run(walker, number, true);
    path_append(&walker->relative, "");
    buffer_add(&walker->relative, name);
    return run;
}

static void add_file(Walker *walker, const InputRun *run, const char *name, bool is_named)
{
    Arena *arena = &walker->walk->arena;
    path_append(&walker->relative, name);
    const char *path = arena_copy(arena, walker->path.bytes, walker->path.length);
    const Buffer *relative = &walker->relative;
    bool is_tail = string_ends_with(path, relative->bytes);
    VECTOR_PUSH(walker->walk->files,
                (InputFile){path,
                            is_tail ? path + walker->path.length - relative->length
                                    : arena_copy(arena, relative->bytes, relative->length),
                            run, is_named});
}

static const char *canonical(Walker *walker, const char *path)
{
    char *resolved = realpath(path, NULL);
    const char *copy =
        resolved ? arena_copy(&walker->walk->arena, resolved, strlen(resolved)) : NULL;
    free(resolved);
    return copy;
}

/* A link into a tree that is being walked, or to a parent of one, would count files twice. */
static bool overlaps_walk(const Walker *walker, const char *target)
{
    for (size_t i = 0; i < walker->trees.count; i++)
        if (path_below(target, walker->trees.items[i]) ||
            path_below(walker->trees.items[i], target))
            return true;
    return false;
}

static bool walk_directory(Walker *walker, InputRun *run);
static bool visit(Walker *walker, InputRun *run, const char *name, int type);

static bool is_first_link_to(Walker *walker, const InputRun *run, const struct stat *directory)
{
    const uintmax_t key[] = {run->number, directory->st_dev, directory->st_ino};
    bool *is_known = map_get(&walker->linked, MAP_KEY(key), sizeof *is_known);
    bool is_first = !*is_known;
    *is_known = true;
    return is_first;
}

static bool follow_link(Walker *walker, InputRun *run, const char *name)
{
    const char *target = canonical(walker, walker->path.bytes);
    struct stat status;
    unsigned number;
    /* A link to nothing is common and harmless, unless it was to a job's stats. */
    if (!target && string_starts_with(name, "stats-"))
        add_file(walker, run, name, false);
    if (!target || overlaps_walk(walker, target) || stat(target, &status) != 0)
        return true;
    if (S_ISDIR(status.st_mode) && !run_number(text_of(name), &number) &&
        !is_first_link_to(walker, run, &status))
        return true;
    VECTOR_PUSH(walker->trees, target);
    bool ok = visit(walker, run, name, (int)IFTODT(status.st_mode));
    walker->trees.count--;
    return ok;
}

static bool visit(Walker *walker, InputRun *run, const char *name, int type)
{
    const char *path = walker->path.bytes;
    struct stat status;
    if (type == DT_UNKNOWN) {
        if (lstat(path, &status) != 0)
            return FAIL(walker->error, "%s: %s", path, strerror(errno));
        type = (int)IFTODT(status.st_mode);
    }
    if (type == DT_LNK)
        return follow_link(walker, run, name);
    if (type == DT_DIR)
        return walk_directory(walker, descend(walker, run, text_of(name)));
    if (type != DT_REG)
        return true;
    if (!string_is(name, RUN_MARKER) || walker->is_beside_runs) {
        add_file(walker, run, name, false);
        return true;
    }
    RunMarker marker;
    if (!run_marker_read(path, &marker, &walker->walk->arena, walker->error))
        return false;
    if (run->is_marked)
        return FAIL(walker->error,
                    "%s: more than one repetition lies here; name their directories " RUN_PREFIX
                    "N, or give each as an INPUT with --runs",
                    path);
    run->marker = marker;
    run->is_marked = true;
    return true;
}

static bool walk_directory(Walker *walker, InputRun *run)
{
    /* Sorted, so that the same one of two links to a directory is always the one followed. */
    struct dirent **entries;
    int count = scandir(walker->path.bytes, &entries, NULL, alphasort);
    if (count < 0)
        return FAIL(walker->error, "%s: cannot read: %s", walker->path.bytes, strerror(errno));
    size_t path_length = walker->path.length;
    size_t relative_length = walker->relative.length;
    bool was_beside_runs = walker->is_beside_runs;
    bool is_collection = false;
    for (int i = 0; i < count && !run->is_directory; i++)
        is_collection |= string_is(entries[i]->d_name, COLLECTION_MARKER);
    /* A manifest stands for the files beside it. */
    bool is_job = false;
    for (int i = 0; i < count; i++)
        is_job |= string_is(entries[i]->d_name, JOB_MANIFEST);
    bool ok = true;
    size_t profile_parts = 0;
    for (int i = 0; i < count; i++) {
        const char *name = entries[i]->d_name;
        unsigned number;
        walker->is_beside_runs =
            was_beside_runs || (is_collection && !run_number(text_of(name), &number));
        bool is_part = is_job && entries[i]->d_type != DT_DIR && !string_is(name, JOB_MANIFEST);
        is_part |= swift_profile_has_part(name) && profile_parts++;
        if (ok && !is_part && !string_is(name, ".") && !string_is(name, "..")) {
            path_append(&walker->path, name);
            ok = visit(walker, run, name, entries[i]->d_type);
            buffer_truncate(&walker->path, path_length);
            buffer_truncate(&walker->relative, relative_length);
        }
        free(entries[i]);
    }
    walker->is_beside_runs = was_beside_runs;
    free(entries);
    return ok;
}

/* Descends from --root to the directory that an INPUT is, or is in. */
static InputRun *descend_from_root(Walker *walker, InputRun *run, const char *resolved,
                                   bool is_directory)
{
    const char *root = walker->inputs->root;
    const char *rest = root ? path_below(resolved, root) : NULL;
    while (rest && *rest && (is_directory || strchr(rest, '/'))) {
        Text name = {rest, strcspn(rest, "/")};
        run = descend(walker, run, name);
        rest += name.length + (rest[name.length] == '/');
    }
    return run;
}

static bool walk_input(Walker *walker, const char *path, const char *resolved)
{
    struct stat status = {0};
    if (!string_is(path, "-") && stat(path, &status) != 0)
        return FAIL(walker->error, "%s: %s", path, strerror(errno));
    buffer_truncate(&walker->path, 0);
    buffer_truncate(&walker->relative, 0);
    buffer_add_string(&walker->path, path);
    InputRun *run =
        add_run(walker, walker->inputs->are_runs ? (unsigned)walker->input + 1 : 1, false);
    InputRun *below_root = descend_from_root(walker, run, resolved, S_ISDIR(status.st_mode));
    run = walker->inputs->are_runs ? run : below_root;

    if (S_ISDIR(status.st_mode))
        return walk_directory(walker, run);
    add_file(walker, run, path_base_name(path), true);
    return true;
}

/* The parts of one build must not hold one another. */
static bool check_distinct(const Inputs *inputs, const char *const *resolved, Error *error)
{
    Map seen = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < inputs->count; i++) {
        const char **first = map_get(&seen, text_of(resolved[i]), sizeof *first);
        ok = !*first || FAIL(error, "%s is the same as %s, and would be counted twice",
                             inputs->paths[i], *first);
        *first = inputs->paths[i];
    }
    for (size_t i = 0; ok && i < inputs->count; i++) {
        for (const char *slash = resolved[i]; ok && (slash = strchr(slash + 1, '/'));) {
            const char **outer =
                map_find(&seen, (Text){resolved[i], (size_t)(slash - resolved[i])});
            ok = !outer || FAIL(error, "%s lies inside %s, and would be counted twice",
                                inputs->paths[i], *outer);
        }
    }
    map_release(&seen);
    return ok;
}

/* `stats-merge out/run-*` looks like repetitions, and is not. */
static void warn_of_summed_runs(const Inputs *inputs)
{
    const char *first = NULL;
    unsigned first_number = 0;
    for (size_t i = 0; i < inputs->count; i++) {
        const char *name = strstr(inputs->paths[i], RUN_PREFIX);
        unsigned number;
        if (!name || inputs->root || !run_number((Text){name, strcspn(name, "/")}, &number))
            continue;
        if (first && number != first_number) {
            message_print("warning: %s and %s are added up as parts of one build; for repetitions, "
                          "name their parent or use --runs",
                          first, inputs->paths[i]);
            return;
        }
        first = inputs->paths[i];
        first_number = number;
    }
}

static int file_order(const void *left, const void *right)
{
    const InputFile *a = left;
    const InputFile *b = right;
    int order = strcmp(a->path, b->path);
    return order ? order : ORDER(a->run->input, b->run->input);
}

bool walk_inputs(Walk *walk, const Inputs *inputs, Error *error)
{
    *walk = (Walk){0};
    const char **resolved = arena_alloc(&walk->arena, inputs->count * sizeof *resolved);
    Walker walker = {.walk = walk, .inputs = inputs, .error = error};
    for (size_t i = 0; i < inputs->count; i++) {
        const char *real =
            string_is(inputs->paths[i], "-") ? NULL : canonical(&walker, inputs->paths[i]);
        resolved[i] = real ? real : inputs->paths[i];
        VECTOR_PUSH(walker.trees, resolved[i]);
    }
    bool ok = true;
    for (; ok && walker.input < inputs->count; walker.input++)
        ok = walk_input(&walker, inputs->paths[walker.input], resolved[walker.input]);
    if (ok && !inputs->are_runs) {
        ok = check_distinct(inputs, resolved, error);
        warn_of_summed_runs(inputs);
    }
    VECTOR_SORT(walk->files, file_order);
    free(walker.trees.items);
    map_release(&walker.linked);
    buffer_release(&walker.path);
    buffer_release(&walker.relative);
    return ok;
}

void walk_release(Walk *walk)
{
    free(walk->files.items);
    free(walk->runs.items);
    arena_release(&walk->arena);
}
