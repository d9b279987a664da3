#include "model/manifest.h"

#include <stddef.h>
#include <stdlib.h>

#include "base/path.h"
#include "model/stored.h"

const JobMetricInfo job_metrics[JOB_METRIC_COUNT] = {
    [JOB_METRIC_CPU] = {"cpu", UNIT_SECONDS, "cpu_ns", 1},
    [JOB_METRIC_WALL] = {"wall", UNIT_SECONDS, "wall_ns", 1},
    [JOB_METRIC_RSS] = {"rss", UNIT_BYTES, "rss_bytes", AMOUNT_ONE},
    [JOB_METRIC_CODE] = {CODE_METRIC, UNIT_BYTES, "code_bytes", AMOUNT_ONE},
    [JOB_METRIC_SIZE] = {"size", UNIT_BYTES, "size_bytes", AMOUNT_ONE},
    [JOB_METRIC_INSTRUCTIONS] = {"instructions", UNIT_COUNT, "instructions", AMOUNT_ONE},
};

static const struct {
    const char *key;
    size_t offset;
} texts[] = {
    {"producer", offsetof(Manifest, producer)}, {"module", offsetof(Manifest, module)},
    {"file", offsetof(Manifest, file)},         {"variant", offsetof(Manifest, variant)},
    {"program", offsetof(Manifest, program)},   {"directory", offsetof(Manifest, directory)},
    {"note", offsetof(Manifest, note)},         {"left_out", offsetof(Manifest, left_out)},
    {"error", offsetof(Manifest, error)},
};

void manifest_init(Manifest *manifest)
{
    *manifest = (Manifest){0};
    for (JobMetric metric = 0; metric < JOB_METRIC_COUNT; metric++)
        manifest->metrics[metric] = AMOUNT_ABSENT;
}

void manifest_copy(Manifest *copy, const Manifest *manifest)
{
    *copy = *manifest;
    copy->arguments = words_copy(&manifest->arguments);
    copy->environment = words_copy(&manifest->environment);
    copy->interpreter = words_copy(&manifest->interpreter);
    memset(&copy->products, 0, sizeof copy->products);
    for (size_t i = 0; i < manifest->products.count; i++)
        VECTOR_PUSH(copy->products, manifest->products.items[i]);
}

void manifest_release(Manifest *manifest)
{
    free(manifest->arguments.items);
    free(manifest->environment.items);
    free(manifest->interpreter.items);
    free(manifest->products.items);
    manifest_init(manifest);
}

void manifest_change_strings(Manifest *manifest, const char *(*change)(void *, const char *),
                             void *context)
{
    const char **alone[] = {&manifest->module,
                            &manifest->file,
                            &manifest->variant,
                            &manifest->directory,
                            &manifest->note,
                            &manifest->program,
                            &manifest->left_out,
                            &manifest->error,
                            &manifest->settings[SETTING_COMPILER],
                            &manifest->settings[SETTING_FLAGS]};
    Words *lists[] = {&manifest->arguments, &manifest->environment, &manifest->interpreter};
    for (size_t i = 0; i < COUNT_OF(alone); i++)
        *alone[i] = *alone[i] ? change(context, *alone[i]) : NULL;
    for (size_t list = 0; list < COUNT_OF(lists); list++)
        for (size_t i = 0; i < lists[list]->count; i++)
            lists[list]->items[i] = change(context, lists[list]->items[i]);
    for (size_t i = 0; i < manifest->products.count; i++)
        manifest->products.items[i].path = change(context, manifest->products.items[i].path);
}

static void pack_text(json_t *object, const char *key, const char *text)
{
    if (text)
        json_object_set_new(object, key, json_text(text));
}

static const char *copy_of(const json_t *value, Arena *arena)
{
    return json_is_string(value)
               ? arena_copy(arena, json_string_value(value), json_string_length(value))
               : NULL;
}

void settings_pack(json_t *object, const char *const settings[SETTING_COUNT])
{
    for (Setting setting = 0; setting < SETTING_COUNT; setting++)
        pack_text(object, setting_names[setting], settings[setting]);
}

void settings_unpack(const json_t *object, const char *settings[SETTING_COUNT], Arena *arena)
{
    for (Setting setting = 0; setting < SETTING_COUNT; setting++)
        settings[setting] = copy_of(json_object_get(object, setting_names[setting]), arena);
}

static json_t *pack_strings(const Words *strings)
{
    json_t *array = memory_check(json_array());
    for (size_t i = 0; i < strings->count; i++)
        json_array_append_new(array, json_text(strings->items[i]));
    return array;
}

#define PRODUCT_MEMBERS "s:I, s:I, s:I, s:I"

static json_t *pack_products(const Manifest *manifest)
{
    json_t *array = memory_check(json_array());
    for (size_t i = 0; i < manifest->products.count; i++) {
        const Product *product = &manifest->products.items[i];
        json_array_append_new(
            array,
            json_pack("{s:o, " PRODUCT_MEMBERS "}", "path", json_text(product->path), "inode",
                      (json_int_t)product->inode, "size", (json_int_t)product->size, "written",
                      (json_int_t)product->written, "loaded", (json_int_t)product->loaded));
    }
    return array;
}

bool manifest_write(const char *directory, const Manifest *manifest, Error *error)
{
    json_t *document = memory_check(
        json_pack("{s:i, s:s, s:I, s:o*, s:b}", "format", COLLECTION_VERSION, "kind",
                  manifest->is_link ? "link" : "compile", "start", (json_int_t)manifest->start,
                  "exit_status", manifest->has_ended ? json_integer(manifest->exit_status) : NULL,
                  "owes_stats", manifest->owes_stats));
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        pack_text(document, texts[i].key,
                  *(const char *const *)((const char *)manifest + texts[i].offset));
    settings_pack(document, manifest->settings);
    for (JobMetric metric = 0; metric < JOB_METRIC_COUNT; metric++)
        if (manifest->metrics[metric] != AMOUNT_ABSENT)
            json_object_set_new(
                document, job_metrics[metric].key,
                json_integer((json_int_t)(manifest->metrics[metric] / job_metrics[metric].step)));
    json_object_set_new(document, "arguments", pack_strings(&manifest->arguments));
    json_object_set_new(document, "environment", pack_strings(&manifest->environment));
    if (manifest->interpreter.count)
        json_object_set_new(document, "interpreter", pack_strings(&manifest->interpreter));
    if (manifest->products.count)
        json_object_set_new(document, "outputs", pack_products(manifest));
    if (manifest->overhead)
        json_object_set_new(document, "overhead_ns", json_integer((json_int_t)manifest->overhead));
    if (manifest->inputs_found)
        json_object_set_new(document, "inputs_found", json_integer(manifest->inputs_found));
    if (manifest->is_temporary)
        json_object_set_new(document, "temporary", json_true());
    Buffer path = {0};
    path_append(&path, directory);
    path_append(&path, JOB_MANIFEST);
    bool ok = json_write_file(path.bytes, document, error);
    buffer_release(&path);
    return ok;
}

static bool unpack_strings(const json_t *array, Words *strings, Arena *arena)
{
    for (size_t i = 0; i < json_array_size(array); i++) {
        VECTOR_PUSH(*strings, copy_of(json_array_get(array, i), arena));
        if (!strings->items[i])
            return false;
    }
    return json_is_array(array);
}

static bool unpack_products(const json_t *array, const char *path, Manifest *manifest, Arena *arena,
                            Error *error)
{
    for (size_t i = 0; i < json_array_size(array); i++) {
        const char *name;
        json_int_t numbers[4];
        json_error_t problem;
        if (json_unpack_ex(json_array_get(array, i), &problem, 0, "{s:s, " PRODUCT_MEMBERS "}",
                           "path", &name, "inode", &numbers[0], "size", &numbers[1], "written",
                           &numbers[2], "loaded", &numbers[3]) != 0)
            return FAIL(error, "%s: \"outputs\": %s", path, problem.text);
        VECTOR_PUSH(manifest->products, (Product){arena_copy(arena, name, strlen(name)), numbers[0],
                                                  numbers[1], numbers[2], numbers[3]});
    }
    return true;
}

static bool unpack_command(const json_t *document, const char *path, Manifest *manifest,
                           Arena *arena, Error *error)
{
    const json_t *interpreter = json_object_get(document, "interpreter");
    return (unpack_strings(json_object_get(document, "arguments"), &manifest->arguments, arena) &&
            unpack_strings(json_object_get(document, "environment"), &manifest->environment,
                           arena) &&
            (!interpreter || unpack_strings(interpreter, &manifest->interpreter, arena))) ||
           FAIL(error,
                "%s: \"arguments\" and \"environment\" must be lists of strings, as must any "
                "\"interpreter\"",
                path);
}

static bool unpack_metrics(const json_t *document, const char *path, Manifest *manifest,
                           Error *error)
{
    for (JobMetric metric = 0; metric < JOB_METRIC_COUNT; metric++) {
        const json_t *value = json_object_get(document, job_metrics[metric].key);
        if (value && (!json_is_integer(value) || json_integer_value(value) < 0))
            return FAIL(error, "%s: \"%s\" is not a whole number", path, job_metrics[metric].key);
        if (value)
            manifest->metrics[metric] = json_integer_value(value) * job_metrics[metric].step;
    }
    return true;
}

static bool check_text(const json_t *document, const char *key, const char *path, Error *error)
{
    const json_t *value = json_object_get(document, key);
    return !value || json_is_null(value) || json_is_string(value) ||
           FAIL(error, "%s: \"%s\" is not a string", path, key);
}

bool collection_check_members(const json_t *document, const char *path, Error *error)
{
    json_int_t version = json_integer_value(json_object_get(document, "format"));
    json_int_t status = json_integer_value(json_object_get(document, "exit_status"));
    if (version > COLLECTION_VERSION)
        return FAIL(error, "%s: format %lld is newer than this release reads; upgrade " PACKAGE,
                    path, (long long)version);
    /* jansson would cut it to an int, which may be 0. */
    if (status != (int)status)
        return FAIL(error, "%s: %lld is not an exit status", path, (long long)status);
    for (Setting setting = 0; setting < SETTING_COUNT; setting++)
        if (!check_text(document, setting_names[setting], path, error))
            return false;
    return true;
}

static bool unpack(json_t *document, const char *path, Manifest *manifest, Arena *arena,
                   Error *error)
{
    int version = 0;
    int owes_stats = 0;

    json_int_t start = 0;
    const char *kind = "";
    const char *required;
    json_error_t problem;
    if (!collection_check_members(document, path, error))
        return false;
    if (json_unpack_ex(document, &problem, 0, "{s:i, s:s, s:I, s?i, s?b, s:s, s:s}", "format",
                       &version, "kind", &kind, "start", &start, "exit_status",
                       &manifest->exit_status, "owes_stats", &owes_stats, "producer", &required,
                       "file", &required) != 0)
        return FAIL(error, "%s: %s", path, problem.text);
    manifest->is_link = string_is(kind, "link");
    manifest->start = start;
    manifest->has_ended = json_object_get(document, "exit_status");
    manifest->owes_stats = owes_stats;
    manifest->inputs_found =
        (unsigned)json_integer_value(json_object_get(document, "inputs_found"));
    manifest->is_temporary = json_is_true(json_object_get(document, "temporary"));
    manifest->overhead = json_integer_value(json_object_get(document, "overhead_ns"));

    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        if (!check_text(document, texts[i].key, path, error))
            return false;
        *(const char **)((char *)manifest + texts[i].offset) =
            copy_of(json_object_get(document, texts[i].key), arena);
    }
    settings_unpack(document, manifest->settings, arena);
    return unpack_metrics(document, path, manifest, error) &&
           unpack_command(document, path, manifest, arena, error) &&
           unpack_products(json_object_get(document, "outputs"), path, manifest, arena, error);
}

static bool take(json_t *document, const char *path, Manifest *manifest, Arena *arena, Error *error)
{
    manifest_init(manifest);
    bool ok = document && unpack(document, path, manifest, arena, error);
    json_decref(document);
    return ok;
}

bool manifest_read(const char *directory, Manifest *manifest, Arena *arena, Error *error)
{
    const char *path = arena_format(arena, "%s/" JOB_MANIFEST, directory);
    return take(json_read_file(path, error), path, manifest, arena, error);
}

bool manifest_read_source(Source *source, Manifest *manifest, Arena *arena, Error *error)
{
    return take(json_read_strictly(source, error), source->name, manifest, arena, error);
}

void manifest_relative(Buffer *out, const char *path, const char *root)
{
    buffer_truncate(out, 0);
    Buffer above = {0};
    buffer_add_string(&above, root && *path == '/' ? root : "");
    const char *rest = NULL;
    while (above.length > 1 && !(rest = path_below(path, above.bytes))) {
        buffer_truncate(&above, strchr(above.bytes, '/') ? path_directory(above.bytes).length : 0);
        buffer_add_string(out, "../");
    }
    if (!rest)
        buffer_truncate(out, 0);
    buffer_add_string(out, rest ? rest : path);
    buffer_release(&above);
}

Text manifest_module(const Manifest *manifest, const char *file)
{
    return manifest->module ? text_of(manifest->module) : path_directory(file);
}
