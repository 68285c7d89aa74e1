/* The mail that -m asks for, and that which some sites send about memory that a job left unused. */
#include "engine/scheduler/slots/slots.h"
#include "sge/names.h"
#include "sge/submit/launch.h"
#include "site/resources.h"

double sge_reserved_memory(const struct site *site, const struct job *job)
{
    int64_t slots = job->allocation.shares.count ? job->allocation.tres.cpus : job->request.min_slots;
    return (double)slots_asked(&job->request, site_resource(site, RESOURCE_HARD_MEMORY)) * (double)slots;
}

/* For a job that has just ended. True if its real processes used less than the site's unused_memory_percent
 * of what it reserved. */
static bool unused_memory_mail(const struct site *site, const struct job *job, struct mail *mail)
{
    const char *setting = settings_get(&site->settings, "unused_memory_percent");
    double used = (double)job->outcome.usage.max_vmem_kb * 1024, reserved = sge_reserved_memory(site, job);
    int64_t percent;

    if (!setting || !text_to_number(setting, &percent) || !job->outcome.usage.max_vmem_kb ||
        used * 100 >= reserved * (double)percent)
        return false;
    const char *label = sge_job_label(job);
    *mail = (struct mail){
        .to = text_or(job->request.mail_user, job->request.user),
        .subject = text_format("Job %s (%s) left most of its memory unused", label, job->request.name),
        .body =
            text_format("Job %s (%s) reserved %s of memory (h_vmem) and used at most %s, which is %.1f%%.\n"
                        "Reserved memory is kept from other jobs: please ask for less with -l h_vmem.\n",
                        label, job->request.name, resource_print(RESOURCE_MEMORY, reserved),
                        resource_print(RESOURCE_MEMORY, used), 100 * used / reserved),
    };
    return true;
}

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

bool sge_compose_mail(const struct engine *engine, const struct job *job, enum job_event event,
                      struct mail *mail)
{
    const struct site *site = engine->site;
    bool has_advice = event == EVENT_ENDED && unused_memory_mail(site, job, mail);
    struct occasion occasion = occasion_of(site, job, event);
    if (!(job->request.mail_events & occasion.asked_by))
        return has_advice;

    const char *subject = text_format("%s %s (%s) %s", job->array_id ? "Job-array task" : "Job",
                                      sge_job_label(job), job->request.name, occasion.word);
    struct buf body = {0};
    buf_format(&body, "%s\n", subject);
    add_fact(&body, "User", job->request.user);
    if (job->allocation.shares.count > 0) {
        add_fact(&body, "Queue", sge_queue_instance(site, job->allocation.shares.items));
        add_fact(&body, "Host", sge_master_host(site, job));
        add_fact(&body, "Start Time", sge_time(job->start_time));
    }
    if (job->allocation.shares.count > 0 && event != EVENT_STARTED) {
        add_fact(&body, "End Time", sge_time(job->end_time));
        add_fact(&body, "Wallclock Time", duration_clock(job_run_time(job, job->end_time)));
        add_fact(&body, "Exit Status", text_of_number(sge_exit_status(job)));
        if (sge_failure_code(site, job) != 0)
            buf_format(&body, "failed %s\n", sge_failure_text(sge_failure_code(site, job)));
    }
    if (has_advice)
        buf_format(&body, "\n%s", mail->body);
    *mail = (struct mail){job->request.mail_user, subject, buf_text(&body)};
    return true;
}
