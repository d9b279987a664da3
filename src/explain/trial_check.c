#include "explain/trial_check.h"

#include <stdlib.h>

#include "base/digest.h"
#include "explain/trial_edit.h"

/* The first batch is one compile, since most suggestions fail there. Each is then twice the last.
 */
enum { LARGEST_BATCH_A_CORE = 4 };

bool variant_make(Variant *variant, Bench *bench, const LineSet *lines, Error *error)
{
    *variant = (Variant){.lines = lines, .overlay = edit_overlay(bench, lines, false, error)};
    variant->numbered_overlay = variant->overlay ? edit_overlay(bench, lines, true, error) : NULL;
    return variant->numbered_overlay;
}

/* Lines in files that the compile does not read make no difference to it. */
static Attempt *attempt_of(Checker *checker, const BenchSubject *subject, const Variant *variant,
                           bool keeps_numbers)
{
    uint64_t edits = 0;
    for (size_t i = 0; variant->lines && i < variant->lines->count; i++)
        if (subject_reads(subject, &variant->lines->items[i]->stamp))
            edits = digest_add_number(edits, (uintptr_t)variant->lines->items[i]);
    uint64_t key[] = {(uintptr_t)subject, edits, keeps_numbers, (uintptr_t)variant->header};
    return map_get(&checker->attempts, MAP_KEY(key), sizeof(Attempt));
}

/* Runs the compiles of the checks that `is_due` picks, unless they have been run. */
static bool inspect(Checker *checker, const Check *checks, size_t count,
                    bool (*is_due)(const Check *), const Variant *variant, bool keeps_numbers,
                    Error *error)
{
    VECTOR(Attempt) due = {0};
    Alteration alteration = {keeps_numbers ? variant->numbered_overlay : variant->overlay,
                             variant->header, false};
    for (const Check *check = checks; check < checks + count; check++)
        if (is_due(check) && !attempt_of(checker, check->subject, variant, keeps_numbers)->subject)
            VECTOR_PUSH(due, (Attempt){check->subject, alteration, .is_comparable = true});
    bool ok = bench_run(checker->bench, due.items, due.count, false, error);
    for (size_t i = 0; ok && i < due.count; i++)
        *attempt_of(checker, due.items[i].subject, variant, keeps_numbers) = due.items[i];
    free(due.items);
    return ok;
}

const char *diagnostic_message(const char *line)
{
    const char *error = strstr(line, "error: ");
    const char *warning = strstr(line, "warning: ");
    const char *label = error && (!warning || error < warning) ? error : warning;
    return label ? strchr(label, ' ') + 1 : line;
}

static void fault(Check *check, FlawKind kind, const char *detail)
{
    check->flaw = (Flaw){kind, check->subject->recorded->file, detail};
}

static const char *find_new_warning(const Inspection *before, const Inspection *after, Arena *arena)
{
    Words lines = {0};
    const char *found = NULL;
    if (*after->warnings)
        words_split_at(&lines, after->warnings, '\n', arena);
    for (size_t i = 0; !found && i < lines.count; i++)
        if (!strstr(before->warnings, diagnostic_message(lines.items[i])))
            found = diagnostic_message(lines.items[i]);
    free(lines.items);
    return found;
}

static void compare(Check *check, const Attempt *before, const Attempt *after, Arena *arena)
{
    const Inspection *old = &before->inspection;
    const Inspection *new = &after->inspection;
    const char *warning = before->failure ? NULL : find_new_warning(old, new, arena);
    check->bytes_spared = old->bytes_read - new->bytes_read;
    if (before->failure)
        fault(check, FLAW_UNCHECKED, diagnostic_message(before->failure));
    else if (old->is_unseen || new->is_unseen)
        fault(check, FLAW_UNCHECKED, "its compiler is static, and cannot be shown the change");
    else if (warning)
        fault(check, FLAW_WARNS, warning);
    else if (old->has_initialiser != new->has_initialiser)
        fault(check, FLAW_INITIALISER, NULL);
    else if (old->code != new->code)
        fault(check, FLAW_CHANGES_CODE, NULL);
}

static bool is_sound(const Check *check)
{
    return !check->flaw.kind;
}

static bool has_other_code(const Check *check)
{
    return check->flaw.kind == FLAW_CHANGES_CODE;
}

/* Deleting a line moves those below it, and with them each assert's __LINE__. If an empty line in
 * its place gives the old code, then that is all that changed. */
static bool excuse_line_numbers(Checker *checker, Check *checks, size_t count,
                                const Variant *before, const Variant *after, Error *error)
{
    if (!inspect(checker, checks, count, has_other_code, after, true, error))
        return false;
    for (Check *check = checks; check < checks + count; check++) {
        if (!has_other_code(check))
            continue;
        const Attempt *old = attempt_of(checker, check->subject, before, false);
        const Attempt *new = attempt_of(checker, check->subject, after, true);
        check->is_renumbered = !new->failure &&new->inspection.code == old->inspection.code;
        if (check->is_renumbered)
            check->flaw = (Flaw){0};
    }
    return true;
}

/* The changed side runs first, because if that fails there is nothing to compare. */
static bool run_batch(Checker *checker, Check *checks, size_t count, const Variant *before,
                      const Variant *after, Error *error)
{
    if (!inspect(checker, checks, count, is_sound, after, false, error))
        return false;
    for (Check *check = checks; check < checks + count; check++) {
        const char *failure = attempt_of(checker, check->subject, after, false)->failure;
        if (failure)
            fault(check, FLAW_FAILS, diagnostic_message(failure));
    }
    if (!inspect(checker, checks, count, is_sound, before, false, error))
        return false;
    for (Check *check = checks; check < checks + count; check++)
        if (is_sound(check))
            compare(check, attempt_of(checker, check->subject, before, false),
                    attempt_of(checker, check->subject, after, false), &checker->bench->arena);
    return before->lines == after->lines ||
           excuse_line_numbers(checker, checks, count, before, after, error);
}

bool checks_run(Checker *checker, Checks *checks, const Variant *before, const Variant *after,
                size_t patience, Error *error)
{
    size_t largest = LARGEST_BATCH_A_CORE * checker->bench->round.cores.count;
    size_t done = 0;
    size_t flawed = 0;
    while (done < checks->count && (patience ? 2 * flawed < done + patience : !flawed)) {
        size_t size = done + 1 < largest ? done + 1 : largest;
        size = size < checks->count - done ? size : checks->count - done;
        if (!run_batch(checker, checks->items + done, size, before, after, error))
            return false;
        for (; size--; done++)
            flawed += !is_sound(&checks->items[done]);
    }
    checks->count = done;
    return true;
}

Flaw checks_flaw(const Checks *checks)
{
    for (size_t i = 0; i < checks->count; i++)
        if (!is_sound(&checks->items[i]))
            return checks->items[i].flaw;
    return (Flaw){0};
}
