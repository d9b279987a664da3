#include "load/walk.h"

#include <errno.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "base/map.h"
#include "base/path.h"
#include "load/formats.h"
#include "model/stored.h"

typedef struct {
    Walk *walk;
    const Inputs *inputs;
    size_t input;
    Bundle *bundle; /* NULL on the disk */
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

/* The file at the walker's path. */
static InputFile describe_file(Walker *walker, InputRun *run, const DirectoryEntry *entry)
{
    Arena *arena = &walker->walk->arena;
    const Buffer *relative = &walker->relative;
    size_t length = walker->path.length - (entry->suffix ? strlen(entry->suffix) : 0);
    InputFile file = {.run = run, .bundle = walker->bundle};
    file.path = arena_copy(arena, walker->path.bytes, length);
    if (entry->suffix)
        file.compressed_path = arena_copy(arena, walker->path.bytes, walker->path.length);
    path_append(&walker->relative, entry->name);
    bool is_tail = length >= relative->length &&
                   string_is(file.path + length - relative->length, relative->bytes);
    file.relative = is_tail ? file.path + length - relative->length
                            : arena_copy(arena, relative->bytes, relative->length);
    return file;
}

static void add_file(Walker *walker, InputFile file)
{
    Walk *walk = walker->walk;
    VECTOR_PUSH(walk->files, file);
    if (walk->tally)
        atomic_store_explicit(walk->tally, walk->files.count, memory_order_relaxed);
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
static bool visit(Walker *walker, InputRun *run, const DirectoryEntry *entry);

static bool is_first_link_to(Walker *walker, const InputRun *run, const struct stat *directory)
{
    const uintmax_t key[] = {run->number, directory->st_dev, directory->st_ino};
    bool *is_known = map_get(&walker->linked, MAP_KEY(key), sizeof *is_known);
    bool is_first = !*is_known;
    *is_known = true;
    return is_first;
}

/* A link to nothing is common and harmless, unless it was to a job's stats. With a cause, it leads
 * to something that is out of reach. */
static bool pass_over_link(Walker *walker, InputRun *run, const DirectoryEntry *entry,
                           const char *cause)
{
    Walk *walk = walker->walk;
    if (string_starts_with(entry->name, "stats-"))
        add_file(walker, describe_file(walker, run, entry));
    else if (cause)
        VECTOR_PUSH(walk->warnings,
                    arena_format(&walk->arena, "%s: passed over: %s", walker->path.bytes, cause));
    return true;
}

/* Whatever a link can reach in an archive is walked anyway. */
static bool follow_link_in_bundle(Walker *walker, InputRun *run, const DirectoryEntry *entry)
{
    const Member *file;
    return members_follow(bundle_members(walker->bundle),
                          bundle_inner_path(walker->bundle, walker->path.bytes),
                          &file) != DT_UNKNOWN ||
           pass_over_link(walker, run, entry, "it is a link to something that the archive lacks");
}

static bool follow_link(Walker *walker, InputRun *run, const DirectoryEntry *entry)
{
    const char *target = canonical(walker, walker->path.bytes);
    struct stat status;
    unsigned number;
    if (!target)
        return pass_over_link(walker, run, entry,
                              errno == EACCES || errno == ENAMETOOLONG ? strerror(errno) : NULL);
    if (overlaps_walk(walker, target) || stat(target, &status) != 0)
        return true;
    if (S_ISDIR(status.st_mode) && !run_number(text_of(entry->name), &number) &&
        !is_first_link_to(walker, run, &status))
        return true;
    VECTOR_PUSH(walker->trees, target);
    bool ok = visit(walker, run,
                    &(DirectoryEntry){entry->name, entry->suffix, (int)IFTODT(status.st_mode)});
    walker->trees.count--;
    return ok;
}

static bool mark_run(Walker *walker, const InputFile *file)
{
    RunMarker marker;
    Source source = {0};
    bool ok = input_file_open(file, &source, 1, walker->error) &&
              run_marker_read_source(&source, &marker, &walker->walk->arena, walker->error);
    source_release(&source);
    if (!ok)
        return false;
    if (file->run->is_marked)
        return FAIL(walker->error,
                    "%s: more than one repetition lies here; name their directories " RUN_PREFIX
                    "N, or give each as an INPUT with --runs",
                    walker->path.bytes);
    file->run->marker = marker;
    file->run->is_marked = true;
    return true;
}

static bool visit(Walker *walker, InputRun *run, const DirectoryEntry *entry)
{
    if (entry->type == DT_LNK)
        return (walker->bundle ? follow_link_in_bundle : follow_link)(walker, run, entry);
    if (entry->type == DT_DIR)
        return walk_directory(walker, descend(walker, run, text_of(entry->name)));
    bool is_marker = string_is(entry->name, RUN_MARKER) && !walker->is_beside_runs;
    /* Opening a FIFO would wait for ever. Without these two, work would be lost in silence. */
    if (entry->type != DT_REG)
        return (!is_marker && !string_is(entry->name, JOB_MANIFEST)) ||
               FAIL(walker->error, "%s: not a regular file", walker->path.bytes);
    InputFile file = describe_file(walker, run, entry);
    if (is_marker)
        return mark_run(walker, &file);
    add_file(walker, file);
    return true;
}

/* In order of name, so that the same one of two links to a directory is always the one followed. */
static bool walk_entries(Walker *walker, InputRun *run, const Listing *listing)
{
    size_t path_length = walker->path.length;
    size_t relative_length = walker->relative.length;
    bool was_beside_runs = walker->is_beside_runs;
    bool is_collection = !run->is_directory && listing_find(listing, COLLECTION_MARKER);
    /* A manifest stands for the files beside it. */
    const DirectoryEntry *manifest = listing_find(listing, JOB_MANIFEST);
    bool ok = true;
    size_t parts = 0;
    for (size_t i = 0; ok && i < listing->entries.count; i++) {
        const DirectoryEntry *entry = &listing->entries.items[i];
        unsigned number;
        walker->is_beside_runs =
            was_beside_runs || (is_collection && !run_number(text_of(entry->name), &number));
        bool may_be_file = entry->type == DT_REG || entry->type == DT_LNK;
        if ((manifest && entry != manifest && entry->type != DT_DIR) ||
            (may_be_file && format_with_part(entry->name) && parts++))
            continue;
        path_append(&walker->path, entry->name);
        if (entry->suffix)
            buffer_add_string(&walker->path, entry->suffix);
        ok = visit(walker, run, entry);
        buffer_truncate(&walker->path, path_length);
        buffer_truncate(&walker->relative, relative_length);
    }
    walker->is_beside_runs = was_beside_runs;
    return ok;
}

static bool walk_directory(Walker *walker, InputRun *run)
{
    Listing listing;
    bool ok = input_directory_read(walker->bundle, walker->path.bytes, &listing, walker->error) &&
              walk_entries(walker, run, &listing);
    listing_release(&listing);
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
    if (walker->inputs->root && path_below(resolved, walker->inputs->root))
        walker->walk->ways[walker->input] =
            arena_format(&walker->walk->arena, "%s", buffer_string(&walker->relative));
    InputFile file = describe_file(walker, run, &(DirectoryEntry){.name = path_base_name(path)});
    file.is_named = true;
    add_file(walker, file);
    return true;
}

static int file_order(const void *left, const void *right)
{
    const InputFile *a = left;
    const InputFile *b = right;
    int order = strcmp(a->path, b->path);
    return order ? order : ORDER(a->run->input, b->run->input);
}

/* They are in order already, unless one name begins with that of a directory beside it. */
static void sort_files(Walk *walk, size_t first)
{
    InputFile *files = walk->files.items;
    for (size_t i = first + 1; i < walk->files.count; i++) {
        if (file_order(&files[i - 1], &files[i]) > 0) {
            qsort(files + first, walk->files.count - first, sizeof *files, file_order);
            return;
        }
    }
}

static void walker_release(Walker *walker)
{
    free(walker->trees.items);
    map_release(&walker->linked);
    buffer_release(&walker->path);
    buffer_release(&walker->relative);
}

bool walk_inputs_counting(Walk *walk, const Inputs *inputs, atomic_size_t *tally, Error *error)
{
    *walk = (Walk){.tally = tally};
    walk->ways = arena_alloc(&walk->arena, inputs->count * sizeof *walk->ways);
    const char **resolved = arena_alloc(&walk->arena, inputs->count * sizeof *resolved);
    Walker walker = {.walk = walk, .inputs = inputs, .error = error};
    for (size_t i = 0; i < inputs->count; i++) {
        const char *real =
            string_is(inputs->paths[i], "-") ? NULL : canonical(&walker, inputs->paths[i]);
        resolved[i] = real ? real : inputs->paths[i];
        VECTOR_PUSH(walker.trees, resolved[i]);
    }
    bool ok = inputs_check(inputs, resolved, error);
    for (; ok && walker.input < inputs->count; walker.input++)
        ok = walk_input(&walker, inputs->paths[walker.input], resolved[walker.input]);
    sort_files(walk, 0);
    walker_release(&walker);
    return ok;
}

bool walk_inputs(Walk *walk, const Inputs *inputs, Error *error)
{
    return walk_inputs_counting(walk, inputs, NULL, error);
}

bool walk_bundle(Walk *walk, const Inputs *inputs, size_t file, Bundle *bundle, Error *error)
{
    InputFile named = walk->files.items[file];
    Walker walker = {.walk = walk,
                     .inputs = inputs,
                     .input = named.run->input,
                     .bundle = bundle,
                     .error = error};
    const char **way = &walk->ways[walker.input];
    Text stem = input_stem(named.path);
    buffer_add_string(&walker.relative, *way ? *way : "");
    /* Below the root, it is the directory that has its name. One within it is the same. */
    if (*way && !named.bundle) {
        InputRun *below_root = descend(&walker, named.run, stem);
        named.run = inputs->are_runs ? named.run : below_root;
        *way = arena_format(&walk->arena, "%s", walker.relative.bytes);
    }
    buffer_add_string(&walker.path, bundle_name(bundle));
    input_enter_bundle(bundle, stem, inputs->are_runs, &walker.path);
    size_t first = walk->files.count;
    bool ok = walk_directory(&walker, named.run);
    sort_files(walk, first);
    walker_release(&walker);
    return ok;
}

void walk_name_again(Walk *walk, size_t file)
{
    InputFile found = walk->files.items[file];
    const char *path = input_file_name(&found);
    const char *way = walk->ways[found.run->input];
    const char *relative = way && *way
                               ? arena_format(&walk->arena, "%s/%s", way, path_base_name(path))
                               : path_base_name(path);
    add_file(&(Walker){.walk = walk}, (InputFile){.path = path,
                                                  .relative = relative,
                                                  .run = found.run,
                                                  .is_named = true,
                                                  .bundle = found.bundle});
}

void walk_release(Walk *walk)
{
    free(walk->files.items);
    free(walk->runs.items);
    free(walk->warnings.items);
    arena_release(&walk->arena);
}
