#include "model/includes.h"

#include <stdlib.h>

static const char *name_of(Includes *includes, const char *name)
{
    return name ? map_intern(&includes->names, text_of(name)) : NULL;
}

static const void *copy_of(Includes *includes, const void *pointers, size_t count)
{
    void *copy = arena_alloc(&includes->names.arena, count * sizeof(void *));
    return count ? memcpy(copy, pointers, count * sizeof(void *)) : copy;
}

const IncludeFile *includes_add_file(Includes *includes, const char *path, bool is_own)
{
    IncludeFile *file = map_get(&includes->known_files, text_of(path), sizeof *file);
    if (!file->path) {
        *file = (IncludeFile){map_key(file, strlen(path)), (uint32_t)includes->files.count, false};
        VECTOR_PUSH(includes->files, file);
    }
    file->is_own |= is_own;
    return file;
}

const IncludeLine *includes_add_line(Includes *includes, const IncludeLine *example)
{
    const uint32_t numbers[] = {example->from->id, example->to->id, example->number};
    buffer_truncate(&includes->key, 0);
    buffer_add(&includes->key, MAP_KEY(numbers));
    buffer_add_string(&includes->key, example->spelling);
    IncludeLine *line = map_get(&includes->known_lines, buffer_text(&includes->key), sizeof *line);
    if (!line->from) {
        *line = *example;
        line->spelling = name_of(includes, example->spelling);
        line->id = (uint32_t)includes->lines.count;
        VECTOR_PUSH(includes->lines, line);
    }
    return line;
}

const IncludeText *includes_add_text(Includes *includes, const IncludeText *example)
{
    const uint64_t numbers[] = {example->file->id, example->bytes, example->digest};
    buffer_truncate(&includes->key, 0);
    buffer_add(&includes->key, MAP_KEY(numbers));
    for (size_t i = 0; i < example->line_count; i++)
        buffer_add(&includes->key, MAP_KEY(example->lines[i]->id));
    IncludeText *text = map_get(&includes->known_texts, buffer_text(&includes->key), sizeof *text);
    if (!text->file) {
        *text = *example;
        text->lines = copy_of(includes, example->lines, example->line_count);
        text->id = (uint32_t)includes->texts.count;
        VECTOR_PUSH(includes->texts, text);
    }
    return text;
}

static Text graph_key(Buffer *key, const char *file, const char *variant)
{
    buffer_truncate(key, 0);
    buffer_format(key, "%s%c%s", file, '\0', variant);
    return buffer_text(key);
}

const IncludeGraph *includes_add_graph(Includes *includes, const IncludeGraph *example)
{
    IncludeGraph *graph =
        map_get(&includes->known_graphs, graph_key(&includes->key, example->file, example->variant),
                sizeof *graph);
    if (!graph->file)
        VECTOR_PUSH(includes->graphs, graph);
    else if (graph->run >= example->run)
        return graph;
    *graph = (IncludeGraph){name_of(includes, example->file),
                            name_of(includes, example->variant),
                            name_of(includes, example->directory),
                            name_of(includes, example->root),
                            example->run,
                            copy_of(includes, example->texts, example->count),
                            example->count};
    return graph;
}

const IncludeFile *includes_find_file(const Includes *includes, const char *path)
{
    return map_find(&includes->known_files, text_of(path));
}

const IncludeGraph *includes_find_graph(const Includes *includes, const char *file,
                                        const char *variant)
{
    Buffer key = {0};
    const IncludeGraph *graph = map_find(&includes->known_graphs, graph_key(&key, file, variant));
    buffer_release(&key);
    return graph;
}

void includes_release(Includes *includes)
{
    Map *maps[] = {&includes->known_files, &includes->known_lines, &includes->known_texts,
                   &includes->known_graphs, &includes->names};
    for (size_t i = 0; i < COUNT_OF(maps); i++)
        map_release(maps[i]);
    free(includes->files.items);
    free(includes->lines.items);
    free(includes->texts.items);
    free(includes->graphs.items);
    buffer_release(&includes->key);
}
