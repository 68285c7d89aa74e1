/* Why a job is pending. */
#include "engine/accounting/priority.h"
#include "engine/scheduler/nodes/placement.h"
#include "engine/scheduler/scheduler.h"
#include "report/check/check.h"
#include "report/table.h"
#include "report/why/sharing.h"
#include "site/nodes.h"

enum { MEGABYTE = 1 << 20 };

typedef void explainer(struct explanation *why);

static void add_own_reasons(struct explanation *why)
{
    struct strings lines =
        why->hooks->own_reasons ? why->hooks->own_reasons(why->engine, why->job) : (struct strings){0};
    list_each(line, &lines)
        say(why, "  %s", *line);
}

static const char *alternatives(const struct explanation *why)
{
    return why->hooks->alternatives ? why->hooks->alternatives(why->engine, &why->job->request) : NULL;
}

static bool fits_when_idle(const struct site *site, const struct job *job)
{
    list_each(name, &job->request.partitions) {
        const struct partition *partition = site_partition(site, *name);
        if (partition && placement_find(site, NULL, job, partition, NULL, NULL))
            return true;
    }
    return false;
}

static void explain_gres(struct explanation *why)
{
    const struct request *request = &why->job->request;
    const struct partition *partition = site_partition(why->engine->site, job_partition(why->job));
    struct numbers with_shared_gpus = {0};

    list_each(gres, &request->gres)
        if (gres->type || !text_equal(gres->name, "gpu"))
            say(why, "It needs %s of %s%s.", gres_count_text(gres->count), gres_label(gres->name, gres->type),
                gres_name_is_shared(gres->name) ? ", on a GPU that no job holds whole" : "");
    if (!why->job->wanted.gpus || !partition)
        return;
    list_each(node, &partition->nodes)
        if (device_uses_shared_gpus(&engine_occupancy(why->engine)->nodes[*node].devices))
            list_add(&with_shared_gpus, *node);
    if (with_shared_gpus.count)
        say(why, "Jobs share GPUs on %s, and those cannot be had whole until the last such job ends.",
            nodes_fold(why->engine->site, &with_shared_gpus));
}

static void explain_resources(struct explanation *why)
{
    const struct job *job = why->job;
    const struct tres *wanted = &job->wanted;

    if (why->engine->site->scheduler == SCHEDULER_SLOTS) {
        say(why,
            "No queue that it may use has room for its %s now:", counted(job->request.min_slots, "slot"));
        add_own_reasons(why);
        why->advice = "wait, ask for less, or allow more queues";
        return;
    }
    if (why->hooks->lasting_cause && !fits_when_idle(why->engine->site, job)) {
        say(why, "It would not start even on an idle cluster: %s.",
            why->hooks->lasting_cause(why->engine->site, job));
        why->advice = "cancel it, and submit it with other options";
        return;
    }
    say(why, "It is next in line in %s, which cannot now give it %s%s and %lld MB of memory on %s%s.",
        job_partition(job), counted(wanted->cpus, "CPU"),
        wanted->gpus ? text_format(", %s", counted(wanted->gpus, "GPU")) : "", (long long)wanted->memory,
        counted(wanted->nodes, "node"), job->request.sharing == SHARING_EXCLUSIVE ? " of its own" : "");
    explain_gres(why);
    why_explain_sharing(why);
}

static void explain_priority(struct explanation *why)
{
    const struct job *job = why->job;
    const struct jobs *ahead = &why->found.ahead;
    const struct forecast *first = ahead->count ? forecast_of(why->engine, ahead->items[0]) : NULL;
    int64_t moment = why->engine->cluster.clock.speed > 0; /* that passes before it is submitted anew */
    int64_t gap = first ? (first->start_time - why->engine->now - moment) / MINUTE * MINUTE : 0;

    say(why, "Other jobs go first in %s. Its priority is %lld%s.", job_partition(job),
        (long long)engine_priority(why->engine, job),
        ahead->count ? text_format(", and the first in line has %lld; of equals the older goes first",
                                   (long long)engine_priority(why->engine, ahead->items[0]))
                     : "");
    if (why->engine->site->backfill && gap > 0 && gap < job_time_limit(job))
        why->advice = text_format(
            "with a time limit of %s or less it could be backfilled into any room that is free now",
            duration_brief(gap));
}

static const char *amount_text(const struct limit_hit *hit, int64_t amount)
{
    if (hit->owner != OWNER_QUOTA)
        return check_amount_text(&hit->limit, amount);
    if (hit->limit.resource == TRES_CPU)
        return counted(amount, "slot");
    bool is_bytes = hit->limit.bound >= MEGABYTE;
    return text_format("%lld%s of %s", (long long)(is_bytes ? divide_up(amount, MEGABYTE) : amount),
                       is_bytes ? "M" : "", hit->limit.resource_name);
}

static void explain_limit(struct explanation *why)
{
    static const char *const owners[] = {
        [OWNER_QOS] = "QoS", [OWNER_ASSOCIATION] = "Account", [OWNER_QUOTA] = "The quota"};
    static const char *const scopes[] = {[SCOPE_JOB] = "a job",
                                         [SCOPE_NODE] = "a job on each node",
                                         [SCOPE_USER] = "a user",
                                         [SCOPE_ACCOUNT] = "an account",
                                         [SCOPE_GROUP] = "all its jobs together"};
    const struct limit_hit *hit = &why->found.limit;
    const struct limit *limit = &hit->limit;
    bool is_minimum = limit->measure == MEASURE_TRES_MINIMUM;

    say(why, "%s %s %s %s for %s. %shis job needs %s.", owners[hit->owner], hit->owner_name,
        is_minimum ? "needs at least" : "allows", amount_text(hit, limit->bound), scopes[limit->scope],
        hit->used ? text_format("Taken: %s; t", amount_text(hit, hit->used)) : "T",
        amount_text(hit, hit->asked));
    add_own_reasons(why);
    if (is_minimum || hit->asked > limit->bound) {
        const char *others = alternatives(why);
        say(why, "It will never start as it is.");
        why->advice = text_format("ask for %s%s", is_minimum ? "more" : "less",
                                  others ? text_format(", or submit it with %s", others) : "");
    } else if (limit->measure == MEASURE_TRES_MINUTES || limit->measure == MEASURE_WALL) {
        why->advice = "ask for less time, or have the budget raised";
    } else {
        why->advice = "wait for one of those jobs to end, or cancel one";
    }
}

static void explain_partition(struct explanation *why)
{
    const struct job *job = why->job;
    if (!why->hooks->lasting_cause) {
        say(why, "No %s would take it even if the cluster were empty:", why->hooks->partition);
        add_own_reasons(why);
        why->advice =
            text_format("change what it asks for with %s, or delete it", why->hooks->change_command);
        return;
    }
    bool is_known =
        job->request.partitions.count && site_partition(why->engine->site, job->request.partitions.items[0]);
    const char *others = alternatives(why);
    say(why, "It will never start as it is: %s.",
        is_known ? why->hooks->lasting_cause(why->engine->site, job) : "its partition is gone");
    why->advice = others ? text_format("submit it with %s", others) : NULL;
}

static void explain_begin(struct explanation *why)
{
    const struct job *job = why->job;
    if (job->restarts)
        say(why, "It was requeued, and a requeued job waits %s.",
            duration_brief(why->engine->site->requeue_delay));
    else
        say(why, "It asked not to start before %s.", report_time(job->request.begin));
    why->advice = text_format("`mocksched advance %s` moves the clock there",
                              duration_brief(job->request.begin - why->engine->now));
}

static void explain_dependency(struct explanation *why)
{
    static const char *const events[] = {[AFTER_START] = "start",
                                         [AFTER_END] = "end",
                                         [AFTER_SUCCESS] = "succeed",
                                         [AFTER_FAILURE] = "fail",
                                         [AFTER_SAME_TASK_SUCCESS] = "succeed, task by task",
                                         [AFTER_SAME_TASK_END] = "end, task by task"};
    list_each(dependency, &why->job->request.dependencies) {
        const char *task =
            dependency->task == NO_TASK ? "" : text_format("task %lld of ", (long long)dependency->task);
        if (dependency->state == DEPENDENCY_MET)
            continue;
        if (dependency->kind == AFTER_NAMESAKES)
            say(why, "It waits for its owner's other jobs of the same name to end.");
        else
            say(why, "It %s %sjob %lld to %s%s.",
                dependency->state == DEPENDENCY_OPEN ? "waits for" : "needed", task,
                (long long)dependency->id, events[dependency->kind],
                dependency->state == DEPENDENCY_FAILED ? ", and that did not happen, so it will never start"
                : dependency->delay ? text_format(", and then %s", duration_brief(dependency->delay))
                                    : "");
    }
}

static void explain_throttle(struct explanation *why)
{
    say(why, "Its array runs at most %s at a time.", counted(why->job->request.throttle, "task"));
}

static void explain_licenses(struct explanation *why)
{
    list_each(license, &why->job->request.licenses) {
        int64_t used = 0;
        list_each(other, &why->found.holding)
            used += amounts_get(&(*other)->request.licenses, license->name);
        say(why, "It needs %s of %s; %lld of %lld are in use.", counted(license->count, "licence"),
            license->name, (long long)used,
            (long long)amounts_get(&why->engine->site->licenses, license->name));
    }
}

static void explain_nodes(struct explanation *why)
{
    enum { MOST_NODES_NAMED = 5 };
    say(why, "Nodes that it needs are out of service, or go first to jobs that are ahead of it.");
    list_each(node, &why->engine->site->nodes) {
        if (node_takes_jobs(node) || why->causes.count > MOST_NODES_NAMED)
            continue;
        if (node->future)
            say(why, "  %s is yet to be installed: the site gives it State=FUTURE", node->name);
        else
            say(why, "  %s is %s: %s", node->name, node->down ? "down" : "drained",
                text_or(node->reason, "no reason was given"));
    }
}

static void explain_reservation(struct explanation *why)
{
    const struct request *request = &why->job->request;
    say(why, request->reservation ? "Its reservation cannot give it nodes now."
                                  : "It would run into a reservation of the nodes that it needs.");
    list_each(reservation, &why->engine->site->reservations)
        if (request->reservation ? text_equal(request->reservation, reservation->name)
                                 : reservation->end > why->engine->now)
            say(why, "  %s has %s from %s to %s", reservation->name,
                text_or(reservation->node_names, "no nodes"), report_time(reservation->start),
                text_or(report_time(reservation->end), "no end"));
    why->advice =
        request->reservation ? NULL : "ask for a time limit that ends before the reservation begins";
}

static void explain_cap(struct explanation *why)
{
    static const struct {
        const char *lack, *advice;
    } shortages[] = {
        [SHORT_OF_PROCESSES] = {"is out of processes", "wait, or raise `ulimit -u` or the container's limit"},
        [SHORT_OF_DESCRIPTORS] = {"is out of file descriptors", "wait, or raise `ulimit -n`"},
        [SHORT_OF_MEMORY] = {"is out of memory", "wait, or end other programs"},
        [SHORT_OF_SPACE] = {"has no space left in the cluster's folder", "free some"},
        [SHORT_OF_PIPES] = {"cannot make named pipes in the cluster's folder",
                            "move the folder to another file system"},
    };
    enum shortage shortage = why->engine->cluster.shortage;
    if (shortage) {
        say(why, "The cluster has room for it, but this machine %s.", shortages[shortage].lack);
        why->advice = shortages[shortage].advice;
        return;
    }
    say(why,
        "The cluster has room for it, but mocksched really runs at most %s at once on this machine "
        "(MockMaxRealJobs).",
        counted(why->engine->site->max_real_jobs, "job"));
}

static void explain_delay(struct explanation *why)
{
    const struct job *job = why->job;
    say(why, "Fault %lld (start-delay) keeps it pending %s.", (long long)job->delay_fault,
        job->delay_polls                  ? text_format("for %s", counted(job->delay_polls, "more poll"))
        : job->delayed_until == UNLIMITED ? "until the fault is cleared"
                                          : text_format("until %s", report_time(job->delayed_until)));
    why->advice = text_format("`mocksched fault clear %lld` lets it go", (long long)job->delay_fault);
}

static void explain_error(struct explanation *why)
{
    const char *text = why->job->error_text;
    say(why, "Its last attempt put it in the error state: %s",
        text_empty(text) ? "the script exited with status 100" : text);
}

/* A reason with no row is one that only a change of the job or of the site would lift. */
static const struct wait_row {
    enum reason reason;
    explainer *explain;
    const char *cause, *advice;
} wait_rows[] = {
    {REASON_NONE, explain_priority},
    {REASON_PRIORITY, explain_priority},
    {REASON_RESOURCES, explain_resources, .advice = "wait, or ask for less"},
    {REASON_LIMIT, explain_limit},
    {REASON_HELD_BY_USER, NULL, "Its owner has held it."},
    {REASON_HELD_BY_ADMIN, NULL, "An administrator has held it, and only one can release it."},
    {REASON_REQUEUED_HELD, NULL, "It was requeued and held."},
    {REASON_LAUNCH_FAILED, NULL, "Its launch failed, so it was requeued and held."},
    {REASON_ERROR_STATE, explain_error},
    {REASON_BEGIN_TIME, explain_begin},
    {REASON_DEPENDENCY, explain_dependency},
    {REASON_DEPENDENCY_NEVER, explain_dependency},
    {REASON_ARRAY_THROTTLE, explain_throttle},
    {REASON_LICENSES, explain_licenses},
    {REASON_RESERVATION, explain_reservation},
    {REASON_NODES_RESERVED, explain_reservation},
    {REASON_REQUIRED_NODE_UNAVAILABLE, explain_nodes,
     .advice = "name other nodes, or have an administrator resume these"},
    {REASON_NODES_UNAVAILABLE, explain_nodes,
     .advice = "ask for fewer nodes, or have an administrator resume these"},
    {REASON_PARTITION_DOWN, NULL, "Its partition is down.",
     "move it to another partition, or have an administrator bring this one up"},
    {REASON_PARTITION_INACTIVE, NULL, "Its partition is inactive.",
     "move it to another partition, or have an administrator bring this one up"},
    {REASON_ACCOUNT_NOT_ALLOWED, NULL, "Its partition does not take its account.",
     "change its account or its partition"},
    {REASON_QOS_NOT_ALLOWED, NULL, "Its partition does not take its QoS.", "change its QoS or its partition"},
    {REASON_INVALID_ACCOUNT, NULL, "Its owner no longer has its account.", "change its account"},
    {REASON_INVALID_QOS, NULL, "Its owner no longer has its QoS.", "change its QoS"},
    {REASON_REAL_JOB_CAP, explain_cap,
     .advice = "wait, or make the cluster with a higher --set MockMaxRealJobs=N"},
    {REASON_START_DELAYED, explain_delay},
    {REASON_JUST_QUEUED, NULL,
     "There is room for it, but with --timing real the scheduler takes a second or two to come round.",
     "wait, or move the clock with `mocksched advance 2s`"},
};

void why_explain_wait(struct explanation *why)
{
    const struct job *job = why->job;
    for (const struct wait_row *row = wait_rows; row < wait_rows + COUNT_OF(wait_rows); row++) {
        if (row->reason != job->reason)
            continue;
        why->advice = row->advice;
        for (const struct advice *own = why->hooks->advice; own->text; own++)
            if (own->reason == job->reason)
                why->advice = own->text;
        if (row->explain)
            row->explain(why);
        else
            list_add(&why->causes, row->cause);
        return;
    }
    explain_partition(why);
}
