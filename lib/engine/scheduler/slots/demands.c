#include "engine/scheduler/slots/demands.h"

#include <math.h>
#include <string.h>

#include "site/resources.h"

static void add_demand(struct demands *demands, const struct resource *resource, const char *text,
                       bool is_default)
{
    struct slot_demand demand = {resource, text, .is_default = is_default};

    if (!resource_parse(resource->type, text, &demand.number))
        demand.number = NAN; /* which nothing satisfies */
    if (!is_default || demand.number > 0)
        list_add(demands, demand);
}

struct demands demands_read(const struct site *site, const struct settings *resources)
{
    struct demands demands = {0};

    list_each(asked, resources) {
        const struct resource *resource = site_resource(site, asked->name);
        if (!resource)
            continue;
        add_demand(&demands, resource, text_or(asked->value, "true"), false);
        demands.items[demands.count - 1].is_always_met = site_offers_any(site, resource);
    }
    return demands;
}

struct demands demands_of(const struct site *site, const struct request *request)
{
    struct demands asked = demands_read(site, &request->resources), demands = {0};

    add_demand(&demands, site_resource(site, RESOURCE_SLOTS), "1", true);
    list_each(demand, &asked)
        if (!demands_find(&demands, demand->resource->name))
            list_add(&demands, *demand);
    list_each(resource, &site->resources)
        if (resource->consumable != CONSUMABLE_NO && resource->default_value &&
            !demands_find(&demands, resource->name))
            add_demand(&demands, resource, resource->default_value, true);
    return demands;
}

const struct slot_demand *demands_find(const struct demands *demands, const char *name)
{
    list_each(demand, demands)
        if (text_equal(demand->resource->name, name))
            return demand;
    return NULL;
}

struct amounts demands_consumed(const struct demands *demands, int64_t slots, bool is_first_share)
{
    struct amounts consumed = {0};

    list_each(demand, demands) {
        const struct resource *resource = demand->resource;
        int64_t times = resource->consumable == CONSUMABLE_PER_JOB ? is_first_share : slots;
        int64_t count = product_of(resource_whole(demand->number), times);
        /* An amount that nothing bounds must still be safe to add up over all jobs. */
        if (resource->consumable != CONSUMABLE_NO && count && !text_equal(resource->name, RESOURCE_SLOTS))
            amounts_add(&consumed, text_copy(resource->name), smaller_of(count, INT64_C(1) << 50));
    }
    return consumed;
}

int64_t demand_slots(const struct slot_demand *demand, const struct offer *offer)
{
    const struct resource *resource = demand->resource;

    if (offer->text)
        return resource_satisfies(resource, demand->text, offer->text) ? UNLIMITED : 0;
    if (!resource_number_satisfies(resource, demand->number, offer->number))
        return 0;
    if (offer->source != SOURCE_CONSUMABLE || resource->consumable != CONSUMABLE_PER_SLOT ||
        demand->number <= 0)
        return UNLIMITED;
    return resource_whole(floor(offer->number / ceil(demand->number)));
}

static int compare_demands(const void *left, const void *right)
{
    const struct slot_demand *one = left, *other = right;
    return strcmp(one->resource->name, other->resource->name);
}

void demands_sort(struct demands *demands)
{
    size_t asked = 0;
    while (asked + 1 < demands->count && !demands->items[asked + 1].is_default)
        asked++;
    list_sort_items(demands->items + 1, asked, sizeof *demands->items, compare_demands);
}

int64_t demands_slots_at(const struct demands *demands, const struct slot_load *load, enum offer_level level,
                         struct instance place, struct offer *lacking)
{
    int64_t slots = UNLIMITED;

    list_each(demand, demands) {
        struct offer offer;
        if (demand->is_always_met || !offer_at(load, level, place, demand->resource, &offer) ||
            (demand->is_default && offer.source != SOURCE_CONSUMABLE))
            continue;
        slots = smaller_of(slots, demand_slots(demand, &offer));
        if (!slots) {
            *lacking = offer;
            break;
        }
    }
    return slots;
}

const struct slot_demand *demands_unknown(const struct demands *demands, const struct slot_load *load,
                                          enum offer_level deepest, struct instance place)
{
    struct offer offer;

    list_each(demand, demands) {
        if (!demand->is_default && !demand->is_always_met &&
            !offer_down_to(load, deepest, place, demand->resource, &offer))
            return demand;
    }
    return NULL;
}

bool demands_met(const struct demands *demands, const struct slot_load *load, enum offer_level deepest,
                 struct instance place)
{
    struct offer lacking;

    for (enum offer_level level = LEVEL_CLUSTER; level <= deepest; level++)
        if (!demands_slots_at(demands, load, level, place, &lacking))
            return false;
    return !demands_unknown(demands, load, deepest, place);
}
