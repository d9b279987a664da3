/* The text of OCaml's -dprofile and -dtimings, and of OxCaml's -dcounters, among the lines of a
 * log. */
#include "compilers/ocaml/ocaml.h"
#include "read/log.h"

#include <stdlib.h>

#include "base/path.h"
#include "compilers/ocaml/tree.h"

#define OCAML_OPENING \
    "\\d+\\.\\d+s |-+ +(?:-+|[\\d.]+[kMG]?B) |[- ]*" OCAML_SOURCE_PREFIX "|-+ \\S+\\.mli?\\r?\\n"

typedef struct {
    size_t line, depth;
    const char *name;
    /* "" if blank, and NULL if there is no such column. */
    const char *cells[CELL_COUNT];
} ProfileLine;

typedef struct {
    OcamlTree tree;
    /* One process's lines. They wait for its last, since other programs print times too. */
    VECTOR(ProfileLine) block;
    /* Something in the block shows that it is a profile. */
    bool is_profile, is_oxcaml;
    /* Its columns are such that the process's own line cannot have been left out. */
    bool has_last_line;
    bool has_reports;
    Arena arena;
} OcamlReports;

/* A blank cell is a run of dashes. A name may begin with a dash too, as "-pp" does. */
#define TIME "(-?\\d+(?:\\.\\d+)?s(?: +\\( *\\d+\\))?|-+(?: +\\( *\\d+\\))?)"
#define SIZE " +(-?\\d[\\d.]*[kMG]?B|-+)(?= )"
#define COUNTERS "(\\[[^\\]]*\\])"
#define NAME "(?|(\\S.*) \\(\\d+ calls\\)|(\\S(?:.*[^ ])?)) *$"
#define TIMED_LINE \
    "^((?:  )*+)" TIME "(?:" SIZE "(?:" SIZE SIZE ")?)?(?: +(?:" COUNTERS "|-+))? +" NAME
/* OxCaml's -dcounters, and a parent of its that has nothing to show: one space, then the name. */
#define COUNTED_LINE "^((?:  )*+)()()()()" COUNTERS "? " NAME
#define SOURCE_NAME "^" OCAML_SOURCE_PREFIX "|\\.(?:mli?|ml-gen)$"
#define KNOWN_PASS \
    "^(?:parsing|typing|transl|generate|compile_phrases|regalloc|assemble|c-linker|other)$"

enum {
    GROUP_INDENT = 0,
    GROUP_CELLS = 1,
    GROUP_NAME = 1 + CELL_COUNT,
    GROUP_COUNT = 2 + CELL_COUNT
};
/* With fewer, the process's own time can print as zero, and its line is then left out. */
enum { USUAL_DECIMALS = 3 };

static bool is_counters_only(const OcamlReports *ocaml)
{
    return ocaml->block.count && !ocaml->tree.has_column[CELL_TIME];
}

static const char *cell_of(OcamlReports *ocaml, Text cell)
{
    if (!cell.length)
        return NULL;
    size_t dashes = strspn(cell.bytes, "-");
    size_t skipped = cell.bytes[dashes] == ' ' ? dashes : 0;
    return arena_copy(&ocaml->arena, cell.bytes + skipped, cell.length - skipped);
}

static bool parse_line(OcamlReports *ocaml, Log *log, Text line, ProfileLine *parsed)
{
    Text groups[GROUP_COUNT];
    char first = line.bytes[strspn(line.bytes, " ")];
    bool may_be_timed = first == '-' || (first >= '0' && first <= '9');
    bool may_be_counted = ocaml->is_oxcaml || strstr(line.bytes, " " OCAML_SOURCE_PREFIX);
    if (!(may_be_timed && cached_capture(log->patterns, TIMED_LINE, line, groups, GROUP_COUNT)) &&
        !(may_be_counted && cached_capture(log->patterns, COUNTED_LINE, line, groups, GROUP_COUNT)))
        return false;
    Text name = groups[GROUP_NAME];
    *parsed = (ProfileLine){.line = log->lines.number,
                            .depth = groups[GROUP_INDENT].length / 2,
                            .name = arena_copy(&ocaml->arena, name.bytes, name.length)};
    for (Cell cell = 0; cell < CELL_COUNT; cell++)
        parsed->cells[cell] = cell_of(ocaml, groups[GROUP_CELLS + cell]);
    /* Any indented text could pass for a line without cells. */
    return parsed->cells[CELL_TIME] || (parsed->depth && ocaml->is_oxcaml) ||
           text_starts_with(name, OCAML_SOURCE_PREFIX);
}

static bool has_values(const ProfileLine *line)
{
    for (Cell cell = 0; cell < CELL_COUNT; cell++)
        if (line->cells[cell] && *line->cells[cell])
            return true;
    return false;
}

static bool shows_profile(Log *log, const ProfileLine *line)
{
    if (!line->cells[CELL_TIME])
        return line->cells[CELL_COUNTERS] && strstr(line->cells[CELL_COUNTERS], " = ");
    return has_values(line) && (line->cells[CELL_TOP_HEAP] ||
                                cached_match(log->patterns, line->depth ? KNOWN_PASS : SOURCE_NAME,
                                             text_of(line->name)));
}

static void forget_block(OcamlReports *ocaml)
{
    ocaml->block.count = 0;
    ocaml->is_profile = ocaml->is_oxcaml = ocaml->has_last_line = false;
    memset(ocaml->tree.has_column, 0, sizeof ocaml->tree.has_column);
}

static bool fail_at(Log *log, const ProfileLine *line, const char *problem)
{
    log->lines.number = line->line;
    return lines_fail(&log->lines, "%s", problem);
}

static void extend_block(OcamlReports *ocaml, Log *log, const ProfileLine *line)
{
    VECTOR_PUSH(ocaml->block, *line);
    ocaml->is_profile = ocaml->is_profile || shows_profile(log, line);
    ocaml->is_oxcaml |= string_starts_with(line->name, OCAML_SOURCE_PREFIX);
    for (Cell cell = 0; cell < CELL_COUNT; cell++)
        ocaml->tree.has_column[cell] |= line->cells[cell] != NULL;
    const char *point = line->cells[CELL_TIME] ? strchr(line->cells[CELL_TIME], '.') : NULL;
    ocaml->has_last_line |=
        line->cells[CELL_ALLOC] || (point && strcspn(point + 1, "s") >= USUAL_DECIMALS);
}

/* With no source in it, a profile does not show which compiler wrote it, but a manifest may. */
static const char *producer_of(const OcamlReports *ocaml, const Reader *reader)
{
    bool is_stated =
        reader->is_reading_part && string_is(reader->jobs.items->producer, PRODUCER_OXCAML);
    return ocaml->is_oxcaml || (is_stated && ocaml->block.count == 1) ? PRODUCER_OXCAML
                                                                      : PRODUCER_OCAML;
}

/* The path of the line before, and where each of its levels ends. */
typedef struct {
    Buffer path;
    VECTOR(size_t) ends;
    bool is_outside;
} Position;

static void begin_root(OcamlTree *tree, Position *position, const char *name)
{
    bool is_marked = string_starts_with(name, OCAML_SOURCE_PREFIX);
    position->is_outside =
        string_is(name, OCAML_REST) || (!is_marked && string_is(tree->producer, PRODUCER_OXCAML));
    const char *source = position->is_outside ? ""
                         : is_marked          ? name + strlen(OCAML_SOURCE_PREFIX)
                                              : name;
    if (!position->is_outside || !tree->job)
        ocaml_tree_begin_job(tree, text_of(source));
    buffer_truncate(&position->path, 0);
    buffer_add_string(&position->path, position->is_outside ? name : "");
}

static bool add_line(OcamlTree *tree, Log *log, Position *position, const ProfileLine *line)
{
    if (line->depth > position->ends.count)
        return fail_at(log, line,
                       "the pass that this line of OCaml's profile belongs to is missing");
    position->ends.count = line->depth;
    if (line->depth) {
        buffer_truncate(&position->path, position->ends.items[line->depth - 1]);
        path_append(&position->path, line->name);
    } else {
        begin_root(tree, position, line->name);
    }
    VECTOR_PUSH(position->ends, position->path.length);
    const char *cells[CELL_COUNT];
    for (Cell cell = 0; cell < CELL_COUNT; cell++)
        cells[cell] = line->cells[cell] ? line->cells[cell] : "";
    Error problem;
    return ocaml_tree_add_row(tree, position->path.bytes, position->is_outside, cells, &problem) ||
           fail_at(log, line, problem.text);
}

static void add_block(OcamlReports *ocaml, Log *log)
{
    Position position = {0};
    ocaml->tree.producer = producer_of(ocaml, log->reader);
    for (size_t i = 0; i < ocaml->block.count; i++)
        if (!add_line(&ocaml->tree, log, &position, &ocaml->block.items[i]))
            break;
    ocaml_tree_end_job(&ocaml->tree);
    ocaml->has_reports = true;
    buffer_release(&position.path);
    free(position.ends.items);
    forget_block(ocaml);
}

/* For a block that something other than its own last line has ended. */
static void break_block(OcamlReports *ocaml, Log *log)
{
    if (ocaml->is_profile && (ocaml->has_last_line || !log->lines.has_ended))
        lines_fail(&log->lines,
                   "cut short: OCaml's profile on line %zu does not reach its last line, "
                   "'" OCAML_REST "'",
                   ocaml->block.items[0].line);
    else if (ocaml->is_profile)
        add_block(ocaml, log);
    forget_block(ocaml);
    arena_release(&ocaml->arena);
}

/* A link is called anything, but has passes of its own, which would have shown what it is. */
static bool follows_stray_lines(const OcamlReports *ocaml, const Log *log, const ProfileLine *line)
{
    return !line->depth && !ocaml->is_profile && !log->reader->is_reading_part &&
           !is_counters_only(ocaml);
}

static void take(void *state, Log *log, Text line)
{
    OcamlReports *ocaml = state;
    ocaml->tree.reader = log->reader;
    ProfileLine parsed;
    if (!parse_line(ocaml, log, line, &parsed)) {
        break_block(ocaml, log);
        return;
    }
    bool is_last = !parsed.depth && string_is(parsed.name, OCAML_REST) && has_values(&parsed);
    bool is_foreign = is_last && ocaml->block.count && follows_stray_lines(ocaml, log, &parsed);
    if (follows_stray_lines(ocaml, log, &parsed))
        forget_block(ocaml);
    if (is_foreign && !parsed.cells[CELL_ALLOC])
        return;
    extend_block(ocaml, log, &parsed);
    if (is_last) {
        add_block(ocaml, log);
        break_block(ocaml, log);
    }
}

static bool finish(void *state, Log *log)
{
    OcamlReports *ocaml = state;
    if (!log->lines.failed)
        break_block(ocaml, log);
    free(ocaml->block.items);
    arena_release(&ocaml->arena);
    ocaml_tree_release(&ocaml->tree);
    return ocaml->has_reports;
}

const LogFormat ocaml_log = {
    .description = "OCaml's -dprofile",
    .opening = LOG_FIRST_LINE(OCAML_OPENING),
    .other_output =
        LOG_FIRST_LINE("File \"[^\"\\n]+\", line|" LOG_COMMAND("ocamlc|ocamlopt|ocamlfind")),
    .state_size = sizeof(OcamlReports),
    .take = take,
    .finish = finish,
};
