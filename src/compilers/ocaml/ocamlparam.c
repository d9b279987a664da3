#include "compilers/ocaml/ocamlparam.h"

#include "base/words.h"
#include "compilers/ocaml/ocaml.h"

/* A value that begins with one of these uses it between its settings, in place of the comma. */
#define SEPARATORS ",:|; "

static char choose_separator(const char *settings, char current, const char *directory)
{
    if (!strchr(directory, current))
        return current;
    for (const char *choice = SEPARATORS; *choice; choice++)
        if (!strchr(directory, *choice) && !strchr(settings, *choice))
            return *choice;
    return '\0';
}

bool ocamlparam_extend(Buffer *out, const char *existing, const char *directory, Error *error)
{
    static const char *const ours[] = {"profile=1", "dump-into-csv=1", "timings-precision=6",
                                       "dump-dir="};
    const char *settings = existing ? existing : "";
    char current = ',';
    if (*settings && strchr(SEPARATORS, *settings))
        current = *settings++;
    char separator = choose_separator(settings, current, directory);
    if (!separator)
        return FAIL(error,
                    "%s cannot be named in OCAMLPARAM; choose a directory without '%c' in its path",
                    directory, current);

    buffer_truncate(out, 0);
    if (separator != ',')
        buffer_add_char(out, separator);
    /* "_" stands for the command line. Ours come after it, so that they win. */
    bool has_command_line = false;
    while (*settings) {
        Text setting = {settings, strcspn(settings, (const char[]){current, '\0'})};
        settings += setting.length + (settings[setting.length] != '\0');
        has_command_line |= text_is(setting, "_");
        buffer_add(out, setting);
        if (setting.length)
            buffer_add_char(out, separator);
    }
    if (!has_command_line)
        buffer_format(out, "_%c", separator);
    for (size_t i = 0; i < COUNT_OF(ours); i++) {
        if (i)
            buffer_add_char(out, separator);
        buffer_add_string(out, ours[i]);
    }
    buffer_add_string(out, directory);
    return true;
}

const char *ocamlparam_retract(const char *settings, Arena *arena)
{
    const char *ours = settings ? strstr(settings, "profile=1") : NULL;
    for (; ours; ours = strstr(ours + 1, "profile=1"))
        if (ours > settings &&
            word_matches(ours, "profile=1?dump-into-csv=1?timings-precision=6?dump-dir=*"))
            return arena_copy(arena, settings, (size_t)(ours - 1 - settings));
    return settings;
}
