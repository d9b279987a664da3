#include "write/flame.h"

#include "model/human.h"

void flame_add_costs(Buffer *out, const Tree *tree, const Amount costs[MOST_TREE_SIDES])
{
    human_amount(out, costs[0], tree->unit);
    if (tree->side_count == 1)
        return;
    Amount change = costs[1] - costs[0];
    buffer_add_string(out, " → ");
    human_amount(out, costs[1], tree->unit);
    buffer_add_string(out, !change ? " (no change" : change > 0 ? " (+" : " (");
    if (change)
        human_amount(out, change, tree->unit);
    if (change && costs[0] > 0) {
        buffer_add_string(out, ", ");
        human_percent(out, 100 * (long double)change / (long double)costs[0]);
    }
    buffer_add_char(out, ')');
}

void flame_add_title(Buffer *out, const Flame *flame)
{
    const Tree *tree = flame->tree;
    const char *label = catalogue_metric_label(tree->metric);
    bool counts_samples = tree->unit == UNIT_COUNT && metric_kind(tree->metric) == KIND_TIME;
    buffer_format(out, "%s: ", counts_samples ? "samples" : label ? label : tree->metric);
    flame_add_costs(out, tree, tree->nodes.items->total);
}

void flame_add_subtitle(Buffer *out, const Flame *flame)
{
    for (size_t side = 0; side < flame->tree->side_count; side++) {
        const TreeSide *about = &flame->tree->sides[side];
        size_t runs = flame->repetitions[side];
        buffer_format(out, "%s%s (", side ? " → " : "", flame->inputs[side]);
        if (about->is_reference)
            buffer_add_string(out, "a stored reference");
        else
            buffer_format(out, "%zu run%s", runs, text_plural(runs));
        if (about->samples) {
            buffer_add_string(out, ", ");
            human_amount(out, about->samples, UNIT_COUNT);
            buffer_add_string(out, " samples");
        }
        buffer_add_char(out, ')');
    }
    buffer_add_string(out, " · values are per run");
}

double flame_variance_rate(const Tree *tree, size_t side)
{
    Amount samples = tree->sides[side].samples;
    return samples ? (double)amount_magnitude(tree->nodes.items->total[side]) / (double)samples : 0;
}
