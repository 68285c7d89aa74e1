/* The memory that a job reserved against what it used, and the mail that some sites send about it. */
#include "engine/scheduler/slots/slots.h"
#include "sge/names.h"
#include "sge/submit/launch.h"
#include "site/resources.h"

double sge_reserved_memory(const struct site *site, const struct job *job)
{
    int64_t slots = job->allocation.shares.count ? job->allocation.tres.cpus : job->request.min_slots;
    return (double)slots_asked(&job->request, site_resource(site, RESOURCE_HARD_MEMORY)) * (double)slots;
}

bool sge_unused_memory_mail(const struct site *site, const struct job *job, struct mail *mail)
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
