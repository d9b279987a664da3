#include "wrap/dependencies.h"

#include <ctype.h>
#include <stdlib.h>

#include "base/code_file.h"
#include "base/path.h"
#include "compile/compiler.h"
#include "model/needs.h"

/* A file that a job read. */
typedef struct {
    const char *path;
    LoggedFile stamp;
    /* It changed during the build, or has gone. No other can have been waited for. */
    bool is_fresh;
} Input;

typedef struct InputList {
    const Input *input;
    const struct InputList *next;
} InputList;

struct Dependent {
    uint64_t id;
    int64_t start, end;
    const InputList *inputs;
    const char *early_inputs;
    /* It ends in NULL. */
    const char **earlier_modules;
};

typedef struct Writers {
    const Dependent *job;
    const struct Writers *next;
} Writers;

/* What a written file is known by. Each begins a key, which then has a number and a name. */
enum { BY_STAMP = 's', BY_PATH = 'p', BY_STEM = 't', BY_MODULE = 'm', BY_MEMBER = 'a' };

static Text key_of(Buffer *key, char kind, int64_t number, Text name)
{
    buffer_truncate(key, 0);
    buffer_add_char(key, kind);
    buffer_add(key, MAP_KEY(number));
    buffer_add(key, name);
    return buffer_text(key);
}

static Text without_extension(const char *path)
{
    const char *dot = strrchr(path_base_name(path), '.');
    return (Text){path, dot ? (size_t)(dot - path) : strlen(path)};
}

static void add_writer(Dependencies *dependencies, const Dependent *job, char kind, int64_t number,
                       Text name)
{
    Buffer key = {0};
    const Writers **list =
        map_get(&dependencies->writers, key_of(&key, kind, number, name), sizeof *list);
    Writers *item = arena_alloc(&dependencies->arena, sizeof *item);
    *item = (Writers){job, *list};
    *list = item;
    buffer_release(&key);
}

static const Input *input_at(Dependencies *dependencies, const char *path)
{
    Input *input = map_get(&dependencies->files, text_of(path), sizeof *input);
    if (!input->path) {
        FileStamp stamp = file_stamp(path);
        input->path = map_key(input, strlen(path));
        input->stamp = (LoggedFile){command_log_stem(path), stamp.inode, stamp.size, stamp.changed,
                                    stamp.written};
        input->is_fresh = !stamp.inode || stamp.changed / 1000 >= dependencies->build_start;
    }
    return input;
}

static void add_if_fresh(Dependencies *dependencies, const InputList **list, const char *path)
{
    const Input *input = input_at(dependencies, path);
    if (!input->is_fresh)
        return;
    InputList *item = arena_alloc(&dependencies->arena, sizeof *item);
    *item = (InputList){input, *list};
    *list = item;
}

static const InputList *fresh_interfaces(Dependencies *dependencies, Compile *compile,
                                         const char *directory)
{
    const char *patterns = compile->compiler->interface_files;
    size_t known = dependencies->directories.count;
    const InputList **list =
        map_get(&dependencies->directories,
                text_of(arena_format(&compile->arena, "%s%s", directory, patterns)), sizeof *list);
    Words files = {0};
    if (dependencies->directories.count > known)
        directory_list(directory, patterns, &files, &compile->arena);
    for (size_t i = 0; i < files.count; i++)
        add_if_fresh(dependencies, list, path_absolute("/", files.items[i], &compile->arena));
    free(files.items);
    return *list;
}

/* A module's name begins with a capital in a source, though it need not in a file's name. */
static Text module_name(Buffer *out, const char *path)
{
    const char *name = path_base_name(path);
    for (const char *prefix; (prefix = strstr(name, "__")) && isalpha((unsigned char)prefix[2]);)
        name = prefix + 2;
    buffer_truncate(out, 0);
    buffer_add(out, (Text){name, strcspn(name, ".")});
    *out->bytes = (char)toupper((unsigned char)*out->bytes);
    return buffer_text(out);
}

/* The sources' own names count, since each may have an interface of its own. */
static void list_mentions(const Compile *compile, Map *mentions)
{
    Buffer name = {0};
    for (size_t i = 0; i < compile->sources.count; i++) {
        Arena arena = {0};
        map_get(mentions, module_name(&name, compile->sources.items[i]), 1);
        for (const char *at = file_read(compile->sources.items[i], &arena); at && *at;) {
            size_t length = 0;
            while (isalnum((unsigned char)at[length]) || at[length] == '_')
                length++;
            if (isupper((unsigned char)*at))
                map_get(mentions, (Text){at, length}, 1);
            at += length ? length : 1;
        }
        arena_release(&arena);
    }
    buffer_release(&name);
}

/* A compiler reads only those interfaces of a directory that its sources name. */
static void add_interfaces(Dependencies *dependencies, Compile *compile, const char *directory,
                           Map *mentions, Dependent *job)
{
    Buffer name = {0};
    for (const InputList *at = fresh_interfaces(dependencies, compile, directory); at;
         at = at->next) {
        if (!mentions->count)
            list_mentions(compile, mentions);
        Text module = module_name(&name, at->input->path);
        if (map_find(mentions, module) && !(compile->module && text_is(module, compile->module)))
            add_if_fresh(dependencies, &job->inputs, at->input->path);
    }
    buffer_release(&name);
}

const Dependent *dependencies_add(Dependencies *dependencies, Compile *compile,
                                  const Manifest *manifest)
{
    Dependent *job = arena_alloc(&dependencies->arena, sizeof *job);
    Amount wall = merge_values(MERGE_MAX, 0, manifest->metrics[JOB_METRIC_WALL]);
    *job = (Dependent){.id = needs_id(manifest->start, path_base_name(compile->place)),
                       .start = manifest->start,
                       .end = manifest->start + (int64_t)(wall / 1000),
                       .early_inputs = compile->compiler->early_inputs};
    for (size_t i = 0; i < manifest->products.count; i++) {
        const Product *product = &manifest->products.items[i];
        int64_t written = product->written;
        add_writer(dependencies, job, BY_STAMP, product->inode, MAP_KEY(written));
        add_writer(dependencies, job, BY_PATH, 0, text_of(product->path));
        add_writer(dependencies, job, BY_STEM, 0, without_extension(product->path));
        add_writer(dependencies, job, BY_MEMBER, product->size,
                   text_of(path_base_name(product->path)));
    }
    const Words *modules = &compile->earlier_modules;
    job->earlier_modules = arena_alloc(&dependencies->arena, (modules->count + 1) * sizeof(char *));
    for (size_t i = 0; i < modules->count; i++)
        job->earlier_modules[i] = arena_format(&dependencies->arena, "%s", modules->items[i]);
    if (manifest->module)
        add_writer(dependencies, job, BY_MODULE, 0, text_of(manifest->module));
    Map mentions = {0};
    for (size_t i = 0; i < compile->inputs.count; i++) {
        const char *path = compile->inputs.items[i];
        if (string_ends_with(path, "/"))
            add_interfaces(dependencies, compile, path, &mentions, job);
        else if (!words_have(&compile->outputs, path))
            add_if_fresh(dependencies, &job->inputs, path);
    }
    map_release(&mentions);
    return job;
}

/* The node that is being described, and the commands and archives that it has led to. */
typedef struct {
    Dependencies *dependencies;
    NeedsNode node;
    /* What it needed was there by this time. */
    int64_t start;
    VECTOR(const LoggedCommand *) commands;
    VECTOR(const Input *) archives;
    Buffer key;
} Search;

/* The last to start of the earlier jobs under a key. With a time, it must have been running then.
 */
static const Dependent *find_job(Search *search, char kind, int64_t number, Text name, int64_t time)
{
    const Writers *const *list =
        map_find(&search->dependencies->writers, key_of(&search->key, kind, number, name));
    const Dependent *last = NULL;
    for (const Writers *at = list ? *list : NULL; at; at = at->next) {
        const Dependent *job = at->job;
        bool was_running =
            !time || (job->start <= time + FILE_CLOCK_TICK && time <= job->end + FILE_CLOCK_TICK);
        if (job->start < search->start && was_running && (!last || job->start > last->start))
            last = job;
    }
    return last;
}

static bool need_job(Search *search, const Dependent *job, unsigned part)
{
    if (job)
        VECTOR_PUSH(search->node.needs, (Need){job->id, part});
    return job;
}

/* Needs a node that is no job. True if it has yet to be described. */
static bool is_new_need(Search *search, uint64_t id)
{
    Map *described = &search->dependencies->described;
    size_t known = described->count;
    VECTOR_PUSH(search->node.needs, (Need){id, NEED_WHOLE});
    map_get(described, MAP_KEY(id), 1);
    return described->count > known;
}

static bool need_command(Search *search, const LoggedFile *file)
{
    const LoggedCommand *command =
        commands_find_writer(search->dependencies->commands, file, search->start);
    if (!command)
        return false;
    if (is_new_need(search, needs_id(command->start, "")))
        VECTOR_PUSH(search->commands, command);
    return true;
}

static bool need_product(Search *search, const LoggedFile *file)
{
    return need_job(search, find_job(search, BY_STAMP, file->inode, MAP_KEY(file->written), 0),
                    NEED_WHOLE);
}

/* A job writes more than its products, such as an interface beside its object. */
static bool need_by_product(Search *search, const Dependent *job, const Input *input)
{
    int64_t written = input->stamp.written / 1000;
    const Dependent *writer = find_job(search, BY_STEM, 0, without_extension(input->path), written);
    if (!writer)
        writer =
            find_job(search, BY_MODULE, 0, without_extension(path_base_name(input->path)), written);
    bool is_early = writer && job->early_inputs && word_matches(input->path, job->early_inputs) &&
                    writer->start < written && written < writer->end;
    return need_job(search, writer,
                    is_early ? (unsigned)((written - writer->start) * NEED_WHOLE /
                                          (writer->end - writer->start))
                             : NEED_WHOLE);
}

static void need_member(void *untyped, const char *name, intmax_t size, const Words *defined)
{
    (void)defined;
    need_job(untyped, find_job(untyped, BY_MEMBER, size, text_of(name), 0), NEED_WHOLE);
}

/* The log lacks the members of an archive that was made from a list, or by a static program. So an
 * archive is a node of its own, which takes no time. */
static void need_archive(Search *search, const Input *archive)
{
    uint64_t id = needs_id(archive->stamp.written, archive->path);
    if (is_new_need(search, id))
        VECTOR_PUSH(search->archives, archive);
}

static void describe_archive(Search *search, const Input *archive, Buffer *out)
{
    search->start = archive->stamp.written / 1000;
    search->node =
        (NeedsNode){needs_id(archive->stamp.written, archive->path), search->start, search->start,
                    text_of(path_base_name(archive->path)), search->node.needs};
    search->node.needs.count = 0;
    code_file_visit_members(archive->path, need_member, search);
    needs_add_node(out, &search->node);
}

static void need_input(Search *search, const Dependent *job, const Input *input)
{
    bool is_as_read = input->stamp.inode && input->stamp.written / 1000 <= job->start;
    if (is_as_read && (need_product(search, &input->stamp) || need_by_product(search, job, input)))
        return;
    if (!is_as_read || !need_command(search, &input->stamp))
        need_job(search, find_job(search, BY_PATH, 0, text_of(input->path), 0), NEED_WHOLE);
    if (is_as_read && string_ends_with(input->path, ".a"))
        need_archive(search, input);
}

static void describe_command(Search *search, const LoggedCommand *command, Buffer *out)
{
    search->start = command->start;
    Text name = {command->program, strnlen(command->program, sizeof command->program)};
    search->node = (NeedsNode){needs_id(command->start, ""), command->start, command->end, name,
                               search->node.needs};
    search->node.needs.count = 0;
    const LoggedFile *files = command_files(command);
    for (const LoggedFile *file = files; file < files + command->file_count; file++)
        if (file->size && file->changed / 1000 >= search->dependencies->build_start &&
            !need_product(search, file))
            need_command(search, file);
    needs_add_node(out, &search->node);
}

const char *dependencies_describe(Dependencies *dependencies, const Dependent *job)
{
    Search search = {.dependencies = dependencies, .node = {.id = job->id}, .start = job->start};
    Buffer out = {0};
    for (const InputList *at = job->inputs; at; at = at->next)
        need_input(&search, job, at->input);
    for (const char *const *module = job->earlier_modules; *module; module++) {
        const Dependent *earlier = find_job(&search, BY_MODULE, 0, text_of(*module), 0);
        need_job(&search, earlier && earlier->end <= job->start ? earlier : NULL, NEED_WHOLE);
    }
    needs_add_node(&out, &search.node);
    for (size_t i = 0; i < search.commands.count; i++)
        describe_command(&search, search.commands.items[i], &out);
    for (size_t i = 0; i < search.archives.count; i++)
        describe_archive(&search, search.archives.items[i], &out);
    const char *text = arena_copy(&dependencies->arena, out.bytes, out.length);
    free(search.node.needs.items);
    free(search.commands.items);
    free(search.archives.items);
    buffer_release(&search.key);
    buffer_release(&out);
    return text;
}

void dependencies_release(Dependencies *dependencies)
{
    map_release(&dependencies->writers);
    map_release(&dependencies->files);
    map_release(&dependencies->directories);
    map_release(&dependencies->described);
    arena_release(&dependencies->arena);
}
