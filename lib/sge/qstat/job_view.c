#include "sge/qstat/job_view.h"

#include <string.h>

#include "base/map.h"
#include "sge/cli/words.h"
#include "sge/qstat/figures.h"
#include "site/resources.h"

/* Tasks that wait for the same reason need explaining only once. */
static void add_messages(struct engine *engine, struct job_view *view)
{
    struct sge_messages all = {0};
    const struct job *explained = NULL;

    list_each(row, &view->rows) {
        if ((*row)->state != JOB_PENDING || (explained && explained->reason == (*row)->reason))
            continue;
        explained = *row;
        struct sge_messages messages = sge_job_messages(engine, explained);
        list_each(message, &messages)
            if (!list_any(known, &all, text_equal(known->text, message->text)))
                list_add(&all, *message);
    }
    for (int rank = 0; rank <= SGE_LAST_MESSAGE_RANK; rank++)
        list_each(message, &all)
            if (message->rank == rank)
                list_add(&view->messages, *message);
}

/* The ids of those that wait for the job with a dependency of that kind. */
static struct strings successors(const struct jobs *dependents, int64_t id, enum dependency_kind kind)
{
    struct strings ids = {0};
    struct map seen = {0};

    list_each(job, dependents)
        if (!map_get(&seen, job_family(*job)) &&
            list_any(on, &(*job)->request.dependencies, on->kind == kind && on->id == id)) {
            map_set(&seen, job_family(*job), *job);
            list_add(&ids, text_of_number(job_family(*job)));
        }
    return ids;
}

/* Whatever follows an id's digits, such as a task, is ignored. */
static bool is_id(const char *name, int64_t *id)
{
    return text_to_number(text_slice(name, strspn(name, "0123456789")), id);
}

static struct job_views find_views(struct engine *engine, const struct strings *names)
{
    struct job_filter filter = {.active_only = true};
    struct job_views views = {0};
    int64_t id;

    list_each(name, names)
        if (is_id(*name, &id))
            list_add(&filter.ids, id);
    if (filter.ids.count < names->count)
        filter.ids.count = 0;

    struct jobs rows = store_find_jobs(engine->store, &filter);
    list_each(row, &rows) {
        if (!list_any(name, names,
                      is_id(*name, &id) ? id == job_family(*row)
                                        : resource_pattern_matches(*name, (*row)->request.name)))
            continue;
        if (!views.count || job_family(views.items[views.count - 1].job) != job_family(*row))
            list_add(&views, (struct job_view){engine->site, *row});
        struct job_view *view = &views.items[views.count - 1];
        list_add(&view->rows, *row);
        if ((*row)->state == JOB_PENDING)
            view->job = *row;
    }
    list_each(view, &views) {
        id = job_family(view->job);
        struct payload payload = store_load_payload(engine->store, id);
        struct jobs dependents = store_find_dependents(engine->store, id);
        view->details = sge_details_of(&view->job->request);
        view->variables = sge_job_variables(&view->details, &payload);
        view->predecessors = sge_predecessors(view->job, AFTER_END);
        view->array_predecessors = sge_predecessors(view->job, AFTER_SAME_TASK_END);
        view->successors = successors(&dependents, id, AFTER_END);
        view->array_successors = successors(&dependents, id, AFTER_SAME_TASK_END);
        add_messages(engine, view);
    }
    return views;
}

int job_views_show(FILE *out, struct engine *engine, const char *list, bool as_xml, bool with_binding)
{
    struct strings names = strings_split(list, ",");

    if (!names.count) {
        scheduling_print_all(out, engine, as_xml);
        return 0;
    }
    struct job_views views = find_views(engine, &names);
    if (!views.count && !as_xml)
        return sge_fail("Following jobs do not exist: \n%s", strings_join(&names, ", "));
    if (!views.count) {
        fputs(SGE_XML_DECLARATION "\n<unknown_jobs >\n", out);
        list_each(name, &names)
            fprintf(out, "    <ST_name>%s</ST_name>\n", xml_escape(*name));
        fputs("</unknown_jobs>\n", out);
    } else if (as_xml) {
        job_views_print_xml(out, engine, &views);
    } else {
        struct sge_messages general = sge_cluster_messages(engine);
        list_each(view, &views)
            job_view_print(out, view, &general, with_binding);
    }
    return 0;
}
