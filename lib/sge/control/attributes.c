/* Changing what a job asks for. */
#include <ctype.h>
#include <string.h>

#include "base/map.h"
#include "engine/admission/growth.h"
#include "sge/control/control.h"
#include "sge/obstacles.h"
#include "sge/submit/options.h"
#include "sge/submit/submission.h"
#include "store/jobs.h"

/* One job while it is being changed. */
struct revision {
    struct session *session;
    struct jobs rows;
    struct sge_inspection inspection;
    struct sge_answers *answers;
    const struct job *running; /* one of the rows, or NULL */
};

/* ---- What some attributes have to do before their change is answered. False after a refusal ---- */

static bool needs_operator(struct revision *revision, const char *purpose)
{
    return site_is_operator(revision->session->engine->site, revision->session->user) ||
           sge_answer(revision->answers, SGE_FAILED, "denied: \"%s\" must be operator to %s",
                      revision->session->user, purpose);
}

static bool review_priority(struct revision *revision)
{
    int64_t nice = revision->inspection.draft->request.nice;
    bool raised = nice < 0 && nice < revision->rows.items[0]->request.nice;
    return !raised || needs_operator(revision, "increase job priority");
}

static bool review_tickets(struct revision *revision)
{
    return needs_operator(revision, "change amount of override tickets");
}

static bool review_concurrency(struct revision *revision)
{
    return revision->rows.items[0]->array_id ||
           sge_answer(revision->answers, SGE_FAILED, "invalid option argument \"task concurrency\"");
}

static bool keeps_consumable(struct revision *revision, const struct request *former,
                             const struct resource *resource)
{
    const struct request *request = &revision->inspection.draft->request;
    bool was_asked = settings_get(&former->resources, resource->name);
    bool is_asked = settings_get(&request->resources, resource->name);
    if (was_asked && !is_asked)
        return sge_answer(revision->answers, SGE_FAILED,
                          "denied: former resource request on consumable \"%s\" of running job missing in "
                          "new resource request",
                          resource->name);
    if (is_asked && !was_asked)
        return sge_answer(revision->answers, SGE_FAILED,
                          "denied: resource request on consumable \"%s\" of running job was not contained in "
                          "former resource request",
                          resource->name);
    return slots_asked(request, resource) == slots_asked(former, resource) ||
           sge_answer(revision->answers, SGE_FAILED,
                      "denied: can't change consumable resource request \"%s\" of running job",
                      resource->name);
}

/* A running job keeps its consumables. */
static bool review_resources(struct revision *revision)
{
    list_each(resource, &revision->session->engine->site->resources) {
        if (revision->running && resource->consumable != CONSUMABLE_NO &&
            !keeps_consumable(revision, &revision->running->request, resource))
            return false;
    }
    return true;
}

/* 8.1.9 takes qalter's -cwd for no folder at all. */
static bool review_folder(struct revision *revision)
{
    struct sge_draft *draft = revision->inspection.draft;
    if (!draft->lenient && sge_option_is(draft->option, "cwd"))
        draft->details.cwd = NULL;
    return true;
}

/* 8.1.9 takes qalter's -c and changes nothing. */
static bool review_checkpointing(struct revision *revision)
{
    struct sge_details former = sge_details_of(&revision->rows.items[0]->request);
    revision->inspection.draft->details.checkpoint_when = former.checkpoint_when;
    revision->inspection.draft->details.checkpoint_interval = former.checkpoint_interval;
    return true;
}

/* ---- Predecessors ---- */

static bool waits_for(struct session *session, int64_t id, int64_t awaited)
{
    struct numbers ids = {0};
    struct map seen = {0};
    list_add(&ids, id);
    for (size_t next = 0; next < ids.count; next++) {
        if (ids.items[next] == awaited)
            return true;
        struct jobs rows = sge_active_rows(session, ids.items[next]);
        if (rows.count == 0)
            continue;
        list_each(dependency, &rows.items[0]->request.dependencies) {
            if (!map_get(&seen, dependency->id))
                list_add(&ids, dependency->id);
            map_set(&seen, dependency->id, dependency);
        }
    }
    return false;
}

/* Refuses a cycle, and otherwise answers with the jobs that it now waits for. */
static bool answer_predecessors(struct revision *revision, const char *label, bool by_task)
{
    const struct sge_details *details = &revision->inspection.draft->details;
    enum dependency_kind kind = by_task ? AFTER_SAME_TASK_END : AFTER_END;
    int64_t id = revision->inspection.id;
    struct strings blocking = {0}, exited = {0};
    list_each(dependency, &revision->inspection.draft->request.dependencies) {
        if (dependency->kind != kind)
            continue;
        if (waits_for(revision->session, dependency->id, id))
            return sge_answer(revision->answers, SGE_FAILED,
                              "job %lld dependency change would generate a dependency cycle with job %lld",
                              (long long)id, (long long)dependency->id);
        list_add(&blocking, text_of_number(dependency->id));
    }
    list_each(reference, by_task ? &details->hold_jids_ad : &details->hold_jids) {
        if (isdigit((unsigned char)**reference) && !strings_contain(&blocking, *reference))
            list_add(&exited, *reference);
    }
    return sge_answer(revision->answers, SGE_OK,
                      "modified %s of job %lld\n   blocking jobs: %s\n   exited jobs:   %s", label,
                      (long long)id, blocking.count ? strings_join(&blocking, ",") : "NONE",
                      exited.count ? strings_join(&exited, ",") : "NONE");
}

/* ---- The table, in the order in which Grid Engine works through it ---- */

#define REPLACES(member) offsetof(struct sge_draft, member), sizeof(((struct sge_draft *)0)->member)
#define NUMBER(member) .number = offsetof(struct sge_draft, member)

static const struct attribute {
    const char *options; /* that change it, each between blanks; a soft request is "soft-NAME" */
    const char *label;   /* NULL: its change gets no answer */
    size_t offset, size; /* of the list that those options replace, if any */
    sge_check *check;    /* as for a new job */
    bool (*review)(struct revision *revision);
    enum sge_list list;
    size_t number; /* the offset of a new value that the answer repeats */
} attributes[] = {
    {" ot ", "override tickets", .review = review_tickets, NUMBER(details.override_tickets)},
    {" p ", "scheduling priority", .review = review_priority, NUMBER(request.nice)},
    {" js ", "job share", NUMBER(details.job_share)},
    {" ar ", "job advance reservation", NUMBER(reservation)},
    {" dl ", "deadline time", .check = sge_check_deadline},
    {" a ", "start time"},
    {" A ", "account", .check = sge_check_account},
    {" cwd wd ", "working directory", .review = review_folder},
    {" ckpt ", "checkpointing environment", .check = sge_check_checkpointing},
    {" c ", .review = review_checkpointing},
    {" e ", "stderr path list", REPLACES(details.stderr_paths), sge_check_paths, .list = LIST_STDERR_PATHS},
    {" i ", "stdin path list", REPLACES(details.stdin_paths), sge_check_paths, .list = LIST_STDIN_PATHS},
    {" R ", "reservation behaviour"},
    {" j ", "output merge behaviour"},
    {" l ", "hard resource list", REPLACES(request.resources), sge_check_resources, review_resources,
     .list = LIST_HARD_RESOURCES},
    {" soft-l ", "soft resource list", REPLACES(request.preferred_resources), sge_check_resources,
     .list = LIST_SOFT_RESOURCES},
    {" m ", "mail options", REPLACES(request.mail_events)},
    {" M ", "mail list", REPLACES(details.mail_list), .list = LIST_MAIL},
    {" N ", "job name", .check = sge_check_name},
    {" hold_jid ", "job id hold list", REPLACES(details.hold_jids), sge_check_predecessors,
     .list = LIST_HOLD_JIDS},
    {" hold_jid_ad ", "job id hold array list", REPLACES(details.hold_jids_ad), sge_check_predecessors,
     .list = LIST_HOLD_JIDS_AD},
    {" notify ", "notify behaviour"},
    {" o ", "stdout path list", REPLACES(details.stdout_paths), sge_check_paths, .list = LIST_STDOUT_PATHS},
    {" P ", "project", .check = sge_check_project},
    {" pe ", "parallel environment", .check = sge_check_parallel_env},
    {" pe ", "slot range", .check = sge_check_slots, .list = LIST_SLOT_RANGES},
    {" binding ", "binding", .check = sge_check_binding, .list = LIST_BINDING},
    {" q ", "hard queue list", REPLACES(request.partitions), sge_check_queues, .list = LIST_HARD_QUEUES},
    {" soft-q ", "soft queue list", REPLACES(request.preferred_partitions), sge_check_queues,
     .list = LIST_SOFT_QUEUES},
    {" masterq ", "master hard queue list", REPLACES(request.leader_partitions), sge_check_queues,
     .list = LIST_MASTER_QUEUES},
    {" r ", "restart behaviour"},
    {" S ", "shell list", REPLACES(details.shells), sge_check_paths, .list = LIST_SHELLS},
    {" v V ", "environment", REPLACES(details.variables), .list = LIST_VARIABLES},
    {" -- ", "script arguments"},
    {" ac dc sc ", "context"},
    {" tc ", "task concurrency", .review = review_concurrency},
    {" w "},
};

static bool changes(const struct attribute *attribute, const struct sge_option *option)
{
    const char *name = option->row->name;
    bool soft = option->soft && (text_equal(name, "l") || text_equal(name, "q"));
    /* 8.1.9 sends nothing for these, so they cannot take a dependency or a project away. */
    bool is_void = option->row->set == sge_add_predecessors ? text_equal_nocase(option->value, "NONE")
                                                            : text_equal(name, "P") && !*option->value;
    return !is_void && strstr(attribute->options, text_format(" %s%s ", soft ? "soft-" : "", name)) != NULL;
}

/* Applies the options that concern it, and says whether there were any. */
static bool apply(const struct attribute *attribute, const struct sge_alteration *asked,
                  struct sge_draft *draft)
{
    if (asked->has_arguments && strstr(attribute->options, " -- ")) {
        draft->request.arguments = asked->arguments;
        return true;
    }
    bool touched = false;
    list_each(option, &asked->options) {
        if (!changes(attribute, option))
            continue;
        if (!touched)
            memset((char *)draft + attribute->offset, 0, attribute->size);
        touched = true;
        draft->details.altered_lists |= attribute->list;
        sge_draft_apply(draft, option);
    }
    return touched;
}

bool sge_changes_attributes(const struct sge_alteration *asked)
{
    for (size_t index = 0; index < COUNT_OF(attributes); index++) {
        if (apply(&attributes[index], asked, &(struct sge_draft){0}))
            return true;
    }
    return false;
}

bool sge_changes_scheduling(const struct sge_alteration *asked)
{
    static const struct attribute scheduled = {
        " a binding ckpt dl hold_jid hold_jid_ad l masterq N notify P pe q r R soft-l soft-q tc "};
    return list_any(option, &asked->options, changes(&scheduled, option));
}

static bool answer(struct revision *revision, const struct attribute *attribute)
{
    long long id = revision->inspection.id;
    if (attribute->check == sge_check_predecessors)
        return answer_predecessors(revision, attribute->label, attribute->list == LIST_HOLD_JIDS_AD);
    if (!attribute->number)
        return !attribute->label ||
               sge_answer(revision->answers, SGE_OK, "modified %s of job %lld", attribute->label, id);
    const int64_t *number = (const int64_t *)((const char *)revision->inspection.draft + attribute->number);
    /* A priority is held negated, as a nice value. */
    return sge_answer(revision->answers, SGE_OK, "%s sets %s of job %lld to %lld",
                      sge_requester(revision->session), attribute->label, id,
                      (long long)(attribute->review == review_priority ? -*number : *number));
}

static bool revise(struct revision *revision, const struct sge_alteration *asked)
{
    struct sge_inspection *inspection = &revision->inspection;
    for (const struct attribute *attribute = attributes; attribute < attributes + COUNT_OF(attributes);
         attribute++) {
        if (!apply(attribute, asked, inspection->draft))
            continue;
        if (attribute->check == sge_check_predecessors && sge_options_find(&asked->options, "h"))
            return sge_answer(revision->answers, SGE_FAILED, "The specified option works only on jobs (%lld)",
                              (long long)inspection->id);
        growth_try(inspection->engine, &inspection->draft->request);
        if (attribute->check && !attribute->check(inspection))
            return sge_answer(revision->answers, SGE_FAILED, "%s", inspection->error.text);
        if ((attribute->review && !attribute->review(revision)) || !answer(revision, attribute))
            return false;
    }
    const struct job *running = revision->running;
    return !running ||
           text_equal(text_or(running->request.account, ""),
                      text_or(inspection->draft->request.account, "")) ||
           sge_answer(revision->answers, SGE_FAILED, "job %lld can't modify running jobs",
                      (long long)inspection->id);
}

/* For -w. Says whether the change is to be made. */
static bool validate(struct revision *revision, enum sge_validation level)
{
    struct job trial = *revision->rows.items[revision->rows.count - 1];
    list_each(row, &revision->rows) {
        if ((*row)->state == JOB_PENDING && !(*row)->holds)
            trial = **row;
    }
    trial.request = revision->inspection.draft->request;
    if (trial.state != JOB_PENDING || trial.holds) {
        sge_answer(revision->answers, SGE_OK, "verification: job is already running or is held");
        return true;
    }
    const char *unsuitable = sge_verify(revision->session->engine, &trial, level);
    if (unsuitable)
        return sge_answer(revision->answers, level == VALIDATE_WARN ? SGE_OK : SGE_FAILED, "%s", unsuitable);
    if (level >= VALIDATE_EMPTY_CLUSTER)
        sge_answer(revision->answers, SGE_OK, SGE_VERIFIED);
    return level < VALIDATE_EMPTY_CLUSTER;
}

static void save(struct revision *revision, const struct sge_alteration *asked)
{
    list_each(row, &revision->rows) {
        struct request request = revision->inspection.draft->request;
        struct refusal why = {0};
        /* What runs keeps its time limit; for what waits, admission derives it from the resources again. */
        request.time_limit = job_holds_resources(*row) ? (*row)->request.time_limit : 0;
        /* -notify does not reach the attempt that is running. */
        struct sge_details details = sge_details_of(&request), former = sge_details_of(&(*row)->request);
        bool is_late = details.notify && !former.notify && job_holds_resources(*row);
        details.notify_from_restart = is_late ? (*row)->restarts + 1 : former.notify_from_restart;
        sge_details_store(&request, &details);
        if (!engine_update(revision->session->engine, *row, &request, &why)) {
            sge_answer(revision->answers, SGE_FAILED, "%s", sge_refusal_error(&why).text);
            return;
        }
    }
    /* Inherited values may be secrets, so they go where they are erased in time. */
    const struct job *job = revision->rows.items[0];
    if ((sge_options_find(&asked->options, "v") || sge_options_find(&asked->options, "V")) &&
        !job_is_simulated(job))
        store_replace_environment(revision->session->store, job_family(job),
                                  &revision->inspection.draft->inherited);
}

bool sge_change_attributes(struct session *session, const struct sge_alteration *asked, int64_t id,
                           struct sge_answers *answers)
{
    struct jobs rows = sge_active_rows(session, id);
    if (rows.count == 0)
        return false;
    struct sge_draft draft = {.request = job_copy(rows.items[rows.count - 1])->request,
                              .now = session->engine->now,
                              .lenient = session->engine->site->lenient};
    draft.details = sge_details_of(&draft.request);
    draft.details.validation = VALIDATE_NONE;

    struct sge_answers own = {0};
    struct job **running = list_find(row, &rows, job_holds_resources(*row));
    struct revision revision = {
        session, rows, {session->engine, &draft, session->user, id}, &own, running ? *running : NULL};
    bool valid = revise(&revision, asked);
    enum sge_validation level = draft.details.validation;
    if (valid && level >= VALIDATE_EMPTY_CLUSTER)
        buf_clear(&own.text);
    if (draft.export_all)
        sge_draft_export_all(&draft);
    sge_draft_finish(&draft);
    growth_try(session->engine, &draft.request);
    valid = valid && (level == VALIDATE_NONE || validate(&revision, level));
    if (valid)
        save(&revision, asked);
    sge_answers_add(answers, &own);
    return valid;
}
