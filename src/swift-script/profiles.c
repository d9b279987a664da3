/* --render-profiles: a flame graph beside each of the frontend's profiles, and an index of them. */
#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/escape.h"
#include "base/files.h"
#include "base/output.h"
#include "base/path.h"
#include "compilers/swift/profile.h"
#include "process/foreground.h"
#include "process/installed.h"
#include "swift-script/request.h"

#define PROFILE                                                                             \
    "(?:^|/)(profile-\\d+-swift-frontend-([^-/]+)-([^-/]+)-([^-/]+)-([^-/]*)-([^-/]+)-\\d+" \
    "(?:-[^/]*)?\\.dir)/([^/]+)\\.(events|entities)$"
enum {
    PART_JOB,
    PART_MODULE,
    PART_INPUT,
    PART_TRIPLE,
    PART_OUTPUT,
    PART_OPTIMISATION,
    PART_COUNTER,
    PART_TYPE,
    PART_COUNT
};

#define INDEX_NAME "profile-index.html"
#define FLAME_TOOL "stats-flame"
#ifdef __APPLE__
#define OPENER "open"
#else
#define OPENER "xdg-open"
#endif

typedef struct {
    const char *path;
    const char *parts[PART_COUNT];
} Profile;

typedef struct {
    const Request *request;
    const char *directory;
    VECTOR(Profile) profiles;
    Arena arena;
    Error *error;
} Gallery;

static bool consider(Gallery *gallery, const Pattern *pattern, const char *path)
{
    const Request *request = gallery->request;
    Text parts[PART_COUNT];
    struct stat status;
    if (!pattern_capture(pattern, text_of(path), parts, PART_COUNT) || stat(path, &status) != 0 ||
        !status.st_size)
        return true;
    Profile profile = {.path = path};
    for (int part = 0; part < PART_COUNT; part++)
        profile.parts[part] = arena_copy(&gallery->arena, parts[part].bytes, parts[part].length);
    bool is_selected;
    if (!selection_test(&request->selection, path_base_name(path), &is_selected, gallery->error))
        return false;
    if (is_selected &&
        policy_selects_module(registry_policy(request->registry), profile.parts[PART_MODULE]))
        VECTOR_PUSH(gallery->profiles, profile);
    return true;
}

/* A walk gives one of a job's profiles, to stand for them all. */
static bool consider_job(Gallery *gallery, const Pattern *pattern, Text directory)
{
    Words paths = {0};
    directory_list(arena_copy(&gallery->arena, directory.bytes, directory.length),
                   "*.events *.entities", &paths, &gallery->arena);
    bool ok = true;
    for (size_t i = 0; ok && i < paths.count; i++)
        ok = consider(gallery, pattern, paths.items[i]);
    free(paths.items);
    return ok;
}

static int profile_order(const void *left, const void *right)
{
    const Profile *a = left;
    const Profile *b = right;
    int order = strcmp(a->parts[PART_TYPE], b->parts[PART_TYPE]);
    return order ? order : strcmp(a->path, b->path);
}

static bool find_profiles(Gallery *gallery)
{
    if (file_is_regular(gallery->directory))
        return FAIL(gallery->error,
                    "%s: --render-profiles writes beside the profiles, so it needs a directory; "
                    "unpack an archive first",
                    gallery->directory);
    Pattern *pattern = pattern_new_builtin(PROFILE);
    Walk walk;
    bool ok =
        walk_inputs(&walk, &(Inputs){.paths = &gallery->directory, .count = 1}, gallery->error);
    for (size_t i = 0; ok && i < walk.files.count; i++)
        if (swift_profile_has_part(path_base_name(walk.files.items[i].path)))
            ok = consider_job(gallery, pattern, path_directory(walk.files.items[i].path));
    walk_release(&walk);
    pattern_free(pattern);
    VECTOR_SORT(gallery->profiles, profile_order);
    return ok && (gallery->profiles.count ||
                  FAIL(gallery->error,
                       "%s: no selected profile was found; swiftc writes them with "
                       "-Xfrontend -profile-stats-events or -profile-stats-entities",
                       gallery->directory));
}

static bool run(const char *const *command, const char *name, const char *subject, Error *error)
{
    Outcome outcome;
    char *const *arguments;
    memcpy(&arguments, &command, sizeof arguments);
    bool ok = process_run(arguments, environ, &outcome, error);
    if (outcome.interruption)
        raise(outcome.interruption);
    return ok && (!outcome.status ||
                  FAIL(error, "%s: %s ended with status %d", subject, name, outcome.status));
}

/* flamegraph.pl reads standard input and writes standard output. */
static bool draw_with_script(Gallery *gallery, const Profile *profile, const char *svg)
{
    const char *const *parts = profile->parts;
    const char *script = gallery->request->flamegraph_script;
    const char *command[] = {
        "sh",
        "-c",
        "\"$0\" --title \"$1\" --subtitle \"$2\" <\"$3\" >\"$4\"",
        script,
        arena_format(&gallery->arena, "Module: %s, File: %s, Counter: %s, Profile: %s",
                     parts[PART_MODULE], parts[PART_INPUT], parts[PART_COUNTER], parts[PART_TYPE]),
        arena_format(&gallery->arena, "%s, -%s", parts[PART_TRIPLE], parts[PART_OPTIMISATION]),
        profile->path,
        svg,
        NULL};
    return run(command, script, profile->path, gallery->error);
}

static bool draw(Gallery *gallery, const Profile *profile, const char *tool)
{
    const char *svg = arena_format(&gallery->arena, "%s.svg", profile->path);
    fputs("Building flamegraph ", stdout);
    text_write_visible(stdout, svg);
    fputc('\n', stdout);
    fflush(stdout);
    if (gallery->request->flamegraph_script)
        return draw_with_script(gallery, profile, svg);
    const char *command[] = {tool, "--format", "svg", "-o", svg, profile->path, NULL};
    return run(command, FLAME_TOOL, profile->path, gallery->error);
}

static void put_link(FILE *out, const char *path, const char *text)
{
    Buffer url = {0};
    escape_url(&url, text_of(path), "/");
    fprintf(out, "<li><a href=\"%s.svg\">", url.bytes);
    escape_put_html(out, text);
    fputs("</a>\n", out);
    buffer_release(&url);
}

static void begin_job(FILE *out, const Profile *profile)
{
    fputs("<li>Module ", out);
    for (int part = PART_MODULE; part <= PART_OPTIMISATION; part++) {
        escape_put_html(out, profile->parts[part]);
        fputs(part == PART_MODULE ? " :: " : " ", out);
    }
    fputs("\n<ul>\n", out);
}

static bool differ(const Gallery *gallery, size_t a, size_t b, int part)
{
    const Profile *profiles = gallery->profiles.items;
    return a >= gallery->profiles.count || b >= gallery->profiles.count ||
           !string_is(profiles[a].parts[PART_TYPE], profiles[b].parts[PART_TYPE]) ||
           !string_is(profiles[a].parts[part], profiles[b].parts[part]);
}

/* The links are relative, so the directory can be moved or kept as a CI artifact. */
static bool write_index(const Gallery *gallery, const char *path)
{
    Output output;
    if (!output_open(&output, path, gallery->error))
        return false;
    FILE *out = output.stream;
    fputs("<!DOCTYPE html>\n<meta charset=\"utf-8\">\n<title>Profiles</title>\n", out);
    for (size_t i = 0; i < gallery->profiles.count; i++) {
        const Profile *profile = &gallery->profiles.items[i];
        if (differ(gallery, i - 1, i, PART_TYPE))
            fprintf(out, "<h2>Profile type: %s</h2>\n<ul>\n", profile->parts[PART_TYPE]);
        if (differ(gallery, i - 1, i, PART_JOB))
            begin_job(out, profile);
        const char *below = profile->path + strlen(gallery->directory);
        put_link(out, below + (*below == '/'), profile->parts[PART_COUNTER]);
        fputs(differ(gallery, i, i + 1, PART_JOB) ? "</ul>\n" : "", out);
        fputs(differ(gallery, i, i + 1, PART_TYPE) ? "</ul>\n" : "", out);
    }
    return output_commit(&output, gallery->error);
}

static bool browse(const char *index, Error *error)
{
    const char *browser = getenv("BROWSER");
    const char *command[] = {browser && *browser ? browser : OPENER, index, NULL};
    return run(command, command[0], index, error);
}

static bool render(Gallery *gallery)
{
    const char *tool = installed_file(FLAME_TOOL, &gallery->arena);
    const char *index = arena_format(&gallery->arena, "%s/" INDEX_NAME, gallery->directory);
    bool ok = find_profiles(gallery);
    for (size_t i = 0; ok && i < gallery->profiles.count; i++)
        ok = draw(gallery, &gallery->profiles.items[i], tool ? tool : FLAME_TOOL);
    return ok && write_index(gallery, index) &&
           (!gallery->request->browses || browse(index, gallery->error));
}

int mode_render_profiles(const Request *request, Error *error)
{
    bool ok = true;
    for (size_t i = 0; ok && i < request->directories.count; i++) {
        /* Absolute, so that no program takes a path for an option. */
        char *directory = realpath(request->directories.items[i], NULL);
        Gallery gallery = {request, directory ? directory : request->directories.items[i],
                           .error = error};
        ok = render(&gallery);
        free(gallery.profiles.items);
        arena_release(&gallery.arena);
        free(directory);
    }
    return ok ? STATUS_OK : STATUS_TROUBLE;
}
