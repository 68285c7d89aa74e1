/* `mocksched check --site FILE` with no script: the site itself. */
#include <stdlib.h>
#include <unistd.h>

#include "base/fail.h"
#include "report/check/check.h"
#include "report/site_notice.h"
#include "site/file.h"
#include "site/review.h"

int check_site(const struct check_options *options)
{
    struct findings findings = {0};
    const struct site *site = site_read_past_mistakes(options->site, &options->settings, &findings);
    struct findings further = site ? site_review(site) : (struct findings){0};
    enum finding_kind worst = FINDING_ASSUMPTION;

    if (!site && !builtin_site_text(options->site) && access(options->site, R_OK) != 0)
        die_usage("%s", findings.items[0].message);
    list_each(finding, &further)
        list_add(&findings, *finding);
    const char *problem = site ? site_script_problem(site) : NULL;
    if (problem)
        list_add(&findings, (struct finding){FINDING_MISTAKE, {options->site}, .message = problem});
    findings_sort(&findings);
    list_each(finding, &findings)
        worst = finding->kind > worst ? finding->kind : worst;
    (options->json ? check_print_site_json : check_print_site)(options->site, &findings);
    return worst >= (options->strict ? FINDING_NO_EFFECT : FINDING_MISTAKE) ? EXIT_FAILURE : EXIT_SUCCESS;
}
