/* scontrol update JobId=... */
#include <inttypes.h>
#include <stdlib.h>

#include "base/fail.h"
#include "slurm/console.h"
#include "slurm/control/controller.h"
#include "slurm/ids.h"
#include "slurm/names.h"
#include "slurm/refusals.h"
#include "slurm/submit/values.h"
#include "slurm/times.h"

static const char denied[] = "Access/permission denied";

/* The job as it is to be. */
struct draft {
    struct request request;
    struct slurm_details details;
    const char *admin_comment;
    unsigned holds;
    const struct job *job;
    const struct site *site;
    int64_t now;
    bool is_operator;
};

struct job_key;
/* Gives NULL, or the controller's error. The value has passed the check of its form. */
typedef const char *key_setter(struct draft *draft, const struct job_key *key,
                               const struct assignment *change);

enum value_form { FORM_TEXT, FORM_COUNT, FORM_DURATION, FORM_TIME, FORM_NODE_COUNT, FORM_YES_NO };
enum key_rule { WHILE_PENDING = 1 << 0, BY_OPERATOR = 1 << 1 };

struct job_key {
    const char *name;
    size_t shortest;
    enum value_form form;
    unsigned rules;
    key_setter *set;
    size_t offset;
};

struct job_change {
    const struct job_key *key;
    struct assignment assignment;
};
struct job_changes {
    LIST_OF(struct job_change);
};

/* ---- Setters ---- */

static void *member(struct draft *draft, const struct job_key *key)
{
    return (char *)draft + key->offset;
}

static int64_t number_in(const struct assignment *change)
{
    return larger_of(INT32_MIN, smaller_of(UINT32_MAX, strtoll(change->value, NULL, 10)));
}

/* In whole minutes; 0 is no limit. */
static int64_t duration_in(const char *text)
{
    int64_t seconds = 0;

    duration_parse_clock(text, &seconds);
    return seconds == UNLIMITED ? UNLIMITED : product_of(divide_up(seconds, MINUTE), MINUTE);
}

static int64_t time_in(const struct draft *draft, const struct assignment *change)
{
    int64_t time = 0;

    slurm_time_parse(change->value, draft->now, LEAN_FUTURE, &time, NULL);
    return time;
}

static bool says_yes(const struct assignment *change)
{
    return keyword_matches(change->value, "yes", 1) || number_in(change);
}

static const char *set_text(struct draft *draft, const struct job_key *key, const struct assignment *change)
{
    const char **text = member(draft, key);

    if (change->sign == '+' && *text)
        *text = text_format("%s,%s", *text, change->value);
    else
        *text = *change->value ? change->value : NULL;
    return NULL;
}

static const char *set_name(struct draft *draft, const struct job_key *key, const struct assignment *change)
{
    *(const char **)member(draft, key) = change->value;
    return NULL;
}

static const char *set_count(struct draft *draft, const struct job_key *key, const struct assignment *change)
{
    *(int64_t *)member(draft, key) = number_in(change);
    return NULL;
}

static const char *set_flag(struct draft *draft, const struct job_key *key, const struct assignment *change)
{
    *(bool *)member(draft, key) = says_yes(change);
    return NULL;
}

static const char *set_time(struct draft *draft, const struct job_key *key, const struct assignment *change)
{
    *(int64_t *)member(draft, key) = larger_of(draft->now, time_in(draft, change));
    return NULL;
}

static const char *set_partitions(struct draft *draft, const struct job_key *key,
                                  const struct assignment *change)
{
    *(struct strings *)member(draft, key) = strings_split(change->value, ",");
    return NULL;
}

/* An owner may raise the limit only of a pending job, and only as far as its partitions allow. */
static int64_t longest_allowed(const struct draft *draft)
{
    int64_t longest = draft->is_operator ? UNLIMITED : 0;

    list_each(name, &draft->request.partitions) {
        const struct partition *partition = site_partition(draft->site, *name);
        if (partition && draft->job->state == JOB_PENDING)
            longest = larger_of(longest, partition->max_time);
    }
    return longest;
}

static const char *change_time_limit(struct draft *draft, int64_t limit)
{
    if (limit > job_time_limit(draft->job) && limit > longest_allowed(draft))
        return denied;
    draft->request.time_limit = limit;
    return NULL;
}

static const char *set_time_limit(struct draft *draft, const struct job_key *key,
                                  const struct assignment *change)
{
    int64_t before = job_time_limit(draft->job);
    int64_t given = duration_in(change->value);

    (void)key;
    if (change->sign == '+')
        return change_time_limit(draft, sum_of(before, given));
    if (change->sign == '-' && given > before) {
        complain("TimeLimit decrement larger than current time limit (%" PRId64 " > %" PRId64 ")",
                 given / MINUTE, before / MINUTE);
        return "";
    }
    if (change->sign == '-' && (before == UNLIMITED || given == before))
        return "Requested time limit is invalid (missing or exceeds some limit)";
    if (change->sign == '-')
        return change_time_limit(draft, before - given);
    return change_time_limit(draft, given ? given : UNLIMITED);
}

static const char *set_end_time(struct draft *draft, const struct job_key *key,
                                const struct assignment *change)
{
    int64_t end = time_in(draft, change);

    (void)key;
    if (draft->job->state != JOB_RUNNING && draft->job->state != JOB_SUSPENDED)
        return "Job is not running";
    if (end < draft->now)
        return "Invalid time specified";
    return change_time_limit(draft,
                             larger_of(1, (end - draft->job->start_time + MINUTE / 2) / MINUTE) * MINUTE);
}

static const char *set_time_min(struct draft *draft, const struct job_key *key,
                                const struct assignment *change)
{
    (void)key;
    draft->request.time_min = duration_in(change->value);
    if (draft->request.time_min > job_time_limit(draft->job))
        return "Invalid time-min specification (exceeds job's time or other limits)";
    return NULL;
}

static const char *set_nice(struct draft *draft, const struct job_key *key, const struct assignment *change)
{
    int64_t nice = number_in(change);

    (void)key;
    if (nice < 0 && nice < draft->request.nice && !draft->is_operator)
        return denied;
    draft->request.nice = nice;
    return NULL;
}

static const char *set_priority(struct draft *draft, const struct job_key *key,
                                const struct assignment *change)
{
    int64_t priority = number_in(change);

    (void)key;
    if (!priority) {
        draft->holds |= draft->is_operator ? HOLD_ADMIN : HOLD_USER;
        return NULL;
    }
    if (!draft->is_operator)
        return draft->holds ? "Job is in held state, pending scheduler release" : denied;
    draft->holds = 0;
    draft->request.priority = priority;
    return NULL;
}

static const char *set_nodes(struct draft *draft, const struct job_key *key, const struct assignment *change)
{
    struct request *request = &draft->request;

    (void)key;
    slurm_parse_node_count(change->value, request);
    if (draft->job->state != JOB_PENDING && request->min_nodes > draft->job->allocation.tres.nodes)
        return "Requested operation not supported on this system";
    if (draft->job->state != JOB_PENDING)
        return request->min_nodes == draft->job->allocation.tres.nodes
                   ? NULL
                   : "mocksched does not support shrinking a running job";
    if (request->tasks)
        request->tasks = larger_of(request->tasks, request->min_nodes);
    draft->details.nodes_given = true;
    return NULL;
}

static const char *set_cpus(struct draft *draft, const struct job_key *key, const struct assignment *change)
{
    (void)key;
    draft->request.tasks = divide_up(number_in(change), larger_of(1, draft->request.cpus_per_task));
    return NULL;
}

static const char *set_memory(struct draft *draft, const struct job_key *key, const struct assignment *change)
{
    draft->request.memory_basis = text_equal(key->name, "MinMemoryCPU") ? MEMORY_PER_CPU : MEMORY_PER_NODE;
    draft->request.memory = number_in(change);
    return NULL;
}

static const char *set_dependencies(struct draft *draft, const struct job_key *key,
                                    const struct assignment *change)
{
    (void)key;
    bool is_sound = slurm_parse_dependencies(change->value, &draft->request);
    list_each(dependency, &draft->request.dependencies)
        is_sound &= dependency->id != draft->job->id;
    return is_sound ? NULL : "Job dependency problem";
}

static const char *set_gres(struct draft *draft, const struct job_key *key, const struct assignment *change)
{
    (void)key;
    draft->details.tres_per_node = slurm_gres_as_tres(change->value);
    return slurm_read_gres(&draft->details, &draft->request)
               ? NULL
               : "Invalid generic resource (gres) specification";
}

static const char *set_licenses(struct draft *draft, const struct job_key *key,
                                const struct assignment *change)
{
    set_text(draft, key, change);
    draft->request.licenses = (struct amounts){0};
    if (*change->value && !slurm_parse_licenses(change->value, &draft->request.licenses))
        return "Invalid license specification";
    return NULL;
}

static const char *set_mail(struct draft *draft, const struct job_key *key, const struct assignment *change)
{
    return slurm_parse_mail_types(change->value, member(draft, key)) ? NULL : "Invalid mail type";
}

static const char *set_requeue(struct draft *draft, const struct job_key *key,
                               const struct assignment *change)
{
    (void)key;
    draft->request.requeue = number_in(change) ? CHOICE_YES : CHOICE_NO;
    return NULL;
}

static const char *set_sharing(struct draft *draft, const struct job_key *key,
                               const struct assignment *change)
{
    (void)key;
    draft->request.sharing = says_yes(change) ? SHARING_OVERSUBSCRIBE : SHARING_EXCLUSIVE;
    return NULL;
}

static const char *set_throttle(struct draft *draft, const struct job_key *key,
                                const struct assignment *change)
{
    if (draft->job->array_id)
        return set_count(draft, key, change);
    complain("Update of ArrayTaskThrottle is only allowed on ArrayJobId");
    return "Requested operation not supported on this system";
}

#define AT(member) offsetof(struct draft, member)
static const struct job_key keys[] = {
    {"Account", 1, FORM_TEXT, WHILE_PENDING, set_text, AT(request.account)},
    {"AdminComment", 3, FORM_TEXT, BY_OPERATOR, set_text, AT(admin_comment)},
    {"ArrayTaskThrottle", 10, FORM_COUNT, 0, set_throttle, AT(request.throttle)},
    {"Comment", 3, FORM_TEXT, 0, set_text, AT(request.comment)},
    {"Contiguous", 3, FORM_YES_NO, WHILE_PENDING | BY_OPERATOR, set_flag, AT(request.contiguous)},
    {"CoreSpec", 4, FORM_COUNT, WHILE_PENDING | BY_OPERATOR, set_count, AT(details.core_spec)},
    {"CPUsPerTask", 6, FORM_COUNT, WHILE_PENDING, set_count, AT(request.cpus_per_task)},
    {"Deadline", 3, FORM_TIME, BY_OPERATOR, set_time, AT(request.deadline)},
    {"Dependency", 1, FORM_TEXT, WHILE_PENDING, set_dependencies},
    {"EligibleTime", 2, FORM_TIME, WHILE_PENDING, set_time, AT(request.begin)},
    {"EndTime", 2, FORM_TIME, 0, set_end_time},
    {"ExcNodeList", 3, FORM_TEXT, WHILE_PENDING, set_text, AT(request.excluded_nodes)},
    {"Extra", 3, FORM_TEXT, 0, set_text, AT(details.extra)},
    {"Features", 1, FORM_TEXT, WHILE_PENDING, set_text, AT(request.constraint)},
    {"Gres", 2, FORM_TEXT, WHILE_PENDING, set_gres},
    {"JobName", 4, FORM_TEXT, 0, set_name, AT(request.name)},
    {"Licenses", 1, FORM_TEXT, WHILE_PENDING, set_licenses, AT(details.licenses)},
    {"MailType", 5, FORM_TEXT, 0, set_mail, AT(request.mail_events)},
    {"MailUser", 5, FORM_TEXT, 0, set_text, AT(request.mail_user)},
    {"MCSLabel", 3, FORM_TEXT, WHILE_PENDING, set_text, AT(details.mcs_label)},
    {"MinCPUsNode", 4, FORM_COUNT, WHILE_PENDING, set_count, AT(request.min_cpus_per_node)},
    {"MinMemoryCPU", 10, FORM_COUNT, WHILE_PENDING, set_memory},
    {"MinMemoryNode", 10, FORM_COUNT, WHILE_PENDING, set_memory},
    {"MinTmpDiskNode", 5, FORM_COUNT, WHILE_PENDING, set_count, AT(request.tmp_disk)},
    {"Name", 2, FORM_TEXT, 0, set_name, AT(request.name)},
    {"Nice", 2, FORM_TEXT, 0, set_nice},
    {"NodeList", 8, FORM_TEXT, WHILE_PENDING, set_text, AT(request.required_nodes)},
    {"NumCPUs", 6, FORM_COUNT, WHILE_PENDING, set_cpus},
    {"NumNodes", 8, FORM_NODE_COUNT, 0, set_nodes},
    {"NumTasks", 8, FORM_COUNT, WHILE_PENDING, set_count, AT(request.tasks)},
    {"OverSubscribe", 2, FORM_YES_NO, WHILE_PENDING | BY_OPERATOR, set_sharing},
    {"Partition", 2, FORM_TEXT, WHILE_PENDING, set_partitions, AT(request.partitions)},
    {"Prefer", 3, FORM_TEXT, WHILE_PENDING, set_text, AT(request.preference)},
    {"Priority", 2, FORM_COUNT, 0, set_priority},
    {"QOS", 2, FORM_TEXT, WHILE_PENDING, set_text, AT(request.qos)},
    {"Reboot", 3, FORM_YES_NO, WHILE_PENDING | BY_OPERATOR, set_flag, AT(details.reboot)},
    {"ReqCores", 4, FORM_COUNT, WHILE_PENDING, set_count, AT(request.cores_per_socket)},
    {"ReqNodeList", 8, FORM_TEXT, WHILE_PENDING, set_text, AT(request.required_nodes)},
    {"ReqNodes", 8, FORM_NODE_COUNT, WHILE_PENDING, set_nodes},
    {"ReqProcs", 4, FORM_COUNT, WHILE_PENDING, set_count, AT(request.tasks)},
    {"ReqSockets", 4, FORM_COUNT, WHILE_PENDING, set_count, AT(request.sockets_per_node)},
    {"ReqThreads", 4, FORM_COUNT, WHILE_PENDING, set_count, AT(request.threads_per_core)},
    {"Requeue", 4, FORM_COUNT, 0, set_requeue},
    {"ReservationName", 3, FORM_TEXT, WHILE_PENDING, set_text, AT(request.reservation)},
    {"Shared", 2, FORM_YES_NO, WHILE_PENDING | BY_OPERATOR, set_sharing},
    {"StartTime", 2, FORM_TIME, WHILE_PENDING, set_time, AT(request.begin)},
    {"StdErr", 6, FORM_TEXT, WHILE_PENDING, set_text, AT(request.error)},
    {"StdIn", 5, FORM_TEXT, WHILE_PENDING, set_text, AT(request.input)},
    {"StdOut", 6, FORM_TEXT, WHILE_PENDING, set_text, AT(request.output)},
    {"Switches", 5, FORM_COUNT, WHILE_PENDING, set_count, AT(details.switches)},
    {"TasksPerNode", 2, FORM_COUNT, WHILE_PENDING | BY_OPERATOR, set_count, AT(request.tasks_per_node)},
    {"ThreadSpec", 4, FORM_COUNT, WHILE_PENDING | BY_OPERATOR, set_count, AT(details.thread_spec)},
    {"TimeLimit", 5, FORM_DURATION, 0, set_time_limit},
    {"TimeMin", 5, FORM_DURATION, 0, set_time_min},
    {"TresPerNode", 8, FORM_TEXT, WHILE_PENDING, set_gres},
    {"WCKey", 1, FORM_TEXT, 0, set_text, AT(details.wckey)},
    {"WorkDir", 2, FORM_TEXT, WHILE_PENDING, set_name, AT(request.work_dir)},
};

/* ---- Reading the command ---- */

enum reading { VALUE_TAKEN, VALUE_DROPPED, VALUE_REFUSED };

static enum reading check_form(const struct job_key *key, const char *value, int64_t now)
{
    const char *complaint = NULL;
    int64_t number = 0;

    switch (key->form) {
    case FORM_TEXT:
        return VALUE_TAKEN;
    case FORM_YES_NO:
    case FORM_COUNT:
        if ((text_to_number(value, &number) && number >= 0) ||
            (key->form == FORM_YES_NO &&
             (keyword_matches(value, "yes", 1) || keyword_matches(value, "no", 1))))
            return VALUE_TAKEN;
        complain("Invalid %s value: %s", key->name, value);
        return VALUE_REFUSED;
    case FORM_DURATION:
        if (duration_parse_clock(value, &number))
            return VALUE_TAKEN;
        complain("Invalid %s value", key->name);
        return VALUE_REFUSED;
    case FORM_TIME:
        if (slurm_time_parse(value, now, LEAN_FUTURE, &number, &complaint))
            return VALUE_TAKEN;
        if (complaint)
            console_fail("%s", complaint);
        return VALUE_DROPPED;
    case FORM_NODE_COUNT:
        complaint = slurm_parse_node_count(value, &(struct request){0});
        if (complaint)
            complain("%s", complaint);
        return complaint ? VALUE_REFUSED : VALUE_TAKEN;
    }
    return VALUE_REFUSED;
}

static bool read_change(struct job_changes *changes, struct assignment assignment, int64_t now)
{
    for (const struct job_key *key = keys; key < keys + COUNT_OF(keys); key++) {
        if (!keyword_matches(assignment.key, key->name, key->shortest))
            continue;
        if (key->set == set_time_limit && (*assignment.value == '+' || *assignment.value == '-'))
            assignment.sign = *assignment.value++;
        enum reading reading = check_form(key, assignment.value, now);
        if (reading == VALUE_TAKEN)
            list_add(changes, (struct job_change){key, assignment});
        return reading != VALUE_REFUSED;
    }
    return console_fail("Update of this parameter is not supported: %s\nRequest aborted", assignment.word);
}

/* ---- Changing a job ---- */

static const char *draft_change(struct draft *draft, const struct job_change *change)
{
    const struct job *job = draft->job;
    unsigned rules = change->key->rules;

    if (rules & WHILE_PENDING && slurm_job_base_state(job) != STATE_PENDING)
        return "Job is no longer pending execution";
    if (rules & BY_OPERATOR && !draft->is_operator)
        return denied;
    return change->key->set(draft, change->key, &change->assignment);
}

static const char *change_job(struct controller *controller, struct job *job, const void *context)
{
    const struct job_changes *changes = context;
    struct engine *engine = controller->session->engine;
    struct draft draft = {
        job->request, slurm_details_of(&job->request),   job->admin_comment, job->holds, job, engine->site,
        engine->now,  controller_is_operator(controller)};
    struct refusal why = {0};

    if (!controller_may_change(controller, job))
        return "Invalid user id";
    if (!job_is_active(job))
        return job->array_id && changes->items[0].key->set == set_throttle ? NULL
                                                                           : "Job has already finished";
    list_each(change, changes) {
        const char *error = draft_change(&draft, change);
        if (error)
            return error;
    }
    slurm_details_store(&draft.request, &draft.details);
    if (!engine_update(engine, job, &draft.request, &why))
        return slurm_refusal_text(&why);
    job->admin_comment = draft.admin_comment;
    engine_annotate(engine, job);
    if (draft.holds != job->holds && job_is_active(job))
        engine_set_holds(engine, job, draft.holds);
    return NULL;
}

/* Without a JobId, a name selects jobs rather than renames them. */
static struct strings take_name(struct controller *controller, struct job_changes *changes, const char *user)
{
    for (size_t i = 0; i < changes->count; i++)
        if (changes->items[i].key->offset == AT(request.name)) {
            const char *name = changes->items[i].assignment.value;
            list_remove(changes, i);
            return job_labels_named(controller, name, user);
        }
    return (struct strings){0};
}

bool update_job(struct controller *controller, const struct strings *words)
{
    int64_t now = controller_read(controller)->now;
    struct job_changes changes = {0};
    struct strings labels = {0};
    const char *user = NULL;
    bool succeeded = true;

    list_each(word, words) {
        struct assignment assignment =
            assignment_parse(text_equal_nocase(*word, "Nice") ? "Nice=100" : *word);
        if (!assignment.value)
            return console_fail("Invalid input: %s\nRequest aborted", *word);
        if (keyword_matches(assignment.key, "JobId", 3))
            labels = job_refs_split(assignment.value);
        else if (keyword_matches(assignment.key, "UserID", 3))
            user = assignment.value;
        else if (!read_change(&changes, assignment, now))
            return false;
    }
    if (!labels.count)
        labels = take_name(controller, &changes, user);
    if (!changes.count)
        return console_fail("No changes specified");
    if (!labels.count)
        return console_fail("slurm_update error: Invalid job id specified");
    list_each(label, &labels)
        succeeded &= act_on_jobs(controller, *label,
                                 &(struct job_order){change_job, &changes, REPORT_ERRORS, true}, NULL);
    return succeeded;
}
