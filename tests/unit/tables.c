/* Tables that must be extended together. A forgotten row or member compiles, so it is named here. */
#include "cluster/command.h"
#include "report/hooks.h"
#include "site/account_rows.h"
#include "site/dialects.h"
#include "site/file.h"
#include "slurm/text/names.h"
#include "unit.h"

#define NEEDS(member) CHECK(dialect->member, "the dialect %s lacks it", dialect->name)

static void check_dialect(const struct dialect *dialect)
{
    NEEDS(title);
    NEEDS(default_site);
    NEEDS(any_site);
    NEEDS(submit_commands);
    NEEDS(job_variables);
    NEEDS(outages);
    NEEDS(outages->describe);
    NEEDS(outages->is_queue_query);
    NEEDS(reports);
    NEEDS(reports->marker);
    NEEDS(reports->check);
    NEEDS(reports->count_options);
    NEEDS(hide_variables);
    NEEDS(mask_values);
    NEEDS(prepare_launch);
    NEEDS(describe_launch_error);
    NEEDS(plan_stop);
    NEEDS(judge);
    NEEDS(compose_mail);
    NEEDS(name_files);
    NEEDS(job_label);
    NEEDS(state_name);
    NEEDS(reason_name);
    NEEDS(parse_job_label);

    const char *error = NULL;
    const struct site *site = site_read(dialect->default_site, NULL, &error);
    CHECK(site, "%s", error);
    CHECK_TEXT(site->dialect, dialect->name);
}

static void check_limit_names(const struct key_row *keys, enum limit_owner owner, const char *fallback)
{
    for (const struct key_row *key = keys; key->name; key++) {
        struct limit_hit hit = {.owner = owner, .limit = {.scope = key->scope, .measure = key->measure}};
        /* A limit on accrual holds no job back, so it is never a reason. */
        CHECK(key->type != &key_limit || key->measure == MEASURE_ACCRUING_JOBS ||
                  !text_equal(slurm_limit_name(&hit), fallback),
              "%s has no row in slurm/text/limit_names.c", key->name);
    }
}

int main(void)
{
    check_limit_names(qos_line.keys, OWNER_QOS, "QOSResourceLimit");
    check_limit_names(association_line.keys, OWNER_ASSOCIATION, "AssociationResourceLimit");
    for (const char *const *name = site_dialect_names(); *name; name++) {
        CHECK(dialect_named(*name), "lib/make/list-dialects does not find the row of %s", *name);
        check_dialect(dialect_named(*name));
    }
    return 0;
}
