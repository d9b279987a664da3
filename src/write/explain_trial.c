/* What --try found: the lines that can go, the headers to precompile, and what was turned down. */
#include "write/explain.h"

enum { BRIEF_FILES = 8 };

static const struct {
    const char *key;
    /* The compile's source goes between these, if there is one. */
    const char *before, *after;
} flaws[FLAW_COUNT] = {
    [FLAW_MARKED] = {"marked", "an IWYU pragma says to keep it", ""},
    [FLAW_OWN_HEADER] = {"own-header", "it is the file's own header", ""},
    [FLAW_NOT_ALONE] = {"not-alone", "it is not a plain #include on a line of its own", ""},
    [FLAW_GENERATED] = {"generated", "the build generates this file", ""},
    [FLAW_TOO_SMALL] = {"too-small", "it would save too little to measure", ""},
    [FLAW_UNCHECKED] = {"unchecked", "", " cannot be checked"},
    [FLAW_FAILS] = {"fails", "", " would not compile"},
    [FLAW_WARNS] = {"warns", "", " would get a warning"},
    [FLAW_CHANGES_CODE] = {"changes-code", "the code of ", " would change"},
    [FLAW_INITIALISER] = {"initialiser", "the static initialisers of ", " would change"},
    [FLAW_CONFLICT] = {"conflict", "", " needs it once the lines above are gone"},
    [FLAW_NO_SAVING] = {"no-saving", "it saves nothing measurable", ""},
};

static void add_flaw(Sheet *sheet, const Flaw *flaw)
{
    sheet_words(sheet, "%s", flaws[flaw->kind].before);
    if (flaw->file)
        sheet_name(sheet, flaw->file);
    sheet_words(sheet, "%s%s", flaws[flaw->kind].after, flaw->detail ? ": " : "");
    if (flaw->detail)
        sheet_name(sheet, flaw->detail);
}

static void add_saving(Sheet *sheet, const Saving *saving)
{
    sheet_amount(sheet, saving->time, UNIT_SECONDS);
    sheet_words(sheet, " ± ");
    sheet_amount(sheet, saving->margin, UNIT_SECONDS);
}

static void add_total(Sheet *sheet, const Trial *trial, const Saving *saving)
{
    add_saving(sheet, saving);
    sheet_words(sheet, ", or ");
    sheet_share(sheet, saving->time, trial->build_time);
    sheet_words(sheet, " of the build's CPU time");
}

static Amount if_measured(const Saving *saving, Amount amount)
{
    return saving->timed ? amount : AMOUNT_ABSENT;
}

/* One cell for people, and one each for JSON. */
#define LINE_COLUMNS                                                                         \
    {NULL, "line", false, false}, {"file", NULL, false, false}, {"line", NULL, true, false}, \
    {                                                                                        \
        "include", "includes", false, false                                                  \
    }
#define SAVING_COLUMNS                                                                             \
    {"saving", NULL, true, false}, {"margin", NULL, true, false}, {"compiles", NULL, true, false}, \
        {"timed", NULL, true, false},                                                              \
    {                                                                                              \
        "compile_time", NULL, true, false                                                          \
    }

static void put_line_cells(Sheet *sheet, const IncludeLine *line)
{
    sheet_name_cell(sheet, arena_format(&sheet->arena, "%s:%u", line->from->path, line->number));
    sheet_name_cell(sheet, line->from->path);
    sheet_count_cell(sheet, line->number);
    sheet_name_cell(sheet, line->spelling);
}

static void put_saving_cells(Sheet *sheet, const Saving *saving)
{
    sheet_amount_cell(sheet, if_measured(saving, saving->time), UNIT_SECONDS);
    sheet_amount_cell(sheet, if_measured(saving, saving->margin), UNIT_SECONDS);
    sheet_count_cell(sheet, saving->compiles);
    sheet_count_cell(sheet, saving->timed);
    sheet_amount_cell(sheet, if_measured(saving, saving->compile_time), UNIT_SECONDS);
}

static void put_deletion(Sheet *sheet, const TriedLine *line)
{
    const Saving *saving = &line->saving;
    add_saving(sheet, saving);
    sheet_cell(sheet);
    sheet_amount_cell(sheet, line->suggestion->saved.time, UNIT_SECONDS);
    put_line_cells(sheet, line->suggestion->line);
    sheet_share(sheet, saving->time, saving->compile_time);
    sheet_words(sheet, " of %zu compile%s", saving->compiles, text_plural(saving->compiles));
    if (saving->timed < saving->compiles)
        sheet_words(sheet, ", from a sample of %zu", saving->timed);
    sheet_cell(sheet);
    put_saving_cells(sheet, saving);
    sheet_count_cell(sheet, line->checked);
    sheet_count_cell(sheet, line->renumbered);
}

static void write_promise(Sheet *sheet, const Explanation *explanation)
{
    const Trial *trial = explanation->trial;
    bool renumbers = false;
    for (size_t i = 0; i < trial->accepted.count; i++)
        renumbers |= trial->accepted.items[i]->renumbered > 0;
    sheet_words(sheet, "Every compile that reads %s gave the same code%s, with no new warning. ",
                trial->accepted.count > 1 ? "these lines" : "this line",
                renumbers ? " but for the line numbers in it" : "");
    if (explanation->patch) {
        sheet_words(sheet, "Apply ");
        sheet_name(sheet, explanation->patch);
        sheet_words(sheet, " with git apply or patch -p1, in ");
        sheet_name(sheet, trial->patch_directory);
        sheet_words(sheet, ".");
    } else {
        sheet_words(sheet, "--patch FILE writes the patch.");
    }
    sheet_paragraph(sheet);
}

static void write_deletions(Sheet *sheet, const Explanation *explanation)
{
    static const SheetColumn columns[] = {
        {NULL, "measured", true, false},
        {"estimate", "estimated", true, false},
        LINE_COLUMNS,
        {NULL, "share", false, false},
        SAVING_COLUMNS,
        {"checked", NULL, true, false},
        {"renumbered", NULL, true, false},
    };
    const Trial *trial = explanation->trial;
    size_t count = trial->accepted.count;
    if (count > 1)
        sheet_words(sheet, "Deleting these %zu lines together saves ", count);
    else if (count)
        sheet_words(sheet, "Deleting this line saves ");
    if (count)
        add_total(sheet, trial, &trial->saving);
    else
        sheet_words(sheet, "No #include line %s",
                    trial->lines.count ? "that was tried can go" : "was tried");
    sheet_words(sheet, ".");
    sheet_paragraph(sheet);
    sheet_fact(sheet, "saving", if_measured(&trial->saving, trial->saving.time));
    sheet_fact(sheet, "margin", if_measured(&trial->saving, trial->saving.margin));
    if (!count && sheet->format != SHEET_JSON)
        return;
    sheet_table(sheet, "deletions", columns, COUNT_OF(columns));
    for (size_t i = 0; i < trial->lines.count; i++)
        if (!trial->lines.items[i].flaw.kind)
            put_deletion(sheet, &trial->lines.items[i]);
    sheet_end_table(sheet);
    if (count)
        write_promise(sheet, explanation);
}

static void write_declined(Sheet *sheet, const Trial *trial)
{
    static const SheetColumn columns[] = {
        {"estimate", "estimated", true, false},
        LINE_COLUMNS,
        {"reason", NULL, false, false},
        {"why", "not recommended, because", false, false},
        SAVING_COLUMNS,
    };
    if (trial->accepted.count == trial->lines.count && sheet->format != SHEET_JSON)
        return;
    sheet_table(sheet, "declined", columns, COUNT_OF(columns));
    for (const TriedLine *line = trial->lines.items; line < trial->lines.items + trial->lines.count;
         line++) {
        if (!line->flaw.kind)
            continue;
        sheet_amount_cell(sheet, line->suggestion->saved.time, UNIT_SECONDS);
        put_line_cells(sheet, line->suggestion->line);
        sheet_name_cell(sheet, flaws[line->flaw.kind].key);
        add_flaw(sheet, &line->flaw);
        sheet_cell(sheet);
        put_saving_cells(sheet, &line->saving);
    }
    sheet_end_table(sheet);
}

static void add_subject(Sheet *sheet, const TriedHeader *header)
{
    sheet_words(sheet, "Precompiling %zu header%s", header->headers.count,
                text_plural(header->headers.count));
    if (header->target) {
        sheet_words(sheet, " for the target ");
        sheet_name(sheet, header->target);
    }
}

static void write_adoption(Sheet *sheet, const TriedHeader *header)
{
    if (header->cmake) {
        sheet_words(sheet, "To adopt it, add this after the target in its CMakeLists.txt:");
        sheet_paragraph(sheet);
        sheet_code(sheet, header->cmake);
        if (sheet->is_brief)
            return;
    }
    sheet_words(sheet, "%s, save this as " TRIED_HEADER_NAME " in ",
                header->cmake ? "Without CMake" : "To adopt it");
    sheet_name(sheet, header->directory);
    sheet_words(sheet, ":");
    sheet_paragraph(sheet);
    sheet_code(sheet, header->text);
    sheet_words(sheet, "Precompile it there first:");
    sheet_paragraph(sheet);
    sheet_code(sheet, header->command);
    sheet_words(sheet, "Add ");
    sheet_name(sheet, header->flags);
    sheet_words(sheet, " to the compiles of");
    size_t shown = sheet_rows(sheet, header->users.count, BRIEF_FILES);
    for (size_t i = 0; i < shown; i++) {
        sheet_words(sheet, "%s ", i ? "," : "");
        sheet_name(sheet, header->users.items[i]);
    }
    if (shown < header->users.count)
        sheet_words(sheet, " and %zu more, which --format json lists", header->users.count - shown);
    sheet_words(sheet, ".");
    sheet_paragraph(sheet);
}

static void write_header(Sheet *sheet, const Trial *trial, const TriedHeader *header)
{
    const Saving *saving = &header->saving;
    sheet_gap(sheet);
    add_subject(sheet, header);
    if (header->flaw.kind) {
        sheet_words(sheet, " is turned down: ");
        add_flaw(sheet, &header->flaw);
        sheet_words(sheet, ".");
        sheet_paragraph(sheet);
        return;
    }
    sheet_words(sheet, " saves %s", trial->accepted.count ? "a further " : "");
    add_total(sheet, trial, saving);
    sheet_words(sheet, ", after the ");
    sheet_amount(sheet, saving->cost, UNIT_SECONDS);
    sheet_words(sheet, " that it takes. %zu compiles gave the same code with it", saving->compiles);
    if (saving->timed < saving->compiles)
        sheet_words(sheet, ", and a sample of %zu was timed", saving->timed);
    if (header->skipped.count) {
        sheet_words(sheet, ". %zu must do without it%s", header->skipped.count,
                    header->skipped.count > 1 ? "; for one, " : ": ");
        add_flaw(sheet, &header->skipped.items[0]);
    }
    sheet_words(sheet, ".");
    sheet_paragraph(sheet);
    write_adoption(sheet, header);
}

static void put_headers_as_data(Sheet *sheet, const Trial *trial)
{
    static const SheetColumn columns[] = {
        {.key = "target"},    {.key = "reason"},   {.key = "text"},  {.key = "command"},
        {.key = "directory"}, {.key = "flags"},    {.key = "cmake"}, {.key = "headers"},
        {.key = "files"},     {.key = "estimate"}, {.key = "cost"},  SAVING_COLUMNS,
    };
    sheet_table(sheet, "precompiled", columns, COUNT_OF(columns));
    for (size_t i = 0; i < trial->headers.count; i++) {
        const TriedHeader *header = &trial->headers.items[i];
        const char *strings[] = {header->target,    flaws[header->flaw.kind].key,
                                 header->text,      header->command,
                                 header->directory, header->flags,
                                 header->cmake};
        for (size_t k = 0; k < COUNT_OF(strings); k++)
            sheet_name_cell(sheet, strings[k]);
        sheet_names_cell(sheet, &header->headers, "");
        sheet_names_cell(sheet, &header->users, "");
        sheet_amount_cell(sheet, header->estimate, UNIT_SECONDS);
        sheet_amount_cell(sheet, if_measured(&header->saving, header->saving.cost), UNIT_SECONDS);
        put_saving_cells(sheet, &header->saving);
    }
    sheet_end_table(sheet);
}

void explain_write_trial(Sheet *sheet, const Explanation *explanation)
{
    const Trial *trial = explanation->trial;
    if (!trial)
        return;
    sheet_section(sheet, "tried", "What was tried");
    sheet_fact(sheet, "time", trial->build_time);
    write_deletions(sheet, explanation);
    sheet_gap(sheet);
    write_declined(sheet, trial);
    bool recommends = trial->accepted.count;
    for (size_t i = 0; i < trial->headers.count; i++) {
        write_header(sheet, trial, &trial->headers.items[i]);
        recommends |= !trial->headers.items[i].flaw.kind;
    }
    if (sheet->format == SHEET_JSON)
        put_headers_as_data(sheet, trial);
    if (!recommends)
        return;
    sheet_gap(sheet);
    sheet_words(sheet, "This holds for this configuration only. Other flags, compilers or systems, "
                       "and code that this build did not compile, may need what it did not.");
    sheet_paragraph(sheet);
}
