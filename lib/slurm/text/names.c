#include "slurm/text/names.h"

#include <stdlib.h>
#include <string.h>

#include "base/hostlist.h"
#include "base/list_search.h"
#include "base/users.h"
#include "engine/admission/partition_rules.h"
#include "slurm/job/details.h"
#include "slurm/text/ids.h"

static const struct {
    const char *name, *code;
} states[STATE_COUNT] = {
    [STATE_PENDING] = {"PENDING", "PD"},           [STATE_RUNNING] = {"RUNNING", "R"},
    [STATE_SUSPENDED] = {"SUSPENDED", "S"},        [STATE_COMPLETED] = {"COMPLETED", "CD"},
    [STATE_CANCELLED] = {"CANCELLED", "CA"},       [STATE_FAILED] = {"FAILED", "F"},
    [STATE_TIMEOUT] = {"TIMEOUT", "TO"},           [STATE_NODE_FAIL] = {"NODE_FAIL", "NF"},
    [STATE_PREEMPTED] = {"PREEMPTED", "PR"},       [STATE_BOOT_FAIL] = {"BOOT_FAIL", "BF"},
    [STATE_DEADLINE] = {"DEADLINE", "DL"},         [STATE_OUT_OF_MEMORY] = {"OUT_OF_MEMORY", "OOM"},
    [STATE_COMPLETING] = {"COMPLETING", "CG"},     [STATE_CONFIGURING] = {"CONFIGURING", "CF"},
    [STATE_RESIZING] = {"RESIZING", "RS"},         [STATE_RESV_DEL_HOLD] = {"RESV_DEL_HOLD", "RD"},
    [STATE_REQUEUED] = {"REQUEUED", "RQ"},         [STATE_REQUEUE_FED] = {"REQUEUE_FED", "RF"},
    [STATE_REQUEUE_HOLD] = {"REQUEUE_HOLD", "RH"}, [STATE_REVOKED] = {"REVOKED", "RV"},
    [STATE_SIGNALING] = {"SIGNALING", "SI"},       [STATE_SPECIAL_EXIT] = {"SPECIAL_EXIT", "SE"},
    [STATE_STAGE_OUT] = {"STAGE_OUT", "SO"},       [STATE_STOPPED] = {"STOPPED", "ST"},
};

const char *slurm_state_name(enum slurm_state state)
{
    return states[state].name;
}

const char *slurm_state_code(enum slurm_state state)
{
    return states[state].code;
}

bool slurm_state_parse(const char *text, enum slurm_state *state)
{
    for (enum slurm_state each = 0; each < STATE_COUNT; each++) {
        if (text_equal_nocase(text, states[each].name) || text_equal_nocase(text, states[each].code)) {
            *state = each;
            return true;
        }
    }
    return false;
}

enum slurm_state slurm_state_of(enum job_state state)
{
    static const enum slurm_state counterparts[] = {
        [JOB_PENDING] = STATE_PENDING,     [JOB_RUNNING] = STATE_RUNNING,
        [JOB_SUSPENDED] = STATE_SUSPENDED, [JOB_COMPLETED] = STATE_COMPLETED,
        [JOB_FAILED] = STATE_FAILED,       [JOB_CANCELLED] = STATE_CANCELLED,
        [JOB_TIMEOUT] = STATE_TIMEOUT,     [JOB_NODE_FAIL] = STATE_NODE_FAIL,
        [JOB_PREEMPTED] = STATE_PREEMPTED, [JOB_OUT_OF_MEMORY] = STATE_OUT_OF_MEMORY,
        [JOB_DEADLINE] = STATE_DEADLINE,   [JOB_REQUEUED] = STATE_REQUEUED,
    };
    return counterparts[state];
}

static bool is_being_requeued(const struct job *job)
{
    return job->completing && job->requeue_mode != REQUEUE_NONE;
}

unsigned slurm_states_among(const bool *wanted)
{
    unsigned bits = 0;
    for (enum job_state state = 0; state <= JOB_REQUEUED; state++)
        bits |= (unsigned)wanted[slurm_state_of(state)] << state;
    return bits;
}

/* Its launch has failed MaxBatchRequeue times. */
static bool has_failed_too_often(const struct job *job)
{
    return job->state == JOB_PENDING && job->holds & HOLD_REQUEUED && job->holds & HOLD_LAUNCH_FAILED;
}

enum slurm_state slurm_job_state(const struct job *job)
{
    if (job->state == JOB_PENDING && job->holds & HOLD_SPECIAL_EXIT)
        return STATE_SPECIAL_EXIT;
    if (has_failed_too_often(job))
        return STATE_REQUEUE_HOLD;
    return job->completing ? STATE_COMPLETING : slurm_state_of(job->state);
}

enum slurm_state slurm_job_base_state(const struct job *job)
{
    return is_being_requeued(job) ? STATE_PENDING : slurm_state_of(job->state);
}

enum slurm_state slurm_recorded_state(const struct job *job)
{
    return is_being_requeued(job) ||
                   (job->superseded && job->state != JOB_NODE_FAIL && job->state != JOB_PREEMPTED)
               ? STATE_REQUEUED
               : slurm_state_of(job->state);
}

const char *slurm_job_state_name(const struct job *job)
{
    return slurm_state_name(slurm_job_state(job));
}

/* `sentence` takes the name's place where there is room for it. */
static const struct {
    const char *name, *sentence;
} reasons[] = {
    [REASON_NONE] = {"None"},
    [REASON_PRIORITY] = {"Priority"},
    [REASON_RESOURCES] = {"Resources"},
    [REASON_HELD_BY_USER] = {"JobHeldUser"},
    [REASON_HELD_BY_ADMIN] = {"JobHeldAdmin"},
    [REASON_REQUEUED_HELD] = {"JobHeldUser", "job requeued in held state"},
    [REASON_LAUNCH_FAILED] = {"JobHeldUser", "launch failed requeued held"},
    [REASON_ERROR_STATE] = {"JobHeldAdmin"},
    [REASON_BEGIN_TIME] = {"BeginTime"},
    [REASON_DEPENDENCY] = {"Dependency"},
    [REASON_DEPENDENCY_NEVER] = {"DependencyNeverSatisfied"},
    [REASON_ARRAY_THROTTLE] = {"JobArrayTaskLimit"},
    [REASON_LIMIT] = {"AccountingPolicy"},
    [REASON_LICENSES] = {"Licenses"},
    [REASON_RESERVATION] = {"Reservation"},
    [REASON_PARTITION_DOWN] = {"PartitionDown"},
    [REASON_PARTITION_INACTIVE] = {"PartitionInactive"},
    [REASON_PARTITION_TIME] = {"PartitionTimeLimit"},
    [REASON_PARTITION_NODES] = {"PartitionNodeLimit"},
    [REASON_PARTITION_CONFIG] = {"PartitionConfig"},
    [REASON_ACCOUNT_NOT_ALLOWED] = {"AccountNotAllowed"},
    [REASON_QOS_NOT_ALLOWED] = {"QOSNotAllowed"},
    [REASON_INVALID_ACCOUNT] = {"InvalidAccount"},
    [REASON_INVALID_QOS] = {"InvalidQOS"},
    [REASON_BAD_CONSTRAINTS] = {"BadConstraints"},
    [REASON_REQUIRED_NODE_UNAVAILABLE] = {"ReqNodeNotAvail",
                                          "ReqNodeNotAvail, May be reserved for other job"},
    [REASON_NODES_UNAVAILABLE] = {"Resources",
                                  "Nodes required for job are DOWN, DRAINED or reserved for jobs "
                                  "in higher priority partitions"},
    [REASON_NODES_RESERVED] = {"ReqNodeNotAvail", "ReqNodeNotAvail, May be reserved for other job"},
    [REASON_REAL_JOB_CAP] = {"Resources"},
    [REASON_START_DELAYED] = {"Priority"},
    [REASON_DEADLINE] = {"DeadLine"},
    [REASON_MEMORY_LIMIT] = {"MaxMemPerLimit"},
    [REASON_JUST_QUEUED] = {"None"},
};

/* Why a job ended, where that says more than the reason for which it last waited. */
static const char *end_reason(const struct job *job)
{
    if (is_being_requeued(job))
        return NULL;
    switch (job->state) {
    case JOB_FAILED:
        if (!job->start_time)
            return "BadConstraints"; /* whatever kept it from starting immediately */
        return job->outcome.signal ? "RaisedSignal" : "NonZeroExitCode";
    case JOB_TIMEOUT:
        return "TimeLimit";
    case JOB_NODE_FAIL:
        return "NodeDown";
    case JOB_OUT_OF_MEMORY:
        return "OutOfMemory";
    case JOB_DEADLINE:
        return "DeadLine";
    default:
        return NULL;
    }
}

const char *slurm_reason_name(const struct job *job)
{
    if (end_reason(job))
        return end_reason(job);
    if (has_failed_too_often(job))
        return "JobHoldMaxRequeue";
    return job->reason == REASON_LIMIT ? slurm_limit_name(&job->limit) : reasons[job->reason].name;
}

/* Of the nodes that it names, or else of its partition's. */
static const char *required_nodes_down(const struct site *site, const struct job *job)
{
    const struct partition *partition = site_partition(site, job_partition(job));
    struct numbers named = site_node_indexes(site, job->request.required_nodes);
    struct strings down = {0};

    list_each(node, named.count || !partition ? &named : &partition->nodes)
        if (site->nodes.items[*node].down)
            list_add(&down, site->nodes.items[*node].name);
    return down.count ? hostlist_fold(&down) : NULL;
}

static bool maintenance_awaits(const struct site *site, const struct job *job)
{
    return list_any(reservation, &site->reservations,
                    reservation->end > job->submit_time &&
                        strings_contain_nocase(&reservation->flags, "MAINT"));
}

static const char *qos_ban(const struct partition *partition, const char *qos)
{
    bool allows = partition->allow_qos.count > 0;

    return text_format("Job's QOS not permitted to use this partition (%s %s %s %s %s)", partition->name,
                       allows ? "allows" : "denies",
                       strings_join(allows ? &partition->allow_qos : &partition->deny_qos, ","),
                       allows ? "not" : "including", qos);
}

/* NULL if something else about the partition holds the job back. */
static const char *group_ban(const struct site *site, const struct job *job)
{
    const struct partition *partition = site_partition(site, job_partition(job));

    if (!partition || !partition_bars_group(site, &job->request, partition))
        return NULL;
    return text_format("uid %lld not in group permitted to use this partition (%s). groups allowed: %s",
                       (long long)user_id(job->request.user), partition->name,
                       strings_join(&partition->allow_groups, ","));
}

const char *slurm_reason_text(const struct site *site, const struct job *job)
{
    const char *down =
        job->reason == REASON_REQUIRED_NODE_UNAVAILABLE ? required_nodes_down(site, job) : NULL;

    if (down)
        return text_format("ReqNodeNotAvail, UnavailableNodes:%s", down);
    if (has_failed_too_often(job))
        return "launch failure limit exceeded requeued held";
    if (job->reason == REASON_QOS_NOT_ALLOWED && job->request.qos && site_partition(site, job_partition(job)))
        return qos_ban(site_partition(site, job_partition(job)), job->request.qos);
    const char *ban = job->reason == REASON_PARTITION_CONFIG ? group_ban(site, job) : NULL;
    if (ban)
        return ban;
    if (job->reason == REASON_NODES_RESERVED && maintenance_awaits(site, job))
        return "ReqNodeNotAvail, Reserved for maintenance";
    if (end_reason(job) && job->state == JOB_FAILED && job->outcome.signal)
        return text_format("RaisedSignal:%d(%s)", job->outcome.signal, strsignal(job->outcome.signal));
    if (!end_reason(job) && reasons[job->reason].sentence)
        return reasons[job->reason].sentence;
    return slurm_reason_name(job);
}

/* Slurm writes a step only for more than ten tasks that are evenly spaced throughout. */
static int64_t common_step(const struct ranges *tasks)
{
    enum { FEWEST_WITH_STEP = 11 };

    if (ranges_size(tasks) < FEWEST_WITH_STEP)
        return 1;
    int64_t step = (ranges_last(tasks) - ranges_first(tasks)) / (ranges_size(tasks) - 1);
    list_each(run, tasks)
        if ((run->last > run->first && run->step != step) ||
            (run > tasks->items && run->first - run[-1].last != step))
            return 1;
    return step;
}

/* It may stop once it is longer than `room`, unless that is 0. */
static const char *ranges_text(const struct ranges *tasks, size_t room)
{
    struct buf text = {0};
    int64_t step = common_step(tasks);
    if (step > 1)
        return text_format("%lld-%lld:%lld", (long long)ranges_first(tasks), (long long)ranges_last(tasks),
                           (long long)step);

    struct ranges spans = {0};
    list_each(run, tasks) {
        for (int64_t first = run->first, last; first <= run->last && (!room || spans.count <= room);
             first = last + run->step) {
            last = run->step == 1 ? run->last : first;
            if (spans.count && spans.items[spans.count - 1].last == first - 1)
                spans.items[spans.count - 1].last = last;
            else
                list_add(&spans, (struct range){first, last, 1});
        }
    }
    list_each(span, &spans) {
        buf_separate(&text, ",");
        buf_format(&text, span->last > span->first ? "%lld-%lld" : "%lld", (long long)span->first,
                   (long long)span->last);
    }
    return buf_text(&text);
}

const char *slurm_ranges_text(const struct ranges *tasks)
{
    return ranges_text(tasks, 0);
}

enum { USUAL_ROOM = 64 };

/* The room for a list of tasks, its final NUL included. 0 is unbounded. */
static size_t task_list_room(void)
{
    enum { MOST = 4096 };
    const char *setting = getenv("SLURM_BITSTR_LEN");
    long room = setting ? strtol(setting, NULL, 10) : USUAL_ROOM;

    return room < 0 ? USUAL_ROOM : (size_t)smaller_of(room, MOST);
}

static const char *tasks_text(const struct job *job, size_t room)
{
    static const char ellipsis[] = "...";

    if (!job->array_id)
        return NULL;
    if (job->task != NO_TASK)
        return text_of_number(job->task);
    const char *text = ranges_text(&job->tasks, room);
    if (room && !strchr(text, ':') && strlen(text) + strlen(ellipsis) > room)
        text = text_format("%s%s", text_slice(text, room > sizeof ellipsis ? room - sizeof ellipsis : 0),
                           ellipsis);
    return job->request.throttle ? text_format("%s%%%lld", text, (long long)job->request.throttle) : text;
}

const char *slurm_tasks_text(const struct job *job)
{
    return tasks_text(job, task_list_room());
}

static const char *job_label(const struct job *job, size_t room)
{
    struct buf label = {0};

    if (job->request.het_leader)
        return text_format("%lld+%lld", (long long)job->request.het_leader,
                           (long long)job->request.het_offset);
    buf_add_number(&label, job_family(job));
    if (job->array_id)
        buf_format(&label, job->task == NO_TASK ? "_[%s]" : "_%s", tasks_text(job, room));
    return buf_text(&label);
}

const char *slurm_job_label(const struct job *job)
{
    return job_label(job, job->tasks.count ? task_list_room() : 0);
}

const char *slurm_usual_job_label(const struct job *job)
{
    return job_label(job, USUAL_ROOM);
}

static void add_dependency(struct buf *text, const struct dependency *dependency)
{
    buf_add(text, dependency_kind_name(dependency->kind));
    if (dependency->kind != AFTER_NAMESAKES)
        buf_format(text, ":%lld", (long long)dependency->id);
    if (dependency->kind != AFTER_NAMESAKES && dependency->task != NO_TASK)
        buf_format(text, "_%lld", (long long)dependency->task);
    else if (dependency->on_array)
        buf_add(text, "_*");
    if (dependency->delay)
        buf_format(text, "+%lld", (long long)(dependency->delay / MINUTE));
    buf_add(text, dependency->state == DEPENDENCY_FAILED ? "(failed)" : "(unfulfilled)");
}

const char *slurm_dependency_text(const struct job *job)
{
    struct buf text = {0};

    list_each(dependency, &job->request.dependencies) {
        if (dependency->state == DEPENDENCY_MET && job->request.any_dependency)
            return NULL;
        if (dependency->state == DEPENDENCY_MET)
            continue;
        buf_separate(&text, job->request.any_dependency ? "?" : ",");
        add_dependency(&text, dependency);
    }
    return text.length ? buf_text(&text) : NULL;
}

const char *slurm_exit_text(const struct outcome *outcome)
{
    return text_format("%d:%d", outcome->signal ? 0 : outcome->exit_code, outcome->signal);
}

struct outcome slurm_job_outcome(const struct job *job)
{
    enum { OUT_OF_MEMORY_SIGNAL = 125 };

    if (job->state == JOB_OUT_OF_MEMORY)
        return (struct outcome){.signal = OUT_OF_MEMORY_SIGNAL};
    if (job->state == JOB_NODE_FAIL || job->state == JOB_DEADLINE ||
        (job->state == JOB_FAILED && !job->start_time))
        return (struct outcome){.signal = 1};
    if (job->state == JOB_PREEMPTED && job->has_ended_itself)
        return (struct outcome){0};
    return job_is_active(job) && !job->has_reached_epilog ? (struct outcome){0} : job->outcome;
}

struct outcome slurm_derived_outcome(const struct steps *steps)
{
    struct outcome worst = {0};

    list_each(step, steps) {
        const struct outcome *outcome = &step->outcome;
        if (step->number == STEP_BATCH)
            continue;
        int code = outcome->signal ? 0 : outcome->exit_code;
        if (code > worst.exit_code || (!worst.exit_code && outcome->signal > worst.signal))
            worst = (struct outcome){.exit_code = code, .signal = outcome->signal};
    }
    return worst;
}

/* What the job was given, once that differs from what it asked for; else its own wish, or its partition's. */
const char *slurm_oversubscribe_text(const struct site *site, const struct job *job)
{
    const struct strings *asked = &job->request.partitions;
    /* Unless it is held, a waiting job was last tried in the last of its partitions. */
    const char *tried = asked->count ? asked->items[job->holds ? 0 : asked->count - 1] : "";
    const struct partition *partition = site_partition(site, text_or(job->allocation.partition, tried));
    const char *exclusive_to = slurm_details_of(&job->request).exclusive_to;
    enum sharing sharing = job->request.sharing;

    if (job->allocation.is_oversubscribed && partition && partition->jobs_per_cpu > 1)
        return "YES";
    if (exclusive_to)
        return text_upper(exclusive_to);
    if (sharing == SHARING_EXCLUSIVE || (job->allocation.whole_nodes && site->allocates_nodes))
        return "NO";
    if (sharing == SHARING_OVERSUBSCRIBE && !job->allocation.whole_nodes)
        return "YES";
    if (sharing == SHARING_BY_USER || (partition && partition->exclusive_user))
        return "USER";
    if (partition && partition->forces_sharing && partition->jobs_per_cpu > 1)
        return "YES";
    return partition && partition->exclusive ? "NO" : "OK";
}
