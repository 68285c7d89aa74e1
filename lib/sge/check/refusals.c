#include "sge/check/refusals.h"

#include <inttypes.h>
#include <string.h>

#include "base/list_search.h"
#include "sge/obstacles.h"
#include "site/resources.h"

enum { MAX_REASONS = 3, MAX_TRIALS = 100, MAX_OBJECTIONS = 50 };

int sge_option_line(const struct sge_submission *submission, const char *name)
{
    int line = 1;
    list_each(option, &submission->options)
        if (sge_option_is(option, name))
            line = check_line_of(option->origin);
    return line;
}

void sge_say_refusal(struct script_check *check, const struct sge_error *error, const char *code,
                     const char *fix)
{
    struct strings lines = strings_split(error->text, "\r\n");
    check_judge(check, VERDICT_REFUSE);
    check_say(check, error->line ? error->line : 1, SEVERITY_ERROR, code, "qsub refuses this: \"%s\"; %s",
              strings_join(&lines, " "), fix);
}

/* Each entry of -l and of a list of queues becomes an option of its own, so that it can be left out alone. */
static void split_lists(struct sge_submission *submission)
{
    struct sge_options split = {0};
    list_each(option, &submission->options) {
        bool is_list =
            (sge_option_is(option, "l") || sge_option_is(option, "q")) && !strpbrk(option->value, "\"' ");
        struct strings entries = strings_split(is_list ? option->value : NULL, ",");
        if (entries.count < 2)
            entries = strings_fields("", ',');
        list_each(entry, &entries) {
            list_add(&split, *option);
            split.items[split.count - 1].value = entries.count > 1 ? *entry : option->value;
        }
    }
    submission->options = split;
}

const char *sge_option_subject(const struct sge_option *option)
{
    const char *value = text_or(option->value, "");
    return text_slice(value, strcspn(value, sge_option_is(option, "l") ? "=" : ""));
}

/* Without the option, its other uses, and what has no sense without it. */
static struct sge_submission without(const struct sge_submission *submission,
                                     const struct sge_option *culprit)
{
    static const struct setting dependants[] = {{"pe", "masterq"}, {"t", "tc"}, {"ckpt", "c"}};
    const struct setting *dependant = table_find(row, dependants, sge_option_is(culprit, row->name));
    bool is_list = sge_option_is(culprit, "l") || sge_option_is(culprit, "q");
    struct sge_submission rest = *submission;

    rest.options = (struct sge_options){0};
    list_each(option, &submission->options) {
        bool is_same = option->row == culprit->row &&
                       (!is_list || text_equal(sge_option_subject(option), sge_option_subject(culprit)));
        if (!is_same && !(dependant && sge_option_is(option, dependant->value)))
            list_add(&rest.options, *option);
    }
    return rest;
}

/* NULL after a refusal. */
static const struct job *try_job(struct script_check *check, struct sge_submission *submission,
                                 struct sge_error *error)
{
    struct refusal why = {0};
    sge_redraft(submission);
    *error = sge_inspect_submission(check->engine, submission).error;
    const struct job *job =
        error->text ? NULL : engine_dry_run(check->engine, &submission->draft.request, &why);
    if (!job && !error->text)
        *error = sge_refusal_error(&why);
    return job;
}

/* The cluster's checks know no options. The one to blame is one without which the first complaint goes; those
 * that it quotes are tried first. Leaves in `error` only what goes with it. */
static const struct sge_option *blame(struct script_check *check, const struct sge_submission *submission,
                                      struct sge_error *error)
{
    struct strings complaints = strings_split(error->text, "\r\n"), own = {0};
    size_t trials = 0;

    for (int is_quoted = 1; is_quoted >= 0 && complaints.count; is_quoted--) {
        for (size_t i = submission->options.count; i-- > 0 && trials < MAX_TRIALS;) {
            const struct sge_option *option = &submission->options.items[i];
            if (is_quoted != !!strstr(complaints.items[0], text_format("\"%s\"", sge_option_subject(option))))
                continue;
            struct sge_submission rest = without(submission, option);
            struct sge_error left;
            trials++;
            try_job(check, &rest, &left);
            if (strstr(text_or(left.text, ""), complaints.items[0]))
                continue;
            list_each(complaint, &complaints)
                if (!strstr(text_or(left.text, ""), *complaint))
                    list_add(&own, *complaint);
            error->text = strings_join(&own, " ");
            return option;
        }
    }
    return NULL;
}

/* How to mend it. */
static const char *advice_on(struct script_check *check, const struct sge_option *option, const char *words)
{
    const struct site *site = check->engine->site;
    struct strings known = {0};
    const char *kind = "host";

    if (!option ||
        !(strstr(words, "unknown") || strstr(words, "does not exist") || strstr(words, "can't resolve")))
        return option ? "correct or remove the option" : "correct the script, or the options";
    const char *name = sge_option_subject(option);
    if (strstr(words, "can't resolve")) {
        name = text_or(strchr(option->value, '='), "=") + 1;
    } else if (sge_option_is(option, "l")) {
        struct resources resources = site_all_resources(site);
        kind = "resource";
        list_each(resource, &resources)
            list_add(&known, (*resource)->name);
    } else if (sge_option_is(option, "pe")) {
        kind = "parallel environment";
        list_each(env, &site->parallel_envs)
            list_add(&known, env->name);
    } else if (sge_option_is(option, "P") || sge_option_is(option, "ckpt")) {
        kind = sge_option_is(option, "P") ? "project" : "checkpoint environment";
        known = sge_option_is(option, "P") ? site->projects : site->checkpoint_envs;
    } else {
        kind = "queue";
        list_each(queue, &site->partitions)
            list_add(&known, queue->name);
    }
    if (site->grows)
        return text_format("'%s' is no cluster's %s; put the real name in its place", name, kind);
    const char *meant = check_lack(check, kind, *name ? name : option->value, &known);
    const char *choice =
        text_equal(kind, "host")     ? "`qhost` lists the site's hosts"
        : sge_option_is(option, "l") ? "`qconf -sc` lists the site's resources"
        : known.count ? text_format("choose among the site's %ss: %s", kind, strings_join(&known, ", "))
                      : text_format("the site has no %ss; remove the option", kind);
    return meant ? text_format("did you mean %s? Otherwise %s", meant, choice) : choice;
}

/* Grid Engine's words, except where they leave out the limit. */
static const char *obstacle_text(const struct site *site, const struct job *job,
                                 const struct slot_obstacle *obstacle)
{
    if (obstacle->kind == OBSTACLE_QUEUE_BOUND && obstacle->queue && obstacle->offer.resource)
        return text_format("queue %s offers only %s=%s", obstacle->queue->name,
                           obstacle->offer.resource->name, sge_offer_value(&obstacle->offer));
    if (obstacle->kind == OBSTACLE_QUOTA)
        return text_format("quota %s allows only %s", obstacle->quota->rule->set,
                           obstacle->quota->rule->limit_text);
    return text_format("it %s", sge_obstacle_message(site, job, obstacle).text);
}

/* What stands in the way in the queues that the job could be meant for; hosts that are alike count once. */
static const char *reasons_text(struct engine *engine, const struct job *job,
                                const struct slot_obstacles *obstacles)
{
    struct strings reasons = {0}, kinds = {0};
    list_each(obstacle, obstacles) {
        const char *kind = text_format("%d %s", obstacle->kind, obstacle->queue ? obstacle->queue->name : "");
        /* The sum of slots says nothing new after the reason for it. */
        bool is_idle = obstacle->kind == OBSTACLE_QUEUE_NOT_ASKED ||
                       (obstacle->kind == OBSTACLE_TOO_FEW_SLOTS && reasons.count && !obstacle->slots);
        if (is_idle || strings_contain(&kinds, kind) || reasons.count == MAX_REASONS)
            continue;
        list_add(&kinds, kind);
        list_add(&reasons, obstacle_text(engine->site, job, obstacle));
    }
    return strings_join(&reasons, "; ");
}

/* Gives the option to blame if the job would wait for good, or NULL. */
static const struct sge_option *check_queues(struct script_check *check,
                                             const struct sge_submission *submission, const struct job *job)
{
    const struct request *request = &job->request;
    struct slot_obstacles obstacles = {0};
    if (slots_explain(check->engine, job, VIEW_IDLE, &obstacles))
        return NULL;

    /* The line of the request that the first telling obstacle is about. */
    const struct sge_option *culprit = NULL;
    list_each(obstacle, &obstacles)
        if (!culprit && obstacle->offer.resource)
            culprit = list_find(option, &submission->options,
                                sge_option_is(option, "l") && !option->soft &&
                                    site_resource(check->engine->site, sge_option_subject(option)) ==
                                        obstacle->offer.resource);
    list_each(option, &submission->options)
        if (!culprit && sge_option_is(option, "pe") &&
            option->origin.line == sge_option_line(submission, "pe"))
            culprit = option;
    int line = culprit ? check_line_of(culprit->origin) : 1;

    struct buf other_queues = {0};
    list_each(queue, &check->engine->site->partitions) {
        struct job moved = *job;
        moved.request.partitions = strings_fields(queue->name, ',');
        if (slots_explain(check->engine, &moved, VIEW_IDLE, &(struct slot_obstacles){0}))
            buf_format(&other_queues, "%s -q %s", other_queues.length ? " or" : ", or use", queue->name);
    }
    check_judge(check, VERDICT_NEVER_STARTS);
    check_say(check, line, SEVERITY_ERROR, "limit",
              "the job would wait for good: it asks for %" PRId64 " slot%s%s%s, but %s; ask for less%s",
              request->min_slots, request->min_slots == 1 ? "" : "s", request->resources.count ? ", " : "",
              settings_join(&request->resources, ", "), reasons_text(check->engine, job, &obstacles),
              buf_text(&other_queues));
    return culprit;
}

void sge_check_refusals(struct script_check *check, struct sge_submission *whole, sge_job_taker *take_job)
{
    split_lists(whole);
    struct sge_submission submission = *whole;
    for (int objections = 0; objections < MAX_OBJECTIONS; objections++) {
        struct sge_error error;
        const struct job *job = try_job(check, &submission, &error);
        if (job && check->verdict == VERDICT_ACCEPT)
            take_job(check, &submission, job);
        const struct sge_option *culprit =
            job ? check_queues(check, &submission, job) : blame(check, &submission, &error);
        if (!job) {
            error.line = culprit ? check_line_of(culprit->origin) : 1;
            sge_say_refusal(check, &error, "refused", advice_on(check, culprit, error.text));
        }
        if (!culprit)
            return;
        submission = without(&submission, culprit);
    }
}
