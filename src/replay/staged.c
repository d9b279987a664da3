#include "replay/staged.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "base/code_digest.h"
#include "base/path.h"
#include "launch/first_error.h"
#include "preload/guest.h"
#include "process/installed.h"

static const char *overlay_name(FileStamp stamp, Arena *arena)
{
    return arena_format(arena, OVERLAY_NAME, stamp.device, stamp.inode);
}

/* It keeps the file's date, for __TIMESTAMP__. */
bool overlay_add(const char *overlay, const char *path, Text contents, Error *error)
{
    Arena arena = {0};
    FileStamp stamp = file_stamp(path);
    const char *copy = arena_format(&arena, "%s/%s", overlay, overlay_name(stamp, &arena));
    struct timespec written = {(time_t)(stamp.written / AMOUNT_ONE),
                               (long)(stamp.written % AMOUNT_ONE)};
    bool ok = (file_write(copy, contents) &&
               utimensat(AT_FDCWD, copy, (struct timespec[]){written, written}, 0) == 0) ||
              FAIL(error, "%s: cannot write: %s", copy, strerror(errno));
    arena_release(&arena);
    return ok;
}

static Rerun rerun_of(const Staged *staged, Arena *arena)
{
    return (Rerun){.place = arena_format(arena, "%s/place", staged->directory),
                   .scratch = arena_format(arena, "%s/scratch", staged->directory)};
}

static const char *list_of_reads(const Staged *staged, Arena *arena)
{
    return arena_format(arena, "%s/reads", rerun_of(staged, arena).place);
}

static void add_header(Compile *compile, const Alteration *alteration)
{
    Precompiling how = {0};
    compile->compiler->trial->precompile(compile, alteration->header, &how);
    if (alteration->makes_header) {
        compile->arguments.count = 0;
        words_add_all(&compile->arguments, (const char *const *)words_terminated(&how.common));
    }
    compile_append(compile, (const char *const *)words_terminated(
                                alteration->makes_header ? &how.making : &how.using));
    compile_parse(compile);
    precompiling_release(&how);
}

/* Both sides of a pair get an overlay, so that they pay alike for it. */
static void alter(const Staged *staged, Compile *compile)
{
    const Alteration *alteration = &staged->attempt->alteration;
    Arena *arena = &compile->arena;
    recorded_compile(&staged->recorded, compile);
    if (alteration->header)
        add_header(compile, alteration);
    environment_ask_guest(&compile->environment, GUEST_OVERLAY,
                          alteration->overlay ? alteration->overlay : staged->directory, arena);
    if (!staged->attempt->is_comparable)
        return;
    environment_ask_guest(&compile->environment, GUEST_READS, list_of_reads(staged, arena), arena);
    compile->compiler->trial->make_comparable(compile);
    compile_parse(compile);
}

static void read_log(const Staged *staged, Words *lines, Arena *arena)
{
    const char *log =
        file_read(arena_format(arena, "%s/" RERUN_LOG, rerun_of(staged, arena).scratch), arena);
    words_split_at(lines, log ? secrets_mask(staged->recorded.secrets, log) : "", '\n', arena);
}

bool staged_run(const Recorded *recorded, Amount *cpu, Error *error)
{
    const Staged *staged = (const Staged *)recorded;
    Manifest manifest = recorded_for_round(recorded);
    Compile compile;
    alter(staged, &compile);
    Rerun how = rerun_of(staged, &compile.arena);
    bool ok = rerun_compile(&compile, &how, &manifest, error);
    Words lines = {0};
    FirstError first = {0};
    if (!ok)
        read_log(staged, &lines, &compile.arena);
    for (size_t i = 0; i < lines.count; i++)
        first_error_take_line(&first, lines.items[i]);
    if (first.text.length)
        error_format(error, "%s", first.text.bytes);
    *cpu = manifest.metrics[JOB_METRIC_CPU];
    first_error_release(&first);
    free(lines.items);
    compile_release(&compile);
    return ok;
}

static void inspect_reads(const Staged *staged, Compile *compile)
{
    Arena *arena = &compile->arena;
    const char *list = file_read(list_of_reads(staged, arena), arena);
    Words lines = {0};
    Map files = {0};
    words_split_at(&lines, list ? list : "", '\n', arena);
    for (size_t i = 0; i < lines.count; i++) {
        Text name = {lines.items[i], strcspn(lines.items[i], " ")};
        if (!map_find(&files, name))
            staged->attempt->inspection.bytes_read += strtoimax(name.bytes + name.length, NULL, 10);
        map_get(&files, name, 1);
    }
    staged->attempt->inspection.is_unseen =
        !map_find(&files, text_of(overlay_name(file_stamp(compile->sources.items[0]), arena)));
    map_release(&files);
    free(lines.items);
}

static const char *list_warnings(const Staged *staged, Arena *scratch, Arena *arena)
{
    Words lines = {0};
    Buffer warnings = {0};
    read_log(staged, &lines, scratch);
    for (size_t i = 0; i < lines.count; i++)
        if (*lines.items[i] != ' ' && strstr(lines.items[i], "warning: "))
            buffer_format(&warnings, "%s\n", lines.items[i]);
    const char *copy = arena_format(arena, "%s", buffer_string(&warnings));
    buffer_release(&warnings);
    free(lines.items);
    return copy;
}

/* Where a redirected compile wrote its output; NULL if it has none. */
static const char *output_of(const Staged *staged, Compile *compile)
{
    compile_redirect(compile, rerun_of(staged, &compile->arena).scratch);
    compile_parse(compile);
    return compile->outputs.count ? compile->outputs.items[0] : NULL;
}

static bool inspect(const Staged *staged, Compile *compile, Arena *arena, Error *error)
{
    Inspection *inspection = &staged->attempt->inspection;
    const char *output = output_of(staged, compile);
    Text object = text_of("");
    if (output)
        object = (Text){file_read(output, &compile->arena), (size_t)file_stamp(output).size};
    if (!object.bytes)
        return FAIL(error, "%s: cannot read: %s", output, strerror(errno));
    *inspection = (Inspection){.has_initialiser = compile->compiler->trial->has_initialiser(object),
                               .warnings = list_warnings(staged, &compile->arena, arena)};
    inspection->code = code_digest(object);
    inspect_reads(staged, compile);
    return true;
}

bool staged_finish(const Staged *staged, Arena *arena, Error *error)
{
    const Attempt *attempt = staged->attempt;
    if (attempt->failure || !(attempt->is_comparable || attempt->alteration.makes_header))
        return true;
    Compile compile;
    alter(staged, &compile);
    const char *wanted = compile.outputs.count ? compile.outputs.items[0] : "";
    bool ok = !attempt->alteration.makes_header
                  ? inspect(staged, &compile, arena, error)
                  : rename(output_of(staged, &compile), wanted) == 0 ||
                        FAIL(error, "%s: cannot write: %s", wanted, strerror(errno));
    compile_release(&compile);
    return ok;
}
