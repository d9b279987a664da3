/* --compare-stats-dirs, --compare-to-csv-baseline and --set-csv-baseline. */
#include <inttypes.h>
#include <time.h>

#include "base/output.h"
#include "store/baseline_read.h"
#include "store/baseline_write.h"
#include "swift-script/layout.h"

static int report(Changes *changes, const Request *request, Error *error)
{
    changes_judge(changes, request);
    changes_warn(changes);
    if (!changes->rows.count && !changes->has_doubtful_stat && !changes->has_new_failure) {
        error_format(error, "nothing to compare: the two sides have no stat in common");
        return STATUS_TROUBLE;
    }
    Output output;
    if (!output_open(&output, request->output, error))
        return STATUS_TROUBLE;
    layout_changes(output.stream, changes, request);
    if (!output_commit(&output, error))
        return STATUS_TROUBLE;
    for (size_t i = 0; i < changes->rows.count; i++)
        if (changes->rows.items[i].verdict == ROW_REGRESSED)
            return STATUS_REGRESSION;
    return changes->has_new_failure ? STATUS_REGRESSION : STATUS_OK;
}

int mode_compare_directories(const Request *request, Error *error)
{
    Changes changes;
    int status =
        changes_load(&changes, request, error) ? report(&changes, request, error) : STATUS_TROUBLE;
    changes_release(&changes);
    return status;
}

static bool shares_a_name(const Stats *stats, const Baseline *baseline)
{
    for (size_t i = 0; i < baseline->rows.count; i++)
        if (stats_find(stats, baseline->rows.items[i]->name))
            return true;
    return false;
}

/* Merges by module or not, as the baseline's names are, whatever --group-by-module says. */
static bool merge_like(Stats *stats, const Baseline *baseline, Directory *directory,
                       const Request *request, Error *error)
{
    if (!stats_merge_all(stats, directory, request, error))
        return false;
    if (!baseline->rows.count || shares_a_name(stats, baseline))
        return true;
    stats_release(stats);
    stats->is_grouped = !request->groups_by_module;
    return stats_merge(stats, directory, request, NULL, error) &&
           (shares_a_name(stats, baseline) ||
            FAIL(error, "%s: none of its rows is among the selected stats", request->argument));
}

/* Sets `old` to the selected rows. */
static bool select_rows(Stats *old, const Baseline *baseline, const Stats *new,
                        const Request *request, Error *error)
{
    for (size_t i = 0; i < baseline->rows.count; i++) {
        const BaselineRow *row = baseline->rows.items[i];
        const Stat *stat = stats_find(new, row->name);
        const char *dot = new->is_grouped ? strchr(row->name, '.') : NULL;
        Text head = {row->name, dot ? (size_t)(dot - row->name) : 0};
        const char *module = stat ? stat->module : registry_name(request->registry, head);
        const char *key = stat ? stat->key : dot ? dot + 1 : row->name;
        bool is_selected = stat;
        if (!stat && (!dot || policy_selects_module(registry_policy(request->registry), module)) &&
            !selection_test(&request->selection, key, &is_selected, error))
            return false;
        if (is_selected)
            stats_get(old, row->name, key, module)->value = (Quotient){row->value, 1};
    }
    return true;
}

static bool records_a_failure(const Baseline *baseline)
{
    for (size_t i = 0; i < baseline->rows.count; i++)
        if (string_ends_with(baseline->rows.items[i]->name, ".NumProcessFailures") &&
            baseline->rows.items[i]->value)
            return true;
    return false;
}

int mode_compare_to_baseline(const Request *request, Error *error)
{
    Baseline baseline = {0};
    Directory directory = {0};
    Changes changes = {.old_is_baseline = true};
    Stats *sides = changes.sides;
    bool ok =
        baseline_read_file(request->argument, &baseline, error) &&
        (baseline.rows.count || FAIL(error, "%s: the baseline is empty", request->argument)) &&
        directory_load_settled(&directory, request, request->directories, error);
    if (ok)
        changes_doubt(&changes, &directory, records_a_failure(&baseline));
    ok = ok && merge_like(&sides[NEW], &baseline, &directory, request, error) &&
         select_rows(&sides[OLD], &baseline, &sides[NEW], request, error);
    int status = ok ? report(&changes, request, error) : STATUS_TROUBLE;
    changes_release(&changes);
    directory_release(&directory);
    baseline_release(&baseline);
    return status;
}

static void add_rows(Baseline *baseline, const Stats *stats, int64_t now)
{
    for (size_t i = 0; i < stats->items.count; i++) {
        const Stat *stat = stats->items.items[i];
        if (stat->value.total != AMOUNT_ABSENT)
            baseline_put(baseline, text_of(stat->name), now, quotient_whole(stat->value));
    }
    baseline_sort(baseline);
}

/* Gives whether it changed. */
static bool update_row(BaselineRow *row, Quotient value, int64_t now, Buffer *notes)
{
    Quotient before = {row->value, 1};
    BaselineUpdate update = baseline_update(row, quotient_whole(value), now);
    if (update == BASELINE_SAME)
        return false;
    if (update == BASELINE_IS_NEWER)
        buffer_format(notes, "note: keeping newer value %s from epoch %" PRId64 " for ",
                      amount_format(row->value).text, row->epoch);
    else
        buffer_format(notes, "note: changing value %s -> %s (%.2f%%) for ",
                      amount_format(before.total).text, amount_format(row->value).text,
                      percent_change(before, value));
    buffer_add_visible(notes, row->name);
    buffer_add_char(notes, '\n');
    return update == BASELINE_CHANGED;
}

static bool update_rows(Baseline *baseline, const Stats *stats, const Request *request,
                        Buffer *notes, Error *error)
{
    Stats selected = {0};
    bool ok = select_rows(&selected, baseline, stats, request, error);
    buffer_format(notes, "updating %zu baseline entries in %s\n", selected.items.count,
                  request->argument);
    int64_t now = time(NULL);
    size_t changed = 0;
    size_t unmeasured = 0;
    for (size_t i = 0; ok && i < selected.items.count; i++) {
        const Stat *stat = stats_find(stats, selected.items.items[i]->name);
        if (stat && stat->value.total != AMOUNT_ABSENT)
            changed += update_row(baseline_find(baseline, stat->name), stat->value, now, notes);
        else
            unmeasured++;
    }
    buffer_format(notes, "changed %zu entries in baseline\n", changed);
    if (unmeasured)
        message_print("warning: %s: kept %zu row%s that the input has no value for",
                      request->argument, unmeasured, text_plural(unmeasured));
    stats_release(&selected);
    return ok;
}

static bool print_notes(const Buffer *notes, Error *error)
{
    Output output;
    if (!output_open(&output, NULL, error))
        return false;
    fputs(buffer_string(notes), output.stream);
    return output_commit(&output, error);
}

int mode_set_baseline(const Request *request, Error *error)
{
    Baseline baseline = {0};
    Directory directory = {0};
    Stats stats = {0};
    Buffer notes = {0};
    bool ok = baseline_read_existing(request->argument, &baseline, error) &&
              directory_load_settled(&directory, request, request->directories, error) &&
              merge_like(&stats, &baseline, &directory, request, error);
    if (ok && baseline.rows.count) {
        ok = update_rows(&baseline, &stats, request, &notes, error);
    } else if (ok) {
        buffer_format(&notes, "making new baseline %s\n", request->argument);
        add_rows(&baseline, &stats, time(NULL));
    }
    ok = ok && baseline_write_file(request->argument, &baseline, error) &&
         print_notes(&notes, error);
    buffer_release(&notes);
    stats_release(&stats);
    directory_release(&directory);
    baseline_release(&baseline);
    return ok ? STATUS_OK : STATUS_TROUBLE;
}
