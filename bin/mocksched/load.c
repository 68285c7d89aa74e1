#include "cluster/load.h"
#include "base/fail.h"
#include "report/table.h"

enum { USUAL_JOBS = 30, USUAL_USERS = 5, MOST_JOBS = 1000000, MOST_USERS = 1000 };

#define AT(member) offsetof(struct load_plan, member)
static const struct option_row load_options[] = {
    {"jobs", 'n', "N", .set = option_set_number, .offset = AT(jobs), .help = "how many jobs; by default 30"},
    {"users", 0, "N", .set = option_set_number, .offset = AT(users),
     .help = "from how many users; by default 5"},
    {"seed", 0, "S", .set = option_set_number, .offset = AT(seed),
     .help = "the same seed gives the same jobs; by default 1"},
    {"over", 0, "DURATION", .set = option_set_duration, .offset = AT(period),
     .help = "spread their begin times over this long"},
    {0},
};

static int load_run(const struct strings *words)
{
    struct load_plan plan = {.jobs = USUAL_JOBS, .users = USUAL_USERS, .seed = 1};
    int64_t users;

    options_read(load_options, words, &plan, NULL);
    if (plan.jobs < 1 || plan.jobs > MOST_JOBS || plan.users < 1 || plan.users > MOST_USERS)
        die_usage("--jobs takes 1 to %d, and --users 1 to %d", MOST_JOBS, MOST_USERS);
    struct session *session = session_open(NULL);
    session_write(session);
    int64_t taken = load_submit(session, &plan, &users);
    if (!users)
        die("the site has no other user to submit as; add one with sacctmgr");
    if (taken < plan.jobs)
        die("the site takes only %lld such jobs, so none was submitted; ask for fewer, or for more users",
            (long long)taken);
    session_commit(session);
    printf("Submitted %s of %s.\n", counted(taken, "simulated job"), counted(users, "other user"));
    return 0;
}

const struct command cmd_mocksched_load = {
    .name = "load",
    .synopsis = "[OPTIONS]",
    .summary = "fill the cluster with other users' simulated jobs",
    .notes = "The jobs fit the site's partitions and limits. Most end before their time limits; a few fail "
             "or time out.",
    .options = load_options,
    .run = load_run,
};
