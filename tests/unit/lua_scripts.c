/* Random Lua scripts: the rewriting for Lua 5.1 keeps their meaning, and no value in any field harms a job.
 */
#include <inttypes.h>

#include "base/pool.h"
#include "base/random.h"
#include "site/file.h"
#include "slurm/lua/plugins.h"
#include "unit.h"

enum { ROUNDS = 200, MOST_PIECES = 8, NOW = 1893456000 };

static uint64_t seed;

#define PICK(table) ((table)[random_between(&seed, 0, (int64_t)COUNT_OF(table) - 1)])

static struct site *site_with(const char *body)
{
    const char *error = NULL;
    struct site *site =
        site_parse("JobSubmitPlugins=lua\nGresTypes=gpu\nNodeName=n[1-2] CPUs=8 RealMemory=8000 Gres=gpu:2\n"
                   "PartitionName=p Nodes=ALL Default=YES\n",
                   "test", &error);

    CHECK(site, "%s", error);
    list_add(&site->companions, (struct companion){JOB_SUBMIT_SCRIPT, "s.lua",
                                                   text_format("function slurm_job_submit(job)\n%s\nend\n"
                                                               "function slurm_job_modify() end",
                                                               body)});
    return site;
}

static struct engine *engine_with(const char *body)
{
    struct cluster cluster = {.clock = {NOW, NOW, 0}, .simulate = true, .next_id = 1};
    struct engine *engine = engine_create(store_open_scratch(&cluster, site_with(body)));

    store_begin_read(engine->store);
    engine_begin(engine);
    return engine;
}

static const struct job *try_job(struct engine *engine, struct submission *submission)
{
    struct refusal why;

    *submission = (struct submission){.request = {.user = "alice", .name = "job", .submit_dir = "/"}};
    return submission_dry_run(submission, engine, NULL, &why);
}

static void close_engine(struct engine *engine)
{
    store_close(engine->store);
    engine_free(engine);
}

static void check_joining(void)
{
    static const struct setting pieces[] = {
        {"'a..b'", "a..b"},
        {"\"q\\\"..\"", "q\".."},
        {"[[x..]]", "x.."},
        {"[=[]]..]=]", "]].."},
        {"'\\\\'", "\\"},
        {"'\\.\\u'", ".u"},
        {"'\\x41\\65'", "AA"},
        {"6 / 2 ", "3"},
        {"1.5 ", "1.5"},
        {"2 ^ 4 + 1 ", "17"},
        {"-1 ", "-1"},
        {"0x10 ", "16"},
        {"'10'", "10"},
        {"#'--' ", "2"},
        {"select('#', ...) ", "0"},
        {"(setmetatable({}, {__concat = function(_, b) return b end}) .. 'm')", "m"},
    };
    static const char *const operators[] = {"..", " .. ", "-- it's .. \n..", "..--[[ \" ]]",
                                            " --[==[ ]] ]==] .. "};
    struct buf source = {0}, expected = {0};
    struct submission submission;

    buf_add(&source, "'.'");
    buf_add(&expected, ".");
    for (int64_t count = random_between(&seed, 1, MOST_PIECES); count > 0; count--) {
        struct setting piece = PICK(pieces);
        buf_format(&source, "%s%s", PICK(operators), piece.name);
        buf_add(&expected, piece.value);
    }
    struct engine *engine =
        engine_with(text_format("job.comment = (function(...) return %s end)()", buf_text(&source)));
    const struct job *job = try_job(engine, &submission);
    CHECK(job && text_equal(job->request.comment, buf_text(&expected)), "%s gave %s", buf_text(&source),
          job ? job->request.comment : "a refusal");
    close_engine(engine);
}

static void check_fields(void)
{
    static const char *const values[] = {"0",
                                         "1",
                                         "3",
                                         "-1",
                                         "0/0",
                                         "1e300",
                                         "2^31",
                                         "2^63",
                                         "2^62",
                                         "slurm.NO_VAL",
                                         "''",
                                         "'p'",
                                         "',,'",
                                         "'n[1-'",
                                         "slurm.NO_VAL16",
                                         "slurm.INFINITE",
                                         "'gres/gpu:9999999999999999999'",
                                         "'gres/gpu:1'",
                                         "'gres/'",
                                         "'1-3%0'",
                                         "65535",
                                         "('x'):rep(5000)"};
    struct buf body = {0};
    struct submission submission;
    int64_t count = 0;

    while (script_fields[count].name)
        count++;
    for (int64_t left = random_between(&seed, 1, MOST_PIECES); left > 0; left--)
        buf_format(&body, "pcall(function() job.%s = %s end)\n",
                   script_fields[random_between(&seed, 0, count - 1)].name, PICK(values));
    struct engine *engine = engine_with(buf_text(&body));
    const struct job *job = try_job(engine, &submission);
    CHECK(!job || (job->wanted.cpus > 0 && job->wanted.nodes > 0 && job->wanted.memory >= 0 &&
                   job->request.time_limit >= 0 && job->request.name && job->request.work_dir),
          "%s made a job of %" PRId64 " CPUs", buf_text(&body), job->wanted.cpus);
    close_engine(engine);
}

int main(void)
{
    seed = test_seed();
    for (int round = 0; round < ROUNDS; round++) {
        struct pool *pool = pool_enter();
        check_joining();
        check_fields();
        pool_leave(pool);
    }
    return 0;
}
