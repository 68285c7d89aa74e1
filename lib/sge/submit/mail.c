/* The mail that -m asks for. */
#include "sge/names.h"
#include "sge/submit/launch.h"

struct occasion {
    unsigned asked_by; /* enum mail_event */
    const char *word;
};

static struct occasion occasion_of(const struct site *site, const struct job *job, enum job_event event)
{
    if (event == EVENT_STARTED)
        return (struct occasion){MAIL_BEGIN, "Started"};
    if (event == EVENT_REQUEUED)
        return (struct occasion){MAIL_FAIL, job->requeue_mode == REQUEUE_ERROR_STATE ? "Set in error state"
                                                                                     : "Rescheduled"};
    if (event != EVENT_ENDED)
        return (struct occasion){0};
    if (job->start_time == 0)
        return (struct occasion){MAIL_FAIL, "Killed"};
    if (sge_failure_code(site, job) != 0)
        return (struct occasion){MAIL_END | MAIL_FAIL, "Aborted"};
    return (struct occasion){MAIL_END, "Complete"};
}

static void add_fact(struct buf *body, const char *name, const char *value)
{
    buf_format(body, " %-16s = %s\n", name, value);
}

static void describe_run(struct buf *body, const struct site *site, const struct job *job,
                         enum job_event event)
{
    const struct share *first = &job->allocation.shares.items[0];
    add_fact(body, "Queue", sge_queue_instance(site, first));
    add_fact(body, "Host", site->nodes.items[first->node].name);
    add_fact(body, "Start Time", sge_time(job->start_time));
    if (event == EVENT_STARTED)
        return;
    add_fact(body, "End Time", sge_time(job->end_time));
    add_fact(body, "Wallclock Time", duration_clock(job_run_time(job, job->end_time)));
    add_fact(body, "Exit Status", text_format("%d", sge_exit_status(job)));
    if (sge_failure_code(site, job) != 0)
        buf_format(body, "failed %s\n", sge_failure_text(sge_failure_code(site, job)));
}

bool sge_compose_mail(const struct site *site, const struct job *job, enum job_event event, struct mail *mail)
{
    bool has_advice = event == EVENT_ENDED && sge_unused_memory_mail(site, job, mail);
    struct occasion occasion = occasion_of(site, job, event);
    if (!(job->request.mail_events & occasion.asked_by))
        return has_advice;

    const char *subject = text_format("%s %s (%s) %s", job->array_id ? "Job-array task" : "Job",
                                      sge_job_label(job), job->request.name, occasion.word);
    struct buf body = {0};
    buf_format(&body, "%s\n", subject);
    add_fact(&body, "User", job->request.user);
    if (job->allocation.shares.count > 0)
        describe_run(&body, site, job, event);
    if (has_advice)
        buf_format(&body, "\n%s", mail->body);
    *mail = (struct mail){job->request.mail_user, subject, buf_text(&body)};
    return true;
}
