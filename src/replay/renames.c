#include "replay/renames.h"

#include <stdlib.h>

#include "base/path.h"

static void add(Secrets *renames, Text directory, const char *name)
{
    const char *path =
        arena_format(&renames->arena, "%.*s/", (int)directory.length, directory.bytes);
    VECTOR_PUSH(renames->list, (Secret){.value = path, .placeholder = name});
}

static bool holds(Text directory, const char *path)
{
    return text_starts_with(text_of(path), "/") &&
           strncmp(path, directory.bytes, directory.length) == 0 &&
           (!path[directory.length] || path[directory.length] == '/');
}

/* The root, and each directory above it that the other side's root is not in. */
static void add_root(Secrets *renames, const char *root, const char *other)
{
    const char *name = "";
    for (Text directory = text_of(root);
         directory.length > 1 && (!*name || !holds(directory, other));
         directory = path_parent(directory)) {
        add(renames, directory, name);
        name = arena_format(&renames->arena, "%s../", name);
    }
}

static char *real_program(const Twin *twin, Arena *arena)
{
    const Manifest *manifest = twin->count ? &twin->first->manifest : NULL;
    return manifest && manifest->program && manifest->directory
               ? realpath(path_absolute(manifest->directory, manifest->program, arena), NULL)
               : NULL;
}

/* The outermost directory that has this side's compiler and not the other's. */
static void add_compiler(Secrets *renames, const Pair *pair, Side side, const char *root)
{
    char *own = real_program(&pair->twins[side], &renames->arena);
    char *other = real_program(&pair->twins[other_side(side)], &renames->arena);
    Text outermost = {0};
    for (Text directory = path_parent(text_of(own && other ? own : ""));
         directory.length && !holds(directory, other) && !holds(directory, root);
         directory = path_parent(directory))
        outermost = directory;
    /* The system's headers lie there too, and the other side reads those. */
    if (outermost.length && !text_is(outermost, "/usr"))
        add(renames, outermost, "(compiler)/");
    free(own);
    free(other);
}

void renames_add(Secrets *renames, const Plan *plan, const Pair *pair, Side side)
{
    const char *root = plan->recordings[side].root;
    add_root(renames, root, plan->recordings[other_side(side)].root);
    add_compiler(renames, pair, side, root);
}
