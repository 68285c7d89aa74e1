/* Each objection is laid to one part of the request. That part is cut down to what any site takes, and the
 * job is tried again, until it would run. Without a partition or QoS that the site has, the job is tried in
 * each, and only what stands in its way in the best of them is told. */
#include "slurm/check/refusals.h"

#include <string.h>

#include "base/list_search.h"
#include "engine/admission/site_rules.h"
#include "engine/scheduler/nodes/demand.h"
#include "slurm/check/causes.h"
#include "slurm/text/names.h"
#include "slurm/text/refusals.h"

enum { MAX_TRIALS = 2000 };

/* ---- The parts of a request ---- */

#define CUT(name) static void name(struct submission *job, const struct site *site __attribute__((unused)))

CUT(cut_partition)
{
    job->request.partitions = (struct strings){0};
}

CUT(cut_qos)
{
    job->request.qos = NULL;
}

CUT(cut_account)
{
    job->request.account = NULL;
}

CUT(cut_time)
{
    job->request.time_limit = MINUTE;
    job->request.time_min = 0;
}

CUT(cut_deadline)
{
    job->deadline = NULL;
    job->request.time_min = 0;
}

CUT(cut_memory)
{
    job->request.memory_basis = MEMORY_UNSET;
    job->request.memory = 0;
}

CUT(cut_sharing)
{
    job->request.sharing = SHARING_DEFAULT;
}

/* To one node's share. */
CUT(cut_nodes)
{
    struct request *request = &job->request;
    int64_t nodes = demand_of(request).min_nodes;

    request->min_nodes = request->max_nodes = 1;
    request->node_counts = (struct numbers){0};
    request->tasks = divide_up(request->tasks, nodes);
    list_each(gres, &request->gres)
        gres->count = gres->basis == GRES_PER_JOB ? divide_up(gres->count, nodes) : gres->count;
}

CUT(cut_cpus)
{
    struct request *request = &job->request;

    request->tasks = request->overruled_tasks = request->tasks_per_node = request->tasks_per_gpu = 0;
    request->cpus_per_task = request->cpus_per_gpu = request->min_cpus_per_node = 0;
    request->overcommit = false;
}

CUT(cut_layout)
{
    struct request *request = &job->request;

    request->sockets_per_node = request->cores_per_socket = request->threads_per_core = 0;
    request->tasks_per_socket = request->tasks_per_core = 0;
}

/* A job for GPUs stays one, since a site may route it by that. */
CUT(cut_gres)
{
    bool has_gpus = demand_of(&job->request).gpus > 0 && strings_contain(&site->gres_types, "gpu");

    job->request.gres.count = 0;
    job->request.tasks_per_gpu = 0;
    if (has_gpus)
        list_add(&job->request.gres, (struct gres_request){"gpu", NULL, 1, GRES_PER_NODE});
}

CUT(cut_constraint)
{
    job->request.constraint = job->details.batch_features = NULL;
}

CUT(cut_preference)
{
    job->request.preference = job->details.batch_features = NULL;
}

CUT(cut_required_nodes)
{
    job->request.required_nodes = job->details.distribution = NULL;
}

CUT(cut_excluded_nodes)
{
    job->request.excluded_nodes = NULL;
}

CUT(cut_licenses)
{
    job->details.licenses = NULL;
}

CUT(cut_reservation)
{
    job->request.reservation = NULL;
}

CUT(cut_array)
{
    job->array = NULL;
}

CUT(cut_dependency)
{
    job->dependency = NULL;
}

CUT(cut_nice)
{
    job->request.nice = 0;
}

CUT(cut_tmp_disk)
{
    job->request.tmp_disk = 0;
}

CUT(cut_reboot)
{
    job->details.reboot = false;
}

CUT(cut_signal)
{
    job->details.signal_at_reservation = false;
}

CUT(cut_sampling)
{
    job->details.accounting_frequency = NULL;
}

CUT(cut_batch_features)
{
    job->details.batch_features = NULL;
}

CUT(cut_binding)
{
    job->details.tres_bind = job->details.tres_per_task = NULL;
}

/* Where neither an objection's kind nor its cause names a part, the first is blamed without which it goes. */
static const struct part {
    void (*cut)(struct submission *job, const struct site *site);
    const char *options;
    enum refusal_kind kind;
    enum aspect aspect;
} parts[] = {
    {cut_reboot, "reboot", .aspect = ASPECT_COUNT},
    {cut_signal, "signal", .aspect = ASPECT_COUNT},
    {cut_sampling, "acctg-freq", .aspect = ASPECT_COUNT},
    {cut_batch_features, "batch", .aspect = ASPECT_COUNT},
    {cut_memory, "mem mem-per-cpu mem-per-gpu", REFUSAL_MEMORY_LIMIT, ASPECT_MEMORY},
    {cut_sharing, "exclusive oversubscribe", .aspect = ASPECT_SHARING},
    {cut_qos, "qos", .aspect = ASPECT_QOS},
    {cut_account, "account", REFUSAL_PARTITION_ACCESS, ASPECT_ACCOUNT},
    {cut_deadline, "time-min deadline", REFUSAL_TIME_MIN, ASPECT_COUNT},
    {cut_time, "time", .aspect = ASPECT_TIME},
    {cut_required_nodes, "nodelist nodefile", REFUSAL_NODES_OUTSIDE_PARTITION, ASPECT_COUNT},
    {cut_excluded_nodes, "exclude", .aspect = ASPECT_COUNT},
    {cut_constraint, "constraint", REFUSAL_FEATURE, ASPECT_COUNT},
    {cut_preference, "prefer", REFUSAL_PREFERENCE, ASPECT_COUNT},
    {cut_gres, "gres gpus gpus-per-node gpus-per-task gpus-per-socket tres-per-task", REFUSAL_GRES,
     ASPECT_GPUS},
    {cut_layout,
     "sockets-per-node cores-per-socket threads-per-core extra-node-info ntasks-per-socket ntasks-per-core",
     REFUSAL_LAYOUT_PER_NODE, ASPECT_COUNT},
    {cut_cpus, "ntasks ntasks-per-node tasks-per-node ntasks-per-gpu cpus-per-task cpus-per-gpu mincpus",
     .aspect = ASPECT_CPUS},
    {cut_nodes, "nodes", .aspect = ASPECT_NODES},
    {cut_partition, "partition", .aspect = ASPECT_PARTITION},
    {cut_licenses, "licenses", REFUSAL_LICENSE, ASPECT_COUNT},
    {cut_reservation, "reservation", REFUSAL_RESERVATION, ASPECT_COUNT},
    {cut_array, "array", REFUSAL_ARRAY, ASPECT_COUNT},
    {cut_dependency, "dependency", REFUSAL_DEPENDENCY, ASPECT_COUNT},
    {cut_nice, "nice", REFUSAL_NICE, ASPECT_COUNT},
    {cut_tmp_disk, "tmp", REFUSAL_TMP_DISK, ASPECT_COUNT},
    {cut_binding, "tres-bind gpu-bind tres-per-task", .aspect = ASPECT_COUNT},
};

static uint32_t bit_of(const struct part *part)
{
    return UINT32_C(1) << (part - parts);
}

const struct given_option *check_option_among(const struct submission *job, const char *options,
                                              const char *name)
{
    const struct given_option *last = NULL, *naming = NULL;

    list_each(given, &job->given) {
        if (!text_is_among(given->row->name, options))
            continue;
        last = given;
        naming = name && strcasestr(text_or(given->value, ""), name) ? given : naming;
    }
    return naming ? naming : last;
}

static const struct given_option *option_of(const struct submission *job, const struct part *part,
                                            const char *name)
{
    return check_option_among(job, part->options, name ? text_or(text_after(name, "gpu:"), name) : NULL);
}

/* ---- One try ---- */

struct objection {
    struct submission *job; /* as it was tried */
    const char *words;      /* the scheduler's; NULL if it has no objection */
    enum verdict verdict;
    struct refusal why;
    struct cause cause;
    const struct part *part; /* or NULL */
    bool follows;            /* from what was cut, and so perhaps not from the script */
    bool is_anywhere;        /* the partition or QoS was ours to choose */
};
struct objections {
    LIST_OF(struct objection);
};

struct search {
    struct script_check *check;
    int trials;
};

static struct submission *copy_of(const struct submission *job)
{
    struct submission *copy = pool_new(struct submission);

    *copy = *job;
    copy->request = job_copy(&(struct job){.request = job->request})->request;
    memset(&copy->notices, 0, sizeof copy->notices);
    return copy;
}

static const char *refusal_words(const struct refusal *why)
{
    const char *detail = slurm_refusal_detail(why), *words = slurm_refusal_text(why);
    return !detail ? words : why->kind == REFUSAL_RULE ? detail : text_format("%s: %s", detail, words);
}

/* Slurm takes a held job without a look at the nodes. What counts is what happens on its release. */
static struct objection try_job(struct search *search, struct submission *job)
{
    struct engine *engine = search->check->engine;
    struct submission *tried = copy_of(job);
    struct objection found = {job, .verdict = VERDICT_REFUSE};
    const char *ending = "sbatch refuses the job";
    const struct job *taken = submission_dry_run(tried, engine, buf_text(&search->check->text), &found.why);

    search->trials++;
    if (taken)
        found.verdict = VERDICT_NEVER_STARTS;
    if (taken && tried->request.held) {
        tried->request.held = false;
        ending = "the job is taken while held, but could not start";
        taken = engine_dry_run(engine, &tried->request, &found.why);
    }
    if (!taken) {
        /* The cause lies in the request as the site's rules leave it. */
        policy_apply_rules(engine->site, &tried->request, &(struct refusal){0});
        found.words = text_format("%s (\"%s\")", ending, refusal_words(&found.why));
        found.cause = check_refusal_cause(engine->site, &tried->request, &found.why);
    } else if (taken->reason != REASON_NONE) {
        found.words = text_format("the job would wait for good (%s)", slurm_reason_name(taken));
        found.cause = check_waiting_cause(engine->site, taken);
    }
    return found;
}

static struct submission *without(const struct search *search, const struct submission *job,
                                  const struct part *part)
{
    struct submission *rest = copy_of(job);

    part->cut(rest, search->check->engine->site);
    return rest;
}

static const struct part *blame(struct search *search, const struct objection *found, uint32_t cut)
{
    enum aspect aspect = found->cause.aspect;
    const struct part *part = table_find(each, parts, found->why.kind && each->kind == found->why.kind);

    if (!part && aspect != ASPECT_COUNT)
        part = table_find(each, parts, each->aspect == aspect);
    if (part)
        return part;
    for (part = parts; part < parts + COUNT_OF(parts); part++) {
        if (cut & bit_of(part) || !option_of(found->job, part, NULL))
            continue;
        struct objection next = try_job(search, without(search, found->job, part));
        if (!text_equal(next.words, found->words) || !text_equal(next.why.subject, found->why.subject))
            return part;
    }
    return NULL;
}

/* ---- All of them ---- */

/* Takes out only the name that the site lacks, where the rest of the part may matter. False if it cannot. */
static bool drop_name(struct submission *job, const struct objection *found)
{
    struct request *request = &job->request;
    const char *name = found->cause.name;
    struct strings rest = {0};

    if (found->why.kind == REFUSAL_UNKNOWN_PARTITION) {
        list_each(each, &request->partitions)
            if (!text_equal(*each, name))
                list_add(&rest, *each);
        bool is_dropped = rest.count && rest.count < request->partitions.count;
        request->partitions = rest;
        return is_dropped;
    }
    if (found->why.kind == REFUSAL_FEATURE && name && request->constraint) {
        struct strings names = strings_split(request->constraint, "&|,()[]");
        list_each(each, &names)
            if (!text_equal(text_slice(*each, strcspn(*each, "*")), name))
                list_add(&rest, text_slice(*each, strcspn(*each, "*")));
        request->constraint = strings_join(&rest, strchr(request->constraint, '|') ? "|" : "&");
        job->details.batch_features = NULL;
        return rest.count < names.count;
    }
    for (size_t i = 0; name && found->cause.aspect == ASPECT_GPUS && i < request->gres.count; i++) {
        struct gres_request *gres = &request->gres.items[i];
        if (gres->type && text_equal(text_format("%s:%s", gres->name, gres->type), name)) {
            gres->type = NULL;
            return true;
        }
        if (text_equal(gres->name, name) && !text_equal(name, "gpu")) {
            list_remove(&request->gres, i);
            return true;
        }
    }
    return false;
}

struct freedom {
    bool partition, qos; /* is ours to choose */
    uint32_t cut;        /* the parts that have had their say */
};

// NOLINTBEGIN(misc-no-recursion): once for the partition, and once for the QoS

static struct objections find_all(struct search *search, struct submission *job, struct freedom freedom);

/* Of equals, the one with the most time. */
static struct objections find_at_best(struct search *search, struct submission *job, struct freedom freedom)
{
    const struct site *site = search->check->engine->site;
    bool is_partition = freedom.partition;
    struct strings choices = {0};
    int64_t best_time = 0;

    *(is_partition ? &freedom.partition : &freedom.qos) = false;
    struct objections best = find_all(search, job, freedom);
    if (is_partition)
        list_each(partition, &site->partitions)
            list_add(&choices, partition->name);
    else
        site_each_qos(qos, site)
            list_add(&choices, qos->name);
    for (size_t i = 0; i < choices.count && best.count && search->trials < MAX_TRIALS; i++) {
        struct submission *moved = copy_of(job);
        int64_t time = is_partition ? site->partitions.items[i].max_time : 0;
        if (is_partition)
            moved->request.partitions = strings_fields(choices.items[i], ',');
        else
            moved->request.qos = choices.items[i];
        struct objections own = find_all(search, moved, freedom);
        bool is_barred = list_any(each, &own, each->follows);
        if (!is_barred && (own.count < best.count || best.items[best.count - 1].follows ||
                           (own.count == best.count && time > best_time))) {
            best = own;
            best_time = time;
        }
    }
    list_each(each, &best)
        each->is_anywhere = true;
    return best;
}

static struct objections find_all(struct search *search, struct submission *job, struct freedom freedom)
{
    struct objections all = {0};

    while (!freedom.partition && !freedom.qos) {
        struct objection found = try_job(search, job);
        if (!found.words)
            return all;
        const struct part *part = found.part = blame(search, &found, freedom.cut);
        found.follows = part ? freedom.cut & bit_of(part) : freedom.cut;
        list_add(&all, found);
        if (!part || found.follows || search->trials > MAX_TRIALS)
            return all;
        job = copy_of(job);
        if (drop_name(job, &found))
            continue;
        job = without(search, found.job, part);
        freedom.cut |= bit_of(part);
        freedom.partition = part->aspect == ASPECT_PARTITION;
        freedom.qos = part->aspect == ASPECT_QOS;
    }
    struct objections rest = find_at_best(search, job, freedom);
    list_each(each, &rest)
        list_add(&all, *each);
    return all;
}

// NOLINTEND(misc-no-recursion)

/* ---- Telling ---- */

static const char *name_advice(struct script_check *check, const struct cause *cause)
{
    if (!cause->name)
        return cause->text;
    if (!growth_is_name(cause->name))
        return text_format("'%s' is no cluster's %s; put the real name in its place", cause->name,
                           cause->kind);
    const char *meant = check_lack(check, cause->kind, cause->name, &cause->known);
    return meant ? text_format("did you mean %s? Otherwise %s", meant, cause->text) : cause->text;
}

static void say(struct script_check *check, const struct objection *found)
{
    const struct cause *cause = &found->cause;
    const struct given_option *given = found->part ? option_of(found->job, found->part, cause->name) : NULL;
    struct origin origin = given ? given->origin : (struct origin){0};
    struct submission *complete = copy_of(found->job);
    const char *text = name_advice(check, cause), *alternatives = NULL;

    if (found->is_anywhere && text_equal(cause->code, "limit"))
        text = text_format("%s, since no other partition or QoS does better", text);
    if (!given && cause->aspect != ASPECT_COUNT)
        origin = found->job->request.origins[cause->aspect];
    if (!text_is_among(cause->code, "unknown-name refused") && !found->is_anywhere) {
        submission_dry_run(complete, check->engine, NULL, &(struct refusal){0});
        alternatives = check_alternatives(check->engine, &complete->request);
    }
    check_say(check, check_line_of(origin), SEVERITY_ERROR, cause->code, "%s%s%s%s%s", found->words,
              text ? ": " : "", text_or(text, ""),
              !alternatives ? ""
              : text        ? ", or use "
                            : "; it would run with ",
              text_or(alternatives, ""));
}

void check_refusals(struct script_check *check, const struct submission *submission, bool is_misread)
{
    struct search search = {check};
    struct freedom freedom = {is_misread && !submission->request.partitions.count,
                              is_misread && !submission->request.qos};
    struct objections all = find_all(&search, copy_of(submission), freedom);

    if (all.count && !is_misread)
        check_judge(check, all.items[0].verdict);
    /* What the script seems not to give may be what was misread. */
    list_each(found, &all)
        if (!found->follows && (!is_misread || (found->part && option_of(submission, found->part, NULL))))
            say(check, found);
}
