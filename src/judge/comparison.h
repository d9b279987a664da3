/* The result of comparing two builds, which the reports are written from. */
#ifndef JUDGE_COMPARISON_H
#define JUDGE_COMPARISON_H

#include "judge/source_cause.h"
#include "model/account.h"

/* From the mildest to the gravest. */
typedef enum {
    VERDICT_NO_CHANGE,
    VERDICT_IMPROVEMENT,
    VERDICT_GROWTH,
    VERDICT_INCONCLUSIVE,
    VERDICT_REGRESSION,
    VERDICT_COUNT
} Verdict;

extern const char *const verdict_names[VERDICT_COUNT];

/* A module's, file's or entity's part of a change. Without a name, it is all the others'. */
typedef struct {
    const char *name;
    double percent;
} Share;

enum { MOST_SHARES = 5, MOST_CAUSES = 5 };

/* The largest first. They add up to 100, if there are any. */
typedef struct {
    const Share *items;
    size_t count;
} Shares;

typedef enum { BLAME_MODULES, BLAME_FILES, BLAME_ENTITIES, BLAME_COUNT } BlameKind;

/* Where a change lies. */
typedef struct Blame {
    Shares by[BLAME_COUNT];
    /* The entity that has most of it inside, as a header has those that it includes; or NULL. */
    const char *through;
} Blame;

/* What TSV says of a finding that omits doubtful work. */
#define PARTIAL_ROW_REMARK "complete work only"
/* And of one in the overall total. */
#define OVERALL_REMARK "with unmatched work"
#define UNEDITED_REMARK "files that were not edited"

/* A pass that accounts for part of a regression. */
typedef struct {
    Finding row;
    double percent;
} Cause;

typedef VECTOR(Cause) Causes;

/* Work that was not compared like with like. */
typedef struct {
    /* NULL where it is not about one. */
    const char *module, *file;
    /* Our own words, and then anyone's or NULL. */
    const char *reason, *detail;
    bool is_new_failure;
    /* What newly fails: the file with the error, or else the job's file or module; or NULL. */
    const char *failed_name;
    bool is_of_link;
    /* It leaves the verdict as it is. */
    bool is_harmless;
    /* Only one side has this work, and it costs this much there if the measure is not NULL. */
    bool is_one_sided;
    const Measure *cost_measure;
    Amount cost;
} Exclusion;

typedef VECTOR(Exclusion) Exclusions;

/* What the runs can tell about the whole build's time. Zeroed is unknown. */
typedef struct {
    /* The smallest change that they could show, in per cent. */
    double percent;
    /* About how many a side would show a change of `target` per cent; 0 if too many. */
    unsigned runs_needed;
    double target;
} Resolution;

/* The CPU time that lies in no job. */
typedef struct {
    /* Of the mean build. The CPU time is 0 where a side has none. */
    Account accounts[SIDE_COUNT];
    /* It is large enough to hide a change. */
    bool matters;
    /* Beyond doubt, which is a regression; and whether that may decide the exit status. */
    bool has_risen, gates;
    /* The program that has most of that rise, or NULL. */
    const char *cause;
} Unseen;

typedef struct {
    const char *name;
    int64_t time;
} PathJob;

/* The longest chain of jobs that wait for each other, by their CPU time. Zeroed is unknown. */
typedef struct {
    Amount lengths[SIDE_COUNT];
    /* Beyond the thresholds and the noise. */
    bool is_longer;
    /* In the new side's last repetition. */
    const PathJob *jobs;
    size_t job_count;
} PathChange;

/* What differs between the sides, by the identities of their compiles. Zeroed is unknown. */
typedef struct {
    size_t compiles, differing;
    /* The sources changed, and the compiler did not. */
    bool is_of_sources;
    /* Neither did. */
    bool is_of_commands;
    /* Some compile has another command under the same compiler. */
    bool has_new_flags;
    /* The project's own text, in bytes; 0 if unknown. */
    double source_bytes[SIDE_COUNT];
} Difference;

/* The options that only one side's twins have, those of the most compiles first. */
typedef struct {
    const char *const *items;
    size_t count;
} Flags;

typedef struct {
    const char *label; /* or NULL */
    Keys keys;
    const struct Method *method;
    Difference difference;
    Flags own_flags[SIDE_COUNT];
    /* Whether the build may grow, and by how many per cent. */
    bool allows_growth;
    double allowance;
    Findings findings; /* the whole build first, then the most important first */
    /* The whole build with all its work, doubtful or not, if some is on one side only. */
    Findings overall;
    /* The time of the files that were not edited. Its measure is NULL unless growth is allowed. */
    Finding unedited;
    /* The largest first. The rest of the increase is spread over other passes. */
    Causes causes;
    SourceCauses source_causes;
    Exclusions exclusions;
    /* Work that was compared with a caveat, in the same form. */
    Exclusions warnings;
    size_t repetitions[SIDE_COUNT], sample_counts[SIDE_COUNT];
    bool is_summary[SIDE_COUNT];
    const char *compilers[SIDE_COUNT]; /* NULL where unknown */
    Resolution resolution;
    Unseen unseen;
    PathChange path;
    /* A replay's old side against itself. With one round, the interval is a point. */
    Interval control;
    /* Of modules or files, as `unit_noun` says. */
    size_t units, matched_units;
    const char *unit_noun;
    /* Some work was left out, so that "no change" and "improvement" cannot be claimed. */
    bool is_partial;
    /* Part of that is work that the new build should have and lacks. */
    bool lacks_new_work;
    bool has_new_failure;
    /* Stacks and entities would say more about the changes, though not alter any verdict. */
    bool wants_details;
    Verdict verdict;
    /* As `verdict`, from only what may decide the exit status. */
    Verdict gated_verdict;
    /* It would fail, but for the costs that trailers accept. */
    bool is_accepted;
    Arena arena;
} Comparison;

/* What is worth reporting. */
typedef struct {
    Amount percent;
    /* Absent for the default, which depends on the method. */
    Amount min_time;
    /* How many points more than its source a build may grow; absent for no such allowance. */
    Amount growth;
} Thresholds;

/* The minimum time of the threshold rule. */
static inline Amount thresholds_min_time(const Thresholds *thresholds)
{
    return thresholds->min_time == AMOUNT_ABSENT ? AMOUNT_ONE / 10 : thresholds->min_time;
}

typedef struct {
    const char *text, *url;
} Link;

/* All that one run of stats-compare found, and how to present it. */
typedef struct {
    const Comparison *comparisons;
    size_t count;
    Thresholds thresholds;
    const Link *links;
    size_t link_count;
    size_t max_bytes;
    const struct Acceptance *acceptance; /* NULL unless trailers were looked for */
} Report;

static inline bool keys_are_pass(const Keys *keys)
{
    return keys->count == 1 && keys->items[0] == KEY_PASS;
}

static inline bool comparison_names_flags(const Comparison *comparison)
{
    return comparison->own_flags[OLD].count || comparison->own_flags[NEW].count;
}

/* By how many per cent the project's source grew. False if that is not known. */
static inline bool difference_source_percent(const Difference *difference, double *percent)
{
    const double *bytes = difference->source_bytes;
    *percent = bytes[OLD] > 0 && bytes[NEW] > 0 ? 100 * (bytes[NEW] / bytes[OLD] - 1) : 0;
    return bytes[OLD] > 0 && bytes[NEW] > 0;
}

/* Whether every compile is identical on both sides, and a replay passed over them all. */
bool comparison_is_of_same_work(const Comparison *comparison);
/* Whether a replay passed over some identical compiles, and so lacks their passes. */
bool comparison_lacks_passes(const Comparison *comparison);
/* Puts the gravest and the costliest of its exclusions and warnings first. */
void comparison_sort_caveats(Comparison *comparison);
Verdict report_verdict(const Report *report);
Verdict report_gated_verdict(const Report *report);
void comparison_release(Comparison *comparison);

#endif
