/* The jobs that a command line names, and the answers about them. */
#include "sge/control/control.h"

#include <ctype.h>
#include <string.h>

#include "cluster/host_names.h"
#include "sge/names.h"
#include "sge/submit/options.h"

static bool parse_tasks(const char *text, struct sge_target *target)
{
    struct ranges tasks;
    struct sge_error ignored = {0};
    if (!sge_parse_ranges(text, RANGE_OF_TASKS, &tasks, &ignored) || tasks.count != 1)
        return false;
    target->has_tasks = true;
    target->tasks = tasks.items[0];
    return true;
}

static bool parse_target(const char *text, struct sge_target *target)
{
    *target = (struct sge_target){.text = text};
    if (!isdigit((unsigned char)*text))
        return true;
    const char *dot = strchr(text, '.');
    target->text = text_slice(text, strcspn(text, "."));
    return text_to_number(target->text, &target->id) && target->id > 0 && target->id <= UINT32_MAX &&
           (!dot || parse_tasks(dot + 1, target));
}

bool sge_take_targets(const struct strings *words, size_t *next, struct sge_targets *targets,
                      struct sge_error *error)
{
    const char *word = words->items[(*next)++];
    struct sge_target target;
    if (text_equal(word, "-t")) {
        const char *tasks = *next < words->count ? words->items[(*next)++] : "";
        if (!parse_tasks(tasks, targets->count > 0 ? &targets->items[targets->count - 1] : &target))
            return sge_reject(error, SGE_BAD_VALUE, "ERROR! \"-t %s\" is an invalid task range", tasks);
        return targets->count > 0 ||
               sge_reject(error, SGE_BAD_SYNTAX,
                          "found lonely '-t %s' option (The -t option needs a leading job name).", tasks);
    }
    struct strings pieces = strings_split(word, ",");
    list_each(piece, &pieces) {
        if (!parse_target(*piece, &target))
            return sge_reject(error, SGE_BAD_SYNTAX, "ERROR! \"%s\" is an invalid job-task identifier",
                              *piece);
        list_add(targets, target);
    }
    return true;
}

struct numbers sge_find_targets(struct session *session, const struct sge_target *target,
                                const struct strings *users)
{
    struct job_filter filter = {.active_only = true};
    if (target->id)
        list_add(&filter.ids, target->id);
    else if (!strpbrk(target->text, "*?["))
        filter.name = target->text;

    struct jobs rows = store_find_jobs(session->store, &filter);
    struct numbers ids = {0};
    list_each(row, &rows) {
        bool repeats = ids.count > 0 && ids.items[ids.count - 1] == (*row)->id;
        bool named = target->id || filter.name || text_matches((*row)->request.name, target->text);
        if (named && !repeats &&
            (users->count == 0 || list_any(user, users, text_matches((*row)->request.user, *user))))
            list_add(&ids, (*row)->id);
    }
    return ids;
}

struct jobs sge_active_rows(struct session *session, int64_t id)
{
    struct job_filter filter = {.active_only = true};
    list_add(&filter.ids, id);
    return store_find_jobs(session->store, &filter);
}

struct ranges sge_tasks_named(const struct job *row, const struct sge_target *target)
{
    int64_t task = sge_task_number(row);
    struct ranges own = row->tasks.count > 0 ? row->tasks : ranges_span(task, task, 1);
    if (!target->has_tasks)
        return own;
    struct ranges named = ranges_span(target->tasks.first, target->tasks.last, target->tasks.step);
    return ranges_common(&own, &named);
}

const char *sge_job_phrase(const struct job *row)
{
    return text_format("%s %s", row->array_id ? "job-array task" : "job", sge_job_label(row));
}

bool sge_may_control(const struct session *session, const struct job *job)
{
    return text_equal(job->request.user, session->user) ||
           site_is_operator(session->engine->site, session->user);
}

const char *sge_requester(const struct session *session)
{
    return text_format("%s@%s", session->user, host_names_current(session->engine->site));
}

bool sge_answer(struct sge_answers *answers, enum sge_status status, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    buf_vformat(&answers->text, format, args);
    va_end(args);
    buf_add_char(&answers->text, '\n');
    if (answers->status == SGE_OK)
        answers->status = status;
    return status == SGE_OK;
}

void sge_answers_add(struct sge_answers *answers, struct sge_answers *more)
{
    buf_add(&answers->text, buf_text(&more->text));
    answers->status = answers->status == SGE_OK ? more->status : answers->status;
}

int sge_conclude(FILE *out, struct session *session, const struct sge_answers *answers)
{
    session_commit(session);
    fputs(buf_text(&answers->text), out);
    return (int)answers->status;
}
