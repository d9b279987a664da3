#include "wrap/code_size.h"

#include <stdlib.h>

#include "base/code_file.h"
#include "base/path.h"

/* A job that takes objects in. */
typedef struct {
    CodeSize *sizes;
    const char *output;
    /* The names that its output defines, read when first needed. */
    Map symbols;
    bool is_read, has_symbols;
    Arena arena;
} Link;

/* ar is no job, so a member is known by its name and size. */
static Text member_key(const char *path, intmax_t size, Arena *arena)
{
    return text_of(arena_format(arena, "%jd %s", size, path_base_name(path)));
}

/* A linker takes only the members that it needs. The rest are delivered in the library. */
static void take_member(void *untyped, const char *name, intmax_t size, const Words *defined)
{
    Link *link = untyped;
    if (!link->is_read)
        link->has_symbols = link->output && code_file_list_symbols(link->output, &link->symbols);
    link->is_read = true;
    bool is_taken = !link->has_symbols || !defined->count;
    for (size_t i = 0; !is_taken && i < defined->count; i++)
        is_taken = map_find(&link->symbols, text_of(defined->items[i]));
    if (is_taken)
        map_get(&link->sizes->members, member_key(name, size, &link->arena), 1);
}

static void take_path(CodeSize *sizes, const char *path)
{
    if (map_find(&sizes->paths, text_of(path)))
        return;
    map_get(&sizes->paths, text_of(path), 1);
    const Words *needed = map_find(&sizes->needs, text_of(path));
    for (size_t i = 0; needed && i < needed->count; i++)
        take_path(sizes, needed->items[i]);
}

static void add_need(CodeSize *sizes, const char *library, const char *needed, Arena *arena)
{
    Words *list = map_get(&sizes->needs, text_of(library), sizeof *list);
    if (!list->count)
        VECTOR_PUSH(sizes->lists, list);
    VECTOR_PUSH(*list, arena_copy(arena, needed, strlen(needed)));
    if (map_find(&sizes->paths, text_of(library)))
        take_path(sizes, needed);
}

static void take_inputs(Link *link, Compile *compile, const Product *product, Arena *arena)
{
    for (size_t i = 0; i < compile->objects.count; i++) {
        const char *input = compile->objects.items[i];
        const char *library = compile->compiler->refers_to
                                  ? compile->compiler->refers_to(compile, product->path, input)
                                  : NULL;
        if (library)
            add_need(link->sizes, product->path, library, arena);
        else if (!word_matches(path_base_name(input), "*.so *.so.*"))
            take_path(link->sizes, input);
    }
    /* These also have what -l and -Wl name. */
    for (size_t i = 0; i < compile->inputs.count; i++) {
        const char *input = compile->inputs.items[i];
        if (string_ends_with(input, ".a"))
            code_file_visit_members(input, take_member, link);
        if (word_matches(input, "*.[ao]") && !string_is(input, product->path))
            take_path(link->sizes, input);
    }
}

void code_size_add(CodeSize *sizes, Temporaries *temporaries, Compile *compile,
                   const Manifest *manifest)
{
    for (size_t i = 0; i < manifest->products.count; i++) {
        const Product *product = &manifest->products.items[i];
        if (product->loaded < 0)
            continue;
        Link link = {.sizes = sizes, .output = temporaries_find(temporaries, product)};
        take_inputs(&link, compile, product, &temporaries->arena);
        if (link.output) {
            int64_t *start = map_get(&sizes->last_starts, text_of(link.output), sizeof *start);
            *start = manifest->start > *start ? manifest->start : *start;
        }
        map_release(&link.symbols);
        arena_release(&link.arena);
    }
}

static bool is_linked_in(const CodeSize *sizes, const char *path, intmax_t size, Arena *arena)
{
    return map_find(&sizes->paths, text_of(path)) ||
           map_find(&sizes->members, member_key(path, size, arena));
}

/* One that is gone was moved or archived, unless its source was temporary too, as a probe's is. */
static bool is_delivered(CodeSize *sizes, Temporaries *temporaries, const Manifest *manifest,
                         const Product *product)
{
    Arena *arena = &temporaries->arena;
    const char *path = temporaries_find(temporaries, product);
    if (is_linked_in(sizes, product->path, product->size, arena))
        return false;
    if (!path)
        return !manifest->is_temporary;
    const int64_t *last_start = map_find(&sizes->last_starts, text_of(path));
    return !is_linked_in(sizes, path, product->size, arena) &&
           (!last_start || *last_start == manifest->start);
}

static void add_symbols(CodeSize *sizes, Temporaries *temporaries, const EndedJob *job,
                        const Product *product)
{
    const char *path = temporaries_find(temporaries, product);
    const char *copy = arena_format(&temporaries->arena, "%s/" JOB_OUTPUT, job->place);
    Buffer name = {0};
    manifest_relative(&name, path ? path : job->manifest->file, temporaries->root);
    DeliveredFile file = {path                    ? path
                          : file_is_regular(copy) ? copy
                                                  : NULL,
                          buffer_string(&name), (uintmax_t)product->loaded};
    delivered_add(&sizes->delivered, &file, job->secrets);
    buffer_release(&name);
}

Amount code_size_of(CodeSize *sizes, Temporaries *temporaries, const EndedJob *job)
{
    const Manifest *manifest = job->manifest;
    Amount total = AMOUNT_ABSENT;
    for (size_t i = 0; i < manifest->products.count; i++) {
        const Product *product = &manifest->products.items[i];
        if (product->loaded < 0)
            continue;
        bool counts = product->loaded && is_delivered(sizes, temporaries, manifest, product);
        total = merge_values(MERGE_SUM, total, counts ? product->loaded * AMOUNT_ONE : 0);
        if (counts)
            add_symbols(sizes, temporaries, job, product);
    }
    return total;
}

void code_size_release(CodeSize *sizes)
{
    for (size_t i = 0; i < sizes->lists.count; i++)
        free(sizes->lists.items[i]->items);
    free(sizes->lists.items);
    map_release(&sizes->paths);
    map_release(&sizes->members);
    map_release(&sizes->last_starts);
    map_release(&sizes->needs);
    delivered_release(&sizes->delivered);
}
