#include "slurm/job/details.h"

#include "base/record.h"
#include "cluster/secrets.h"

#define TEXT(field) TEXT_MEMBER(struct slurm_details, field)
#define NUMBER(field) NUMBER_MEMBER(struct slurm_details, field)

static const struct member details_members[] = {
    TEXT(submit_host),
    TEXT(cluster),
    TEXT(wckey),
    TEXT(tres_per_job),
    TEXT(tres_per_node),
    TEXT(tres_per_socket),
    TEXT(tres_per_task),
    TEXT(cpus_per_tres),
    TEXT(memory_per_tres),
    TEXT(tasks_per_tres),
    TEXT(tres_bind),
    TEXT(tres_frequency),
    TEXT(licenses),
    TEXT(distribution),
    TEXT(exclusive_to),
    TEXT(export_list),
    TEXT(batch_features),
    TEXT(cluster_features),
    TEXT(burst_buffer),
    TEXT(container),
    TEXT(container_id),
    TEXT(cpu_frequency),
    TEXT(accounting_frequency),
    TEXT(memory_bind),
    TEXT(profile),
    TEXT(extra),
    TEXT(mcs_label),
    TEXT(network),
    NUMBER(submit_session),
    NUMBER(nodes_given),
    NUMBER(time_limit_given),
    NUMBER(tasks_given),
    NUMBER(has_site_tasks),
    NUMBER(has_site_cpus),
    NUMBER(cpus_per_task_given),
    ENUM_MEMBER(struct slurm_details, open_mode, OPEN_MODE_TRUNCATE),
    NUMBER(array_step),
    NUMBER(plane_size),
    NUMBER(signal_at_reservation),
    NUMBER(core_spec),
    NUMBER(thread_spec),
    NUMBER(segment_size),
    NUMBER(switches),
    NUMBER(switch_wait),
    NUMBER(delay_boot),
    NUMBER(no_kill),
    NUMBER(reboot),
    NUMBER(oom_kill_step),
    ENUM_MEMBER(struct slurm_details, wait_all_nodes, CHOICE_YES),
    TEXTS_MEMBER(struct slurm_details, gres_flags),
    {0},
};

struct slurm_details slurm_details_of(const struct request *request)
{
    struct slurm_details details = {0};
    record_unpack(details_members, &details, request->details);
    return details;
}

const char *slurm_job_cluster(const struct site *site, const struct request *request)
{
    return text_or(site->grows ? slurm_details_of(request).cluster : NULL, site->cluster_name);
}

void slurm_details_store(struct request *request, const struct slurm_details *details)
{
    request->details = record_pack(details_members, details);
}

void slurm_details_hide_variables(struct request *request, struct exported_values *values)
{
    struct slurm_details details = slurm_details_of(request);
    details.export_list = secrets_hide_in_list(values, details.export_list);
    slurm_details_store(request, &details);
}

void slurm_details_mask_values(struct request *request, const struct exported_values *values)
{
    struct slurm_details details = slurm_details_of(request);
    const char **texts[] = {&details.wckey,     &details.export_list,  &details.burst_buffer,
                            &details.container, &details.container_id, &details.extra,
                            &details.mcs_label, &details.network};
    for (size_t index = 0; index < COUNT_OF(texts); index++)
        exported_values_mask(values, texts[index]);
    slurm_details_store(request, &details);
}
