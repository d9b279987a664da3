#include "wrap/identities.h"

#include <stdlib.h>
#include <unistd.h>

#include "base/code_file.h"
#include "base/digest.h"
#include "base/path.h"

typedef struct {
    uint64_t digest;
    intmax_t size;
    bool is_read, is_text, is_counted;
} Contents;

/* The length of the longest of the root and the directories above it that `text` begins with. */
static size_t root_prefix(const char *root, Text text)
{
    size_t longest = 0;
    for (size_t i = 1; i <= text.length && root[i - 1] && root[i - 1] == text.bytes[i - 1]; i++)
        if ((!root[i] || root[i] == '/') &&
            (i == text.length || strchr("/=:;, \n\"", text.bytes[i])))
            longest = i;
    return longest;
}

/* As digest_add_text, but the same in every checkout: a directory that holds the root stands for
 * the number of levels down to it. */
static uint64_t add_text(const Identities *identities, uint64_t digest, Text text)
{
    const char *root = identities->root;
    size_t top = *root ? 1 + strcspn(root + 1, "/") : 0;
    const char *end = text.bytes + text.length;
    for (const char *from = text.bytes, *at;
         top > 1 && (at = memmem(from, (size_t)(end - from), root, top));) {
        size_t length = root_prefix(root, (Text){at, (size_t)(end - at)});
        from = at + (length ? length : top);
        if (!length)
            continue;
        uint64_t levels = 0;
        for (const char *rest = root + length; *rest; rest++)
            levels += *rest == '/';
        digest = digest_add_text(digest, (Text){text.bytes, (size_t)(at - text.bytes)});
        digest = digest_add_number(digest, levels);
        text = (Text){from, (size_t)(end - from)};
    }
    return digest_add_text(digest, text);
}

typedef struct {
    const Identities *identities;
    uint64_t digest;
} Sections;

static void add_section(void *untyped, uintmax_t size, Text contents)
{
    Sections *sections = untyped;
    sections->digest =
        add_text(sections->identities, digest_add_number(sections->digest, size), contents);
}

static Contents *contents_of(Identities *identities, const char *path)
{
    Contents *contents = map_get(&identities->files, text_of(path), sizeof *contents);
    if (contents->is_read)
        return contents;
    Sections sections = {identities, 1};
    *contents = (Contents){.size = file_stamp(path).size, .is_read = true};
    if (code_file_visit_sections(path, add_section, &sections)) {
        contents->digest = sections.digest;
        return contents;
    }
    Arena arena = {0};
    const char *bytes = file_read(path, &arena);
    if (bytes && file_stamp(path).size == contents->size) {
        contents->digest = add_text(identities, 1, (Text){bytes, (size_t)contents->size});
        contents->is_text = strlen(bytes) == (size_t)contents->size;
    }
    arena_release(&arena);
    return contents;
}

/* A sum of these does not depend on their order. */
static uint64_t digest_of_file(Identities *identities, const char *path)
{
    return add_text(identities, contents_of(identities, path)->digest, text_of(path));
}

static uint64_t digest_of_directory(Identities *identities, Compile *compile, const char *path)
{
    const char *patterns = compile->compiler->interface_files;
    Contents *all =
        map_get(&identities->files, text_of(arena_format(&compile->arena, "%s%s", path, patterns)),
                sizeof *all);
    Words files = {0};
    if (!all->is_read)
        directory_list(path, patterns, &files, &compile->arena);
    all->is_read = true;
    for (size_t i = 0; i < files.count; i++)
        all->digest += digest_of_file(identities, files.items[i]);
    free(files.items);
    return all->digest;
}

/* The deepest directory that holds both the root and the source. */
static const char *project_of(const Identities *identities, Compile *compile)
{
    const char *source = compile->sources.count ? compile->sources.items[0] : "";
    size_t length = root_prefix(identities->root, text_of(source));
    return length ? arena_copy(&compile->arena, source, length) : identities->root;
}

/* Such as the modules of a crate, or the files of a unity build. */
static bool is_source(const Compile *compile, const char *path)
{
    const char *ending = compile->sources.count ? strrchr(compile->sources.items[0], '.') : NULL;
    return words_have(&compile->sources, path) || (ending && string_ends_with(path, ending));
}

/* The compiler, its interpreter, a plugin or a preprocessor. */
static bool is_tool(Compile *compile, const char *path, const Contents *contents)
{
    if (string_is(path, compile_path(compile, compile->program)))
        return true;
    return !contents->is_text && compile->role == ROLE_COMPILE && !compile->links_too &&
           !words_have(&compile->objects, path) &&
           (word_matches(path, "*.so *.so.*") || access(path, X_OK) == 0);
}

/* Compiled inputs follow from the sources and flags of other jobs, so they go with the outputs. */
static void add_input(Identities *identities, Compile *compile, const char *path,
                      const char *project, Identity *identity)
{
    if (string_ends_with(path, "/")) {
        identity->parts[IDENTITY_OUTPUTS] += digest_of_directory(identities, compile, path);
        return;
    }
    Contents *contents = contents_of(identities, path);
    uint64_t digest = digest_of_file(identities, path);
    bool is_part_of_compiler = is_tool(compile, path, contents);
    bool is_written_by_people =
        !is_part_of_compiler && contents->is_text && string_order(path, compile->input_for_replay);
    identity->parts[is_part_of_compiler    ? IDENTITY_COMPILER
                    : is_written_by_people ? IDENTITY_INPUTS
                                           : IDENTITY_OUTPUTS] += digest;
    /* A script may read anything, and a pipe gives nothing to digest. */
    if ((is_part_of_compiler && contents->is_text) ||
        (!contents->digest && access(path, F_OK) == 0))
        identity->is_whole = false;
    if (is_source(compile, path))
        identity->parts[IDENTITY_SOURCES] += digest;
    if (is_written_by_people && !contents->is_counted && path_below(path, project)) {
        contents->is_counted = true;
        identities->source_bytes += contents->size;
    }
}

/* A secret stays out of it, since a digest could be guessed at. */
static uint64_t digest_of_command(const Identities *identities, const Compile *compile,
                                  const Manifest *manifest)
{
    const Words *lists[] = {&manifest->interpreter, &manifest->arguments, &manifest->environment};
    uint64_t sum = add_text(identities, 1, text_of(compile->directory));
    for (size_t list = 0; list < COUNT_OF(lists); list++) {
        for (size_t i = 0; i < lists[list]->count; i++) {
            Text word = text_of(secrets_mask(compile->secrets, lists[list]->items[i]));
            sum += add_text(identities, lists[list] == &manifest->environment ? 1 : sum, word);
        }
    }
    return sum;
}

/* Outputs that differ show what the inputs cannot, such as __DATE__ or __has_include. */
Identity identities_find(Identities *identities, Temporaries *temporaries, Compile *compile,
                         const Manifest *manifest)
{
    Identity identity = {.is_known = true,
                         .is_whole = compile->knows_all_inputs && !manifest->is_temporary};
    const char *project = project_of(identities, compile);
    identity.parts[IDENTITY_COMPILER] =
        digest_add_text(1, text_of(compile->version ? compile->version : ""));
    identity.parts[IDENTITY_COMMAND] = digest_of_command(identities, compile, manifest);
    for (size_t i = 0; i < compile->inputs.count; i++) {
        const char *input = compile->inputs.items[i];
        if (words_have(&compile->outputs, input) ||
            (manifest->is_temporary && access(input, F_OK) != 0))
            continue;
        add_input(identities, compile, input, project, &identity);
        identity.is_whole &= !file_is_written_since(input, manifest->start) ||
                             string_order(input, compile->input_for_replay) == 0;
    }
    for (size_t i = 0; i < manifest->products.count; i++) {
        const char *path = temporaries_find(temporaries, &manifest->products.items[i]);
        identity.parts[IDENTITY_OUTPUTS] += path ? contents_of(identities, path)->digest : 0;
        identity.is_whole &= path != NULL;
    }
    return identity;
}

void identities_release(Identities *identities)
{
    map_release(&identities->files);
}
