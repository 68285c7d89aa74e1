#include "sge/qstat/job_view.h"

#include <string.h>

#include "sge/qstat/figures.h"
#include "site/resources.h"

static const struct {
    enum mail_event event;
    char letter;
    int bit;
} mail_options[] = {
    {MAIL_FAIL, 'a', 18}, {MAIL_BEGIN, 'b', 19}, {MAIL_END, 'e', 20}, {MAIL_SUSPEND, 's', 22}};

const char *job_view_mail_letters(const struct job_view *view)
{
    struct buf letters = {0};

    for (size_t i = 0; i < COUNT_OF(mail_options); i++)
        if (view->job->request.mail_events & mail_options[i].event)
            buf_add_char(&letters, mail_options[i].letter);
    return buf_text(&letters);
}

int64_t job_view_mail_bits(const struct job_view *view)
{
    int64_t bits = 0;

    for (size_t i = 0; i < COUNT_OF(mail_options); i++)
        if (view->job->request.mail_events & mail_options[i].event)
            bits |= INT64_C(1) << mail_options[i].bit;
    return bits;
}

int64_t job_view_task(const struct job *row)
{
    if (row->tasks.count)
        return ranges_first(&row->tasks);
    return row->task == NO_TASK ? 1 : row->task;
}

static bool has_message(const struct sge_messages *messages, const char *text)
{
    list_each(message, messages)
        if (text_equal(message->text, text))
            return true;
    return false;
}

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
            if (!has_message(&all, message->text))
                list_add(&all, *message);
    }
    for (int rank = 0; rank <= SGE_LAST_MESSAGE_RANK; rank++)
        list_each(message, &all)
            if (message->rank == rank)
                list_add(&view->messages, *message);
}

static void complete(struct engine *engine, struct job_view *view)
{
    int64_t id = job_family(view->job);
    struct payload payload = store_load_payload(engine->store, id);
    struct jobs dependents = store_find_dependents(engine->store, id);

    view->details = sge_details_of(&view->job->request);
    view->variables = sge_job_variables(&view->details, &payload);
    view->predecessors = sge_predecessors(view->job, AFTER_END);
    view->array_predecessors = sge_predecessors(view->job, AFTER_SAME_TASK_END);
    view->successors = sge_successors(&dependents, id, AFTER_END);
    view->array_successors = sge_successors(&dependents, id, AFTER_SAME_TASK_END);
    add_messages(engine, view);
}

/* Whatever follows an id's digits, such as a task, is ignored. */
static bool is_id(const char *name, int64_t *id)
{
    return text_to_number(text_slice(name, strspn(name, "0123456789")), id);
}

static bool is_named(const struct strings *names, const struct job *job)
{
    list_each(name, names) {
        int64_t id;
        if (is_id(*name, &id) ? id == job_family(job) : resource_pattern_matches(*name, job->request.name))
            return true;
    }
    return false;
}

struct job_views job_views_find(struct engine *engine, const struct strings *names)
{
    struct job_filter filter = {.active_only = true};
    struct job_views views = {0};

    list_each(name, names) {
        int64_t id;
        if (is_id(*name, &id))
            list_add(&filter.ids, id);
    }
    if (filter.ids.count < names->count)
        filter.ids.count = 0;

    struct jobs rows = store_find_jobs(engine->store, &filter);
    list_each(row, &rows) {
        if (!is_named(names, *row))
            continue;
        if (!views.count || job_family(views.items[views.count - 1].job) != job_family(*row))
            list_add(&views, (struct job_view){engine->site, *row});
        struct job_view *view = &views.items[views.count - 1];
        list_add(&view->rows, *row);
        if ((*row)->state == JOB_PENDING)
            view->job = *row;
    }
    list_each(view, &views)
        complete(engine, view);
    return views;
}
