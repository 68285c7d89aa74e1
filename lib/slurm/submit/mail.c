/* The messages that --mail-type asks for. */
#include <inttypes.h>
#include <signal.h>

#include "slurm/dialect.h"
#include "slurm/job/view.h"
#include "slurm/text/names.h"
#include "store/arrays.h"

static bool has_failed(const struct job *job)
{
    return job->state != JOB_COMPLETED && job->state != JOB_CANCELLED;
}

/* The word for the event, or NULL if the job did not ask to hear of it. */
static const char *event_word(const struct job *job, enum job_event event)
{
    unsigned wanted = job->request.mail_events;
    switch (event) {
    case EVENT_STARTED:
        return wanted & MAIL_BEGIN ? "Began" : NULL;
    case EVENT_REQUEUED:
        return wanted & MAIL_REQUEUE ? "Requeued" : NULL;
    case EVENT_DEPENDENCY_FAILED:
        return wanted & MAIL_INVALID_DEPEND ? "Invalid dependency" : NULL;
    case EVENT_ENDED:
        if (has_failed(job) && wanted & MAIL_FAIL)
            return "Failed";
        return wanted & MAIL_END ? "Ended" : NULL;
    case EVENT_HALF_OF_TIME:
        return "Reached 50% of time limit";
    case EVENT_80_PERCENT_OF_TIME:
        return "Reached 80% of time limit";
    case EVENT_90_PERCENT_OF_TIME:
        return "Reached 90% of time limit";
    case EVENT_ALL_OF_TIME:
        return "Reached time limit";
    default:
        return NULL;
    }
}

static bool is_time_mark(enum job_event event)
{
    return event >= EVENT_HALF_OF_TIME && event <= EVENT_ALL_OF_TIME;
}

static const char *event_figures(const struct job *job, enum job_event event, int64_t now)
{
    if (event == EVENT_DEPENDENCY_FAILED)
        return "";
    if (event == EVENT_STARTED)
        return text_format(", Queued time %s", duration_clock(job->start_time - job->submit_time));
    const char *run_time = text_format(", Run time %s", duration_clock(job_run_time(job, now)));
    if (event != EVENT_ENDED)
        return run_time;
    return text_format("%s, %s, ExitCode %d", run_time, slurm_state_name(slurm_state_of(job->state)),
                       job->outcome.exit_code);
}

static bool address(const struct site *site, const struct job *job, const char *subject, struct mail *mail)
{
    *mail = (struct mail){slurm_mail_user(site, job), subject, ""};
    return true;
}

bool slurm_compose_mail(const struct engine *engine, const struct job *job, enum job_event event,
                        struct mail *mail)
{
    const char *word = job->request.het_offset == 0 ? event_word(job, event) : NULL;
    if (!word)
        return false;
    const char *who = job->array_id
                          ? text_format("Array Task Job_id=%s (%" PRId64 ")", slurm_job_label(job), job->id)
                          : text_format("Job_id=%" PRId64, job->id);
    return address(engine->site, job,
                   text_format("Slurm %s Name=%s %s%s", who, job->request.name, word,
                               event_figures(job, event, engine->now)),
                   mail);
}

/* How all of an array's tasks ended, or NULL if the job did not ask to hear of that. */
static const char *array_ending(struct store *store, const struct job *job)
{
    struct jobs tasks = store_find_family(store, job->array_id);
    int64_t lowest = UNLIMITED, highest = 0, signal = 0;
    const struct job *telling = job;
    list_each(task, &tasks) {
        const struct outcome *outcome = &(*task)->outcome;
        lowest = smaller_of(lowest, outcome->exit_code);
        highest = larger_of(highest, outcome->exit_code);
        signal = larger_of(signal, slurm_job_has_run(*task) && (*task)->state != JOB_TIMEOUT ? outcome->signal
                                                                                             : SIGKILL);
        telling = has_failed(*task) ? *task : telling;
    }
    const char *word = event_word(telling, EVENT_ENDED);
    if (!word)
        return NULL;
    if (signal)
        return text_format("%s, Mixed, MaxSignal [%" PRId64 "]", word, signal);
    return text_format("%s, %s, ExitCode [%" PRId64 "-%" PRId64 "]", word,
                       highest == 0  ? "COMPLETED"
                       : lowest == 0 ? "Mixed"
                                     : "FAILED",
                       lowest, highest);
}

static const char *array_news(struct store *store, const struct job *job, enum job_event event)
{
    if (event == EVENT_ENDED)
        return store_array_is_active(store, job->array_id) ? NULL : array_ending(store, job);
    if (is_time_mark(event))
        return event_word(job, event);
    /* One row speaks for all: the first task of starting, and the one with the array's id of the rest. */
    bool speaks = event == EVENT_STARTED ? job->task == ranges_first(&job->request.array) && !job->restarts
                                         : job->id == job->array_id;
    return speaks ? event_word(job, event) : NULL;
}

bool slurm_compose_array_mail(const struct engine *engine, const struct job *job, enum job_event event,
                              struct mail *mail)
{
    if (job->request.mail_events & MAIL_ARRAY_TASKS && job->task != NO_TASK)
        return slurm_compose_mail(engine, job, event, mail);
    const char *news = job->request.mail_events ? array_news(engine->store, job, event) : NULL;
    return news && address(engine->site, job,
                           text_format("Slurm Array Summary Job_id=%" PRId64 "_* (%" PRId64 ") Name=%s %s",
                                       job->array_id, job->array_id, job->request.name, news),
                           mail);
}
