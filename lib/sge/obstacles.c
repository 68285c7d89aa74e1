#include "sge/obstacles.h"

#include "sge/names.h"
#include "sge/qstat/queues.h"
#include "site/resources.h"

#define CANNOT_RUN "Jobs can not run because "

/* The kinds of message, without their texts. */
static const struct sge_message
    at_host = {0, CANNOT_RUN "no host can satisfy the resource requirements"},
    not_asked = {6, CANNOT_RUN "queue instance is not contained in its hard queue list"},
    lacks_pe = {8, CANNOT_RUN "queue instance is not in queue list of PE"},
    wrong_type = {12, CANNOT_RUN "queue instance is not of type batch or transfer"},
    queue_forced = {14, CANNOT_RUN "they do not request 'forced' resource"},
    host_forced = {16, CANNOT_RUN "they do not request 'forced' resource"},
    in_queue = {17, CANNOT_RUN "the resource requirements can not be satisfied"},
    globally = {19, "Jobs can not run globally because the resource requirements can not be satisfied"},
    no_project = {21, "Jobs are not assigned to a project to get a queue instance"},
    too_few_slots = {24, CANNOT_RUN "available slots combined under PE are not in range of job"},
    over_quota = {50, "Jobs dropped because of exceeding limit in rule"};

/* Those whose text never varies. */
static const struct sge_message
    in_error = {32, "Jobs dropped because of error state", 1, "Job is in error state"},
    held = {33, "Jobs dropped because of hold state", 2, "Job is in hold state"},
    too_early = {31, CANNOT_RUN "execution time not reached", 3, "execution time not reached"},
    dependent = {35, "Job dropped because of job dependencies", 4, "job dropped because of job dependencies"},
    throttled = {45, "Not all array tasks may be started due to 'max_aj_instances'", SGE_LAST_MESSAGE_RANK,
                 "not all array tasks may be started due to 'max_aj_instances'"},
    all_dropped = {28, .text = "All queues dropped because of overload or full"},
    nothing = {90, .text = "There are no messages available"};

/* Why a queue instance is dropped: the numbers of those messages. */
enum { DROPPED_FULL = 37, DROPPED_DISABLED = 39, DROPPED_UNAVAILABLE = 40 };

static PRINTF_LIKE(2) struct sge_message message(struct sge_message kind, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    kind.text = text_vformat(format, args);
    va_end(args);
    return kind;
}

const char *sge_offer_kind(const struct offer *offer)
{
    return text_format("%c%c", "ghq"[offer->level], "flc"[offer->source]);
}

const char *sge_offer_value(const struct offer *offer)
{
    enum resource_type type = offer->resource->type;
    return offer->text ? offer->text
                       : resource_print(type == RESOURCE_INT ? RESOURCE_DOUBLE : type, offer->number);
}

/* "all.q@node01", or whichever of the two the obstacle has. */
static const char *place_name(const struct slot_obstacle *obstacle)
{
    if (obstacle->queue && obstacle->host)
        return text_format("%s@%s", obstacle->queue->name, obstacle->host->name);
    if (obstacle->queue)
        return obstacle->queue->name;
    return obstacle->host ? obstacle->host->name : "global";
}

static struct sge_message shortage(const struct site *site, const struct request *request,
                                   const struct slot_obstacle *obstacle)
{
    const struct offer *offer = &obstacle->offer;
    const char *asked = text_or(sge_sorted_resource_list(site, &request->resources),
                                request->parallel_env ? "slots=1" : "NONE");
    const char *cause = obstacle->kind == OBSTACLE_UNKNOWN_RESOURCE
                            ? text_format("job requests unknown resource (%s)", offer->resource->name)
                            : text_format("it offers only %s:%s=%s", sge_offer_kind(offer),
                                          offer->resource->name, sge_offer_value(offer));

    if (!obstacle->host)
        return message(globally, "(-l %s) cannot run globally because %s", asked, cause);
    bool is_host = !obstacle->queue && !request->parallel_env;
    return message(is_host ? at_host : in_queue, "(-l %s) cannot run %s \"%s\" because %s", asked,
                   is_host ? "at host" : "in queue", place_name(obstacle), cause);
}

static struct sge_message quota(const struct slot_obstacle *obstacle)
{
    const struct quota_subject *names = &obstacle->quota->subject;

    return message(over_quota, "cannot run because it exceeds limit \"%s/%s/%s/%s/%s/\" in rule \"%s\"",
                   text_or(names->user, ""), text_or(names->project, ""), text_or(names->parallel_env, ""),
                   text_or(names->queue, ""), text_or(names->host, ""), obstacle->hit.owner_name);
}

static struct sge_message dropped(int cause, const char *instance)
{
    const char *state = cause == DROPPED_FULL ? "full" : "temporarily not available";
    return message((struct sge_message){cause}, "queue instance \"%s\" dropped because it is %s", instance,
                   cause == DROPPED_DISABLED ? "disabled" : state);
}

struct sge_message sge_obstacle_message(const struct site *site, const struct job *job,
                                        const struct slot_obstacle *obstacle)
{
    const struct request *request = &job->request;
    const char *place = place_name(obstacle);
    const struct resource *resource = obstacle->offer.resource;

    switch (obstacle->kind) {
    case OBSTACLE_QUEUE_NOT_ASKED:
        return message(not_asked,
                       "cannot run in queue \"%s\" because it is not contained in its hard queue list (-q)",
                       place);
    case OBSTACLE_QUEUE_BOUND: {
        struct setting asked = {resource->name, settings_get(&request->resources, resource->name)};
        return message(in_queue, "(-l %s=%s) cannot run in queue \"%s\" because of cluster queue", asked.name,
                       sge_resource_value(site, &asked), place);
    }
    case OBSTACLE_QUEUE_PROJECT:
        return message(no_project, "(%s) does not have the correct project to run in cluster queue \"%s\"",
                       request->account ? text_format("project %s", request->account) : "no project", place);
    case OBSTACLE_QUEUE_LACKS_ENV:
        return message(lacks_pe, "cannot run in queue \"%s\" because PE \"%s\" is not in PE list", place,
                       obstacle->parallel_env->name);
    case OBSTACLE_QUEUE_TYPE:
        return message(wrong_type, "cannot run in queue %s\"%s\" because it is not of type %s",
                       obstacle->host ? "instance " : "", place, obstacle->host ? "batch" : "interactive");
    case OBSTACLE_QUEUE_CLOSED:
        return dropped(DROPPED_UNAVAILABLE, place);
    case OBSTACLE_FORCED_RESOURCE:
        return message(obstacle->queue ? queue_forced : host_forced,
                       "does not request 'forced' resource \"%s\" of %s %s", resource->name,
                       obstacle->queue ? "queue instance" : "host", place);
    case OBSTACLE_QUOTA:
        return quota(obstacle);
    case OBSTACLE_TOO_FEW_SLOTS:
        return message(too_few_slots, "cannot run in PE \"%s\" because it only offers %lld slots",
                       obstacle->parallel_env->name, (long long)obstacle->slots);
    default:
        return shortage(site, request, obstacle);
    }
}

/* Grid Engine names a quota once it leaves no slot at all, and blames it for what a queue under it lacks for
 * a parallel job. A site may have it named just when it binds. */
static struct sge_messages worded(const struct site *site, const struct job *job,
                                  const struct slot_obstacles *obstacles)
{
    bool names_every_quota = text_equal_nocase(settings_get(&site->settings, "explain_quotas"), "yes");
    struct sge_messages messages = {0};

    list_each(obstacle, obstacles) {
        if (obstacle->kind == OBSTACLE_SHORTAGE && obstacle->quota && !names_every_quota)
            list_add(&messages, quota(obstacle));
        else if (obstacle->kind != OBSTACLE_QUOTA || !obstacle->slots || names_every_quota)
            list_add(&messages, sge_obstacle_message(site, job, obstacle));
    }
    return messages;
}

const char *sge_verify(struct engine *engine, const struct job *job, enum sge_validation level)
{
    struct slot_obstacles obstacles = {0};

    if (slots_explain(engine, job, level == VALIDATE_AS_IS ? VIEW_NOW : VIEW_EMPTY, &obstacles))
        return NULL;
    if (level < VALIDATE_EMPTY_CLUSTER)
        return level == VALIDATE_ERROR ? "error: no suitable queues" : "warning: no suitable queues";
    struct sge_messages messages = worded(engine->site, job, &obstacles);
    const char *lines =
        list_join(item, &messages, "", text_format("Job %lld %s\n", (long long)job_family(job), item->text));
    return text_format("%sverification: no suitable queues", text_or(lines, ""));
}

bool sge_verification_sorts(struct engine *engine, const struct job *job)
{
    struct slot_obstacles obstacles = {0};

    slots_explain(engine, job, VIEW_EMPTY, &obstacles);
    return list_any(obstacle, &obstacles,
                    obstacle->kind == OBSTACLE_SHORTAGE || obstacle->kind == OBSTACLE_UNKNOWN_RESOURCE);
}

/* 0 for an instance that can take a job. */
static int why_dropped(const struct slot_load *load, struct instance instance)
{
    if (instance.host->down || instance_is_suspended(instance))
        return DROPPED_UNAVAILABLE;
    if (instance_is_disabled(instance))
        return DROPPED_DISABLED;
    return slot_load_used(load, instance) >= instance_slots(instance) ? DROPPED_FULL : 0;
}

struct sge_messages sge_cluster_messages(struct engine *engine)
{
    static const int order[] = {DROPPED_UNAVAILABLE, DROPPED_DISABLED, DROPPED_FULL};
    const struct slot_load *load = slot_load_create(engine->site, engine_allocated(engine));
    struct instances instances = site_instances(engine->site);
    struct sge_messages messages = {0};

    for (size_t i = 0; i < COUNT_OF(order); i++)
        list_each(instance, &instances)
            if (why_dropped(load, *instance) == order[i])
                list_add(&messages, dropped(order[i], instance_name(*instance)));
    if (messages.count == instances.count)
        list_add(&messages, all_dropped);
    int64_t pending = -(int64_t)engine_allocated(engine)->count;
    list_each(tally, engine_tallies(engine))
        pending += (*tally)->active_jobs;
    if (!messages.count && pending <= 0)
        list_add(&messages, nothing);
    return messages;
}

/* What keeps the scheduler from considering the job at all; no text if nothing does. */
static struct sge_message why_skipped(const struct job *job)
{
    if (job->holds & HOLD_ERROR)
        return in_error;
    if (job->holds ||
        (sge_is_held(job) && (!sge_awaits(job, AFTER_END) || sge_awaits(job, AFTER_SAME_TASK_END))))
        return held;
    if (sge_is_held(job))
        return dependent;
    if (job->reason == REASON_BEGIN_TIME)
        return too_early;
    return job->reason == REASON_ARRAY_THROTTLE ? throttled : (struct sge_message){0};
}

struct sge_messages sge_job_messages(struct engine *engine, const struct job *job)
{
    struct sge_message skipped = why_skipped(job);
    struct sge_messages messages = {0};
    struct slot_obstacles obstacles = {0};

    if (job->state != JOB_PENDING)
        return messages;
    if (skipped.text)
        list_add(&messages, skipped);
    else if (!slots_explain(engine, job, VIEW_SCHEDULER, &obstacles))
        messages = worded(engine->site, job, &obstacles);
    return messages;
}
