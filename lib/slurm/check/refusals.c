/* Each objection is laid to one part of the request. That part is cut down to what any site takes, and the
 * job is tried again, until it would run. Without a partition or QoS that the site has, the job is tried in
 * each, and only what stands in its way in the best of them is told. */
#include "slurm/check/refusals.h"

#include <string.h>

#include "base/list_search.h"
#include "engine/admission/site_rules.h"
#include "slurm/check/causes.h"
#include "slurm/check/request_parts.h"
#include "slurm/text/names.h"
#include "slurm/text/refusals.h"

enum { MAX_TRIALS = 2000 };

static uint32_t bit_of(const struct request_part *part)
{
    return UINT32_C(1) << (part - request_parts.items);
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

static const struct given_option *option_of(const struct submission *job, const struct request_part *part,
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
    const struct request_part *part; /* or NULL */
    bool follows;                    /* from what was cut, and so perhaps not from the script */
    bool is_anywhere;                /* the partition or QoS was ours to choose */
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
                                  const struct request_part *part)
{
    struct submission *rest = copy_of(job);

    part->cut(rest);
    /* The one GPU that is left is too much for a site that has none. */
    if (part->aspect == ASPECT_GPUS && !strings_contain(&search->check->engine->site->gres_types, "gpu"))
        rest->request.gres.count = 0;
    return rest;
}

static const struct request_part *blame(struct search *search, const struct objection *found, uint32_t cut)
{
    enum aspect aspect = found->cause.aspect;
    const struct request_part *part =
        list_find(each, &request_parts, found->why.kind && each->kind == found->why.kind);

    if (!part && aspect != ASPECT_COUNT)
        part = list_find(each, &request_parts, each->aspect == aspect);
    if (part)
        return part;
    for (part = request_parts.items; part < request_parts.items + request_parts.count; part++) {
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
        const struct request_part *part = found.part = blame(search, &found, freedom.cut);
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
