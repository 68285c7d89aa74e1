#include "sge/qquota/quotas.h"

#include "sge/cli/words.h"
#include "sge/qstat/queues.h"
#include "sge/qstat/xml.h"
#include "site/resources.h"

enum { SCOPE_COUNT = 5 };

/* One of a rule's filters, as it stands for one counter. */
struct scope {
    const char *label;
    struct quota_filter filter;
    const char *name; /* which takes the filter's place where each name has a counter of its own */
    const struct strings *asked;
};

static bool scope_is_asked_for(const struct site *site, const struct scope *scope)
{
    list_each(asked, scope->asked) {
        if (text_equal(scope->label, "hosts") ? quota_filter_takes_host(site, &scope->filter, *asked)
                                              : quota_filter_takes(&scope->filter, *asked))
            return true;
        if (list_any(name, &scope->filter.patterns, **name != '!' && resource_pattern_matches(*asked, *name)))
            return true;
    }
    return !scope->asked->count;
}

struct quota_line {
    const char *label, *resource, *bound;
    const char *used; /* NULL for a resource that is not consumed */
};

static void print_text(FILE *out, const struct quota_line *line, const struct scope *scopes)
{
    struct buf filters = {0};

    for (const struct scope *scope = scopes; scope < scopes + SCOPE_COUNT; scope++)
        if (scope->filter.patterns.count) {
            buf_separate(&filters, " ");
            buf_format(&filters, "%s %s", scope->label, strings_join(&scope->filter.patterns, ","));
        }
    const char *figures = line->used ? text_format("%s/%s", line->used, line->bound) : line->bound;
    fprintf(out, "%-18s %-20.20s %s\n", line->label, text_format("%s=%s", line->resource, figures),
            filters.length ? buf_text(&filters) : "-");
}

static void print_xml(FILE *out, const struct quota_line *line, const struct scope *scopes)
{
    fprintf(out, " <qquota_rule name='%s'>\n", xml_escape(line->label));
    for (const struct scope *scope = scopes; scope < scopes + SCOPE_COUNT; scope++)
        list_each(name, &scope->filter.patterns) {
            bool excludes = **name == '!';
            const char *tag = text_format("%s%s", excludes ? "x" : "", scope->label);
            fprintf(out, "   <%s>%s</%s>\n", tag, xml_escape(*name + excludes), tag);
        }
    fprintf(out, "   <limit resource='%s' limit='%s'%s/>\n </qquota_rule>\n", xml_escape(line->resource),
            line->bound, line->used ? text_format(" value='%s'", line->used) : "");
}

static const char *amount_text(const struct resource *resource, int64_t amount)
{
    return resource_print(resource->type == RESOURCE_MEMORY ? RESOURCE_MEMORY : RESOURCE_INT, (double)amount);
}

static void print_limit(FILE *out, const struct site *site, const struct quota_query *query,
                        const struct quota_counter *counter, const struct limit *limit, bool *has_header)
{
    const struct quota_rule *rule = counter->rule;
    const struct resource *resource = site_resource(site, limit->resource_name);
    struct scope scopes[SCOPE_COUNT] = {
        {"users", rule->users, counter->subject.user, &query->users},
        {"projects", rule->projects, counter->subject.project, &query->projects},
        {"pes", rule->parallel_envs, counter->subject.parallel_env, &query->parallel_envs},
        {"queues", rule->queues, counter->subject.queue, &query->queues},
        {"hosts", rule->hosts, counter->subject.host, &query->hosts},
    };
    bool is_consumed = resource->consumable != CONSUMABLE_NO;
    int64_t used = is_consumed ? quota_used(counter, limit) : 0;

    if ((is_consumed && !used) || !resource_is_named(site, &query->resources, resource))
        return;
    for (struct scope *scope = scopes; scope < scopes + SCOPE_COUNT; scope++) {
        if (scope->name)
            scope->filter = (struct quota_filter){.patterns = {&scope->name, 1}};
        if (!scope_is_asked_for(site, scope))
            return;
    }
    if (!*has_header) {
        fputs("resource quota rule limit                filter\n", out);
        sge_print_rule(out, '-', 80);
        *has_header = true;
    }
    struct quota_line line = {quota_rule_label(site, rule), resource->name,
                              amount_text(resource, limit->bound), used ? amount_text(resource, used) : NULL};
    (query->as_xml ? print_xml : print_text)(out, &line, scopes);
}

void quota_lines_print(FILE *out, struct engine *engine, const struct quota_query *query)
{
    const struct site *site = engine->site;
    const struct quotas *quotas = quotas_create(site, engine_allocated(engine));
    bool has_header = query->as_xml;

    if (query->as_xml)
        fprintf(out, "%s\n",
                SGE_XML_DECLARATION "\n<qquota_result "
                                    "xmlns=\"http://arc.liv.ac.uk/repos/darcs/sge/source/source/dist/util/"
                                    "resources/schemas/qquota/qquota.xsd\">");
    list_each(rule, &site->quota_rules)
        list_each(limit, &rule->limits) {
            /* A limit on what is not consumed holds with no job running, and is the same for all. */
            if (!rule->disabled && site_resource(site, limit->resource_name)->consumable == CONSUMABLE_NO) {
                print_limit(out, site, query, &(struct quota_counter){rule}, limit, &has_header);
                continue;
            }
            list_each(counter, &quotas->counters)
                if ((*counter)->rule == rule)
                    print_limit(out, site, query, *counter, limit, &has_header);
        }
    if (query->as_xml)
        fputs("</qquota_result>\n", out);
}
