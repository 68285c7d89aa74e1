#include "sge/cli/words.h"
#include "sge/control/control.h"
#include "sge/dialect.h"
#include "sge/submit/options.h"

extern const struct command cmd_qmod;

/* A row's tag is its action and what it acts on. */
enum { ACTION_MASK = 0xf, ON_JOBS = 0x10, ON_QUEUES = 0x20 };

#define JOBS(action) .value = "JOB...", .tag = (action) | ON_JOBS
#define QUEUES(action) .value = "QUEUE...", .tag = (action) | ON_QUEUES
#define EITHER(action) \
    .value = "ID|QUEUE...", .tag = (action) | ON_JOBS | ON_QUEUES, .help = "either of those"

static const struct option_row options[] = {
    {.name = "cj", JOBS(ACTION_CLEAR), .help = "clear the error state of jobs"},
    {.name = "cq", QUEUES(ACTION_CLEAR), .help = "clear the error state of queues"},
    {.name = "c", EITHER(ACTION_CLEAR)},
    {.name = "sj", JOBS(ACTION_SUSPEND), .help = "suspend jobs"},
    {.name = "sq", QUEUES(ACTION_SUSPEND), .help = "suspend queues and their jobs"},
    {.name = "s", EITHER(ACTION_SUSPEND)},
    {.name = "usj", JOBS(ACTION_UNSUSPEND), .help = "let suspended jobs go on"},
    {.name = "usq", QUEUES(ACTION_UNSUSPEND), .help = "let suspended queues go on"},
    {.name = "us", EITHER(ACTION_UNSUSPEND)},
    {.name = "rj", JOBS(ACTION_RESCHEDULE), .help = "send running jobs back to wait"},
    {.name = "rq", QUEUES(ACTION_RESCHEDULE), .help = "the same for all jobs in queues"},
    {.name = "r", EITHER(ACTION_RESCHEDULE)},
    {.name = "d", QUEUES(ACTION_DISABLE), .help = "start no more jobs in queues"},
    {.name = "e", QUEUES(ACTION_ENABLE), .help = "start jobs in them again"},
    {.name = "f", .help = "force it: also reschedules jobs that are not rerunnable"},
    {.name = "help", .help = "print this help"},
    {0},
};

struct order {
    int tag;
    struct sge_targets targets;
};

struct orders {
    LIST_OF(struct order);
};

static bool is_operand(const struct strings *words, size_t next)
{
    return next < words->count && (words->items[next][0] != '-' || text_equal(words->items[next], "-t"));
}

static int run(const struct strings *words)
{
    struct orders orders = {0};
    struct sge_error error = {0};
    for (size_t next = 0; next < words->count;) {
        const struct option_row *row = sge_find_option(options, words->items[next++]);
        if (!row)
            return sge_print_usage(stderr, &cmd_qmod, SGE_FAILED);
        if (!row->value)
            continue;
        struct order order = {.tag = row->tag};
        if (!is_operand(words, next))
            return sge_fail("-%s option must have argument", row->name);
        while (is_operand(words, next))
            if (!sge_take_targets(words, &next, &order.targets, &error))
                return sge_fail("%s", error.text);
        list_add(&orders, order);
    }
    if (strings_contain(words, "-help"))
        return sge_print_usage(stdout, &cmd_qmod, SGE_OK);
    if (orders.count == 0)
        return sge_print_usage(stderr, &cmd_qmod, SGE_FAILED);

    struct session *session = session_open(&cmd_qmod);
    struct sge_answers answers = {0};
    session_write(session);
    list_each(order, &orders) {
        struct state_change change = {session,  order->tag & ACTION_MASK, strings_contain(words, "-f"),
                                      &answers, order->tag & ON_JOBS,     order->tag & ON_QUEUES};
        list_each(target, &order->targets)
            sge_change_states(&change, target);
    }
    return sge_conclude(stdout, session, &answers);
}

const struct command cmd_qmod = {
    .name = "qmod",
    .synopsis = "[options]",
    .summary = "Suspend, resume, reschedule or clear jobs and queues.",
    .notes =
        SGE_JOB_LIST_NOTES "\nQueues are QUEUE or QUEUE@HOST, with wildcards; only managers may change them.",
    .dialect = &dialect_sge,
    .service = SERVICE_CONTROLLER,
    .options = options,
    .run = run,
};
