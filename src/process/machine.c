#include "process/machine.h"

#include <stdlib.h>
#include <sys/utsname.h>

#include "base/parallel.h"
#include "base/text.h"

const char *machine_describe(Arena *arena)
{
    struct utsname system = {0};
    char line[256];
    char model[128] = "";
    uname(&system);
    FILE *processors = fopen("/proc/cpuinfo", "re");
    while (processors && fgets(line, sizeof line, processors) &&
           sscanf(line, "model name : %127[^\n]", model) != 1) {
    }
    if (processors)
        fclose(processors);
    unsigned cores = parallel_cores();
    return arena_format(arena, "%s %s, %s%s%u core%s", system.sysname, system.machine, model,
                        *model ? ", " : "", cores, text_plural(cores));
}

unsigned machine_cores(const char *description)
{
    const char *last = description ? strrchr(description, ',') : NULL;
    char *end = NULL;
    unsigned long cores = last ? strtoul(last + 1, &end, 10) : 0;
    return cores && string_starts_with(end, " core") ? (unsigned)cores : 0;
}
