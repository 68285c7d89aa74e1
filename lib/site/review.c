#include "site/review.h"

#include <string.h>

#include "base/list_search.h"

enum { MAX_FINDINGS = 1000 };

void review_add(struct findings *findings, enum finding_kind kind, struct place place, const char *subject,
                const char *format, ...)
{
    va_list args;

    if (findings->count >= MAX_FINDINGS)
        return;
    va_start(args, format);
    list_add(findings, (struct finding){kind, place, subject, text_vformat(format, args)});
    va_end(args);
}

static void add_assumptions(const struct site *site, struct findings *findings)
{
    const struct site_source *source = site->source;
    struct place file = {source->file};

    if (source->supplied_nodes.count)
        review_add(findings, FINDING_ASSUMPTION, source_place(source, "MaxNodeCount"),
                   text_format("it has no NodeName line, so the nodes %s are supplied",
                               list_join(node, &site->nodes, ",", node->name)),
                   "no node is defined, since they would register themselves, so these are supplied: %s; for "
                   "others, add NodeName lines",
                   strings_join(&source->supplied_nodes, ", and "));
    if (source->implies_no_accounting)
        review_add(findings, FINDING_ASSUMPTION, file, "it has no AccountingStorageType, so sacct fails",
                   "accounting is off, as it would be on Slurm, so sacct and sacctmgr fail; to have it, set "
                   "AccountingStorageType=accounting_storage/slurmdbd");
    if (source->implies_no_gathering && site->keeps_accounts)
        review_add(findings, FINDING_ASSUMPTION, file,
                   "it has no JobAcctGatherType, so sacct shows no MaxRSS",
                   "no CPU time or memory is measured, as it would not be on Slurm; to have them, set "
                   "JobAcctGatherType=jobacct_gather/linux");
    if (source->implies_enforcement)
        review_add(
            findings, FINDING_ASSUMPTION, file, NULL,
            "its limits are enforced%s, as by AccountingStorageEnforce=%s; to lift them, set that to none",
            site->takes_any_user ? " for any user" : " and only its users may submit",
            settings_get(&site->settings, "AccountingStorageEnforce"));
}

static int compare_findings(const void *first, const void *second)
{
    const struct finding *one = first, *other = second;
    int order = order_of(one->place.line == 0, other->place.line == 0);

    order = order ? order : strcmp(text_or(one->place.file, ""), text_or(other->place.file, ""));
    order = order ? order : order_of(one->place.line, other->place.line);
    return order ? order : strcmp(one->message, other->message);
}

void findings_sort(struct findings *findings)
{
    list_sort(findings, compare_findings);
}

struct findings site_review(const struct site *site)
{
    const struct site_source *source = site->source;
    struct findings findings = {0};

    list_each(line, source) {
        if (line->is_builtin || (!line->kind && source_setting(source, line->words.items[0].name) != line))
            continue;
        review_unapplied(site, line, &findings);
        review_line(site, line, &findings);
    }
    list_each(finding, &source->gres_findings)
        list_add(&findings, *finding);
    review_neighbours(site, &findings);
    review_whole(site, &findings);
    add_assumptions(site, &findings);
    findings_sort(&findings);
    return findings;
}
