#include "replay/toolchain.h"

#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/digest.h"
#include "preload/guest.h"
#include "process/child.h"
#include "process/signals.h"
#include "replay/rerun.h"
#include "replay/system.h"

enum { BLOCK_SIZE = 64 * 1024, FEW_PAGES = 256, CHECK_MILLISECONDS = 5 };

/* One program, for compiling or for linking, on one side. */
typedef struct {
    bool is_surveyed, hosts_guest;
    /* The file of it that changed last, and when, in microseconds. */
    const char *newest;
    int64_t changed;
    /* Those that it runs code from. */
    Words files;
    uint64_t digest;
} Program;

typedef struct {
    bool is_used[SIDE_COUNT];
} Usage;

typedef struct {
    Toolchains *toolchains;
    const char *scratch;
    Amount deadline;
    Map usages; /* by path */
    Words paths;
    VECTOR(Program *) programs;
} Survey;

static void program_key(const Recorded *recorded, Side side, Buffer *key)
{
    buffer_format(key, "%d %d %s", side, recorded->manifest.is_link, recorded->manifest.program);
}

/* A line of /proc/PID/maps ends in the path, and has no slash before it. */
static void note_mapping(Survey *survey, Program *program, Side side, const char *line)
{
    const char *path = strchr(line, '/');
    struct stat status;
    if (!path || string_starts_with(path, survey->scratch) || stat(path, &status) != 0 ||
        !S_ISREG(status.st_mode))
        return;
    Usage *usage = map_get(&survey->usages, text_of(path), sizeof *usage);
    if (!usage->is_used[OLD] && !usage->is_used[NEW])
        VECTOR_PUSH(survey->paths, path);
    usage->is_used[side] = true;
    if ((line != path && !strstr(line, " r-xp ")) || string_ends_with(path, "/" GUEST_LIBRARY) ||
        words_have(&program->files, path))
        return;
    VECTOR_PUSH(program->files, path);
    /* A package manager keeps the dates that files were made with. */
    int64_t changed =
        (int64_t)(status.st_mtime > status.st_ctime ? status.st_mtime : status.st_ctime) * 1000000;
    if (changed > program->changed) {
        program->changed = changed;
        program->newest = path;
    }
}

/* A compile that fails has mapped its compiler all the same, and the rounds will report it. */
static void try_out(const Survey *survey, const Recorded *recorded, const Rerun *how)
{
    pid_t runner = system_fork_group();
    if (runner < 0)
        return;
    if (!runner) {
        Amount cpu;
        Error error;
        _exit(!rerun(recorded, how, &cpu, &error));
    }
    while (!child_has_ended(runner) && !signals_received() &&
           (!survey->deadline || clock_now() < survey->deadline))
        poll(NULL, 0, CHECK_MILLISECONDS);
    system_end_group(runner);
}

static void survey_program(Survey *survey, Program *program, const Recorded *recorded, Side side)
{
    Arena *arena = &survey->toolchains->arena;
    Rerun how = {.place = arena_format(arena, "%s/survey-stats", survey->scratch),
                 .scratch = arena_format(arena, "%s/survey", survey->scratch)};
    how.maps = arena_format(arena, "%s/maps", how.place);
    try_out(survey, recorded, &how);
    const char *maps = file_read(how.maps, arena);
    Words lines = {0};
    words_split_at(&lines, maps ? maps : "", '\n', arena);
    const Manifest *manifest = &recorded->manifest;
    char *resolved = realpath(manifest->interpreter.count
                                  ? manifest->interpreter.items[0]
                                  : path_absolute(manifest->directory, manifest->program, arena),
                              NULL);
    /* A static compiler may start a dynamic assembler. A script is never mapped itself. */
    const char *text =
        resolved && maps && !strstr(maps, resolved) ? file_read(resolved, arena) : NULL;
    program->hosts_guest = maps && (!text || *text == '#');
    program->is_surveyed = true;
    for (size_t i = 0; i < lines.count; i++)
        note_mapping(survey, program, side, lines.items[i]);
    if (resolved)
        note_mapping(survey, program, side, arena_format(arena, "%s", resolved));
    tree_remove(how.place);
    tree_remove(how.scratch);
    free(resolved);
    free(lines.items);
}

static Program *program_of(Survey *survey, const Recorded *recorded, Side side)
{
    Buffer key = {0};
    program_key(recorded, side, &key);
    Program *program = map_get(&survey->toolchains->programs, buffer_text(&key), sizeof *program);
    buffer_release(&key);
    if (!program->is_surveyed) {
        survey_program(survey, program, recorded, side);
        VECTOR_PUSH(survey->programs, program);
    }
    return program;
}

/* A digest of the paths of its files, or of their bytes. */
static uint64_t signature_of(const Program *program, Fingerprints *fingerprints)
{
    uint64_t sum = 0;
    for (size_t i = 0; i < program->files.count; i++)
        sum += fingerprints ? fingerprints_digest_file(fingerprints, program->files.items[i])
                            : digest_add_text(1, text_of(program->files.items[i]));
    return sum;
}

/* An identity has only the program that the build ran, and that may lead to other code. */
static void compare_programs(Plan *plan, Pair *pair, Program *const programs[SIDE_COUNT])
{
    if (!programs[OLD] || !programs[NEW] ||
        signature_of(programs[OLD], NULL) == signature_of(programs[NEW], NULL))
        return;
    pair->is_identical = false;
    for (Side side = OLD; side < SIDE_COUNT; side++) {
        Program *program = programs[side];
        program->digest =
            program->digest ? program->digest : signature_of(program, &plan->fingerprints);
        for (Recorded *job = pair->twins[side].first;
             job < pair->twins[side].first + pair->twins[side].count; job++) {
            job->identity.parts[IDENTITY_COMPILER] += program->digest;
            job->identity.is_whole = false;
            if (job->identity.is_known)
                job->manifest.settings[SETTING_IDENTITY] =
                    identity_format(&job->identity, &plan->arena);
        }
    }
}

/* An identical link is not tried out, since even the cheapest may take minutes. */
static void survey_pair(Survey *survey, Plan *plan, Pair *pair)
{
    Program *programs[SIDE_COUNT] = {0};
    for (Side side = OLD; side < SIDE_COUNT; side++) {
        for (size_t i = 0; !pair->left_out && !signals_received() && i < pair->twins[side].count;
             i++) {
            const Recorded *recorded = &pair->twins[side].first[i];
            if (pair->is_identical && recorded->manifest.is_link)
                return;
            programs[side] = program_of(survey, recorded, side);
            if (programs[side]->changed > recorded->manifest.start)
                plan_leave_out(plan, pair, side,
                               arena_format(&plan->arena,
                                            "the compiler's %s has changed since it was collected",
                                            programs[side]->newest));
        }
    }
    compare_programs(plan, pair, programs);
}

void toolchains_survey(Toolchains *toolchains, Plan *plan, const char *scratch, Amount deadline)
{
    Survey survey = {.toolchains = toolchains, .scratch = scratch, .deadline = deadline};
    for (size_t i = plan->pairs.count; i--;)
        survey_pair(&survey, plan, &plan->pairs.items[i]);
    for (size_t i = 0; i < survey.programs.count; i++)
        free(survey.programs.items[i]->files.items);
    free(survey.programs.items);
    for (size_t i = 0; i < survey.paths.count; i++) {
        const Usage *usage = map_get(&survey.usages, text_of(survey.paths.items[i]), sizeof *usage);
        if (usage->is_used[OLD] != usage->is_used[NEW])
            VECTOR_PUSH(toolchains->files, survey.paths.items[i]);
    }
    map_release(&survey.usages);
    free(survey.paths.items);
}

bool toolchains_host_guest(const Toolchains *toolchains, const Recorded *recorded)
{
    bool hosts_guest = false;
    for (Side side = OLD; side < SIDE_COUNT; side++) {
        Buffer key = {0};
        program_key(recorded, side, &key);
        const Program *program = map_find(&toolchains->programs, buffer_text(&key));
        hosts_guest |= program && program->hosts_guest;
        buffer_release(&key);
    }
    return hosts_guest;
}

#ifdef __linux__
/* The kernel keeps the pages that some process has mapped. */
static bool is_mostly_dropped(int file)
{
    struct stat status;
    size_t size = fstat(file, &status) == 0 ? (size_t)status.st_size : 0;
    size_t pages = size / (size_t)getpagesize();
    void *mapped = pages ? mmap(NULL, size, PROT_READ, MAP_SHARED, file, 0) : MAP_FAILED;
    if (mapped == MAP_FAILED)
        return true;
    unsigned char *states = memory_zeroed(pages + 1, 1);
    size_t kept = 0;
    /* Of a file that we may not write, it says that every page is there. */
    bool is_told =
        (geteuid() == 0 || geteuid() == status.st_uid) && mincore(mapped, size, states) == 0;
    for (size_t i = 0; is_told && i < pages; i++)
        kept += states[i] & 1;
    munmap(mapped, size);
    free(states);
    return kept * 10 <= pages || kept < FEW_PAGES;
}

static bool drop(int file)
{
    /* Pages that are still to be written cannot be dropped. */
    fdatasync(file);
    posix_fadvise(file, 0, 0, POSIX_FADV_DONTNEED);
    /* Without read-ahead every page will be a small one. With it, their sizes are a matter of luck.
     */
    posix_fadvise(file, 0, 0, POSIX_FADV_RANDOM);
    return is_mostly_dropped(file);
}

const char *toolchains_level(const Toolchains *toolchains)
{
    size_t count = toolchains->files.count;
    int *files = memory_zeroed(count, sizeof *files);
    char *block = memory_zeroed(BLOCK_SIZE, 1);
    const char *stuck = NULL;
    for (size_t i = 0; i < count; i++) {
        files[i] = open(toolchains->files.items[i], O_RDONLY | O_CLOEXEC);
        if (files[i] >= 0 && !drop(files[i]))
            stuck = toolchains->files.items[i];
    }
    /* A piece of each in turn. A file read alone gets its own pages back, and the processor is
     * quicker with those that lie together. */
    bool has_more = true;
    for (off_t offset = 0; has_more; offset += BLOCK_SIZE) {
        has_more = false;
        for (size_t i = 0; i < count; i++)
            has_more |= files[i] >= 0 && pread(files[i], block, BLOCK_SIZE, offset) > 0;
    }
    for (size_t i = 0; i < count; i++)
        if (files[i] >= 0)
            close(files[i]);
    free(files);
    free(block);
    return stuck;
}
#else
const char *toolchains_level(const Toolchains *toolchains)
{
    (void)toolchains;
    return NULL;
}
#endif

void toolchains_release(Toolchains *toolchains)
{
    free(toolchains->files.items);
    map_release(&toolchains->programs);
    arena_release(&toolchains->arena);
}
