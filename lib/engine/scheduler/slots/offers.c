#include "engine/scheduler/slots/offers.h"

#include <math.h>

#include "base/pool.h"
#include "site/resources.h"

enum { MEGABYTE = 1 << 20 };

enum reading {
    READ_ZERO,
    READ_LOAD,
    READ_LOAD_PER_CPU,
    READ_BUSY_PERCENT,
    READ_MEMORY,
    READ_CPUS,
    READ_SOCKETS,
    READ_CORES,
    READ_ARCH,
    READ_TOPOLOGY
};

/* Jobs reserve memory but are not taken to use any, so all of it stays free. */
static const struct report {
    const char *name;
    enum reading reading;
    bool is_steady;
} reports[] = {
    {"load_avg", READ_LOAD},
    {"load_short", READ_LOAD},
    {"load_medium", READ_LOAD},
    {"load_long", READ_LOAD},
    {"arch", READ_ARCH, true},
    {"num_proc", READ_CPUS, true},
    {"mem_free", READ_MEMORY},
    {"swap_free", READ_ZERO},
    {"virtual_free", READ_MEMORY},
    {"mem_total", READ_MEMORY, true},
    {"swap_total", READ_ZERO, true},
    {"virtual_total", READ_MEMORY, true},
    {"mem_used", READ_ZERO},
    {"swap_used", READ_ZERO},
    {"virtual_used", READ_ZERO},
    {"cpu", READ_BUSY_PERCENT},
    {"m_topology", READ_TOPOLOGY, true},
    {"m_topology_inuse", READ_TOPOLOGY},
    {"m_socket", READ_SOCKETS, true},
    {"m_core", READ_CORES, true},
    {"m_thread", READ_CPUS, true},
    {"np_load_avg", READ_LOAD_PER_CPU},
    {"np_load_short", READ_LOAD_PER_CPU},
    {"np_load_medium", READ_LOAD_PER_CPU},
    {"np_load_long", READ_LOAD_PER_CPU},
};

static struct slot_use *use_at(const struct slot_load *load, enum offer_level level, struct instance place)
{
    const struct site *site = load->site;
    size_t host = (size_t)(place.host - site->nodes.items);

    if (level == LEVEL_HOST)
        return &load->hosts[host];
    return &load->instances[(size_t)(place.queue - site->partitions.items) * site->nodes.count + host];
}

/* The load outlives the jobs whose names it counts by. */
static void add_amount(struct slot_load *load, struct amounts *amounts, const char *name, int64_t count)
{
    struct pool *earlier = pool_use(load->pool);
    size_t known = amounts->count;
    amounts_add(amounts, name, count);
    if (amounts->count > known)
        amounts->items[known].name = text_copy(name);
    pool_use(earlier);
}

static void add_use(struct slot_load *load, struct slot_use *use, const struct share *share, int sign)
{
    use->slots += sign * share->cpus;
    list_each(amount, &share->other)
        add_amount(load, &use->consumed, amount->name, sign * amount->count);
}

void slot_load_add(struct slot_load *load, const struct share *share, int sign)
{
    struct instance place = {share->queue ? site_partition(load->site, share->queue) : NULL,
                             &load->site->nodes.items[share->node]};

    add_use(load, &load->cluster, share, sign);
    add_use(load, use_at(load, LEVEL_HOST, place), share, sign);
    if (place.queue)
        add_use(load, use_at(load, LEVEL_QUEUE, place), share, sign);
}

void slot_load_count(struct slot_load *load, const struct job *job, int sign)
{
    const struct allocation *allocation = &job->allocation;
    list_each(share, &allocation->shares)
        slot_load_add(load, share, sign);
    if (allocation->parallel_env)
        add_amount(load, &load->parallel_envs, allocation->parallel_env, sign * allocation->tres.cpus);
}

struct slot_load *slot_load_create(const struct site *site, const struct jobs *running)
{
    struct slot_load *load = pool_new(struct slot_load);

    load->site = site;
    load->pool = pool_current();
    load->hosts = pool_array(site->nodes.count, sizeof *load->hosts);
    load->instances = pool_array(site->nodes.count * site->partitions.count, sizeof *load->instances);
    list_each(job, running)
        slot_load_count(load, *job, 1);
    return load;
}

int64_t slot_load_used(const struct slot_load *load, struct instance instance)
{
    return use_at(load, LEVEL_QUEUE, instance)->slots;
}

double slot_load_average(const struct slot_load *load, const struct node *host)
{
    return (double)use_at(load, LEVEL_HOST, (struct instance){.host = host})->slots;
}

static const char *topology(const struct hardware *hardware)
{
    struct buf text = {0};

    for (int64_t socket = 0; socket < hardware->sockets; socket++) {
        buf_add_char(&text, 'S');
        for (int64_t core = 0; core < hardware->cores_per_socket; core++) {
            buf_add_char(&text, 'C');
            buf_repeat(&text, 'T', hardware->threads_per_core > 1 ? (size_t)hardware->threads_per_core : 0);
        }
    }
    return buf_text(&text);
}

static void take_reading(const struct slot_load *load, const struct node *host, enum reading reading,
                         struct offer *offer)
{
    const struct hardware *hardware = host->hardware;
    double busy = slot_load_average(load, host), cpus = (double)hardware->cpus;
    const double numbers[READ_TOPOLOGY + 1] = {
        [READ_LOAD] = busy,
        [READ_LOAD_PER_CPU] = busy / cpus,
        [READ_BUSY_PERCENT] = 100 * fmin(busy / cpus, 1),
        [READ_MEMORY] = (double)hardware->memory * MEGABYTE,
        [READ_CPUS] = cpus,
        [READ_SOCKETS] = (double)hardware->sockets,
        [READ_CORES] = (double)(hardware->sockets * hardware->cores_per_socket),
    };

    offer->source = SOURCE_LOAD;
    offer->number = numbers[reading];
    if (reading == READ_ARCH)
        offer->text = HOST_ARCHITECTURE;
    if (reading == READ_TOPOLOGY)
        offer->text = topology(hardware);
}

static bool host_reports(const struct slot_load *load, const struct node *host, struct offer *offer)
{
    for (const struct report *report = reports; report < reports + COUNT_OF(reports); report++)
        if (text_equal(report->name, offer->resource->name)) {
            take_reading(load, host, report->reading, offer);
            return report->is_steady || !(load->hides_changing_load || host->down);
        }
    return false;
}

/* The value that a queue instance has by being what it is, as text; NULL if there is none. */
static const char *queue_attribute(struct instance place, const char *name)
{
    const struct partition *queue = instance_values(place);

    if (text_equal(name, RESOURCE_HARD_TIME))
        return resource_print(RESOURCE_INT, (double)queue->max_time);
    if (text_equal(name, RESOURCE_SOFT_TIME))
        return resource_print(RESOURCE_INT, (double)queue->soft_time);
    for (const char *const *bound = queue_bound_names; *bound; bound++)
        if (text_equal(name, *bound))
            return text_or(settings_get(&queue->bounds, name), "infinity");
    if (text_equal(name, RESOURCE_QUEUE_NAME))
        return queue->name;
    if (text_equal(name, RESOURCE_HOST_NAME))
        return place.host->name;
    if (text_equal(name, "seq_no"))
        return resource_print(RESOURCE_INT, (double)queue->sequence);
    if (text_equal(name, "tmpdir"))
        return text_or(settings_get(&queue->other, name), "/tmp");
    if (text_equal(name, "rerun"))
        return text_or(settings_get(&queue->other, name), "false");
    if (text_equal(name, "calendar"))
        return "NONE";
    return text_equal(name, "min_cpu_interval") ? "300" : NULL;
}

static bool read_value(const char *text, struct offer *offer)
{
    offer->text = resource_is_numeric(offer->resource->type) ? NULL : text;
    return text && resource_parse(offer->resource->type, text, &offer->number);
}

const struct settings *offers_configured(const struct site *site, enum offer_level level,
                                         struct instance place)
{
    if (level == LEVEL_CLUSTER)
        return &site->global_resources;
    return level == LEVEL_HOST ? &place.host->hardware->resources : &instance_values(place)->resources;
}

static bool configured_offer(const struct slot_load *load, struct instance place, struct offer *offer)
{
    const struct resource *resource = offer->resource;
    bool is_slots = text_equal(resource->name, RESOURCE_SLOTS);

    if (is_slots && offer->level == LEVEL_QUEUE)
        offer->number = (double)instance_slots(place);
    else if (!read_value(settings_get(offers_configured(load->site, offer->level, place), resource->name),
                         offer))
        return false;
    if (resource->consumable != CONSUMABLE_NO) {
        const struct slot_use *use =
            offer->level == LEVEL_CLUSTER ? &load->cluster : use_at(load, offer->level, place);
        offer->source = SOURCE_CONSUMABLE;
        offer->number -= (double)(is_slots ? use->slots : amounts_get(&use->consumed, resource->name));
    }
    return true;
}

static bool is_tighter(const struct offer *one, const struct offer *other)
{
    return one->resource->relation[0] == '<' && one->number < other->number;
}

bool offer_at(const struct slot_load *load, enum offer_level level, struct instance place,
              const struct resource *resource, struct offer *offer)
{
    struct offer inherent = {resource, level};
    bool is_inherent =
        (level == LEVEL_HOST && host_reports(load, place.host, &inherent)) ||
        (level == LEVEL_QUEUE && read_value(queue_attribute(place, resource->name), &inherent));

    *offer = (struct offer){resource, level};
    bool is_configured = configured_offer(load, place, offer);
    if (is_inherent && (!is_configured || is_tighter(&inherent, offer)))
        *offer = inherent;
    return is_configured || is_inherent;
}

bool offer_down_to(const struct slot_load *load, enum offer_level deepest, struct instance place,
                   const struct resource *resource, struct offer *offer)
{
    bool found = false;

    for (enum offer_level level = LEVEL_CLUSTER; level <= deepest; level++) {
        struct offer here;
        if (offer_at(load, level, place, resource, &here) && !(found && is_tighter(offer, &here))) {
            *offer = here;
            found = true;
        }
    }
    return found;
}

static void add_configured(struct strings *names, const struct settings *configured)
{
    list_each(setting, configured)
        strings_add_once(names, setting->name);
}

struct offers offers_down_to(const struct slot_load *load, enum offer_level deepest, struct instance place)
{
    struct strings names = {0};
    struct offers offers = {0};

    add_configured(&names, &load->site->global_resources);
    if (deepest >= LEVEL_HOST) {
        for (size_t i = 0; i < COUNT_OF(reports); i++)
            strings_add_once(&names, reports[i].name);
        add_configured(&names, &place.host->hardware->resources);
    }
    if (deepest == LEVEL_QUEUE) {
        struct strings attributes =
            strings_split("qname hostname slots tmpdir seq_no rerun calendar s_rt h_rt", " ");
        list_each(name, &attributes)
            strings_add_once(&names, *name);
        for (const char *const *bound = queue_bound_names; *bound; bound++)
            strings_add_once(&names, *bound);
        strings_add_once(&names, "min_cpu_interval");
        add_configured(&names, &instance_values(place)->resources);
    }
    list_each(name, &names) {
        const struct resource *resource = site_resource(load->site, *name);
        struct offer offer;
        if (resource && offer_down_to(load, deepest, place, resource, &offer))
            list_add(&offers, offer);
    }
    return offers;
}

struct offers offers_reported(const struct slot_load *load, const struct node *host)
{
    struct offers offers = {0};

    for (size_t i = 0; i < COUNT_OF(reports); i++) {
        struct offer offer = {site_resource(load->site, reports[i].name), LEVEL_HOST};
        if (host_reports(load, host, &offer))
            list_add(&offers, offer);
    }
    return offers;
}
