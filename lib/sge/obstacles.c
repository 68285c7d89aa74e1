#include "sge/obstacles.h"

#include "sge/names.h"
#include "site/resources.h"

/* Grid Engine's numbers, which its XML shows. */
enum message_number {
    MESSAGE_AT_HOST = 0,
    MESSAGE_NOT_ASKED = 6,
    MESSAGE_LACKS_ENV = 8,
    MESSAGE_QUEUE_FORCED = 14,
    MESSAGE_HOST_FORCED = 16,
    MESSAGE_IN_QUEUE = 17,
    MESSAGE_GLOBALLY = 19,
    MESSAGE_NO_PROJECT = 21,
    MESSAGE_TOO_FEW_SLOTS = 24,
    MESSAGE_ALL_DROPPED = 28,
    MESSAGE_BEGIN_TIME = 31,
    MESSAGE_ERROR_STATE = 32,
    MESSAGE_HELD = 33,
    MESSAGE_DEPENDENCY = 35,
    MESSAGE_FULL = 37,
    MESSAGE_DISABLED = 39,
    MESSAGE_UNAVAILABLE = 40,
    MESSAGE_THROTTLE = 45,
    MESSAGE_QUOTA = 50,
    MESSAGE_NOTHING = 90,
};

static struct sge_message message(enum message_number number, const char *text)
{
    static const char *const headings[MESSAGE_NOTHING + 1] = {
        [MESSAGE_AT_HOST] = "Jobs can not run because no host can satisfy the resource requirements",
        [MESSAGE_NOT_ASKED] =
            "Jobs can not run because queue instance is not contained in its hard queue list",
        [MESSAGE_LACKS_ENV] = "Jobs can not run because queue instance is not in queue list of PE",
        [MESSAGE_QUEUE_FORCED] = "Jobs can not run because they do not request 'forced' resource",
        [MESSAGE_HOST_FORCED] = "Jobs can not run because they do not request 'forced' resource",
        [MESSAGE_IN_QUEUE] = "Jobs can not run because the resource requirements can not be satisfied",
        [MESSAGE_GLOBALLY] =
            "Jobs can not run globally because the resource requirements can not be satisfied",
        [MESSAGE_NO_PROJECT] = "Jobs are not assigned to a project to get a queue instance",
        [MESSAGE_TOO_FEW_SLOTS] =
            "Jobs can not run because available slots combined under PE are not in range of job",
        [MESSAGE_BEGIN_TIME] = "Jobs can not run because execution time not reached",
        [MESSAGE_ERROR_STATE] = "Jobs dropped because of error state",
        [MESSAGE_HELD] = "Jobs dropped because of hold state",
        [MESSAGE_DEPENDENCY] = "Job dropped because of job dependencies",
        [MESSAGE_THROTTLE] = "Not all array tasks may be started due to 'max_aj_instances'",
        [MESSAGE_QUOTA] = "Jobs dropped because of exceeding limit in rule",
    };
    static const int ranks[MESSAGE_NOTHING + 1] = {
        [MESSAGE_ERROR_STATE] = 1,
        [MESSAGE_HELD] = 2,
        [MESSAGE_BEGIN_TIME] = 3,
        [MESSAGE_DEPENDENCY] = 4,
        [MESSAGE_THROTTLE] = SGE_LAST_MESSAGE_RANK,
    };

    return (struct sge_message){number, text, text_or(headings[number], text), ranks[number]};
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

static const char *asked_resources(const struct site *site, const struct request *request)
{
    if (request->resources.count)
        return sge_sorted_resource_list(site, &request->resources);
    return request->parallel_env ? "slots=1" : "NONE";
}

static struct sge_message shortage(const struct site *site, const struct request *request,
                                   const struct slot_obstacle *obstacle)
{
    const struct offer *offer = &obstacle->offer;
    const char *asked = asked_resources(site, request);
    const char *cause = obstacle->kind == OBSTACLE_UNKNOWN_RESOURCE
                            ? text_format("job requests unknown resource (%s)", offer->resource->name)
                            : text_format("it offers only %s:%s=%s", sge_offer_kind(offer),
                                          offer->resource->name, sge_offer_value(offer));

    if (!obstacle->host)
        return message(MESSAGE_GLOBALLY, text_format("(-l %s) cannot run globally because %s", asked, cause));
    bool is_host = !obstacle->queue && !request->parallel_env;
    return message(is_host ? MESSAGE_AT_HOST : MESSAGE_IN_QUEUE,
                   text_format("(-l %s) cannot run %s \"%s\" because %s", asked,
                               is_host ? "at host" : "in queue", place_name(obstacle), cause));
}

static struct sge_message queue_bound(const struct site *site, const struct request *request,
                                      const struct slot_obstacle *obstacle)
{
    const char *name = obstacle->offer.resource->name;
    struct setting asked = {name, settings_get(&request->resources, name)};

    return message(MESSAGE_IN_QUEUE,
                   text_format("(-l %s=%s) cannot run in queue \"%s\" because of cluster queue", name,
                               sge_resource_value(site, &asked), place_name(obstacle)));
}

static struct sge_message quota(const struct slot_obstacle *obstacle)
{
    const struct quota_subject *names = &obstacle->quota->subject;

    return message(MESSAGE_QUOTA,
                   text_format("cannot run because it exceeds limit \"%s/%s/%s/%s/%s/\" in rule \"%s\"",
                               text_or(names->user, ""), text_or(names->project, ""),
                               text_or(names->parallel_env, ""), text_or(names->queue, ""),
                               text_or(names->host, ""), obstacle->hit.owner_name));
}

static struct sge_message dropped(enum message_number number, const char *instance)
{
    const char *state = number == MESSAGE_FULL ? "full" : "temporarily not available";
    return message(number, text_format("queue instance \"%s\" dropped because it is %s", instance,
                                       number == MESSAGE_DISABLED ? "disabled" : state));
}

struct sge_message sge_obstacle_message(const struct site *site, const struct job *job,
                                        const struct slot_obstacle *obstacle)
{
    const char *place = place_name(obstacle);

    switch (obstacle->kind) {
    case OBSTACLE_QUEUE_NOT_ASKED:
        return message(
            MESSAGE_NOT_ASKED,
            text_format("cannot run in queue \"%s\" because it is not contained in its hard queue list (-q)",
                        place));
    case OBSTACLE_QUEUE_BOUND:
        return queue_bound(site, &job->request, obstacle);
    case OBSTACLE_QUEUE_PROJECT:
        return message(
            MESSAGE_NO_PROJECT,
            text_format("(%s) does not have the correct project to run in cluster queue \"%s\"",
                        job->request.account ? text_format("project %s", job->request.account) : "no project",
                        place));
    case OBSTACLE_QUEUE_LACKS_ENV:
        return message(MESSAGE_LACKS_ENV,
                       text_format("cannot run in queue \"%s\" because PE \"%s\" is not in PE list", place,
                                   obstacle->parallel_env->name));
    case OBSTACLE_QUEUE_CLOSED:
        return dropped(MESSAGE_UNAVAILABLE, place);
    case OBSTACLE_FORCED_RESOURCE:
        return message(obstacle->queue ? MESSAGE_QUEUE_FORCED : MESSAGE_HOST_FORCED,
                       text_format("does not request 'forced' resource \"%s\" of %s %s",
                                   obstacle->offer.resource->name,
                                   obstacle->queue ? "queue instance" : "host", place));
    case OBSTACLE_QUOTA:
        return quota(obstacle);
    case OBSTACLE_TOO_FEW_SLOTS:
        return message(MESSAGE_TOO_FEW_SLOTS,
                       text_format("cannot run in PE \"%s\" because it only offers %lld slots",
                                   obstacle->parallel_env->name, (long long)obstacle->slots));
    default:
        return shortage(site, &job->request, obstacle);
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

bool sge_verify(struct engine *engine, const struct job *job, enum slot_view view, struct strings *lines)
{
    struct slot_obstacles obstacles = {0};

    if (slots_explain(engine, job, view, &obstacles))
        return true;
    struct sge_messages messages = worded(engine->site, job, &obstacles);
    list_each(item, &messages)
        list_add(lines, text_format("Job %lld %s", (long long)job_family(job), item->text));
    return false;
}

bool sge_verification_sorts(struct engine *engine, const struct job *job)
{
    struct slot_obstacles obstacles = {0};

    slots_explain(engine, job, VIEW_EMPTY, &obstacles);
    list_each(obstacle, &obstacles)
        if (obstacle->kind == OBSTACLE_SHORTAGE || obstacle->kind == OBSTACLE_UNKNOWN_RESOURCE)
            return true;
    return false;
}

/* 0 for an instance that can take a job. */
static enum message_number why_dropped(const struct slot_load *load, struct instance instance)
{
    if (instance.host->down || instance_is_suspended(instance))
        return MESSAGE_UNAVAILABLE;
    if (instance_is_disabled(instance))
        return MESSAGE_DISABLED;
    return slot_load_used(load, instance) >= instance_slots(instance) ? MESSAGE_FULL : 0;
}

static bool has_pending_jobs(struct engine *engine)
{
    int64_t active = 0;

    list_each(tally, engine_tallies(engine))
        active += (*tally)->active_jobs;
    return active > (int64_t)engine_allocated(engine)->count;
}

struct sge_messages sge_cluster_messages(struct engine *engine)
{
    static const enum message_number order[] = {MESSAGE_UNAVAILABLE, MESSAGE_DISABLED, MESSAGE_FULL};
    const struct slot_load *load = slot_load_create(engine->site, engine_allocated(engine));
    struct instances instances = site_instances(engine->site);
    struct sge_messages messages = {0};

    for (size_t i = 0; i < COUNT_OF(order); i++)
        list_each(instance, &instances)
            if (why_dropped(load, *instance) == order[i])
                list_add(&messages, dropped(order[i], text_format("%s@%s", instance->queue->name,
                                                                  instance->host->name)));
    if (messages.count == instances.count)
        list_add(&messages, message(MESSAGE_ALL_DROPPED, "All queues dropped because of overload or full"));
    if (!messages.count && !has_pending_jobs(engine))
        list_add(&messages, message(MESSAGE_NOTHING, "There are no messages available"));
    return messages;
}

/* What keeps the scheduler from considering the job at all; no text if nothing does. */
static struct sge_message bar_of(const struct job *job)
{
    if (job->holds & HOLD_ERROR)
        return message(MESSAGE_ERROR_STATE, "Job is in error state");
    if (job->holds ||
        (sge_is_held(job) && (!sge_awaits(job, AFTER_END) || sge_awaits(job, AFTER_SAME_TASK_END))))
        return message(MESSAGE_HELD, "Job is in hold state");
    if (sge_is_held(job))
        return message(MESSAGE_DEPENDENCY, "job dropped because of job dependencies");
    if (job->reason == REASON_BEGIN_TIME)
        return message(MESSAGE_BEGIN_TIME, "execution time not reached");
    if (job->reason == REASON_ARRAY_THROTTLE)
        return message(MESSAGE_THROTTLE, "not all array tasks may be started due to 'max_aj_instances'");
    return (struct sge_message){0};
}

struct sge_messages sge_job_messages(struct engine *engine, const struct job *job)
{
    struct sge_message bar = bar_of(job);
    struct sge_messages messages = {0};
    struct slot_obstacles obstacles = {0};

    if (job->state != JOB_PENDING)
        return messages;
    if (bar.text)
        list_add(&messages, bar);
    else if (!slots_explain(engine, job, VIEW_SCHEDULER, &obstacles))
        messages = worded(engine->site, job, &obstacles);
    return messages;
}
