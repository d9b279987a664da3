#include "base/path.h"

const char *path_base_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

Text path_directory(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? (Text){path, slash == path ? 1 : (size_t)(slash - path)} : text_of(".");
}

const char *path_below(const char *path, const char *directory)
{
    if (!*directory || !string_starts_with(path, directory))
        return NULL;
    const char *rest = path + strlen(directory);
    if (!*rest || rest[-1] == '/')
        return rest;
    return *rest == '/' ? rest + 1 : NULL;
}

void path_append(Buffer *path, const char *component)
{
    if (path->length && path->bytes[path->length - 1] != '/')
        buffer_add_char(path, '/');
    buffer_add_string(path, component);
}

static void add_component(Buffer *path, Text component)
{
    const char *last = path_base_name(buffer_string(path));
    if (!component.length || text_is(component, "."))
        return;
    if (text_is(component, "..") && *last && !string_is(last, "..")) {
        size_t kept = (size_t)(last - path->bytes);
        buffer_truncate(path, kept > 1 ? kept - 1 : kept);
        return;
    }
    path_append(path, "");
    buffer_add(path, component);
}

static void normalise(Buffer *out, Text path, char other_separator)
{
    buffer_truncate(out, 0);
    buffer_add_string(out, "");
    for (size_t start = 0, end = 0; end <= path.length; end++) {
        if (end < path.length && path.bytes[end] != '/' && path.bytes[end] != other_separator)
            continue;
        if (!end && path.length)
            buffer_add_char(out, '/');
        add_component(out, (Text){path.bytes + start, end - start});
        start = end + 1;
    }
}

void path_normalise(Buffer *out, Text path)
{
    normalise(out, path, '/');
}

void path_relative(Buffer *out, Text path, const char *root)
{
    /* A path from Windows does not begin with a slash. */
    normalise(out, path, text_starts_with(path, "/") ? '/' : '\\');
    const char *rest = root ? path_below(out->bytes, root) : NULL;
    if (rest && *rest) {
        out->length = strlen(rest);
        memmove(out->bytes, rest, out->length + 1);
    }
}

Text path_parent(Text path)
{
    while (path.length && path.bytes[path.length - 1] != '/')
        path.length--;
    path.length -= path.length > 0;
    return path;
}
