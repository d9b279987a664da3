#include "pr/request.h"

#include <stdlib.h>
#include <sys/stat.h>

bool request_add_config(Request *request, const char *text, Error *error)
{
    const char *equals = strchr(text, '=');
    if (!equals || equals == text)
        return FAIL(error, "--config takes NAME=FLAGS, not '%s'", text);
    const char *name = arena_copy(&request->arena, text, (size_t)(equals - text));
    for (size_t i = 0; i < request->configs.count; i++)
        if (string_is(request->configs.items[i].name, name))
            return FAIL(error, "two configurations are named '%s'", name);
    VECTOR_PUSH(request->configs, (Config){name, equals + 1});
    return true;
}

bool request_settle(Request *request, Error *error)
{
    const Recipe *recipe = &request->recipe;
    struct stat status;
    if (!recipe->build || !recipe->build[0])
        return FAIL(error, "give the build command after --");
    if (request->revisions.base && request->revisions.target)
        return FAIL(error, "give --base or --target, not both");
    if (recipe->workload && !recipe->toolchain)
        return FAIL(error, "--workload needs --toolchain");
    if (recipe->workload && (stat(recipe->workload, &status) != 0 || !S_ISDIR(status.st_mode)))
        return FAIL(error, "--workload: %s is not a directory", recipe->workload);
    if (!request->configs.count)
        VECTOR_PUSH(request->configs, (Config){"", ""});
    return true;
}

void request_release(Request *request)
{
    free(request->recipe.collect_options.items);
    free(request->recipe.replay_options.items);
    free(request->compare_options.items);
    free(request->configs.items);
    arena_release(&request->arena);
}
