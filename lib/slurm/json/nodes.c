/* Nodes, partitions, and sinfo's groups of nodes. */
#include <sys/utsname.h>

#include "engine/scheduler/nodes/occupancy.h"
#include "slurm/dialect.h"
#include "slurm/json/documents.h"
#include "slurm/sinfo/sinfo.h"
#include "slurm/text/gres.h"
#include "slurm/text/tres.h"

/* ---- Partitions ---- */

enum { FORCED_SHARING = 0x8000 };

static void put_access(struct json *json, const struct partition *partition)
{
    put_text(json, "nodes/allowed_allocation", partition->submit_hosts);
    put_text(json, "nodes/configured", partition->node_names);
    json_number(json, "nodes/total", (int64_t)partition->nodes.count);
    json_text(json, "accounts/allowed", strings_join(&partition->allow_accounts, ","));
    json_text(json, "accounts/deny", strings_join(&partition->deny_accounts, ","));
    put_text(json, "groups/allowed", strings_join(&partition->allow_groups, ","));
    json_text(json, "qos/allowed", strings_join(&partition->allow_qos, ","));
    json_text(json, "qos/deny", strings_join(&partition->deny_qos, ","));
    put_text(json, "qos/assigned", partition->qos);
    put_text(json, "alternate", partition->alternate);
}

static void put_memory_policy(struct json *json, int64_t per_cpu, int64_t per_node)
{
    /* Slurm marks an amount as per CPU with its highest bit. */
    json_number(json, "memory_per_cpu", per_cpu ? INT64_MIN + per_cpu : per_node);
    put_if_given(json, "partition_memory_per_cpu", per_cpu);
    slurm_json_optional(json, "partition_memory_per_node", per_cpu ? UNSET : per_node);
}

static void put_bounds(struct json *json, const struct partition *partition)
{
    json_open_object(json, "defaults");
    put_memory_policy(json, partition->memory.default_per_cpu, partition->memory.default_per_node);
    put_minutes(json, "time", partition->default_time ? partition->default_time : UNSET);
    put_blanks(json, "job");
    json_close_object(json);
    put_zeros(json, "grace_time");
    json_open_object(json, "maximums");
    slurm_json_optional(json, "cpus_per_node", partition->max_cpus_per_node);
    slurm_json_optional(json, "cpus_per_socket", partition->max_cpus_per_socket);
    put_memory_policy(json, partition->memory.max_per_cpu, partition->memory.max_per_node);
    slurm_json_optional(json, "nodes", partition->max_nodes);
    int64_t jobs = partition->jobs_per_cpu ? partition->jobs_per_cpu : !partition->exclusive;
    json_number(json, "shares", jobs + (partition->forces_sharing ? FORCED_SHARING : 0));
    json_number(json, "oversubscribe/jobs", jobs);
    put_words(json, "oversubscribe/flags", partition->forces_sharing ? "force" : "");
    put_minutes(json, "time", partition->max_time);
    put_minutes(json, "over_time_limit",
                partition->over_time_limit.is_set ? partition->over_time_limit.value : UNSET);
    json_close_object(json);
    json_number(json, "minimums/nodes", partition->min_nodes);
}

static void put_partition(struct json *json, const char *key, const struct site *site,
                          const struct partition *partition)
{
    struct tres tres = slurm_partition_tres(site, partition);

    json_open_object(json, key);
    put_access(json, partition);
    put_text(json, "tres/billing_weights", partition->billing_text);
    json_text(json, "tres/configured", slurm_tres_text(site, &tres, NULL));
    put_blanks(json, "cluster");
    put_words(json, "select_type",
              partition->consumables.unit == UNIT_SOCKET ? "SOCKET"
              : partition->consumables.unit              ? "CORE"
                                                         : "");
    put_zeros(json, "cpus/task_binding");
    json_number(json, "cpus/total", tres.cpus);
    put_bounds(json, partition);
    json_text(json, "name", partition->name);
    put_blanks(json, "node_sets");
    json_number(json, "priority/job_factor", partition->priority_factor);
    json_number(json, "priority/tier", partition->priority_tier);
    slurm_json_optional(json, "timeouts/resume", UNSET);
    slurm_json_optional(json, "timeouts/suspend", UNSET);
    put_words(json, "partition/state", slurm_partition_state_name(partition->state));
    slurm_json_optional(json, "suspend_time", UNSET);
    json_close_object(json);
}

void slurm_json_print_partitions(struct document *document, const struct numbers *partitions)
{
    const struct site *site = document->session->engine->site;
    struct json *json = document_open(document, "partitions");

    list_each(index, partitions)
        put_partition(json, NULL, site, &site->partitions.items[*index]);
    document_finish(document, "last_update");
}

/* ---- Nodes ---- */

struct node_document {
    const struct engine *engine;
    const struct node *node;
    const struct node_load *load;
    const struct node_status *status;
    struct node_contact contact;
    struct strings partitions;
    struct tres offered; /* with the highest billing of its partitions */
};

static void put_state(struct json *json, const struct node_status *status)
{
    struct strings words = status ? slurm_node_state_words(status) : strings_split("UNKNOWN", "");

    json_texts(json, "state", &words);
}

static void put_hardware(struct json *json, const struct node_document *document, const struct utsname *host)
{
    const struct hardware *hardware = document->node->hardware;

    json_text(json, "architecture", host->machine);
    put_blanks(json, "burstbuffer_network_address");
    json_number(json, "boards", hardware->boards);
    slurm_json_optional(json, "boot_time", document->engine->cluster.created);
    put_blanks(json, "cluster_name");
    json_number(json, "cores", hardware->cores_per_socket);
    json_number(json, "specialized_cores", hardware->kept.cpus / hardware_cpus_per_core(hardware));
    put_zeros(json, "cpu_binding cpu_load");
    slurm_json_optional(json, "free_mem", hardware->memory - document->load->memory);
    json_number(json, "cpus", hardware->cpus);
    json_number(json, "effective_cpus", hardware->cpus - hardware->kept.cpus);
    struct numbers kept = specialization_cpus(&hardware->kept, hardware);
    put_text(json, "specialized_cpus", numbers_fold(&kept));
    json_open_object(json, "energy");
    put_zeros(json, "average_watts base_consumed_energy consumed_energy");
    put_set_zeros(json, "current_watts");
    put_zeros(json, "previous_consumed_energy last_collected");
    json_close_object(json);
    json_open_object(json, "external_sensors");
    json_close_object(json);
    put_blanks(json, "extra");
    json_open_object(json, "power");
    json_close_object(json);
    json_texts(json, "features", &hardware->features);
    json_texts(json, "active_features", &hardware->features);
    put_blanks(json, "gpu_spec");
    put_text(json, "gres", slurm_gres_text(document->engine->site, hardware));
    json_text(json, "gres_drained", "N/A");
    put_text(json, "gres_used", slurm_gres_used_text(document->engine->site, hardware, document->load));
}

static void put_condition(struct json *json, const struct node_document *document, const struct utsname *host)
{
    const struct node *node = document->node;

    put_blanks(json, "instance_id instance_type");
    slurm_json_optional(json, "last_busy",
                        document->load->jobs ? document->engine->now : document->engine->cluster.created);
    put_blanks(json, "mcs_label");
    json_number(json, "specialized_memory", node->hardware->kept.memory);
    json_text(json, "name", node->name);
    put_words(json, "next_state_after_reboot", "INVALID");
    json_text(json, "address", document->contact.address);
    json_text(json, "hostname", document->contact.host_name);
    put_state(json, document->status);
    json_text(json, "operating_system", text_format("%s %s %s", host->sysname, host->release, host->version));
    put_text(json, "owner", document->status->owner);
    json_texts(json, "partitions", &document->partitions);
    json_number(json, "port", document->contact.port);
    json_number(json, "real_memory", node->hardware->memory);
    put_zeros(json, "res_cores_per_gpu");
    put_text(json, "comment", node->comment);
    put_text(json, "reason", node->reason);
    slurm_json_optional(json, "reason_changed_at", node->reason ? node->reason_time : 0);
    put_text(json, "reason_set_by_user", node->reason ? node->reason_user : NULL);
    put_set_zeros(json, "resume_after");
    put_text(json, "reservation", document->status->reservation);
}

static void put_use(struct json *json, const struct node_document *document)
{
    const struct hardware *hardware = document->node->hardware;
    const struct node_load *load = document->load;
    struct tres used = slurm_node_use(hardware, load);

    json_number(json, "alloc_memory", load->memory);
    json_number(json, "alloc_cpus", load->cpus);
    json_number(json, "alloc_idle_cpus", larger_of(0, hardware->cpus - load->cpus));
    json_text(json, "tres_used", slurm_tres_text(document->engine->site, &used, NULL));
    put_whole_real(json, "tres_weighted", load->cpus);
    slurm_json_optional(json, "slurmd_start_time", document->engine->cluster.created);
    json_number(json, "sockets", hardware->sockets);
    json_number(json, "threads", hardware->threads_per_core);
    json_number(json, "temporary_disk", hardware->tmp_disk);
    json_number(json, "weight", hardware->weight);
    json_text(json, "tres", slurm_tres_text(document->engine->site, &document->offered, NULL));
    json_text(json, "version", slurm_release(document->engine->site)->version);
}

void slurm_json_print_nodes(struct document *document, const struct numbers *nodes)
{
    struct engine *engine = document->session->engine;
    const struct node_status *statuses = slurm_node_statuses(engine);
    struct json *json = document_open(document, "nodes");
    struct contact_book contacts = {engine->site};
    struct utsname host;

    uname(&host);
    list_each(index, nodes) {
        struct node_document subject = {engine, &engine->site->nodes.items[*index],
                                        &engine_occupancy(engine)->nodes[*index], &statuses[*index]};
        subject.contact = node_contact(&contacts, subject.node);
        subject.offered = slurm_node_offer(engine->site, *index, &subject.partitions);
        json_open_object(json, NULL);
        put_hardware(json, &subject, &host);
        put_condition(json, &subject, &host);
        put_use(json, &subject);
        json_close_object(json);
        document_flush(document);
    }
    document_finish(document, "last_update");
}

/* ---- sinfo's groups ---- */

static void put_tally(struct json *json, struct node_tally tally)
{
    json_number(json, "allocated", tally.allocated);
    json_number(json, "idle", tally.idle);
    json_number(json, "other", tally.other);
    json_number(json, "total", tally.total);
}

/* Of the hardware member that sinfo's field with that letter shows. */
static void put_extremes(struct json *json, const struct node_group *group, char letter)
{
    const struct field *field = field_by_letter(sinfo_fields, letter);
    int64_t most = 0;

    list_each(node, &group->nodes)
        most = larger_of(most, field->number(field, &(struct node_group){group->view,
                                                                         group->partition,
                                                                         {.items = node, .count = 1}}));
    json_number(json, "minimum", field->number(field, group));
    json_number(json, "maximum", most);
}

static void put_group_hardware(struct json *json, const struct node_group *group, const struct node *first,
                               const struct node_load *load)
{
    static const struct setting plain[] = {{"sockets", "X"}, {"cores", "Y"}, {"threads", "Z"}, {"disk", "d"}};

    json_open_object(json, "cpus");
    put_tally(json, sinfo_count_cpus(group));
    put_extremes(json, group, 'c');
    put_zeros(json, "load/minimum load/maximum");
    slurm_json_optional(json, "per_node/max", group->partition->max_cpus_per_node);
    json_close_object(json);
    for (size_t i = 0; i < COUNT_OF(plain); i++) {
        json_open_object(json, plain[i].name);
        put_extremes(json, group, *plain[i].value);
        json_close_object(json);
    }
    json_open_object(json, "memory");
    put_extremes(json, group, 'm');
    slurm_json_optional(json, "free/minimum", first->hardware->memory - load->memory);
    slurm_json_optional(json, "free/maximum", first->hardware->memory - load->memory);
    json_number(json, "allocated", load->memory);
    json_close_object(json);
    json_open_object(json, "weight");
    put_extremes(json, group, 'w');
    json_close_object(json);
}

static void put_group_traits(struct json *json, const struct site *site, const struct node *first,
                             const struct node_load *load)
{
    json_text(json, "features/total", strings_join(&first->hardware->features, ","));
    json_text(json, "features/active", strings_join(&first->hardware->features, ","));
    put_text(json, "gres/total", slurm_gres_text(site, first->hardware));
    put_text(json, "gres/used", slurm_gres_used_text(site, first->hardware, load));
    put_blanks(json, "cluster");
    put_text(json, "comment", first->comment);
    put_blanks(json, "extra");
    put_text(json, "reason/description", first->reason);
    json_number(json, "reason/time", first->reason ? first->reason_time : 0);
    put_text(json, "reason/user", first->reason ? first->reason_user : NULL);
}

static void put_group(struct json *json, const struct node_group *group)
{
    static const struct hardware no_hardware;
    const struct cluster_view *view = group->view;
    const int64_t *index = group->nodes.count ? group->nodes.items : NULL;
    const struct node *first =
        index ? &view->site->nodes.items[*index] : &(struct node){.hardware = &no_hardware};
    const struct node_load *load = index ? &view->occupancy->nodes[*index] : &(struct node_load){0};
    struct strings names = sinfo_node_names(group);

    json_number(json, "port", node_contact(view->contacts, first).port);
    json_open_object(json, "node");
    put_state(json, index ? &view->statuses[*index] : NULL);
    json_close_object(json);
    json_open_object(json, "nodes");
    put_tally(json, sinfo_count_nodes(group));
    put_words(json, "hostnames", "");
    put_words(json, "addresses", "");
    json_texts(json, "nodes", &names);
    json_close_object(json);
    put_group_hardware(json, group, first, load);
    put_group_traits(json, view->site, first, load);
    put_text(json, "reservation", index ? view->statuses[*index].reservation : NULL);
    put_blanks(json, "resource_spec/cpus");
    put_zeros(json, "resource_spec/memory");
    put_partition(json, "partition", view->site, group->partition);
}

void slurm_json_print_node_groups(struct document *document, const struct rows *rows)
{
    struct json *json = document_open(document, "sinfo");

    list_each(row, rows) {
        json_open_object(json, NULL);
        put_group(json, *row);
        json_close_object(json);
    }
    document_finish(document, "");
}
