/* scontrol's commands that act on a list of jobs. */
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "base/fail.h"
#include "base/files.h"
#include "base/users.h"
#include "engine/accounting/priority.h"
#include "engine/admission/partition_rules.h"
#include "slurm/cli/console.h"
#include "slurm/cli/privacy.h"
#include "slurm/job/view.h"
#include "slurm/scontrol/job_modify.h"
#include "slurm/srun/holder.h"
#include "slurm/text/ids.h"
#include "slurm/text/names.h"
#include "slurm/text/refusals.h"
#include "slurm/text/times.h"
#include "store/arrays.h"

static const char no_such_job[] = "Invalid job id specified";
static const char not_yours[] = "Invalid user id";
static const char is_pending[] = "Job is pending execution";
static const char has_finished[] = "Job has already finished";
static const char no_error[] = "No error";

/* ---- Applying an action ---- */

/* An array's tasks are reported together by what became of them. */
struct result {
    const char *text;
    struct numbers tasks;
};
struct results {
    LIST_OF(struct result);
    struct pool *pool; /* theirs; each row has its own, so that a large array needs little memory */
};

static void note_result(struct results *results, const char *text, const struct ranges *tasks)
{
    struct numbers numbers = ranges_expand(tasks);
    struct pool *earlier = pool_use(results->pool);
    size_t at = 0;

    while (at < results->count && !text_equal(results->items[at].text, text))
        at++;
    if (at == results->count)
        list_add(results, (struct result){text_copy(text)});
    list_each(task, &numbers)
        list_add(&results->items[at].tasks, *task);
    pool_use(earlier);
}

static void act_on_row(struct controller *controller, struct job *job, const struct job_order *order,
                       struct results *results)
{
    struct ranges tasks = job->task == NO_TASK ? job->tasks : ranges_span(job->task, job->task, 1);
    note_result(results, text_or(order->action(controller, job, order->context), no_error), &tasks);
}

/* Each gets a row of its own. */
static void act_on_tasks(struct controller *controller, const struct job *job, const struct ranges *named,
                         const struct job_order *order, struct results *results)
{
    struct ranges common = ranges_common(&job->tasks, named);
    struct numbers tasks = ranges_expand(&common);

    list_each(task, &tasks) {
        struct pool *pool = pool_enter();
        struct ranges one = ranges_span(*task, *task, 1);
        act_on_row(controller,
                   engine_split(controller->session->engine, &(struct job){.key = job->key}, &one), order,
                   results);
        pool_leave(pool);
    }
}

static struct ranges tasks_not_met(const struct job_ref *ref, const struct results *results)
{
    struct ranges missing = ref->tasks;

    list_each(result, results) {
        struct ranges met = ranges_from(&result->tasks);
        missing = ranges_without(&missing, &met);
    }
    return missing;
}

static struct results apply_to_rows(struct controller *controller, const struct job_ref *ref,
                                    const struct job_order *order, bool *is_array)
{
    struct engine *engine = controller->session->engine;
    struct results results = {.pool = pool_current()};
    struct numbers keys = job_ref_keys(engine->store, ref, engine_remembers_since(engine));
    const struct job *first = store_find_job(engine->store, ref->id, NO_TASK);

    *is_array = first && (ref->tasks.count || (keys.count && first->array_id == ref->id &&
                                               store_array_is_split(engine->store, ref->id)));
    list_each(key, &keys) {
        struct pool *pool = pool_enter();
        struct job *job = store_load_job(engine->store, *key);
        if (order->changes_pending && ref->tasks.count && job->tasks.count)
            act_on_tasks(controller, job, &ref->tasks, order, &results);
        else if (engine_remembers(engine, job))
            act_on_row(controller, job, order, &results);
        pool_leave(pool);
    }
    struct ranges missing = tasks_not_met(ref, &results);
    if (missing.count || !results.count)
        note_result(&results, *is_array ? no_such_job : text_or(order->unknown, no_such_job), &missing);
    return results;
}

/* The controller needs no brackets around tasks, knows no "_*", and takes "+0" for any job itself. */
static bool read_label(const struct engine *engine, const char *label, struct job_ref *ref)
{
    const char *tasks = strchr(label, '_');

    if (tasks && tasks[1] != '[')
        label = text_format("%.*s_[%s]", (int)(tasks - label), label, tasks + 1);
    if (!job_ref_parse(label, ref) || ref->step != NO_STEP)
        return false;
    const struct job *job = ref->het_offset == 0 ? store_find_job(engine->store, ref->id, NO_TASK) : NULL;
    if (job && !job->request.het_size)
        ref->het_offset = NO_HET_OFFSET;
    return true;
}

bool act_on_jobs(struct controller *controller, const char *label, const struct job_order *order,
                 const char **plain_error)
{
    struct job_ref ref = {0};
    struct results results = {0};
    const char *error = NULL;
    bool is_array = false;
    bool any_succeeded = false;

    if (read_label(controller_write(controller), label, &ref))
        results = apply_to_rows(controller, &ref, order, &is_array);
    else
        error = no_such_job;
    list_each(result, &results)
        if (text_equal(result->text, no_error))
            any_succeeded = true;
        else
            error = result->text;
    if (any_succeeded || order->keeps_part)
        session_commit(controller->session);
    else
        session_end(controller->session);
    if (text_empty(error) || controller->quiet)
        return !error;
    if (is_array && order->report != REPORT_AS_ONE_JOB) {
        list_each(result, &results) {
            struct ranges tasks = ranges_from(&result->tasks);
            if (!text_equal(result->text, no_error) || order->report == REPORT_ALL)
                console_fail("%" PRId64 "_%s: %s", ref.id, slurm_ranges_text(&tasks), result->text);
        }
        return false;
    }
    if (plain_error)
        *plain_error = error;
    return console_fail("%s for job %s", error, label);
}

struct strings job_labels_of(struct store *store, const struct job_filter *filter, const int64_t *owner)
{
    struct numbers keys = store_find_keys(store, filter, 0);
    struct strings labels = {0};
    int64_t last = 0;

    list_each(key, &keys) {
        struct pool *pool = pool_enter();
        const struct job *job = store_load_job(store, *key);
        int64_t family = !owner || user_id(job->request.user) == *owner ? job_family(job) : last;
        pool_leave(pool);
        if (family != last)
            list_add(&labels, text_of_number(family));
        last = family;
    }
    return labels;
}

static struct strings labels_in(struct controller *controller, const char *word)
{
    const char *name = text_or(text_after_nocase(word, "jobname="), text_after_nocase(word, "name="));

    if (name)
        return job_labels_of(controller_read(controller)->store,
                             &(struct job_filter){.active_only = true, .name = name}, NULL);
    return job_refs_split(
        text_or(text_after_nocase(word, "jobid="), text_or(text_after_nocase(word, "job="), word)));
}

bool act_on_words(struct controller *controller, const struct strings *words, const struct job_order *order)
{
    bool succeeded = true;

    list_each(word, words) {
        struct strings labels = labels_in(controller, *word);
        const char *error = NULL;
        list_each(label, &labels)
            succeeded &= act_on_jobs(controller, *label, order, &error);
        /* Slurm has no number for a script's plain refusal, and so nothing to sum up. */
        if (error && order->sums_up && !text_equal(error, "Unspecified error"))
            console_fail("slurm_suspend error: %s", error);
    }
    return succeeded;
}

const char *job_misfit_error(const struct site *site, const struct job *job)
{
    const struct partition *partition = site_partition(site, job_partition(job));
    bool is_judged = job->state == JOB_PENDING && partition && partition->state == PARTITION_UP;
    const struct breach *breach = is_judged ? partition_breach(site, job, partition) : NULL;

    return breach && (breach->refusal == REFUSAL_TOO_MANY_CPUS || breach->refusal == REFUSAL_MEMORY_LIMIT)
               ? slurm_refusal_text(&(struct refusal){.kind = REFUSAL_PARTITION_CONFIGURATION})
               : NULL;
}

/* ---- Holds ---- */

enum hold_order { ORDER_HOLD, ORDER_USER_HOLD, ORDER_RELEASE };

static const char *change_hold(struct controller *controller, struct job *job, const void *context)
{
    enum hold_order order = *(const enum hold_order *)context;
    bool is_operator = controller_is_operator(controller);
    unsigned holds = 0;

    if (!controller_may_change(controller, job))
        return not_yours;
    if (!job_is_active(job) || (job->completing && job->requeue_mode == REQUEUE_NONE))
        return has_finished;
    const char *error = update_along_with_hold(controller, job, order == ORDER_RELEASE);
    if (error)
        return error;
    if (job->holds & HOLD_ADMIN && !is_operator)
        return order == ORDER_RELEASE ? ACCESS_DENIED : NULL;
    if (order != ORDER_RELEASE)
        holds = order == ORDER_HOLD && is_operator ? HOLD_ADMIN : HOLD_USER;
    engine_set_holds(controller->session->engine, job, holds);
    return job_misfit_error(controller->session->engine->site, job);
}

#define HOLDING(order)                                                                                      \
    {                                                                                                       \
        change_hold, &(const enum hold_order){order}, REPORT_ALL, true, .keeps_part = true, .sums_up = true \
    }
const struct job_order order_hold = HOLDING(ORDER_HOLD);
const struct job_order order_user_hold = HOLDING(ORDER_USER_HOLD);
const struct job_order order_release = HOLDING(ORDER_RELEASE);

/* ---- Suspending and requeueing ---- */

static bool waits(const struct job *job)
{
    return slurm_job_base_state(job) == STATE_PENDING;
}

static const char *change_suspension(struct controller *controller, struct job *job, const void *context)
{
    bool suspends = *(const bool *)context;

    if (!controller_is_coordinator(controller, job))
        return ACCESS_DENIED;
    if (waits(job))
        return is_pending;
    if (job->state != JOB_RUNNING && job->state != JOB_SUSPENDED)
        return "Job/step already completing or completed";
    if (job->request.het_size)
        return "Requested operation not supported on this system";
    if (suspends != (job->state == JOB_RUNNING))
        return suspends ? NULL : "Job is not suspended";
    (suspends ? engine_suspend : engine_resume)(controller->session->engine, job);
    return NULL;
}

static const char unexpected[] = "Unexpected message received";
const struct job_order order_suspend = {change_suspension, &(const bool){true}, .unknown = unexpected};
const struct job_order order_resume = {change_suspension, &(const bool){false}, .unknown = unexpected};

struct requeue_order {
    enum requeue_mode requeue_mode;
    bool only_incomplete;
};

static const char *requeue(struct controller *controller, struct job *job, const void *context)
{
    const struct requeue_order *order = context;
    struct engine *engine = controller->session->engine;

    if (!controller_may_change(controller, job))
        return ACCESS_DENIED;
    if (order->only_incomplete && job->state == JOB_COMPLETED)
        return NULL;
    if (waits(job))
        return job->request.het_offset ? NULL : is_pending; /* a component goes with its leader */
    if (job->request.kind != JOB_BATCH)
        return "Only batch jobs are accepted or processed";
    if (!slurm_job_may_requeue(engine->site, job))
        return "Requested operation is presently disabled";
    engine_requeue(engine, job, order->requeue_mode);
    return NULL;
}

static bool requeue_all(struct controller *controller, const struct strings *words,
                        enum requeue_mode requeue_mode)
{
    struct requeue_order order = {.requeue_mode = requeue_mode};
    struct strings labels = {0};

    list_each(word, words)
        if (text_equal_nocase(*word, "Incomplete"))
            order.only_incomplete = true;
        else if (text_equal_nocase(*word, "State=SpecialExit") || text_equal_nocase(*word, "State=SE"))
            order.requeue_mode = REQUEUE_SPECIAL_EXIT;
        else
            list_add(&labels, *word);
    return act_on_words(controller, &labels, &(struct job_order){requeue, &order});
}

bool control_requeue(struct controller *controller, const struct strings *words)
{
    return requeue_all(controller, words, REQUEUE_PENDING);
}

bool control_requeue_held(struct controller *controller, const struct strings *words)
{
    return requeue_all(controller, words, REQUEUE_HELD);
}

/* ---- top ---- */

static bool competes(const struct job *job, const struct job *other)
{
    return other->key != job->key && other->state == JOB_PENDING && !other->holds &&
           text_equal(other->request.account, job->request.account) &&
           text_equal(other->request.qos, job->request.qos) &&
           text_equal(job_partition(other), job_partition(job));
}

static const char *move_to_top(struct controller *controller, struct job *job, const void *context)
{
    struct engine *engine = controller->session->engine;
    const char *parameters = text_or(settings_get(&engine->site->settings, "SchedulerParameters"), "");
    struct job_filter filter = {.active_only = true, .user = job->request.user};
    struct request request = job->request;
    struct refusal why = {0};

    (void)context;
    if (!controller_is_operator(controller) &&
        !(strstr(parameters, "enable_user_top") && controller_owns(controller, job)))
        return ACCESS_DENIED;
    if (job->state != JOB_PENDING)
        return "Job is no longer pending execution";
    if (job->holds)
        return "Job is in held state, pending scheduler release";
    int64_t priority = engine_priority(engine, job);
    int64_t lead = 0;
    struct jobs others = store_find_jobs(engine->store, &filter);
    list_each(other, &others)
        if (competes(job, *other))
            lead = larger_of(lead, engine_priority(engine, *other) - priority + 1);
    /* At the floor, part of its nice value had no effect. */
    request.nice = (priority == 1 && lead ? smaller_of(request.nice, 0) - 1 : request.nice) - lead;
    return engine_update(engine, job, &request, &why) ? NULL : ACCESS_DENIED;
}

const struct job_order order_top = {move_to_top, NULL, REPORT_AS_ONE_JOB, true};

/* ---- Commands that change no job ---- */

static struct job *find_one(struct engine *engine, const char *label)
{
    int64_t id = 0;
    int64_t task = NO_TASK;
    struct job *job =
        slurm_parse_job_label(label, &id, &task) ? store_find_job(engine->store, id, task) : NULL;

    return job && engine_remembers(engine, job) ? job : NULL;
}

/* Nodes are always ready here. */
bool control_wait_job(struct controller *controller, const struct strings *words)
{
    const struct job *job = find_one(controller_read(controller), words->items[0]);

    if (!job || job->state != JOB_RUNNING)
        return console_fail("scontrol: Problem running job %s", words->items[0]);
    fprintf(diagnostics(), "scontrol: Nodes are ready for job %s\n", words->items[0]);
    return true;
}

bool control_completing(struct controller *controller, const struct strings *words)
{
    struct engine *engine = controller_read(controller);
    const struct jobs *jobs = engine_allocated(engine);

    (void)words;
    list_each(job, jobs)
        if ((*job)->completing)
            fprintf(controller->out, "JobId=%" PRId64 " EndTime=%s CompletingTime=%s Nodes(COMPLETING)=%s \n",
                    (*job)->id, slurm_time_text((*job)->end_time, engine->now),
                    duration_clock(larger_of(0, engine->now - (*job)->end_time)),
                    (*job)->allocation.node_names);
    return true;
}

bool control_notify(struct controller *controller, const struct strings *words)
{
    struct engine *engine = controller_read(controller);
    const struct job *job = find_one(engine, words->items[0]);
    struct strings message = words_after(words, 1);

    if (!job || !(controller_owns(controller, job) ||
                  site_is_scheduler_user(engine->site, controller->session->user)))
        return console_fail("job notify failure: %s", job ? not_yours : no_such_job);
    if (job->request.kind == JOB_ALLOCATION && (job->state == JOB_RUNNING || job->state == JOB_PENDING)) {
        holder_notify(controller->session->home, job, strings_join(&message, " "));
        return true;
    }
    if (job->state != JOB_RUNNING)
        return console_fail("job notify failure: %s", waits(job)
                                                          ? "Requested operation is presently disabled"
                                                          : "Job/step already completing or completed");
    if (job_is_simulated(job))
        return true;
    const char *path = slurm_shown_path(job, STREAM_ERROR);
    const char *line = text_format("slurmstepd-%s: error: %s\n", slurm_batch_host(engine->site, job),
                                   strings_join(&message, " "));
    return file_append(path, line, 0666) || console_fail("job notify failure: %s: %s", path, strerror(errno));
}

bool control_write(struct controller *controller, const struct strings *words)
{
    if (keyword_matches(words->items[0], "config", 1))
        return console_fail("mocksched does not support 'write config'");
    if (!keyword_matches(words->items[0], "batch_script", 5))
        return console_fail("invalid write argument:%s", words->items[0]);
    if (words->count < 2)
        return true;
    if (words->count > 3)
        return console_fail("too many arguments for keyword:write");
    struct engine *engine = controller_read(controller);
    const struct job *job = find_one(engine, words->items[1]);
    const char *script = job ? store_load_payload(engine->store, job_family(job)).script : NULL;
    session_end(controller->session);
    /* Slurm's status is 0 all the same. */
    if (!script || !(controller_owns(controller, job) || controller_is_operator(controller)))
        return !console_fail("job script retrieval failed: %s", script ? not_yours : no_such_job);
    const char *path = words->count > 2 ? words->items[2] : text_format("slurm-%" PRId64 ".sh", job->id);
    if (text_equal(path, "-")) {
        fputs(script, controller->out);
        return true;
    }
    if (!file_write(path, script, 0666))
        return !console_fail("failed to open file `%s`: %s", path, strerror(errno));
    if (!controller->quiet)
        fprintf(controller->out, "batch script for job %" PRId64 " written to %s\n", job->id, path);
    return true;
}
