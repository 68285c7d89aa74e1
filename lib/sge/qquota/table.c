/* Each user's quotas in a table, as some sites' own commands show them. */
#include "sge/qquota/quotas.h"

#include "cluster/session.h"
#include "engine/scheduler/slots/quotas.h"
#include "site/resources.h"
#include "site/slot_keys.h"

static void print_rule_for(FILE *out, const struct quotas *quotas, const struct quota_rule *rule,
                           const char *user)
{
    struct buf figures = {0};

    list_each(limit, &rule->limits) {
        enum resource_type type = site_resource(quotas->site, limit->resource_name)->type;
        int64_t used = 0;
        list_each(counter, &quotas->counters)
            if ((*counter)->rule == rule && text_equal((*counter)->subject.user, user))
                used += quota_used(*counter, limit);
        buf_separate(&figures, " ");
        buf_format(&figures, "%s=%s/%s", limit->resource_name, resource_print(type, (double)used),
                   resource_print(type, (double)limit->bound));
    }
    fprintf(out, "%-12s %-12s %s\n", user, text_or(quota_filter_text(&rule->queues), "*"),
            buf_text(&figures));
}

void quota_table_print(FILE *out, const struct session *session)
{
    const struct quotas *quotas = quotas_create(session->engine->site, engine_allocated(session->engine));
    struct strings users = {0};

    /* The caller, and whoever has jobs. */
    list_add(&users, session->user);
    list_each(tally, engine_tallies(session->engine))
        if ((*tally)->active_jobs)
            list_add(&users, (*tally)->user);
    strings_sort_unique(&users);
    fprintf(out, "%-12s %-12s %s\n", "user", "queue", "used/limit");
    list_each(user, &users)
        list_each(rule, &quotas->site->quota_rules)
            if (!rule->disabled && rule->users.each && quota_filter_takes(&rule->users, *user))
                print_rule_for(out, quotas, rule, *user);
}
