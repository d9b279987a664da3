/* A header is chosen if it lies outside the project, so that no edit rebuilds everything, and if at
 * least half of the compiles read it, so that few pay to load what they do not need. */
#include "explain/trial_choose.h"

#include <stdlib.h>

#include "base/path.h"
#include "explain/trial_header.h"

typedef struct {
    const BenchSubject *subject;
    const SurveyedCompile *compile;
} Member;

/* Compiles of one target with the same flags. */
typedef struct {
    const char *target;
    VECTOR(Member) members;
} Group;

typedef VECTOR(Group *) Groups;

/* What a group has to do with a file. */
typedef struct {
    size_t readers;
    /* A line of the project's that includes it, and a compile that obeys that. */
    const IncludeLine *line;
    const SurveyedCompile *example;
} Use;

typedef struct {
    const Survey *survey;
    /* The lines that the patch deletes. */
    const LineSet *deleted;
    IncludeTree tree;
    /* By a file's id. */
    Use *uses;
    /* By node of the tree: what a walk has come to, and what the patched compile still reads. */
    VECTOR(bool) is_reached, is_read;
    /* The files that some line of the project includes. */
    VECTOR(const IncludeFile *) candidates;
} Chooser;

static void join_group(Groups *groups, Map *by_flags, Member member, Arena *arena)
{
    Precompiling how = {0};
    Buffer key = {0};
    Compile compile;
    recorded_compile(member.subject->recorded, &compile);
    if (member.subject->trial->precompile(&compile, TRIED_HEADER_NAME, &how)) {
        const char *target = subject_target(member.subject, arena);
        buffer_format(&key, "%s\n%s\n%s\n", target ? target : "", compile.directory,
                      compile.program);
        const Words *lists[] = {&how.common, &how.making, &compile.environment};
        for (size_t list = 0; list < COUNT_OF(lists); list++)
            for (size_t i = 0; i < lists[list]->count; i++)
                word_add_quoted(&key, lists[list]->items[i]);
        Group *group = map_get(by_flags, buffer_text(&key), sizeof *group);
        if (!group->members.count)
            VECTOR_PUSH(*groups, group);
        group->target = target;
        VECTOR_PUSH(group->members, member);
    }
    buffer_release(&key);
    precompiling_release(&how);
    compile_release(&compile);
}

static bool is_deleted(const Chooser *chooser, const IncludeLine *line)
{
    for (size_t i = 0; i < chooser->deleted->count; i++)
        if (chooser->deleted->items[i]->suggestion->line == line)
            return true;
    return false;
}

/* Marks a file and all that it includes, and gives the time of those that were not marked. */
static int64_t walk(Chooser *chooser, const IncludeFile *file)
{
    const IncludeNode *node = include_tree_find(&chooser->tree, file);
    if (!node || chooser->is_reached.items[node - chooser->tree.nodes.items])
        return 0;
    chooser->is_reached.items[node - chooser->tree.nodes.items] = true;
    int64_t time = node->self.time;
    for (size_t i = 0; i < node->text->line_count; i++)
        if (!is_deleted(chooser, node->text->lines[i]))
            time += walk(chooser, node->text->lines[i]->to);
    return time;
}

static void begin_walk(Chooser *chooser, const SurveyedCompile *compile)
{
    include_tree_build(&chooser->tree, chooser->survey, compile);
    size_t count = chooser->tree.nodes.count;
    VECTOR_RESERVE(chooser->is_reached, count);
    VECTOR_RESERVE(chooser->is_read, count);
    memset(chooser->is_reached.items, 0, count * sizeof(bool));
    walk(chooser, chooser->tree.nodes.items->text->file);
    memcpy(chooser->is_read.items, chooser->is_reached.items, count * sizeof(bool));
    memset(chooser->is_reached.items, 0, count * sizeof(bool));
}

static bool is_read(const Chooser *chooser, const IncludeFile *file)
{
    const IncludeNode *node = include_tree_find(&chooser->tree, file);
    return node && chooser->is_read.items[node - chooser->tree.nodes.items];
}

static void count_uses(Chooser *chooser, const SurveyedCompile *compile)
{
    begin_walk(chooser, compile);
    for (size_t i = 0; i < compile->graph->count; i++) {
        const IncludeText *text = compile->graph->texts[i];
        if (!is_read(chooser, text->file))
            continue;
        chooser->uses[text->file->id].readers++;
        for (size_t k = 0; text->file->is_own && k < text->line_count; k++) {
            const IncludeLine *line = text->lines[k];
            Use *use = &chooser->uses[line->to->id];
            if (line->to->is_own || !line->number || use->line || is_deleted(chooser, line) ||
                !header_is_plain(line->spelling))
                continue;
            *use = (Use){use->readers, line, compile};
            VECTOR_PUSH(chooser->candidates, line->to);
        }
    }
}

/* Whether it would give a static initialiser to a compile that has none. */
static bool spreads_initialiser(Chooser *chooser, const Group *group, const IncludeFile *file)
{
    const char *name = group->members.items[0].subject->trial->initialising_header;
    begin_walk(chooser, chooser->uses[file->id].example);
    walk(chooser, file);
    for (size_t i = 0; i < chooser->tree.nodes.count; i++) {
        const IncludeFile *reached = chooser->tree.nodes.items[i].text->file;
        if (chooser->is_reached.items[i] && string_is(path_base_name(reached->path), name) &&
            chooser->uses[reached->id].readers < group->members.count)
            return true;
    }
    return false;
}

/* Leaves only the chosen among the candidates. */
static void choose(Chooser *chooser, const Group *group, TriedHeader *header, Arena *arena)
{
    size_t kept = 0;
    for (size_t i = 0; i < chooser->candidates.count; i++) {
        const IncludeFile *file = chooser->candidates.items[i];
        const Use *use = &chooser->uses[file->id];
        if (use->readers < 2 || 2 * use->readers < group->members.count ||
            spreads_initialiser(chooser, group, file))
            continue;
        chooser->candidates.items[kept++] = file;
        const char *spelling = use->line->spelling;
        VECTOR_PUSH(header->headers,
                    arena_format(arena, "<%.*s>", (int)strlen(spelling) - 2, spelling + 1));
    }
    chooser->candidates.count = kept;
    words_sort(&header->headers);
}

/* The headers are then read once, and not by each compile that reads any. */
static void estimate(Chooser *chooser, const Group *group, TriedHeader *header)
{
    int64_t most = 0;
    for (size_t i = 0; i < group->members.count; i++) {
        const Member *member = &group->members.items[i];
        int64_t time = 0;
        begin_walk(chooser, member->compile);
        for (size_t k = 0; k < chooser->candidates.count; k++)
            if (is_read(chooser, chooser->candidates.items[k]))
                time += walk(chooser, chooser->candidates.items[k]);
        if (time > 0)
            VECTOR_PUSH(header->stakes, (Stake){member->subject, (double)time});
        header->estimate += time;
        header->is_from_bytes |= !member->compile->is_timed;
        most = time > most ? time : most;
    }
    header->estimate -= most;
}

/* The quickest first, as the bench has them. */
static int member_order(const void *left, const void *right)
{
    return ORDER(((const Member *)left)->subject, ((const Member *)right)->subject);
}

static TriedHeader plan_header(Trial *trial, const Survey *survey, const Group *group)
{
    TriedHeader header = {.target = group->target};
    Chooser chooser = {survey, &trial->accepted,
                       .uses = memory_zeroed(survey->includes->files.count, sizeof(Use))};
    for (size_t i = 0; i < group->members.count; i++)
        count_uses(&chooser, group->members.items[i].compile);
    choose(&chooser, group, &header, &trial->arena);
    estimate(&chooser, group, &header);
    include_tree_release(&chooser.tree);
    free(chooser.uses);
    free(chooser.is_reached.items);
    free(chooser.is_read.items);
    free(chooser.candidates.items);
    return header;
}

/* A target has one precompiled header. */
static bool has_larger_rival(const Groups *groups, size_t index)
{
    const Group *group = groups->items[index];
    for (size_t i = 0; group->target && i < groups->count; i++)
        if (string_order(groups->items[i]->target, group->target) == 0 &&
            groups->items[i]->members.count + (i < index) > group->members.count)
            return true;
    return false;
}

static int header_order(const void *left, const void *right)
{
    const TriedHeader *a = left;
    const TriedHeader *b = right;
    return a->estimate != b->estimate ? ORDER(b->estimate, a->estimate)
                                      : ORDER(a->stakes.items->subject, b->stakes.items->subject);
}

void trial_choose_headers(Trial *trial, const Survey *survey)
{
    Groups groups = {0};
    Map by_flags = {0};
    for (size_t i = 0; i < survey->compiles.count; i++) {
        const SurveyedCompile *compile = &survey->compiles.items[i];
        const BenchSubject *subject =
            bench_find(&trial->bench, compile->job->file, compile->job->variant);
        if (subject && !subject->obstacle && compile->graph && !compile->is_graph_partial)
            join_group(&groups, &by_flags, (Member){subject, compile}, &trial->arena);
    }
    for (size_t i = 0; i < groups.count; i++) {
        if (groups.items[i]->members.count < 2 || has_larger_rival(&groups, i))
            continue;
        VECTOR_SORT(groups.items[i]->members, member_order);
        TriedHeader header = plan_header(trial, survey, groups.items[i]);
        if (header.estimate > 0)
            VECTOR_PUSH(trial->headers, header);
        else
            tried_header_release(&header);
    }
    VECTOR_SORT(trial->headers, header_order);
    for (size_t i = 0; i < groups.count; i++)
        free(groups.items[i]->members.items);
    free(groups.items);
    map_release(&by_flags);
}
