/* The checks on -l. */
#include <math.h>
#include <string.h>

#include "sge/names.h"
#include "sge/submit/submission.h"
#include "site/resources.h"

/* Patterns joined by | and &, negated by ! and grouped by brackets. */
static bool check_expression(struct sge_inspection *inspection, const char *text)
{
    bool wants_operand = true, valid = true;
    size_t depth = 0, at = 0;
    while (valid && text[at]) {
        char symbol = text[at];
        at += larger_of((int64_t)strcspn(text + at, "|&!()"), 1);
        bool joins = symbol == '|' || symbol == '&';
        valid = (joins || symbol == ')') != wants_operand && (symbol != ')' || depth-- > 0);
        depth += symbol == '(';
        wants_operand = joins || symbol == '!' || symbol == '(';
    }
    return (valid && !wants_operand && depth == 0) ||
           REFUSE(inspection, "Parse error on position %zu of the expression \"%s\".", at, text);
}

static bool check_request(struct sge_inspection *inspection, const struct resource *resource,
                          const char *value)
{
    bool consumable = resource->consumable != CONSUMABLE_NO;
    double number;
    if (resource->requestable == REQUESTABLE_NO)
        return REFUSE(inspection, "resource \"%s\" configured as non requestable", resource->name);
    if (!*value)
        return REFUSE(inspection, "denied: missing value for resource \"%s\"", resource->name);
    if (!resource_is_numeric(resource->type))
        return resource->type != RESOURCE_HOST || strpbrk(value, "*?[]|&!()") ||
               sge_check_host(inspection, value);
    if (!resource_parse(resource->type, value, &number))
        return REFUSE(inspection, "%s", sge_wrong_kind_of_value(resource));
    if (consumable && isinf(number))
        return REFUSE(inspection, "attribute \"%s\" is not a value that can be set to infinity",
                      resource->name);
    if (consumable && number < 0)
        return REFUSE(inspection, "attribute \"%s\" is consumable but has a negative value", resource->name);
    return true;
}

static bool resolve(struct sge_inspection *inspection, struct settings *requests)
{
    struct settings resolved = {0};
    list_each(request, requests) {
        const struct resource *resource = site_resource(inspection->engine->site, request->name);
        if (!resource)
            return REFUSE(inspection, "unknown resource \"%s\"", request->name);
        if (!check_request(inspection, resource, request->value))
            return false;
        sge_settings_drop(&resolved, resource->name);
        list_add(&resolved, (struct setting){resource->name, request->value});
    }
    list_each(request, &resolved) {
        enum resource_type type = site_resource(inspection->engine->site, request->name)->type;
        if (!resource_is_numeric(type) && !check_expression(inspection, request->value))
            return false;
    }
    *requests = resolved;
    return true;
}

/* Other Grid Engines take -l slots=N for N slots on one host. */
static void turn_slots_into_parallel_env(const struct site *site, struct sge_draft *draft)
{
    int64_t slots = resource_amount(RESOURCE_INT, settings_get(&draft->request.resources, RESOURCE_SLOTS));
    if (slots == 0)
        return;
    list_each(known, &site->parallel_envs) {
        if (slots > 1 && !draft->request.parallel_env && known->rule == ALLOCATE_ONE_HOST) {
            draft->request.parallel_env = known->name;
            draft->details.slot_ranges = ranges_span(slots, slots, 1);
        }
    }
    if (slots == 1 || draft->request.parallel_env)
        sge_settings_drop(&draft->request.resources, RESOURCE_SLOTS);
}

bool sge_check_resources(struct sge_inspection *inspection)
{
    const struct site *site = inspection->engine->site;
    struct request *request = &inspection->draft->request;
    if (!resolve(inspection, &request->resources))
        return false;
    if (site->lenient)
        turn_slots_into_parallel_env(site, inspection->draft);
    bool asks_slots = settings_get(&request->resources, RESOURCE_SLOTS);
    if (!asks_slots && !resolve(inspection, &request->preferred_resources))
        return false;
    if (asks_slots || settings_get(&request->preferred_resources, RESOURCE_SLOTS))
        return REFUSE(inspection,
                      "\"job\" denied: use parallel environments instead of requesting slots explicitly");
    list_each(wish, &request->preferred_resources) {
        if (site_resource(site, wish->name)->consumable != CONSUMABLE_NO)
            return REFUSE(inspection, "denied: soft requests on consumables like \"%s\" are not supported",
                          wish->name);
    }
    return true;
}
