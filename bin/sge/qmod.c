#include "sge/control/control.h"
#include "sge/dialect.h"
#include "sge/submit/scan.h"

extern const struct command cmd_qmod;

/* A row's tag is its action and what it acts on. */
enum { ACTION_MASK = 0xf, ON_JOBS = 0x10, ON_QUEUES = 0x20 };

static const struct option_row options[] = {
    {.name = "cj", .value = "JOB...", .tag = ACTION_CLEAR | ON_JOBS, .help = "clear the error state of jobs"},
    {.name = "cq",
     .value = "QUEUE...",
     .tag = ACTION_CLEAR | ON_QUEUES,
     .help = "clear the error state of queues"},
    {.name = "c",
     .value = "ID|QUEUE...",
     .tag = ACTION_CLEAR | ON_JOBS | ON_QUEUES,
     .help = "either of those"},
    {.name = "sj", .value = "JOB...", .tag = ACTION_SUSPEND | ON_JOBS, .help = "suspend jobs"},
    {.name = "sq",
     .value = "QUEUE...",
     .tag = ACTION_SUSPEND | ON_QUEUES,
     .help = "suspend queues and their jobs"},
    {.name = "s",
     .value = "ID|QUEUE...",
     .tag = ACTION_SUSPEND | ON_JOBS | ON_QUEUES,
     .help = "either of those"},
    {.name = "usj", .value = "JOB...", .tag = ACTION_UNSUSPEND | ON_JOBS, .help = "let suspended jobs go on"},
    {.name = "usq",
     .value = "QUEUE...",
     .tag = ACTION_UNSUSPEND | ON_QUEUES,
     .help = "let suspended queues go on"},
    {.name = "us",
     .value = "ID|QUEUE...",
     .tag = ACTION_UNSUSPEND | ON_JOBS | ON_QUEUES,
     .help = "either of those"},
    {.name = "rj",
     .value = "JOB...",
     .tag = ACTION_RESCHEDULE | ON_JOBS,
     .help = "send running jobs back to wait"},
    {.name = "rq",
     .value = "QUEUE...",
     .tag = ACTION_RESCHEDULE | ON_QUEUES,
     .help = "the same for all jobs in queues"},
    {.name = "r",
     .value = "ID|QUEUE...",
     .tag = ACTION_RESCHEDULE | ON_JOBS | ON_QUEUES,
     .help = "either of those"},
    {.name = "d",
     .value = "QUEUE...",
     .tag = ACTION_DISABLE | ON_QUEUES,
     .help = "start no more jobs in queues"},
    {.name = "e", .value = "QUEUE...", .tag = ACTION_ENABLE | ON_QUEUES, .help = "start jobs in them again"},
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

static bool misuse(void)
{
    sge_print_usage(stderr, &cmd_qmod);
    return false;
}

static bool is_operand(const struct strings *words, size_t next)
{
    return next < words->count && (words->items[next][0] != '-' || text_equal(words->items[next], "-t"));
}

/* False after saying what is wrong. */
static bool read_orders(const struct strings *words, struct orders *orders)
{
    struct sge_error error = {0};
    for (size_t next = 0; next < words->count;) {
        const struct option_row *row = sge_find_option(options, words->items[next++]);
        if (!row)
            return misuse();
        if (!row->value)
            continue;
        struct order order = {.tag = row->tag};
        bool valid = is_operand(words, next) ||
                     sge_reject(&error, SGE_FAILED, "-%s option must have argument", row->name);
        while (valid && is_operand(words, next))
            valid = sge_take_targets(words, &next, &order.targets, &error);
        if (!valid) {
            sge_error_report(&error);
            return false;
        }
        list_add(orders, order);
    }
    return orders->count > 0 || strings_contain(words, "-help") || misuse();
}

static int run(const struct strings *words)
{
    struct orders orders = {0};
    if (!read_orders(words, &orders))
        return SGE_FAILED;
    if (strings_contain(words, "-help")) {
        sge_print_usage(stdout, &cmd_qmod);
        return SGE_OK;
    }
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
