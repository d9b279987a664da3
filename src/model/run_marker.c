#include "model/run_marker.h"

#include "base/json.h"
#include "base/path.h"
#include "model/manifest.h"
#include "model/stored.h"

static const char *const state_names[RUN_STATE_COUNT] = {
    [RUN_UNFINISHED] = "unfinished",
    [RUN_COMPLETE] = "complete",
    [RUN_FAILED] = "failed",
};

bool run_number(Text name, unsigned *number)
{
    size_t prefix = strlen(RUN_PREFIX);
    return text_starts_with(name, RUN_PREFIX) &&
           text_to_unsigned((Text){name.bytes + prefix, name.length - prefix}, 0, MOST_RUNS,
                            number);
}

bool run_marker_write(const char *directory, const RunMarker *marker, Error *error)
{
    json_t *document =
        json_pack("{s:i, s:s, s:o, s:o*, s:o*, s:s*}", "format", COLLECTION_VERSION, "state",
                  state_names[marker->state], "root", json_text(marker->root), "exit_status",
                  marker->state == RUN_FAILED ? json_integer(marker->exit_status) : NULL, "command",
                  account_pack(&marker->account), "unread", marker->unread);
    settings_pack(document, marker->settings);
    Buffer path = {0};
    path_append(&path, directory);
    path_append(&path, RUN_MARKER);
    bool ok = json_write_file(path.bytes, document, error);
    buffer_release(&path);
    return ok;
}

static bool unpack(json_t *document, const char *path, RunMarker *marker, Arena *arena,
                   Error *error)
{
    int version = 0;
    const char *state = "";
    const char *root = "";
    const char *unread = NULL;
    json_error_t problem;
    *marker = (RunMarker){0};
    if (!collection_check_members(document, path, error))
        return false;
    if (json_unpack_ex(document, &problem, 0, "{s:i, s:s, s:s, s?i, s?s}", "format", &version,
                       "state", &state, "root", &root, "exit_status", &marker->exit_status,
                       "unread", &unread) != 0)
        return FAIL(error, "%s: %s", path, problem.text);
    int index = string_index(state, state_names, RUN_STATE_COUNT);
    if (index < 0)
        return FAIL(error, "%s: '%s' is not the state of a repetition", path, state);
    marker->state = (RunState)index;
    settings_unpack(document, marker->settings, arena);
    marker->root = arena_copy(arena, root, strlen(root));
    marker->unread = unread ? arena_copy(arena, unread, strlen(unread)) : NULL;
    json_t *command = json_object_get(document, "command");
    return !command || account_unpack(command, path, &marker->account, arena, error);
}

static bool take(json_t *document, const char *path, RunMarker *marker, Arena *arena, Error *error)
{
    bool ok = document && unpack(document, path, marker, arena, error);
    json_decref(document);
    return ok;
}

bool run_marker_read(const char *path, RunMarker *marker, Arena *arena, Error *error)
{
    return take(json_read_file(path, error), path, marker, arena, error);
}

bool run_marker_read_source(Source *source, RunMarker *marker, Arena *arena, Error *error)
{
    return take(json_read_strictly(source, error), source->name, marker, arena, error);
}
