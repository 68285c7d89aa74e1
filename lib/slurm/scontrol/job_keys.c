#include "slurm/scontrol/job_keys.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/fail.h"
#include "base/list_search.h"
#include "engine/admission/growth.h"
#include "slurm/cli/console.h"
#include "slurm/cli/privacy.h"
#include "slurm/submit/setters.h"
#include "slurm/submit/values.h"
#include "slurm/text/names.h"
#include "slurm/text/times.h"

static const char not_pending[] = "Job is no longer pending execution";
static const char not_supported[] = "Requested operation not supported on this system";
static const char bad_tres[] = "Invalid Trackable RESource (TRES) specification";
static const char bad_gres[] = "Invalid generic resource (gres) specification";

/* Gives NULL, or the controller's error. The value has passed the check of its form. */
typedef const char *key_setter(struct draft *draft, const struct job_key *key,
                               const struct assignment *change);

enum value_form {
    FORM_TEXT,
    FORM_COUNT,
    FORM_SMALL_COUNT,
    FORM_CPU_COUNT,
    FORM_NODE_COUNT,
    FORM_DURATION,
    FORM_TIME,
    FORM_YES_NO,
    FORM_NICE,
    FORM_THROTTLE,
    FORM_MAIL_TYPES
};
enum key_rule { WHILE_PENDING = 1 << 0, BY_OPERATOR = 1 << 1, BY_ADMINISTRATOR = 1 << 2 };

struct job_key {
    const char *name;
    size_t shortest;
    enum value_form form;
    unsigned rules;
    key_setter *set;
    size_t offset;
    const char *if_blank; /* the error for no value, or for a count of 0 */
    const char *answer;   /* without a setter, for what this cluster has none of */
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
    *(const char **)member(draft, key) = *change->value ? change->value : NULL;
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
    if (slurm_job_base_state(draft->job) != STATE_PENDING)
        return text_equal(change->value, job_partition(draft->job)) ? NULL : not_pending;
    *(struct strings *)member(draft, key) = strings_split(change->value, ",");
    return NULL;
}

static const char *set_required_nodes(struct draft *draft, const struct job_key *key,
                                      const struct assignment *change)
{
    if (slurm_job_base_state(draft->job) != STATE_PENDING)
        return text_equal(change->value, draft->job->allocation.node_names) ? NULL : not_pending;
    return set_text(draft, key, change);
}

static const char *set_site_factor(struct draft *draft, const struct job_key *key,
                                   const struct assignment *change)
{
    (void)draft, (void)key;
    return number_in(change) ? "mocksched does not support a SiteFactor" : NULL;
}

/* An owner may raise the limit only of a pending job, and only as far as its partitions allow. */
static int64_t longest_allowed(const struct draft *draft)
{
    int64_t longest = draft->is_operator ? UNLIMITED : 0;

    list_each(name, &draft->request.partitions) {
        const struct partition *partition = site_partition(draft->site, *name);
        if (!partition && draft->site->grows)
            partition = growth_usual_partition(draft->site);
        if (partition && draft->job->state == JOB_PENDING)
            longest = larger_of(longest, partition->max_time);
    }
    return longest;
}

static const char *change_time_limit(struct draft *draft, int64_t limit)
{
    if (draft->job->preempted.time && job_holds_resources(draft->job))
        return "Job has already finished"; /* its grace time is fixed */
    if (limit > job_time_limit(draft->job) && limit > longest_allowed(draft))
        return ACCESS_DENIED;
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

static const char *set_duration(struct draft *draft, const struct job_key *key,
                                const struct assignment *change)
{
    duration_parse_clock(change->value, member(draft, key));
    return NULL;
}

/* COUNT[@TIME] */
static const char *set_switches(struct draft *draft, const struct job_key *key,
                                const struct assignment *change)
{
    const char *wait = strchr(change->value, '@');

    if (wait)
        duration_parse_clock(wait + 1, &draft->details.switch_wait);
    return set_count(draft, key, change);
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
        return ACCESS_DENIED;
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
        return draft->holds ? "Job is in held state, pending scheduler release" : ACCESS_DENIED;
    draft->holds = 0;
    draft->request.priority = priority;
    return NULL;
}

static const char *set_nodes(struct draft *draft, const struct job_key *key, const struct assignment *change)
{
    struct request *request = &draft->request;

    (void)key;
    if (text_equal_nocase(change->value, "ALL"))
        return NULL;
    slurm_parse_node_count(change->value, request);
    if (draft->job->state != JOB_PENDING && request->min_nodes > draft->job->allocation.tres.nodes)
        return not_supported;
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
    int64_t least = 0;

    (void)key;
    slurm_parse_count_range(change->value, "", &least, &(int64_t){0});
    draft->request.tasks = divide_up(least, larger_of(1, draft->request.cpus_per_task));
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
    *(const char **)member(draft, key) = slurm_gres_as_tres(change->value);
    return !text_equal_nocase(change->value, "none") && slurm_read_gres(&draft->details, &draft->request) &&
                   !slurm_gres_mixes_gpus(&draft->request)
               ? NULL
               : bad_gres;
}

static const char *set_tres(struct draft *draft, const struct job_key *key, const struct assignment *change)
{
    if (*change->value && !text_after(change->value, "gres/"))
        return bad_tres;
    if (*change->value && member(draft, key) == &draft->details.tres_per_socket &&
        !draft->request.sockets_per_node)
        return bad_gres;
    return set_gres(draft, key, change);
}

/* CpusPerTres and MemPerTres, as "gres/gpu:COUNT". */
static const char *set_per_gpu(struct draft *draft, const struct job_key *key,
                               const struct assignment *change)
{
    const char *count = text_after(change->value, "gres/gpu:");
    struct request *request = &draft->request;
    bool is_memory = key->offset == offsetof(struct draft, details.memory_per_tres);

    if (!count || !request->gres.count ||
        !text_to_number(count, is_memory ? &request->memory : &request->cpus_per_gpu))
        return bad_gres;
    if (is_memory)
        request->memory_basis = MEMORY_PER_GPU;
    return set_text(draft, key, change);
}

static const char *set_tres_binding(struct draft *draft, const struct job_key *key,
                                    const struct assignment *change)
{
    return *change->value && !binding_of_tres_is_valid(change->value) ? bad_tres
                                                                      : set_text(draft, key, change);
}

static const char *set_tres_frequency(struct draft *draft, const struct job_key *key,
                                      const struct assignment *change)
{
    return *change->value && !text_after(change->value, "gpu:") ? bad_tres : set_text(draft, key, change);
}

static const char *set_licenses(struct draft *draft, const struct job_key *key,
                                const struct assignment *change)
{
    if (slurm_job_base_state(draft->job) != STATE_PENDING)
        return draft->is_operator ? not_pending : ACCESS_DENIED;
    set_text(draft, key, change);
    draft->request.licenses = (struct amounts){0};
    if (*change->value && !slurm_parse_licenses(change->value, &draft->request.licenses))
        return "Invalid license specification";
    return NULL;
}

static const char *set_mail(struct draft *draft, const struct job_key *key, const struct assignment *change)
{
    slurm_parse_mail_types(change->value, member(draft, key));
    return NULL;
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
    if (draft->names_tasks)
        return text_format("%s (Update of ArrayTaskThrottle is only allowed on ArrayJobId)", not_supported);
    if (draft->job->array_id)
        return set_count(draft, key, change);
    complain("Update of ArrayTaskThrottle is only allowed on ArrayJobId");
    return not_supported;
}

#define AT(member) offsetof(struct draft, member)
/* In the order in which the controller applies them. */
static const struct job_key keys[] = {
    {"AdminComment", 3, FORM_TEXT, BY_ADMINISTRATOR, set_text, AT(admin_comment)},
    {"BurstBuffer", 1, FORM_TEXT, .answer = not_supported},
    {"ArrayTaskThrottle", 10, FORM_THROTTLE, 0, set_throttle, AT(request.throttle)},
    {"QOS", 2, FORM_TEXT, WHILE_PENDING, set_text, AT(request.qos), "Invalid qos specification"},
    {"Partition", 2, FORM_TEXT, 0, set_partitions, AT(request.partitions),
     "Invalid partition name specified"},
    {"Account", 1, FORM_TEXT, WHILE_PENDING, set_text, AT(request.account),
     "Invalid account or account/partition combination specified"},
    {"ExcNodeList", 3, FORM_TEXT, WHILE_PENDING, set_text, AT(request.excluded_nodes)},
    {"ReqNodeList", 8, FORM_TEXT, 0, set_required_nodes, AT(request.required_nodes)},
    {"ReservationName", 3, FORM_TEXT, WHILE_PENDING, set_text, AT(request.reservation)},
    {"Gres", 2, FORM_TEXT, WHILE_PENDING, set_gres, AT(details.tres_per_node)},
    {"TresPerJob", 8, FORM_TEXT, WHILE_PENDING, set_tres, AT(details.tres_per_job)},
    {"TresPerNode", 8, FORM_TEXT, WHILE_PENDING, set_tres, AT(details.tres_per_node)},
    {"TresPerSocket", 8, FORM_TEXT, WHILE_PENDING, set_tres, AT(details.tres_per_socket)},
    {"TresPerTask", 8, FORM_TEXT, WHILE_PENDING, set_tres, AT(details.tres_per_task)},
    {"CpusPerTres", 9, FORM_TEXT, WHILE_PENDING, set_per_gpu, AT(details.cpus_per_tres)},
    {"MemPerTres", 5, FORM_TEXT, WHILE_PENDING, set_per_gpu, AT(details.memory_per_tres)},
    {"Licenses", 1, FORM_TEXT, 0, set_licenses, AT(details.licenses)},
    {"Comment", 3, FORM_TEXT, 0, set_text, AT(request.comment)},
    {"Extra", 3, FORM_TEXT, 0, set_text, AT(details.extra)},
    {"Switches", 5, FORM_TEXT, WHILE_PENDING, set_switches, AT(details.switches)},
    {"wait-for-switch", 5, FORM_COUNT, WHILE_PENDING, set_count, AT(details.switch_wait)},
    {"Deadline", 3, FORM_TIME, BY_OPERATOR, set_time, AT(request.deadline)},
    {"CPUsPerTask", 9, FORM_SMALL_COUNT, WHILE_PENDING, set_count, AT(request.cpus_per_task),
     "CPU count specification invalid"},
    {"NumCPUs", 6, FORM_CPU_COUNT, WHILE_PENDING, set_cpus},
    {"MinCPUsNode", 4, FORM_COUNT, WHILE_PENDING, set_count, AT(request.min_cpus_per_node)},
    {"NumTasks", 8, FORM_COUNT, WHILE_PENDING, set_count, AT(request.tasks)},
    {"NumNodes", 8, FORM_NODE_COUNT, 0, set_nodes, .if_blank = "Node count specification invalid"},
    {"TimeLimit", 5, FORM_DURATION, 0, set_time_limit},
    {"TimeMin", 5, FORM_DURATION, 0, set_time_min},
    {"EndTime", 2, FORM_TIME, 0, set_end_time},
    {"Requeue", 4, FORM_COUNT, 0, set_requeue},
    {"DelayBoot", 5, FORM_DURATION, 0, set_duration, AT(details.delay_boot)},
    {"Priority", 2, FORM_COUNT, 0, set_priority},
    {"Nice", 2, FORM_NICE, 0, set_nice},
    {"MinMemoryCPU", 10, FORM_COUNT, WHILE_PENDING, set_memory},
    {"MinMemoryNode", 10, FORM_COUNT, WHILE_PENDING, set_memory},
    {"MinTmpDiskNode", 5, FORM_COUNT, WHILE_PENDING, set_count, AT(request.tmp_disk)},
    {"ReqSockets", 4, FORM_COUNT, WHILE_PENDING, set_count, AT(request.sockets_per_node)},
    {"ReqCores", 4, FORM_COUNT, WHILE_PENDING, set_count, AT(request.cores_per_socket)},
    {"ReqThreads", 4, FORM_COUNT, WHILE_PENDING, set_count, AT(request.threads_per_core)},
    {"OverSubscribe", 2, FORM_YES_NO, WHILE_PENDING | BY_OPERATOR, set_sharing},
    {"Contiguous", 3, FORM_YES_NO, WHILE_PENDING | BY_OPERATOR, set_flag, AT(request.contiguous)},
    {"CoreSpec", 4, FORM_COUNT, WHILE_PENDING | BY_OPERATOR, set_count, AT(details.core_spec)},
    {"ThreadSpec", 4, FORM_COUNT, WHILE_PENDING | BY_OPERATOR, set_count, AT(details.thread_spec)},
    {"Features", 1, FORM_TEXT, WHILE_PENDING, set_text, AT(request.constraint)},
    {"Prefer", 3, FORM_TEXT, WHILE_PENDING, set_text, AT(request.preference)},
    {"ClusterFeatures", 8, FORM_TEXT, .answer = "Unspecified error"},
    {"Clusters", 8, FORM_TEXT, .answer = "Unspecified error"},
    {"JobName", 4, FORM_TEXT, 0, set_name, AT(request.name)},
    {"StdErr", 6, FORM_TEXT, WHILE_PENDING, set_text, AT(request.error)},
    {"StdIn", 5, FORM_TEXT, WHILE_PENDING, set_text, AT(request.input)},
    {"StdOut", 6, FORM_TEXT, WHILE_PENDING, set_text, AT(request.output)},
    {"WorkDir", 2, FORM_TEXT, WHILE_PENDING, set_name, AT(request.work_dir)},
    {"WCKey", 1, FORM_TEXT, 0, set_text, AT(details.wckey)},
    {"TasksPerNode", 2, FORM_COUNT, WHILE_PENDING | BY_OPERATOR, set_count, AT(request.tasks_per_node)},
    {"Dependency", 1, FORM_TEXT, WHILE_PENDING, set_dependencies},
    {"StartTime", 2, FORM_TIME, WHILE_PENDING, set_time, AT(request.begin)},
    {"ResetAccrueTime", 3, FORM_TEXT},
    {"TresBind", 5, FORM_TEXT, WHILE_PENDING, set_tres_binding, AT(details.tres_bind)},
    {"TresFreq", 5, FORM_TEXT, WHILE_PENDING, set_tres_frequency, AT(details.tres_frequency)},
    {"MailType", 5, FORM_MAIL_TYPES, 0, set_mail, AT(request.mail_events)},
    {"MailUser", 5, FORM_TEXT, 0, set_text, AT(request.mail_user)},
    {"Reboot", 3, FORM_YES_NO, WHILE_PENDING | BY_OPERATOR, set_flag, AT(details.reboot)},
    {"SiteFactor", 5, FORM_TEXT, BY_OPERATOR, set_site_factor},
};

static const struct {
    const char *name;
    size_t shortest;
    const char *key;
} synonyms[] = {
    {"EligibleTime", 2, "StartTime"}, {"Name", 2, "JobName"},      {"NodeList", 8, "ReqNodeList"},
    {"ReqNodes", 8, "NumNodes"},      {"ReqProcs", 8, "NumTasks"}, {"Shared", 2, "OverSubscribe"},
};

/* ---- Reading the command ---- */

enum { LARGEST_NICE = 2147483645 };

enum reading { VALUE_TAKEN, VALUE_DROPPED, VALUE_REFUSED };

static enum reading refuse_value(const struct job_key *key, const char *value)
{
    complain("Invalid %s value%s%s", text_equal(key->name, "Reboot") ? "reboot" : key->name,
             value ? ": " : "", text_or(value, ""));
    return VALUE_REFUSED;
}

static bool is_count(const char *value, int64_t most)
{
    int64_t number = 0;

    return text_to_number(value, &number) && number >= 0 && number <= most;
}

static enum reading check_cpu_count(const struct job_key *key, const char *value)
{
    int64_t least = 0;
    const char *complaint = slurm_parse_count_range(value, key->name, &least, &(int64_t){0});

    if (complaint)
        complain("%s", complaint);
    return complaint || least <= 0 ? refuse_value(key, value) : VALUE_TAKEN;
}

static enum reading check_form(const struct job_key *key, const struct assignment *change, int64_t now)
{
    const char *value = change->value, *complaint = NULL;

    switch (key->form) {
    case FORM_TEXT:
        break;
    case FORM_YES_NO:
        if (keyword_matches(value, "yes", 1) || keyword_matches(value, "no", 1))
            break;
        return is_count(value, UINT16_MAX) ? VALUE_TAKEN : refuse_value(key, value);
    case FORM_COUNT:
    case FORM_SMALL_COUNT:
        return is_count(value, key->form == FORM_COUNT ? INT64_MAX : UINT16_MAX) ? VALUE_TAKEN
                                                                                 : refuse_value(key, value);
    case FORM_CPU_COUNT:
        return check_cpu_count(key, value);
    case FORM_THROTTLE:
        return number_in(change) >= 0 ? VALUE_TAKEN : refuse_value(key, NULL);
    case FORM_DURATION:
        return duration_parse_clock(value, &(int64_t){0}) ? VALUE_TAKEN : refuse_value(key, NULL);
    case FORM_TIME:
        if (slurm_time_parse(value, now, LEAN_FUTURE, &(int64_t){0}, &complaint))
            break;
        if (complaint)
            console_fail("%s", complaint);
        return VALUE_DROPPED;
    case FORM_MAIL_TYPES:
        if (slurm_parse_mail_types(value, &(unsigned){0}))
            break;
        console_fail("Invalid MailType: %s", value);
        return VALUE_REFUSED;
    case FORM_NICE:
        if (llabs(number_in(change)) > LARGEST_NICE)
            complaint = text_format("Nice value out of range (+/- %d). Value ignored", LARGEST_NICE);
        break;
    case FORM_NODE_COUNT:
        if (!text_equal_nocase(value, "ALL"))
            complaint = slurm_parse_node_count(value, &(struct request){0});
        break;
    }
    if (complaint)
        complain("%s", complaint);
    return complaint ? VALUE_REFUSED : VALUE_TAKEN;
}

/* A bare "Res" is ResetAccrueTime, and with a value ReservationName. */
static const struct job_key *find_key(const struct assignment *assignment)
{
    const char *name = keyword_matches(assignment->word, "ResetAccrueTime", 3) && !*assignment->value
                           ? "ResetAccrueTime"
                           : assignment->key;

    for (size_t i = 0; i < COUNT_OF(synonyms); i++)
        if (keyword_matches(name, synonyms[i].name, synonyms[i].shortest))
            name = synonyms[i].key;
    return table_find(key, keys, keyword_matches(name, key->name, key->shortest));
}

static bool check_sign(const struct job_key *key, const struct assignment *assignment)
{
    if (!assignment->sign || (key && key->set == set_time_limit))
        return true;
    if (key && key->rules & BY_ADMINISTRATOR)
        complain("Invalid syntax, %s can not be added/subtracted from.", key->name);
    else
        complain("Option %s does not accept [+|-]= syntax", assignment->word);
    return false;
}

bool job_changes_add(struct job_changes *changes, struct assignment assignment, int64_t now)
{
    const struct job_key *key = find_key(&assignment);
    size_t place = 0;

    if (!check_sign(key, &assignment))
        return false;
    if (!key)
        return console_fail("Update of this parameter is not supported: %s\nRequest aborted",
                            assignment.word);
    if (key->set == set_time_limit && (*assignment.value == '+' || *assignment.value == '-'))
        assignment.sign = *assignment.value++;
    enum reading reading = check_form(key, &assignment, now);
    if (reading != VALUE_TAKEN)
        return reading == VALUE_DROPPED;
    while (place < changes->count && changes->items[place].key < key)
        place++;
    if (place < changes->count && changes->items[place].key == key)
        list_remove(changes, place);
    struct job_change change = {key, assignment};
    list_insert(changes, place, change);
    return true;
}

const struct assignment *job_changes_find(const struct job_changes *changes, const char *name)
{
    list_each(change, changes)
        if (text_equal(change->key->name, name))
            return &change->assignment;
    return NULL;
}

void job_changes_drop(struct job_changes *changes, const char *name)
{
    const struct job_change *change = list_find(each, changes, text_equal(each->key->name, name));

    if (change)
        list_remove(changes, (size_t)(change - changes->items));
}

const char *job_change_apply(const struct job_change *change, struct draft *draft)
{
    const struct job_key *key = change->key;
    const char *value = change->assignment.value;

    if (key->rules & WHILE_PENDING && slurm_job_base_state(draft->job) != STATE_PENDING)
        return not_pending;
    if ((key->rules & BY_OPERATOR && !draft->is_operator) ||
        (key->rules & BY_ADMINISTRATOR && !draft->is_administrator))
        return ACCESS_DENIED;
    if (key->if_blank && (!*value || (key->form != FORM_TEXT && text_equal(value, "0"))))
        return key->if_blank;
    return key->set ? key->set(draft, key, &change->assignment) : key->answer;
}
