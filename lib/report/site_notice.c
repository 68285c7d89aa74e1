#include "report/site_notice.h"

#include "base/fail.h"
#include "cluster/command.h"
#include "report/hooks.h"
#include "report/table.h"
#include "site/review.h"

enum { MOST_SUBJECTS = 8 };

const char *site_script_problem(const struct site *site)
{
    const struct report_hooks *hooks = dialect_named(site->dialect)->reports;
    return hooks->site_problem ? hooks->site_problem(site) : NULL;
}

void site_require_scripts(const struct site *site)
{
    const char *problem = site_script_problem(site);

    if (problem)
        die_usage("%s", problem);
}

static const char *subjects_of(const struct findings *findings, enum finding_kind kind, const char *separator)
{
    struct strings subjects = {0};

    list_each(finding, findings)
        if (finding->kind == kind && finding->subject)
            strings_add_once(&subjects, finding->subject);
    size_t count = subjects.count;
    if (count <= MOST_SUBJECTS)
        return strings_join(&subjects, separator);
    subjects.count = MOST_SUBJECTS - 1;
    return text_format("%s and %zu more", strings_join(&subjects, separator), count - subjects.count);
}

void site_notice_print(FILE *out, const struct site *site)
{
    static const struct {
        enum finding_kind kind;
        const char *lead, *separator;
    } parts[] = {
        {FINDING_MISTAKE, "mistakes: ", "; "},
        {FINDING_NO_EFFECT, "no effect here: ", ", "},
        {FINDING_ASSUMPTION, "", "; "},
    };
    struct findings findings = site_review(site);
    struct buf lines = {0};

    for (size_t index = 0; index < COUNT_OF(parts); index++) {
        const char *subjects = subjects_of(&findings, parts[index].kind, parts[index].separator);
        if (*subjects)
            buf_format(&lines, "  %s%s\n", parts[index].lead, printable(subjects));
    }
    if (lines.length)
        fprintf(out, "mocksched: about the site (`mocksched check --site %s` says more):\n%s",
                printable(site->source->file), buf_text(&lines));
}
