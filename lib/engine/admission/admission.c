#include "engine/admission/admission.h"

#include "base/hostlist.h"
#include "base/list_search.h"
#include "engine/accounting/associations.h"
#include "engine/accounting/books.h"
#include "engine/accounting/budgets.h"
#include "engine/accounting/limits.h"
#include "engine/admission/partition_rules.h"
#include "engine/admission/site_rules.h"
#include "engine/admission/submit_limits.h"
#include "engine/job/dependencies.h"
#include "engine/scheduler/nodes/barriers.h"
#include "engine/scheduler/nodes/demand.h"
#include "engine/scheduler/nodes/features.h"
#include "engine/scheduler/nodes/placement.h"
#include "engine/scheduler/running.h"
#include "engine/scheduler/slots/slots.h"

struct admission {
    struct engine *engine;
    const struct site *site;
    struct job *job;
    struct request *request;
    bool is_update;
    struct refusal *why;
    struct {
        LIST_OF(const struct partition *);
    } partitions;                        /* the highest tier first */
    struct strings named;                /* the same, in the order in which they were asked for */
    const struct partition *first_named; /* it gives the defaults */
    bool has_default_time;
};

/* Checks one thing, or fills in defaults. False once it has refused. */
typedef bool admission_step(struct admission *admission);

static const struct partition *first_partition(const struct admission *admission)
{
    return admission->first_named;
}

static int64_t new_jobs(const struct admission *admission)
{
    return admission->is_update ? 0 : larger_of(ranges_size(&admission->request->array), 1);
}

/* ---- Names and counts ---- */

static bool apply_rules(struct admission *admission)
{
    return admission->is_update || policy_apply_rules(admission->site, admission->request, admission->why);
}

static bool check_array(struct admission *admission)
{
    const struct ranges *tasks = &admission->request->array;

    if (admission->is_update || tasks->count == 0)
        return true;
    int64_t size = admission->site->habits.bounds_array_indexes ? ranges_last(tasks) + 1 : ranges_size(tasks);
    return (size <= admission->site->max_array_size &&
            ranges_size(tasks) <= admission->site->max_array_tasks) ||
           refusal_set(admission->why, REFUSAL_ARRAY, NULL);
}

static bool check_job_count(struct admission *admission)
{
    int64_t jobs = new_jobs(admission);

    if (jobs == 0 || admission->site->max_job_count == UNLIMITED)
        return true;
    const struct tallies *tallies = books_active_tallies(admission->engine);
    list_each(tally, tallies)
        jobs += (*tally)->active_jobs;
    return jobs <= admission->site->max_job_count || refusal_set(admission->why, REFUSAL_TOO_MANY_JOBS, NULL);
}

static bool check_node_names(struct admission *admission, const char *list, struct strings *names)
{
    if (text_empty(list))
        return true;
    if (!hostlist_expand(list, names, NULL))
        return refusal_set(admission->why, REFUSAL_NODE_NAME, list);
    list_each(name, names)
        if (site_node_index(admission->site, *name) < 0)
            return refusal_set(admission->why, REFUSAL_NODE_NAME, *name);
    return true;
}

static bool check_required_nodes(struct admission *admission)
{
    return check_node_names(admission, admission->request->required_nodes, &(struct strings){0});
}

static bool check_excluded_nodes(struct admission *admission)
{
    const struct request *request = admission->request;
    struct strings required = {0}, excluded = {0};

    if (!check_node_names(admission, request->excluded_nodes, &excluded))
        return false;
    if (excluded.count == 0 || !check_node_names(admission, request->required_nodes, &required) ||
        demand_chooses_among(request, (int64_t)required.count))
        return true;
    list_each(name, &required)
        if (strings_contain(&excluded, *name))
            return refusal_set(admission->why, REFUSAL_NODE_NAME, *name);
    return true;
}

static bool check_gres(struct admission *admission)
{
    list_each(gres, &admission->request->gres)
        if (!strings_contain(&admission->site->gres_types, gres->name))
            return refusal_set(admission->why, REFUSAL_GRES, gres->name);
    return true;
}

static bool check_expression(struct admission *admission, const char **text, enum refusal_kind kind)
{
    struct features features;

    if (text_empty(*text)) {
        *text = NULL;
        return true;
    }
    if (!features_parse(*text, &features) || !features_exist(&features, admission->site))
        return refusal_set(admission->why, kind, *text);
    struct strings parts = strings_fields(*text, ',');
    *text = strings_join(&parts, "&");
    return true;
}

static bool check_features(struct admission *admission)
{
    return check_expression(admission, &admission->request->constraint, REFUSAL_FEATURE) &&
           check_expression(admission, &admission->request->preference, REFUSAL_PREFERENCE);
}

static bool site_has_license(const struct site *site, const char *name, int64_t count)
{
    list_each(license, &site->licenses)
        if (text_equal(license->name, name))
            return count <= license->count;
    return false;
}

static bool check_licenses(struct admission *admission)
{
    list_each(license, &admission->request->licenses)
        if (!site_has_license(admission->site, license->name, license->count))
            return refusal_set(admission->why, REFUSAL_LICENSE, license->name);
    return true;
}

/* A list holds either the names that may, or with a leading "-" those that may not. */
static bool list_denies(const struct strings *list, const char *name)
{
    return name && strings_contain(list, text_format("-%s", name));
}

static bool list_allows(const struct strings *list, const char *name)
{
    return list->count > 0 && (list->items[0][0] == '-' || strings_contain(list, name));
}

bool admission_to_reservation(const struct site *site, const struct reservation *reservation,
                              const char *user, const char *account)
{
    const struct strings *users = &reservation->users, *accounts = &reservation->accounts;

    if (list_denies(users, user) || list_denies(accounts, account))
        return false;
    return (users->count == 0 || list_allows(users, user)) &&
           (accounts->count == 0 || list_allows(accounts, account) ||
            account_is_among(site, account, accounts));
}

static bool check_reservation(struct admission *admission)
{
    const struct request *request = admission->request;

    if (text_empty(request->reservation))
        return true;
    const struct reservation *reservation = site_reservation(admission->site, request->reservation);
    if (!reservation)
        return refusal_set(admission->why, REFUSAL_RESERVATION, request->reservation);
    if (!admission_to_reservation(admission->site, reservation, request->user, request->account))
        return refusal_set(admission->why, REFUSAL_RESERVATION_ACCESS, request->reservation);
    return reservation->end > admission->engine->now ||
           refusal_set(admission->why, REFUSAL_RESERVATION, request->reservation);
}

/* ---- Partitions and defaults ---- */

static void add_partition(struct admission *admission, const struct partition *partition)
{
    list_each(known, &admission->partitions)
        if (*known == partition)
            return;
    list_add(&admission->partitions, partition);
    if (!admission->first_named)
        admission->first_named = partition;
    list_add(&admission->named, text_copy(partition->name));
    const struct partition **items = admission->partitions.items;
    for (size_t i = admission->partitions.count - 1;
         i > 0 && items[i - 1]->priority_tier < partition->priority_tier; i--) {
        items[i] = items[i - 1];
        items[i - 1] = partition;
    }
}

static const struct partition *default_partition(const struct admission *admission)
{
    const char *name = admission->request->reservation;
    const struct reservation *reservation = name ? site_reservation(admission->site, name) : NULL;

    if (reservation && reservation->partition)
        return site_partition(admission->site, reservation->partition);
    return site_default_partition(admission->site);
}

static bool is_closed(const struct partition *partition)
{
    return partition->state == PARTITION_DRAIN || partition->state == PARTITION_INACTIVE;
}

/* The request as it was before a change that keeps its partitions. NULL in any other case. */
static const struct request *stored_in_same_partitions(const struct admission *admission)
{
    const struct job *stored =
        admission->is_update ? store_load_job(admission->engine->store, admission->job->key) : NULL;
    bool keeps_them = stored && text_equal(strings_join(&stored->request.partitions, ","),
                                           strings_join(&admission->request->partitions, ","));

    return keeps_them ? &stored->request : NULL;
}

/* One that is closed passes the job on to its Alternate, and without one is left out. But a job may stay in a
 * partition that was closed after it came. */
static bool add_open_partition(struct admission *admission, const char *name)
{
    const struct site *site = admission->site;

    for (size_t steps = 0; name && steps <= site->partitions.count; steps++) {
        const struct partition *partition = site_partition(site, name);
        if (!partition)
            return refusal_set(admission->why, REFUSAL_UNKNOWN_PARTITION, name);
        if (!is_closed(partition) || stored_in_same_partitions(admission)) {
            add_partition(admission, partition);
            break;
        }
        name = partition->alternate;
    }
    return true;
}

/* Slurm sorts the list by tier when it tries the job. One that waits for nodes to come free is not tried
 * unless it can preempt. */
static bool sorts_partitions(const struct admission *admission)
{
    const struct request *request = admission->request;

    return !request->held && (admission->site->preemption.type == PREEMPT_BY_PARTITION ||
                              request->begin > admission->engine->now);
}

static bool find_partitions(struct admission *admission)
{
    struct request *request = admission->request;
    struct strings asked = request->partitions;

    if (asked.count == 0) {
        const struct partition *partition = default_partition(admission);
        if (!partition)
            return refusal_set(admission->why, REFUSAL_NO_DEFAULT_PARTITION, NULL);
        asked = (struct strings){0};
        list_add(&asked, partition->name);
    }
    list_each(name, &asked)
        if (!add_open_partition(admission, *name))
            return false;
    if (admission->partitions.count == 0)
        return refusal_set(admission->why, REFUSAL_PARTITION_UNAVAILABLE, asked.items[0]);
    request->partitions = admission->named;
    if (sorts_partitions(admission))
        for (size_t index = 0; index < request->partitions.count; index++)
            request->partitions.items[index] = text_copy(admission->partitions.items[index]->name);
    return true;
}

/* A name that is given but empty, as an unset shell variable leaves it, does not stand for the default. */
static bool resolve_accounts(struct admission *admission)
{
    const struct site *site = admission->site;
    struct request *request = admission->request;
    bool has_empty_qos = site->keeps_accounts && !admission->is_update && text_equal(request->qos, "");

    if (!admission->is_update && text_equal(request->account, "") && site->enforce.associations)
        return refusal_set(admission->why, REFUSAL_ACCOUNT, "");
    if (!accounts_resolve(site, request, first_partition(admission)->name, admission->why))
        return false;
    return !has_empty_qos || refusal_set(admission->why, REFUSAL_QOS, "");
}

static bool size_up(struct admission *admission)
{
    admission->has_default_time = !admission->request->time_limit;
    return partition_size_up(admission->site, admission->job, first_partition(admission), admission->why);
}

/* After a change Slurm judges a job's partitions again only if they, its QoS or its account are new. */
static enum part_limits enforced_limits(const struct admission *admission)
{
    const struct request *request = admission->request;
    const struct request *stored =
        admission->site->enforce_part_limits ? stored_in_same_partitions(admission) : NULL;
    bool has_same_names =
        stored && text_equal(stored->qos, request->qos) && text_equal(stored->account, request->account);

    return has_same_names ? PART_LIMITS_NO : admission->site->enforce_part_limits;
}

/* Of several partitions, Slurm finds out only late that one is too small for a count of nodes or
 * a time limit that the job did not give. */
static enum refusal_kind partition_refusal(const struct admission *admission,
                                           const struct partition *partition)
{
    struct job job = *admission->job;

    if (admission->has_default_time && admission->partitions.count > 1)
        job.request.time_limit = 0;
    const struct breach *breach = partition_breach(admission->site, &job, partition);
    if (!breach || (!breach->is_always_enforced && enforced_limits(admission) == PART_LIMITS_NO))
        return REFUSAL_NONE;
    return breach->is_found_late && admission->partitions.count > 1 ? REFUSAL_NONE : breach->refusal;
}

static bool check_partitions(struct admission *admission)
{
    enum refusal_kind kind = REFUSAL_NONE;
    bool one_takes_it = false;

    list_each(partition, &admission->partitions) {
        kind = partition_refusal(admission, *partition);
        if (kind != REFUSAL_NONE && admission->site->enforce_part_limits == PART_LIMITS_ALL)
            return refusal_set(admission->why, kind, (*partition)->name);
        one_takes_it = one_takes_it || kind == REFUSAL_NONE;
    }
    return one_takes_it || refusal_set(admission->why, kind, first_partition(admission)->name);
}

/* ---- Time and limits ---- */

static bool check_default_time(struct admission *admission)
{
    const struct request *request = admission->request;

    if (admission->has_default_time && admission->site->enforce_part_limits == PART_LIMITS_ALL)
        list_each(partition, &admission->partitions)
            if (request->time_limit > partition_max_time(admission->site, request, *partition))
                return refusal_set(admission->why, REFUSAL_PARTITION_CONFIGURATION, (*partition)->name);
    return true;
}

static bool check_time_min(struct admission *admission)
{
    const struct request *request = admission->request;
    int64_t longest = 0;

    if (!request->time_min)
        return true;
    list_each(partition, &admission->partitions)
        longest = larger_of(longest, partition_max_time(admission->site, request, *partition));
    if (request->time_limit)
        longest = smaller_of(longest, request->time_limit);
    return request->time_min <= longest || refusal_set(admission->why, REFUSAL_TIME_MIN, NULL);
}

static bool check_deadline(struct admission *admission)
{
    const struct request *request = admission->request;
    int64_t start = larger_of(request->begin, admission->engine->now);

    if (!request->deadline || admission->is_update)
        return true;
    return sum_of(start, request->time_min ? request->time_min : request->time_limit) <= request->deadline ||
           refusal_set(admission->why, request->time_min ? REFUSAL_TIME_MIN : REFUSAL_TIME_LIMIT, NULL);
}

/* With several partitions and nothing else to bound it, the limit is that of the one where it starts. */
static void default_time_limit(const struct admission *admission, const struct bounds *bounds)
{
    struct request *request = admission->request;
    int64_t longest = bounds_longest_time(bounds, &admission->job->wanted);

    if (request->time_limit || (longest == UNLIMITED && admission->partitions.count > 1))
        return;
    int64_t partitions = longest == UNLIMITED
                             ? first_partition(admission)->max_time
                             : partition_max_time(admission->site, request, first_partition(admission));
    request->time_limit = smaller_of(longest, partitions);
    admission->job->has_partition_time = longest == UNLIMITED;
}

static bool check_limits_under_qos(struct admission *admission)
{
    const struct job *job = admission->job;
    struct limit_hit hit;

    list_each(partition, &admission->partitions) {
        struct bounds bounds = bounds_find(admission->site, admission->request, *partition);
        default_time_limit(admission, &bounds);
        int64_t seconds = job->request.time_limit ? job->request.time_limit : (*partition)->max_time;
        if (!submit_limits_allow(admission->engine, &bounds, &job->wanted, seconds, new_jobs(admission),
                                 &hit)) {
            *admission->why = (struct refusal){.kind = REFUSAL_LIMIT, .limit = hit};
            return false;
        }
    }
    return true;
}

/* Of a list of QoS, the first must take the submission. The job keeps the most urgent that can ever start it.
 */
static bool check_limits(struct admission *admission)
{
    struct request *request = admission->request;
    struct strings names = strings_split(request->qos, ",");
    const char *best = NULL;
    int64_t best_priority = -1;
    struct limit_hit hit;

    if (names.count <= 1)
        return check_limits_under_qos(admission);
    list_each(name, &names) {
        const struct qos *qos = site_qos(admission->site, *name);
        request->qos = *name;
        if (name == names.items && !check_limits_under_qos(admission))
            return false;
        if ((qos ? qos->priority : 0) > best_priority &&
            !limits_rule_out(admission->site, admission->job, first_partition(admission), &hit)) {
            best = *name;
            best_priority = qos ? qos->priority : 0;
        }
    }
    request->qos = text_or(best, names.items[0]);
    return true;
}

/* ---- Nodes ---- */

/* Slurm refuses a job that no nodes could ever run, but only if nothing stops it before it looks at them.
 * Sets job->trial_nodes if the job fits the empty partition. */
static enum refusal_kind try_nodes(struct engine *engine, struct job *job, const struct partition *partition)
{
    const struct site *site = engine->site;
    struct limit_hit hit;
    bool is_down = partition->state == PARTITION_DOWN;

    if (job->request.partitions.count > 1)
        partition_resize(site, &job->request, partition);
    struct request request = job->request;
    if ((partition->state != PARTITION_UP && !is_down) || !partition_takes(site, job, partition))
        return REFUSAL_NONE;
    if (limits_rule_out(site, job, partition, &hit) && hit.limit.measure == MEASURE_WALL)
        return REFUSAL_NONE;
    if (request.preference)
        request.constraint = request.preference;
    /* In no time at all, no reservation but its own matters. */
    job->trial_nodes =
        placement_trial(site, &request, partition, barriers_with_reservations(site, NULL, job, 0, 0));
    if (job->trial_nodes > 0 || is_down ||
        limits_precede_placement(running_of(engine)->ledger, job, partition))
        return REFUSAL_NONE;
    enum refusal_kind kind = placement_shortfall(site, &request, partition);
    bool breaks_bounds =
        job->wanted.nodes > smaller_of(partition->max_nodes, bounds_most_nodes(site, &request, partition)) ||
        (request.max_nodes && request.max_nodes < partition->min_nodes);
    return kind == REFUSAL_NODE_CONFIGURATION && breaks_bounds ? REFUSAL_NONE : kind;
}

static bool is_passed_over(const struct admission *admission, const struct partition *partition)
{
    return admission->site->enforce_part_limits == PART_LIMITS_ANY &&
           (partition->state == PARTITION_DOWN ||
            partition_breach(admission->site, admission->job, partition));
}

/* Of several partitions that cannot run the job, the last decides. Under EnforcePartLimits=ANY, those that
 * are down or whose rules it breaks are not even tried, and even a held job needs one that is left. */
static bool check_nodes(struct admission *admission)
{
    enum part_limits enforced = admission->site->enforce_part_limits;
    bool has_several = admission->partitions.count > 1;
    enum refusal_kind kind = has_several ? REFUSAL_PARTITION_CONFIGURATION : REFUSAL_NONE;
    const char *reservation = admission->request->reservation;

    admission->job->trial_nodes = 0;
    if (has_several && !admission->is_update &&
        !list_any(partition, &admission->partitions, !is_passed_over(admission, *partition)))
        return refusal_set(admission->why, kind, NULL);
    if (admission->request->held || admission->is_update ||
        (!text_empty(reservation) &&
         site_reservation(admission->site, reservation)->start > admission->engine->now))
        return true;
    list_each(partition, &admission->partitions) {
        if (enforced == PART_LIMITS_ALL && partition_breach(admission->site, admission->job, *partition))
            return refusal_set(admission->why, REFUSAL_PARTITION_CONFIGURATION, (*partition)->name);
        if (is_passed_over(admission, *partition))
            continue;
        kind = try_nodes(admission->engine, admission->job, *partition);
        if (admission->job->trial_nodes > 0)
            return true;
    }
    return kind == REFUSAL_NONE || refusal_set(admission->why, kind, NULL);
}

/* ---- The whole ---- */

static bool resolve_slots(struct admission *admission)
{
    return slots_resolve(admission->engine, admission->job, admission->why);
}

static bool check_dependencies(struct admission *admission)
{
    return dependencies_resolve(admission->engine, admission->job, admission->why);
}

static bool check_budgets(struct admission *admission)
{
    return admission->is_update || budgets_admit(admission->engine, admission->job, admission->why);
}

/* In the order in which Slurm finds fault. */
static admission_step *const task_steps[] = {
    apply_rules,        check_features,       check_array,
    check_job_count,    check_required_nodes, check_gres,
    find_partitions,    resolve_accounts,     size_up,
    check_partitions,   check_time_min,       check_deadline,
    check_licenses,     check_limits,         check_excluded_nodes,
    check_dependencies, check_reservation,    check_default_time,
    check_nodes,        check_budgets,        NULL,
};

static admission_step *const slot_steps[] = {apply_rules,   check_array,        resolve_slots,
                                             check_budgets, check_dependencies, NULL};

static bool take_steps(admission_step *const *step, struct admission admission)
{
    while (*step && (*step)(&admission))
        step++;
    return !*step;
}

bool admission_for_nodes(struct engine *engine, struct job *job, bool is_update, struct refusal *why)
{
    return take_steps(task_steps,
                      (struct admission){engine, engine->site, job, &job->request, is_update, why});
}

bool admission_for_slots(struct engine *engine, struct job *job, bool is_update, struct refusal *why)
{
    return take_steps(slot_steps,
                      (struct admission){engine, engine->site, job, &job->request, is_update, why});
}

/* A limit that is too long for the partition drops to the job's minimum. One too long for a QoS does not. */
int64_t admission_time_limit(const struct site *site, const struct job *job,
                             const struct partition *partition)
{
    const struct request *request = &job->request;

    if (!request->time_limit)
        return partition->default_time ? partition->default_time : partition->max_time;
    if (request->time_min && request->time_limit > partition_max_time(site, request, partition))
        return request->time_min;
    return request->time_limit;
}

/* Slurm tests the time limit, then each kind of node by itself, then the other limits, and only then whether
 * the nodes hold the job together. */
enum reason admission_obstacle(const struct site *site, const struct job *job,
                               const struct partition *partition, struct limit_hit *hit)
{
    enum reason reason = accounts_obstacle(site, &job->request, partition->name);

    if (reason != REASON_NONE)
        return reason;
    if (partition->state == PARTITION_DOWN || partition->state == PARTITION_INACTIVE)
        return partition->state == PARTITION_DOWN ? REASON_PARTITION_DOWN : REASON_PARTITION_INACTIVE;
    const struct breach *breach = partition_breach(site, job, partition);
    if (breach && breach->reason && !breach->is_found_late)
        return breach->reason;
    bool is_ruled_out = limits_rule_out(site, job, partition, hit);
    if (is_ruled_out && hit->limit.measure == MEASURE_WALL)
        return REASON_LIMIT;
    if (!is_ruled_out && (placement_find(site, NULL, job, partition, NULL, NULL) ||
                          placement_trial(site, &job->request, partition, NULL)))
        return REASON_NONE;
    if (placement_shortfall(site, &job->request, partition) != REFUSAL_NODE_CONFIGURATION)
        return REASON_BAD_CONSTRAINTS;
    if (limits_stop_alone(site, job, partition, hit))
        return REASON_LIMIT;
    return breach && breach->is_found_late ? breach->reason : REASON_BAD_CONSTRAINTS;
}

void admission_recount_tasks(const struct site *site, struct job *job)
{
    struct request *request = &job->request;
    struct demand demand = demand_of(request);
    int64_t tasks = product_of(demand.min_nodes,
                               request->tasks_per_node ? request->tasks_per_node : request->tasks_per_gpu);

    if (!tasks || tasks == demand.tasks || demand.max_nodes > demand.min_nodes)
        return;
    request->overruled_tasks = request->tasks == 1 || request->tasks_per_gpu;
    request->tasks = tasks;
    request->tasks_per_gpu = 0;
    job->wanted.gpus = demand_of(request).gpus;
    /* The CPUs for its GPUs prevail only if they too are a change. */
    int64_t for_gpus = product_of(job->wanted.gpus, request->cpus_per_gpu);
    job->wanted.cpus = for_gpus && for_gpus != job->wanted.cpus ? for_gpus : tasks;
    job->wanted.billing =
        tres_billing(site, site_partition(site, request->partitions.items[0]), &job->wanted);
}
