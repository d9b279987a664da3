#include "wrap/include_capture.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "base/parallel.h"
#include "compile/compiler.h"
#include "process/signals.h"
#include "store/includes_write.h"
#include "wrap/fingerprints.h"

typedef struct {
    const EndedCompiles *compiles;
    const char *root, *directory;
    atomic_size_t next, threads_begun;
    /* Guards all below. */
    pthread_mutex_t lock;
    Includes includes;
    Buffer name;
} Capture;

/* As the readers will name it, who see only masked paths. */
static const char *stored_path(Capture *capture, Compile *compile, const char *path)
{
    manifest_relative(&capture->name, secrets_mask(compile->secrets, path ? path : ""),
                      secrets_mask(compile->secrets, capture->root));
    return arena_format(&compile->arena, "%s", buffer_string(&capture->name));
}

static const IncludeText *add_text(Capture *capture, Compile *compile, const IncludedFile *found,
                                   const IncludeFile *file, const IncludeFile *const *files)
{
    const IncludeLine **lines = arena_alloc(&compile->arena, found->lines.count * sizeof *lines);
    for (size_t i = 0; i < found->lines.count; i++) {
        const Inclusion *line = &found->lines.items[i];
        lines[i] = includes_add_line(
            &capture->includes,
            &(IncludeLine){.from = file,
                           .to = files[line->to],
                           .spelling = secrets_mask(compile->secrets, line->spelling),
                           .number = line->number});
    }
    return includes_add_text(&capture->includes, &(IncludeText){.file = file,
                                                                .bytes = found->bytes,
                                                                .digest = found->digest,
                                                                .lines = lines,
                                                                .line_count = found->lines.count});
}

static void add_graph(Capture *capture, Compile *compile, const Manifest *manifest,
                      const Inclusions *inclusions)
{
    size_t count = inclusions->files.count;
    const IncludedFile *found = inclusions->files.items;
    const IncludeFile **files = arena_alloc(&compile->arena, count * sizeof *files);
    const IncludeText **texts = arena_alloc(&compile->arena, count * sizeof *texts);
    for (size_t i = 0; i < count; i++) {
        const char *path = stored_path(capture, compile, found[i].path);
        bool is_own = !found[i].is_system && (*path != '/' || !i);
        files[i] = includes_add_file(&capture->includes, path, is_own);
    }
    for (size_t i = 0; i < count; i++)
        texts[i] = add_text(capture, compile, &found[i], files[i], files);
    includes_add_graph(
        &capture->includes,
        &(IncludeGraph){.file = stored_path(capture, compile, manifest->file),
                        .variant = stored_path(capture, compile, manifest->variant),
                        .directory = stored_path(capture, compile, compile->directory),
                        .texts = texts,
                        .count = count});
}

/* A pipe has nothing more to give, and opening it could wait for ever. */
static bool has_read_a_stream(Compile *compile)
{
    Words paths = {0};
    bool is_found = false;
    fingerprints_list(compile, &paths);
    for (size_t i = 0; !is_found && i < paths.count; i++) {
        struct stat status;
        is_found = stat(paths.items[i], &status) == 0 && S_ISFIFO(status.st_mode);
    }
    free(paths.items);
    return is_found;
}

static void capture_one(Capture *capture, const EndedJob *ended, const char *scratch)
{
    Compile compile;
    Inclusions inclusions = {0};
    compile_from_manifest(&compile, ended->manifest, ended->place, ended->secrets);
    bool is_known = compile.role == ROLE_COMPILE && compile.compiler->list_inclusions &&
                    !has_read_a_stream(&compile) && directories_make(scratch) &&
                    compile.compiler->list_inclusions(&compile, scratch, &inclusions);
    for (size_t i = 0; is_known && i < inclusions.files.count; i++)
        is_known = !file_is_written_since(inclusions.files.items[i].path, ended->manifest->start);
    if (is_known) {
        pthread_mutex_lock(&capture->lock);
        add_graph(capture, &compile, ended->manifest, &inclusions);
        pthread_mutex_unlock(&capture->lock);
    }
    for (size_t i = 0; i < inclusions.files.count; i++)
        free(inclusions.files.items[i].lines.items);
    free(inclusions.files.items);
    compile_release(&compile);
}

static void *capture_some(void *untyped)
{
    Capture *capture = untyped;
    Buffer scratch = {0};
    buffer_format(&scratch, "%s/stats-scratch-%zu", capture->directory, capture->threads_begun++);
    for (size_t i; !signals_received() && (i = capture->next++) < capture->compiles->count;)
        capture_one(capture, &capture->compiles->items[i], scratch.bytes);
    tree_remove(scratch.bytes);
    buffer_release(&scratch);
    return NULL;
}

bool include_capture(const EndedCompiles *compiles, const char *root, const char *directory,
                     Error *error)
{
    Capture capture = {.compiles = compiles, .root = root, .directory = directory};
    pthread_mutex_init(&capture.lock, NULL);
    parallel_run(parallel_cores(), capture_some, &capture);
    bool ok = !capture.includes.graphs.count || includes_write(&capture.includes, directory, error);
    pthread_mutex_destroy(&capture.lock);
    includes_release(&capture.includes);
    buffer_release(&capture.name);
    return ok;
}
