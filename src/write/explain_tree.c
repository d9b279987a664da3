/* The include tree of the page: that of all compiles laid over one another, and then those of the
 * slowest. It folds without a script. */
#include <stdlib.h>

#include "base/escape.h"
#include "model/human.h"
#include "write/explain.h"

/* A branch is drawn if it has this part of its tree, and starts open if it has the second. */
enum { SMALLEST_DRAWN = 500, SMALLEST_OPEN = 12, DEEPEST = 200 };

#define STYLE                                                                                      \
    "<style>\n"                                                                                    \
    ".tree { max-height: 34rem; overflow: auto; border: 1px solid var(--rule); padding: 0 .5rem; " \
    "}\n"                                                                                          \
    ".tree .row { display: flex; gap: .6rem; align-items: baseline; padding: 1px 0; }\n"           \
    ".tree summary { cursor: pointer; }\n.tree .row:hover { background: var(--faint); }\n"         \
    ".tree .row.head { position: sticky; top: 0; background: Canvas; }\n"                          \
    ".tree .head { font-size: 13px; font-weight: bold; border-bottom: 1px solid var(--rule); }\n"  \
    ".tree .number { flex: 0 0 4.6rem; }\n"                                                        \
    ".tree .bar { flex: 0 0 7rem; }\n"                                                             \
    ".tree .bar i { display: block; height: .7em; background: #e8833a; }\n"                        \
    ".tree .name::before { content: ''; display: inline-block; width: 1.1em; }\n"                  \
    ".tree summary .name::before { content: '▸'; }\n"                                              \
    ".tree [open] > summary .name::before { content: '▾'; }\n"                                     \
    ".tree small { opacity: .65; }\n</style>\n"

typedef struct Branch {
    /* The first line that led here; NULL for a root. */
    const IncludeLine *line;
    bool has_other_lines;
    int64_t total, saved;
    size_t compiles;
    struct Branch *child, *sibling;
} Branch;

/* Zeroed is empty. */
typedef struct {
    Branch root;
    Map branches;
    IncludeTree tree;
    VECTOR(Branch *) by_node;
} Overlay;

static Branch *branch_for(Overlay *overlay, Branch *parent, const IncludeLine *line)
{
    const void *key[] = {parent, line->to};
    Branch *branch = map_get(&overlay->branches, MAP_KEY(key), sizeof *branch);
    if (!branch->line) {
        *branch = (Branch){.line = line, .sibling = parent->child};
        parent->child = branch;
    }
    branch->has_other_lines |= branch->line != line;
    return branch;
}

static void lay_over(Overlay *overlay, const Survey *survey, const SurveyedCompile *compile)
{
    include_tree_build(&overlay->tree, survey, compile);
    overlay->by_node.count = 0;
    for (size_t i = 0; i < overlay->tree.nodes.count; i++) {
        const IncludeNode *node = &overlay->tree.nodes.items[i];
        Branch *branch = !i ? &overlay->root
                         : node->total.time
                             ? branch_for(overlay, overlay->by_node.items[node->parent], node->line)
                             : NULL;
        VECTOR_PUSH(overlay->by_node, branch);
        if (branch) {
            branch->total += node->total.time;
            branch->saved += compile->is_graph_partial ? 0 : node->saved.time;
            branch->compiles++;
        }
    }
}

static void put_time(FILE *out, int64_t time)
{
    Buffer text = {0};
    human_amount(&text, time ? time : AMOUNT_ABSENT, UNIT_SECONDS);
    fprintf(out, "<span class=\"number\">%s</span>", buffer_string(&text));
    buffer_release(&text);
}

static void put_row(FILE *out, const Branch *branch, const char *name, int64_t widest, int depth)
{
    const IncludeLine *line = branch->line;
    fprintf(out, "<span class=\"bar\"><i style=\"width:%.1f%%\"></i></span>",
            line ? 100 * (double)branch->total / (double)widest : 0);
    put_time(out, branch->total);
    put_time(out, branch->saved);
    fprintf(out,
            "<span class=\"number\">%zu</span><span class=\"name\" style=\"padding-left:%dem\">",
            branch->compiles, depth);
    fputs("<code>", out);
    escape_put_html(out, !line ? name : *line->spelling == '<' ? line->spelling : line->to->path);
    fputs("</code>", out);
    if (line && line->number && !branch->has_other_lines) {
        fputs(" <small>", out);
        escape_put_html(out, depth == 1 ? line->from->path : "line ");
        fprintf(out, "%s%u</small>", depth == 1 ? ":" : "", line->number);
    }
    fputs("</span>", out);
}

static int branch_order(const void *left, const void *right)
{
    const Branch *a = *(const Branch *const *)left;
    const Branch *b = *(const Branch *const *)right;
    return a->total != b->total ? ORDER(b->total, a->total)
                                : strcmp(a->line->to->path, b->line->to->path);
}

typedef struct {
    FILE *out;
    const char *name;
    /* The time of the root, and of its largest branch. */
    int64_t whole, widest;
    bool starts_open;
} Drawing;

static void draw(const Drawing *drawing, const Branch *branch, int depth)
{
    FILE *out = drawing->out;
    VECTOR(const Branch *) children = {0};
    for (const Branch *child = branch->child; child && depth < DEEPEST; child = child->sibling)
        if (child->total >= drawing->whole / SMALLEST_DRAWN)
            VECTOR_PUSH(children, child);
    VECTOR_SORT(children, branch_order);
    bool is_open = depth ? branch->total >= drawing->whole / SMALLEST_OPEN : drawing->starts_open;
    if (children.count)
        fprintf(out, "<details%s><summary class=\"row\">", is_open ? " open" : "");
    else
        fputs("<div class=\"row\">", out);
    put_row(out, branch, drawing->name, drawing->widest, depth);
    fputs(children.count ? "</summary>\n" : "</div>\n", out);
    for (size_t i = 0; i < children.count; i++)
        draw(drawing, children.items[i], depth + 1);
    fputs(children.count ? "</details>\n" : "", out);
    free(children.items);
}

static void draw_compiles(FILE *out, const Survey *survey, const SurveyedCompile *const *compiles,
                          size_t count, const char *name)
{
    Overlay overlay = {0};
    for (size_t i = 0; i < count; i++)
        lay_over(&overlay, survey, compiles[i]);
    int64_t widest = 0;
    for (const Branch *child = overlay.root.child; child; child = child->sibling)
        widest = child->total > widest ? child->total : widest;
    if (overlay.root.total)
        draw(&(Drawing){out, name ? name : "all compiles", overlay.root.total, widest, !name},
             &overlay.root, 0);
    map_release(&overlay.branches);
    include_tree_release(&overlay.tree);
    free(overlay.by_node.items);
}

static int compile_order(const void *left, const void *right)
{
    const SurveyedCompile *a = *(const SurveyedCompile *const *)left;
    const SurveyedCompile *b = *(const SurveyedCompile *const *)right;
    return a->front_end != b->front_end ? ORDER(b->front_end, a->front_end) : ORDER(a, b);
}

void explain_write_tree(Sheet *sheet, const Explanation *explanation)
{
    const Survey *survey = &explanation->survey;
    FILE *out = sheet_picture(sheet);
    if (!out || !explanation->savings.total.time)
        return;
    VECTOR(const SurveyedCompile *) compiles = {0};
    for (size_t i = 0; i < survey->compiles.count; i++)
        if (survey->compiles.items[i].graph)
            VECTOR_PUSH(compiles, &survey->compiles.items[i]);
    VECTOR_SORT(compiles, compile_order);
    sheet_section(sheet, "tree",
                  explanation->savings.is_estimate ? "The include tree, as estimated from bytes"
                                                   : "The include tree");
    sheet_words(
        sheet,
        "Each header lies below the file that first included it. Deleting its line saves less than "
        "its time if other lines lead to the same headers, and more if it leaves templates to be "
        "instantiated later. The first tree is of all compiles together, and the slowest compiles "
        "follow.");
    sheet_paragraph(sheet);
    fputs(STYLE "<div class=\"tree\"><div class=\"row head\"><span class=\"bar\"></span>"
                "<span class=\"number\">time</span><span class=\"number\">saves</span>"
                "<span class=\"number\">files</span><span>header</span></div>\n",
          out);
    draw_compiles(out, survey, compiles.items, compiles.count, NULL);
    for (size_t i = 0; i < sheet_rows(sheet, compiles.count, 0); i++)
        draw_compiles(out, survey, &compiles.items[i], 1, compiles.items[i]->job->file);
    fputs("</div>\n", out);
    free(compiles.items);
}
