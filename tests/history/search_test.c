/* The search, on made-up commits whose true costs are known. */
#include "../support/support.h"

#include <math.h>

#include "history/trend.h"

enum { COMMITS = 257, ROUNDS = 3 };

typedef struct {
    /* The logarithm of each commit's CPU time. */
    double truth[COMMITS];
    bool fails[COMMITS], is_built[COMMITS];
    /* Of one round, as logarithms: its standard deviation, and what it is always off by. */
    double noise, bias;
    uint64_t seed;
    unsigned builds, rounds;
    Search search;
    Chronicle chronicle;
    Trend trend;
} World;

static double uniform(World *world)
{
    return (random_below(&world->seed, 1 << 30) + 0.5) / (1 << 30);
}

static double normal(World *world)
{
    double radius = sqrt(-2 * log(uniform(world)));
    return radius * cos(2 * M_PI * uniform(world));
}

static void begin(World *world, uint64_t seed, double noise_percent)
{
    *world = (World){.seed = seed, .noise = noise_percent / 100, .search = search_make(ROUNDS, 1)};
    chronicle_init(&world->chronicle, COMMITS);
}

static void end(World *world)
{
    trend_release(&world->trend);
    chronicle_release(&world->chronicle);
}

static void plant(World *world, size_t commit, double percent)
{
    for (size_t i = commit; i < COMMITS; i++)
        world->truth[i] += log(1 + percent / 100);
}

static bool build(World *world, size_t commit)
{
    world->builds += !world->is_built[commit];
    world->is_built[commit] = true;
    world->chronicle.standings[commit].is_broken = world->fails[commit];
    world->chronicle.standings[commit].failure = world->fails[commit] ? "the build" : NULL;
    return !world->fails[commit];
}

static void perform(World *world, Task task)
{
    assert_true(task.old < task.new && task.new < COMMITS);
    if (!build(world, task.new) || !build(world, task.old))
        return;
    Batch batch = {.cause = task.purpose == FOR_CAUSE ? "a cause" : NULL};
    double change = world->truth[task.new] - world->truth[task.old] + world->bias;
    for (unsigned i = 0; i < task.rounds; i++)
        VECTOR_PUSH(batch.percents[COST_CPU],
                    100 * (exp(change + world->noise * normal(world)) - 1));
    world->rounds += task.rounds;
    chronicle_add(&world->chronicle, task.old, task.new, &batch);
    batch_release(&batch);
}

static void run(World *world, unsigned most_tasks)
{
    for (Task task; most_tasks-- && (task = search_next(&world->search, &world->chronicle)).rounds;)
        perform(world, task);
    trend_release(&world->trend);
    trend_find(&world->trend, &world->search, &world->chronicle);
}

static void finish(World *world)
{
    run(world, 5000);
    assert_int_equal(search_next(&world->search, &world->chronicle).rounds, 0);
}

static const Gap *step_at(const World *world, size_t commit)
{
    for (size_t i = 0; i < world->trend.gaps.count; i++)
        if (world->trend.gaps.items[i].kind == GAP_STEP && world->trend.gaps.items[i].new == commit)
            return &world->trend.gaps.items[i];
    return NULL;
}

static bool covers(Change change, double truth)
{
    return fabs(change.value - truth) <= change_margin(change);
}

static bool finds_three_planted_steps(World *world)
{
    size_t places[3];
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        do
            places[i] = 1 + random_below(&world->seed, COMMITS - 1);
        while (world->truth[places[i]] > world->truth[places[i] - 1]);
        plant(world, places[i], 2 + 8 * uniform(world));
    }
    finish(world);
    return world->trend.step_count == 3 && step_at(world, places[0]) && step_at(world, places[1]) &&
           step_at(world, places[2]) && world->builds <= 30;
}

TEST(three_planted_steps_and_no_other_are_named_in_19_tries_of_20)
{
    enum { TRIES = 1000 };
    static const double noises[] = {0.2, 1, 2};
    for (size_t i = 0; i < COUNT_OF(noises); i++) {
        unsigned found = 0;
        unsigned builds = 0;
        unsigned rounds = 0;
        for (uint64_t seed = 1; seed <= TRIES; seed++) {
            World world;
            begin(&world, seed, noises[i]);
            found += finds_three_planted_steps(&world);
            builds = world.builds > builds ? world.builds : builds;
            rounds += world.rounds;
            end(&world);
        }
        print_message("# noise %g%%: %u of %d, at most %u builds, %u rounds a try\n", noises[i],
                      found, TRIES, builds, rounds / TRIES);
        assert_true(found >= TRIES * 19 / 20);
    }
}

TEST(small_changes_are_creep_and_the_total_is_not_their_product)
{
    World world;
    begin(&world, 1, 0.05);
    world.bias = -0.0008;
    for (size_t i = 1; i < COMMITS; i++)
        plant(&world, i, 0.05);
    plant(&world, 100, 4);
    finish(&world);
    const Stretch *all = world.trend.stretches.items;
    assert_int_equal(world.trend.step_count, 1);
    assert_string_equal(step_at(&world, 100)->link->cause, "a cause");
    assert_true(world.trend.stretches.count == 1 && !all->is_open && world.trend.has_risen);
    assert_true(covers(all->total[COST_CPU], 256 * log(1.0005) + log(1.04)));
    assert_true(change_margin(all->total[COST_CPU]) < 0.005);
    assert_true(covers(all->creep[COST_CPU], 255 * log(1.0005)));
    for (size_t i = 0; i < world.trend.sightings.count; i++) {
        const Sighting *point = &world.trend.sightings.items[i];
        assert_true(point->level.is_known && point->level.links <= (point->commit == 100 ? 1 : 5));
        assert_true(covers(point->level.changes[COST_CPU], world.truth[point->commit]));
    }
    end(&world);
}

TEST(steps_that_cancel_are_found_only_by_looking_inside)
{
    World world;
    begin(&world, 2, 0.1);
    plant(&world, 70, 25);
    plant(&world, 110, -20);
    finish(&world);
    assert_true(world.builds == 2 && !world.trend.step_count && !world.trend.has_risen);
    world.search.stride = 32;
    finish(&world);
    assert_true(world.trend.step_count == 2 && step_at(&world, 70) && step_at(&world, 110));
    end(&world);
}

TEST(commits_that_do_not_build_are_stepped_over)
{
    static const size_t broken[] = {0, 1, 128, 198, 199, 200, 256};
    World world;
    begin(&world, 3, 0.1);
    for (size_t i = 0; i < COUNT_OF(broken); i++)
        world.fails[broken[i]] = true;
    plant(&world, 199, 5);
    finish(&world);
    assert_int_equal(world.trend.step_count, 1);
    assert_int_equal(step_at(&world, 201)->old, 197);
    assert_int_equal(world.trend.stretches.items->anchor, 2);
    assert_int_equal(world.trend.stretches.items->last, 255);
    end(&world);
}

TEST(a_search_that_is_cut_short_has_the_largest_step_and_says_what_is_left)
{
    World world;
    begin(&world, 4, 0.1);
    plant(&world, 10, 3);
    plant(&world, 250, 30);
    run(&world, 18);
    assert_true(world.trend.step_count == 1 && step_at(&world, 250));
    assert_int_equal(world.trend.gaps.items->kind, GAP_NOT_NARROWED);
    assert_true(world.trend.stretches.items->is_open);
    assert_int_equal(search_builds_left(&world.search, &world.chronicle), 7);
    end(&world);
}

TEST(noise_that_drowns_the_threshold_is_not_called_agreement)
{
    World world;
    begin(&world, 5, 10);
    finish(&world);
    assert_int_equal(world.rounds, 24);
    assert_int_equal(world.trend.gaps.count, 1);
    assert_int_equal(world.trend.gaps.items->kind, GAP_UNCLEAR);
    end(&world);
}

TEST(whole_builds_do_not_drown_replayed_rounds)
{
    for (size_t first = 0; first < 2; first++) {
        double percents[2][ROUNDS] = {{2, 2, 2}, {-9, 20, 1}};
        World world;
        begin(&world, 0, 0);
        for (size_t i = 0; i < 2; i++) {
            Batch batch = {.percents[COST_CPU] = {percents[i ^ first], ROUNDS, ROUNDS},
                           .is_unpaired = i ^ first};
            chronicle_add(&world.chronicle, 0, 1, &batch);
        }
        Change change = chronicle_link(&world.chronicle, 0, 1)->changes[COST_CPU];
        assert_true(fabs(change.value - log(1.02)) < 1e-12 && change_margin(change) < 0.002);
        end(&world);
    }
}

/* As a job on the main branch would, which sees the commits up to its own. */
static void record_each(World *world, const Commit *commits, bool anchors)
{
    for (size_t head = 1; head < COMMITS; head++) {
        world->chronicle.count = head + 1;
        perform(world, (Task){head - 1, head, ROUNDS, FOR_CAUSE});
        for (Task task;
             anchors &&
             (task = search_next_anchoring(&world->search, &world->chronicle, commits)).rounds;)
            perform(world, task);
    }
    run(world, 0);
}

TEST(recorded_commits_stay_within_reach_of_the_anchor_and_the_release)
{
    static const Commit commits[COMMITS] = {[50].release = "v1", [200].release = "v2"};
    World world;
    begin(&world, 6, 0.05);
    world.bias = -0.0008;
    record_each(&world, commits, true);
    assert_int_equal(world.trend.stretches.count, 1);
    assert_true(covers(world.trend.stretches.items->total[COST_CPU], 0));
    assert_true(change_margin(world.trend.stretches.items->total[COST_CPU]) < 0.01);
    assert_true(world.chronicle.links.count <= 256 + 256 / 4 + 2);
    Level *levels = chronicle_levels(&world.chronicle, 200);
    assert_true(levels[256].is_known);
    free(levels);
    end(&world);
}

TEST(a_long_chain_is_cut_and_never_multiplied)
{
    World world;
    begin(&world, 7, 0.05);
    record_each(&world, NULL, false);
    /* 256 links, five at a time. */
    assert_int_equal(world.trend.stretches.count, 52);
    end(&world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(three_planted_steps_and_no_other_are_named_in_19_tries_of_20),
        cmocka_unit_test(small_changes_are_creep_and_the_total_is_not_their_product),
        cmocka_unit_test(steps_that_cancel_are_found_only_by_looking_inside),
        cmocka_unit_test(commits_that_do_not_build_are_stepped_over),
        cmocka_unit_test(a_search_that_is_cut_short_has_the_largest_step_and_says_what_is_left),
        cmocka_unit_test(noise_that_drowns_the_threshold_is_not_called_agreement),
        cmocka_unit_test(whole_builds_do_not_drown_replayed_rounds),
        cmocka_unit_test(recorded_commits_stay_within_reach_of_the_anchor_and_the_release),
        cmocka_unit_test(a_long_chain_is_cut_and_never_multiplied),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
