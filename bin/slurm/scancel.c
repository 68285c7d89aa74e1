#include <signal.h>
#include <string.h>

#include "base/fail.h"
#include "slurm/cli/console.h"
#include "slurm/dialect.h"
#include "slurm/scancel/cancel.h"
#include "slurm/text/ids.h"
#include "slurm/text/names.h"

extern const struct command cmd_scancel;

struct scancel {
    struct cancellation order;
    const char *state, *signal;
    bool mine;
};

#define FLAG(member) .set = option_set_flag, .offset = offsetof(struct scancel, member)
#define TEXT(member) .set = option_set_text, .offset = offsetof(struct scancel, member)
static const struct option_row options[] = {
    {"account", 'A', "ACCOUNT", .env = "SCANCEL_ACCOUNT", TEXT(order.account),
     .help = "only this account's jobs"},
    {"batch", 'b', .env = "SCANCEL_BATCH", FLAG(order.batch),
     .help = "signal only the batch script's own process"},
    {"clusters", 'M', "NAMES", .env = "SLURM_CLUSTERS", TEXT(order.controller.clusters),
     .help = "the cluster to ask: this one, or all"},
    {"cron", 'c', .support = OPTION_NO_EFFECT, .help = "allow cancelling scrontab's jobs"},
    {"ctld", .support = OPTION_NO_EFFECT, .help = "let the controller do the filtering"},
    {"full", 'f', .env = "SCANCEL_FULL", FLAG(order.full),
     .help = "signal the script and its children as well as the steps"},
    {"help", .tag = INFO_HELP, .help = "print this help"},
    {"hurry", 'H', .support = OPTION_NO_EFFECT, .help = "skip staging out of burst buffers"},
    {"interactive", 'i', .env = "SCANCEL_INTERACTIVE", FLAG(order.interactive), .help = "ask about each job"},
    {"jobname", 0, "NAME", TEXT(order.name)},
    {"me", FLAG(mine), .help = "only your own jobs"},
    {"name", 'n', "NAME", .env = "SCANCEL_NAME", TEXT(order.name), .help = "only jobs with this name"},
    {"nodelist", 'w', "HOSTS", TEXT(order.nodes), .help = "only jobs on any of these nodes"},
    {"partition", 'p', "PARTITION", .env = "SCANCEL_PARTITION", TEXT(order.partition),
     .help = "only this partition's jobs"},
    {"qos", 'q', "QOS", .env = "SCANCEL_QOS", TEXT(order.qos), .help = "only jobs with this QoS"},
    {"quiet", 'Q', FLAG(order.controller.quiet), .help = "say nothing about jobs that have ended"},
    {"reservation", 'R', "NAME", TEXT(order.reservation), .help = "only this reservation's jobs"},
    {"sibling", 0, "CLUSTER", .support = OPTION_REFUSED, .help = "remove a federated job's copy"},
    {"signal", 's', "SIGNAL", TEXT(signal), .help = "send this signal to the steps instead of cancelling"},
    {"state", 't', "STATE", .env = "SCANCEL_STATE", TEXT(state),
     .help = "only PENDING, RUNNING or SUSPENDED jobs"},
    {"usage", .tag = INFO_HELP},
    {"user", 'u', "USER", .env = "SCANCEL_USER", TEXT(order.user), .help = "only this user's jobs"},
    {"verbose", 'v', .env = "SCANCEL_VERBOSE", FLAG(order.verbose),
     .help = "name each job, and those that are not found"},
    {"version", 'V', .tag = INFO_VERSION, .help = "print the version"},
    {"wckey", 0, "KEY", .env = "SCANCEL_WCKEY", TEXT(order.wckey), .help = "only jobs with this key"},
    {0},
};

static bool read_values(struct scancel *scancel)
{
    struct cancellation *order = &scancel->order;
    enum slurm_state state = STATE_PENDING;

    if (scancel->state && !slurm_state_parse(scancel->state, &state))
        return console_fail(
            "Invalid job state specified: %s\nValid job states are PENDING, RUNNING, and SUSPENDED",
            scancel->state);
    if (scancel->state)
        order->state = slurm_state_name(state);
    if (scancel->signal)
        order->signal = slurm_signal_number(scancel->signal);
    if (scancel->signal && !order->signal)
        return console_fail("Unknown job signal: %s", scancel->signal);
    if (scancel->mine)
        order->user = session_user();
    return true;
}

static void report(const struct cancellation *order, const struct cancel_result *result)
{
    const char *kind = result->is_step ? "step"
                       : order->batch  ? "batch job"
                       : order->full   ? "full job"
                                       : "job";

    if (order->verbose && order->signal && order->signal != SIGKILL)
        fprintf(stderr, "scancel: Signal %d to %s %s\n", order->signal, kind, result->label);
    else if (order->verbose)
        fprintf(stderr, "scancel: Terminating %s %s\n", kind, result->label);
    if (result->status || (result->error && order->verbose))
        complain("Kill job error on job %sid %s: %s", result->is_step ? "step " : "",
                 text_slice(result->label, strcspn(result->label, ".")), result->error);
}

static int run(const struct strings *arguments)
{
    struct scancel scancel = {.order.controller = {&cmd_scancel, stdout}};
    struct cancellation *order = &scancel.order;
    struct strings operands = {0};
    int status;

    if (!console_parse(stdout, &cmd_scancel, arguments, &scancel, &operands, &status))
        return status;
    if (!read_values(&scancel))
        return 1;
    if (strings_contain(&operands, ""))
        die("Invalid job id %s", "");
    order->labels = job_refs_split(strings_join(&operands, " "));
    list_each(label, &order->labels) {
        struct job_ref ref = {0};
        if (!job_ref_parse(*label, &ref) || !ref.id || (ref.step != NO_STEP && ref.step < 0))
            die("Invalid job id %s", *label);
    }
    if (!order->labels.count && !*cancellation_filters(order))
        die("No job identification provided");
    status = cancellation_run(order);
    list_each(result, &order->results)
        report(order, result);
    return status;
}

const struct command cmd_scancel = {
    .name = "scancel",
    .synopsis = "[OPTION...] [ID[_TASKS][+COMPONENT][.STEP]...]",
    .summary = "cancel or signal jobs and their steps",
    .dialect = &dialect_slurm,
    .service = SERVICE_CONTROLLER,
    .options = options,
    .run = run,
};
