/* The result of a check, for people and as JSON. */
#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/json.h"
#include "base/list_search.h"
#include "base/markup.h"
#include "report/check/check.h"

#define RED "\033[1;31m"
#define GREEN "\033[1;32m"
#define YELLOW "\033[1;33m"
#define CYAN "\033[1;36m"
#define PLAIN "\033[0m"

struct label {
    const char *key, *text, *colour;
};

static const struct label verdicts[] = {
    [VERDICT_ACCEPT] = {"accept", "accepted", GREEN},
    [VERDICT_FAILS] = {"fails", "would fail", RED},
    [VERDICT_NEVER_STARTS] = {"never-starts", "never starts", RED},
    [VERDICT_REFUSE] = {"refuse", "refused", RED},
};

static const struct label severities[] = {
    [SEVERITY_NOTE] = {"note", "note", CYAN},
    [SEVERITY_WARNING] = {"warning", "warning", YELLOW},
    [SEVERITY_ERROR] = {"error", "error", RED},
};

static const struct label assumptions[] = {
    [ASSUMED_CLUSTER] = {"cluster", "cluster"},
    [ASSUMED_PARTITION] = {"partition", "partition"},
    [ASSUMED_QUEUE] = {"queue", "queue"},
    [ASSUMED_QOS] = {"qos", "QoS"},
    [ASSUMED_ACCOUNT] = {"account", "account"},
    [ASSUMED_PROJECT] = {"project", "project"},
    [ASSUMED_WCKEY] = {"wckey", "wckey"},
    [ASSUMED_RESERVATION] = {"reservation", "reservation"},
    [ASSUMED_FEATURE] = {"feature", "feature"},
    [ASSUMED_GRES] = {"gres", "GRES"},
    [ASSUMED_LICENSE] = {"license", "licence"},
    [ASSUMED_NODE] = {"node", "node"},
    [ASSUMED_HOST_GROUP] = {"host-group", "host group"},
    [ASSUMED_PARALLEL_ENV] = {"parallel-environment", "parallel environment"},
    [ASSUMED_CHECKPOINT_ENV] = {"checkpoint-environment", "checkpoint environment"},
    [ASSUMED_RESOURCE] = {"resource", "resource"},
    [ASSUMED_SIZE] = {"size", "room for"},
    [ASSUMED_TIME] = {"time", "time for"},
    [ASSUMED_ARRAY] = {"array", "array tasks"},
};

static int64_t task_count(const struct job *job)
{
    return larger_of(ranges_size(&job->request.array), 1);
}

/* In the site's hours. False if nothing bounds it. */
static bool most_charge(const struct checked_job *job, double *charge)
{
    bool is_free = job->charge_per_hour <= 0;
    *charge =
        is_free ? 0 : job->charge_per_hour * (double)job->time_limit / HOUR * (double)task_count(job->job);
    return is_free || job->time_limit != UNLIMITED;
}

/* ---- Text ---- */

/* A script's bytes must not steer the terminal. */
static const char *printable(const char *text)
{
    char *copy = text_copy(markup_utf8(text));
    for (char *at = copy; *at; at++)
        if (iscntrl((unsigned char)*at))
            *at = '?';
    return copy;
}

static const char *painted(const struct label *label)
{
    bool in_colour =
        isatty(STDOUT_FILENO) && text_empty(getenv("NO_COLOR")) && !text_equal(getenv("TERM"), "dumb");
    return in_colour ? text_format("%s%s" PLAIN, label->colour, label->text) : label->text;
}

static const char *origin_text(struct origin origin)
{
    static const char *const texts[] = {[ORIGIN_DEFAULT] = "default",
                                        [ORIGIN_ENVIRONMENT] = "environment",
                                        [ORIGIN_COMMAND_LINE] = "command line",
                                        [ORIGIN_RULE] = "site rule"};
    return origin.kind == ORIGIN_DIRECTIVE ? text_format("line %d", origin.line) : texts[origin.kind];
}

static void print_row(const char *name, const char *value, const char *source)
{
    if (!text_empty(value))
        printf("  %-11s %-22s %s\n", name, printable(value), source);
}

/* A count that was not given follows from the others. */
static void print_count(const char *name, int64_t count, int64_t granted, struct origin origin)
{
    print_row(name,
              granted > count ? text_format("%" PRId64 " (gets %" PRId64 ")", count, granted)
                              : text_of_number(count),
              origin.kind == ORIGIN_DEFAULT && count > 1 ? "follows from the rest" : origin_text(origin));
}

static void print_job(const struct report_hooks *words, const struct checked_job *job)
{
    const struct request *request = &job->job->request;
    const struct origin *origins = request->origins;
    double charge;

    print_row(words->partition, job->partition, origin_text(origins[ASPECT_PARTITION]));
    print_row("QoS", request->qos, origin_text(origins[ASPECT_QOS]));
    print_row(words->account, request->account, origin_text(origins[ASPECT_ACCOUNT]));
    print_count("nodes", job->asked.nodes, 0, origins[ASPECT_NODES]);
    print_count(words->cpus, job->asked.cpus, job->usable_cpus, origins[ASPECT_CPUS]);
    print_count("GPUs", job->asked.gpus, job->granted.gpus, origins[ASPECT_GPUS]);
    if (job->asked.memory)
        print_row("memory", size_text((double)job->asked.memory, UNIT_MEGA, NULL),
                  origin_text(origins[ASPECT_MEMORY]));
    if (job->whole_nodes)
        print_row("sharing", "whole nodes", origin_text(origins[ASPECT_SHARING]));
    print_row("time limit", duration_clock(job->time_limit), origin_text(origins[ASPECT_TIME]));
    const char *tasks =
        task_count(job->job) > 1 ? text_format(", for each of %" PRId64 " tasks", task_count(job->job)) : "";
    print_row("max charge", most_charge(job, &charge) ? text_format("%.2f hours", charge) : "unbounded",
              text_format("%g an hour%s", job->charge_per_hour, tasks));
}

void check_print(const struct script_check *check)
{
    const char *file = printable(check->file);
    list_each(diagnostic, &check->diagnostics)
        printf("%s:%d: %s: %s [%s]\n", file, diagnostic->line, painted(&severities[diagnostic->severity]),
               printable(diagnostic->message), diagnostic->code);
    printf("%s: %s on %s\n", file, painted(&verdicts[check->verdict]), check->engine->site->name);
    for (size_t i = 0; i < check->jobs.count; i++) {
        if (check->jobs.count > 1)
            printf(" component %zu\n", i);
        print_job(check->hooks, &check->jobs.items[i]);
    }
    if (check->site_mismatch)
        printf("%s: %s\n", file, printable(check->site_mismatch));
    if (check->assumptions.count)
        printf("%s: assumed that your cluster has\n", file);
    list_each(each, &check->assumptions)
        printf(
            "  %-34s %s\n",
            printable(text_format("%s %s", assumptions[each->assumption.kind].text, each->assumption.name)),
            origin_text(each->origin));
}

/* ---- JSON ---- */

/* A heterogeneous job has its first component's names and time limit, and the sums of them all. */
static void add_request(struct json *json, const struct script_check *check)
{
    const struct checked_job *first = check->jobs.count ? check->jobs.items : NULL;
    struct tres sum = {0};
    double total = 0;
    bool is_known = first != NULL, is_bounded = is_known;
    list_each(job, &check->jobs) {
        double charge;
        is_bounded &= most_charge(job, &charge);
        total += charge;
        sum.nodes = sum_of(sum.nodes, job->asked.nodes);
        sum.cpus = sum_of(sum.cpus, job->asked.cpus);
        sum.gpus = sum_of(sum.gpus, job->asked.gpus);
        sum.memory = sum_of(sum.memory, job->asked.memory);
    }
    int64_t limit = first ? first->time_limit : UNLIMITED;
    json_text(json, "partition", first ? first->partition : NULL);
    json_text(json, "qos", first ? first->job->request.qos : NULL);
    json_text(json, "account", first ? first->job->request.account : NULL);
    json_number_or_null(json, "time_limit_minutes", limit == UNLIMITED ? 0 : divide_up(limit, MINUTE),
                        limit != UNLIMITED);
    json_number_or_null(json, "nodes", sum.nodes, is_known);
    json_number_or_null(json, "cpus", sum.cpus, is_known);
    json_number_or_null(json, "gpus", sum.gpus, is_known);
    json_number_or_null(json, "memory_megabytes", sum.memory, is_known);
    if (is_bounded)
        json_real(json, "max_charge", total);
    else
        json_text(json, "max_charge", NULL);
}

static void add_assumptions(struct json *json, const struct script_check *check)
{
    json_open_array(json, "assumptions");
    list_each(each, &check->assumptions) {
        json_open_object(json, NULL);
        json_text(json, "kind", assumptions[each->assumption.kind].key);
        json_text(json, "value", each->assumption.name);
        json_number_or_null(json, "line", each->origin.line, each->origin.kind == ORIGIN_DIRECTIVE);
        json_close_object(json);
    }
    json_close_array(json);
}

void check_print_json(const struct script_check *checks, size_t count)
{
    struct json json = {0};
    json_open_object(&json, NULL);
    json_open_array(&json, "scripts");
    for (const struct script_check *check = checks; check < checks + count; check++) {
        json_open_object(&json, NULL);
        json_text(&json, "file", check->file);
        json_text(&json, "site", check->engine->site->name);
        json_text(&json, "verdict", verdicts[check->verdict].key);
        add_request(&json, check);
        json_open_array(&json, "diagnostics");
        list_each(diagnostic, &check->diagnostics) {
            json_open_object(&json, NULL);
            json_number(&json, "line", diagnostic->line);
            json_text(&json, "severity", severities[diagnostic->severity].key);
            json_text(&json, "code", diagnostic->code);
            json_text(&json, "message", diagnostic->message);
            json_close_object(&json);
        }
        json_close_array(&json);
        add_assumptions(&json, check);
        json_text(&json, "site_mismatch", check->site_mismatch);
        json_close_object(&json);
    }
    json_close_array(&json);
    json_close_object(&json);
    json_print(&json);
}

/* ---- A site ---- */

static const struct {
    enum severity severity;
    const char *code;
} finding_kinds[] = {
    [FINDING_ASSUMPTION] = {SEVERITY_NOTE, "assumed"},
    [FINDING_NO_EFFECT] = {SEVERITY_WARNING, "no-effect"},
    [FINDING_MISTAKE] = {SEVERITY_ERROR, "mistake"},
};

static const struct label *site_verdict(const struct findings *findings)
{
    static const struct label faulty = {"mistakes", "has mistakes", RED},
                              partial = {"partly-applied", "is sound, but not all of it is applied", YELLOW},
                              whole = {"applied", "is sound, and all of it is applied", GREEN};

    if (list_any(finding, findings, finding->kind == FINDING_MISTAKE))
        return &faulty;
    return list_any(finding, findings, finding->kind == FINDING_NO_EFFECT) ? &partial : &whole;
}

void check_print_site(const char *name, const struct findings *findings)
{
    list_each(finding, findings)
        printf("%s%s: %s [%s]\n", printable(place_prefix(finding->place)),
               painted(&severities[finding_kinds[finding->kind].severity]), printable(finding->message),
               finding_kinds[finding->kind].code);
    printf("%s: the site %s\n", printable(name), painted(site_verdict(findings)));
}

void check_print_site_json(const char *name, const struct findings *findings)
{
    struct json json = {0};

    json_open_object(&json, NULL);
    json_text(&json, "site", name);
    json_text(&json, "verdict", site_verdict(findings)->key);
    json_open_array(&json, "diagnostics");
    list_each(finding, findings) {
        json_open_object(&json, NULL);
        json_text(&json, "file", finding->place.file);
        json_number_or_null(&json, "line", finding->place.line, finding->place.line > 0);
        json_text(&json, "severity", severities[finding_kinds[finding->kind].severity].key);
        json_text(&json, "code", finding_kinds[finding->kind].code);
        json_text(&json, "message", finding->message);
        json_close_object(&json);
    }
    json_close_array(&json);
    json_close_object(&json);
    json_print(&json);
}
