#include "slurm/scontrol/controller.h"

#include <stdio.h>
#include <string.h>

#include "base/hostlist.h"
#include "base/users.h"
#include "slurm/cli/console.h"
#include "slurm/text/ids.h"

static struct engine *begin(struct controller *controller, void (*transaction)(struct session *))
{
    if (!controller->session)
        controller->session = session_open(controller->command);
    transaction(controller->session);
    if (controller->acting_user && session_is_administrator(controller->session))
        controller->session->user = controller->acting_user;
    return controller->session->engine;
}

struct engine *controller_read(struct controller *controller)
{
    return begin(controller, session_read);
}

struct engine *controller_write(struct controller *controller)
{
    return begin(controller, session_write);
}

bool controller_check_clusters(struct controller *controller)
{
    const char *list = controller->clusters;

    controller->clusters = NULL;
    if (!list || slurm_clusters_check(controller_read(controller)->site, list))
        return true;
    controller->finished = true;
    return console_fatal("Could not get cluster information");
}

struct document *controller_document(const struct controller *controller)
{
    struct document *document = pool_new(struct document);

    *document = (struct document){controller->out, controller->session, controller->arguments};
    return document;
}

bool controller_is_operator(const struct controller *controller)
{
    return site_is_operator(controller->session->engine->site, controller->session->user);
}

bool controller_is_coordinator(const struct controller *controller, const struct job *job)
{
    return site_is_coordinator(controller->session->engine->site, controller->session->user,
                               job->request.account);
}

bool controller_owns(const struct controller *controller, const struct job *job)
{
    return text_equal(job->request.user, controller->session->user);
}

bool controller_may_change(const struct controller *controller, const struct job *job)
{
    return controller_owns(controller, job) || controller_is_coordinator(controller, job);
}

void controller_save_site(struct controller *controller, const struct site *site)
{
    engine_replace_site(controller->session->engine, site);
    session_commit(controller->session);
}

bool slurm_user_is_known(const struct site *site, const char *user)
{
    return text_equal(user, session_user()) || site->accepts_any_name || !site->enforce.associations ||
           site_user(site, user) || site_is_administrator(site, user) || user_is_on_host(user);
}

struct assignment assignment_parse(const char *word)
{
    const char *equals = strchr(word, '=');
    struct assignment assignment = {.word = word, .key = word};

    if (!equals)
        return assignment;
    if (equals > word && (equals[-1] == '+' || equals[-1] == '-'))
        assignment.sign = equals[-1];
    assignment.key = text_slice(word, (size_t)(equals - word) - (assignment.sign != 0));
    assignment.value = equals + 1;
    return assignment;
}

const char *assignment_edit_nodes(const struct assignment *change, const struct site *site,
                                  const struct numbers *nodes)
{
    struct strings parts = job_refs_split(change->value), names = {0};

    if (!change->sign && *change->value != '+' && *change->value != '-')
        return change->value;
    list_each(index, nodes)
        list_add(&names, site->nodes.items[*index].name);
    list_each(part, &parts) {
        const char *sign = change->sign ? &change->sign : (*part)++;
        struct strings given = {0};
        if (!strchr("+-", *sign) || !hostlist_expand(*part, &given, NULL))
            return change->value;
        names = names_edit(&names, *sign, strings_join(&given, ","));
    }
    hostlist_sort(&names);
    return hostlist_fold(&names);
}

void record_line(struct shown_record *record, const char *format, ...)
{
    va_list args;

    buf_separate(&record->text, record->one_line ? " " : "\n   ");
    va_start(args, format);
    buf_vformat(&record->text, format, args);
    va_end(args);
}

void record_print(FILE *out, const struct shown_record *record)
{
    fprintf(out, "%s\n%s", buf_text(&record->text), record->one_line ? "" : "\n");
}

const char *or_null(const char *text)
{
    return text_empty(text) ? "(null)" : text;
}

const char *list_or(const struct strings *list, const char *fallback)
{
    return list->count ? strings_join(list, ",") : fallback;
}

struct setting memory_setting(const char *kind, int64_t per_cpu, int64_t per_node)
{
    if (per_cpu)
        return (struct setting){text_format("%sMemPerCPU", kind), count_or_unlimited(per_cpu)};
    return (struct setting){text_format("%sMemPerNode", kind),
                            count_or_unlimited(per_node ? per_node : UNLIMITED)};
}
