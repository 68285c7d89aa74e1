/* The cell's settings and the scheduler's, from qconf -sconf and -ssconf. */
#include <stdlib.h>

#include "sge/import/cell.h"
#include "sge/qconf/qconf.h"
#include "site/lines.h"

#define NOT_ENFORCED "it is not enforced"
#define NEVER_RUN "the program is never run"

/* The rest concern the daemons, or only the order of waiting jobs. */
static const struct unkept unkept[] = {
    {"prolog", NEVER_RUN},
    {"epilog", NEVER_RUN},
    {"jsv_url", "what the script changes or refuses is not listed; write it as MockRule lines"},
    {"login_shells", "no job's shell is a login shell"},
    {"projects", NOT_ENFORCED},
    {"xprojects", NOT_ENFORCED},
    {"max_aj_instances", NOT_ENFORCED, "2000"},
    {"max_u_jobs", NOT_ENFORCED},
    {"max_jobs", NOT_ENFORCED},
    {"maxujobs", NOT_ENFORCED},
    {"max_reservation", "no slots are reserved, so -R y has no effect"},
    {"queue_sort_method", "queues are tried by seq_no, and then by load", "seqno"},
    {"schedd_job_info", "qstat -j tells why a job waits all the same", "true"},
    {"*"},
    {0},
};

static const struct settings *settings_of(struct cell *cell, enum object_kind kind, const char *option)
{
    static const struct settings none;
    const struct listing *listing = &cell->objects[kind];

    if (!listing->count)
        import_lose(cell->import, NULL, "the settings that 'qconf %s' shows; import them too", option);
    return listing->count ? &listing->items[0].fields : &none;
}

/* For qconf to show. */
static void add_shown(struct cell *cell, const struct settings *listed, const struct setting *defaults)
{
    struct settings usual = config_defaults(defaults);

    list_each(setting, listed) {
        const char *value = settings_get(&usual, setting->name);
        attribute_lose(cell, unkept, NULL, *setting);
        if (value && !text_equal_nocase(value, setting->value) && !text_equal(setting->name, "max_aj_tasks"))
            import_add_setting(cell->import, "MockSetting",
                               text_format("%s=%s", setting->name, setting->value));
    }
}

static int64_t count_of(const struct settings *settings, const char *name)
{
    int64_t count = 0;

    return key_read_count(text_or(settings_get(settings, name), ""), &count) ? count : 0;
}

static void add_fair_share(struct cell *cell, const struct settings *scheduler)
{
    int64_t tickets =
        sum_of(count_of(scheduler, "weight_tickets_share"), count_of(scheduler, "weight_tickets_functional"));

    if (!tickets || !(strtod(text_or(settings_get(scheduler, "weight_ticket"), "0"), NULL) > 0))
        return;
    import_add_setting(cell->import, "PriorityType", "priority/multifactor");
    import_add_setting(cell->import, "PriorityWeightFairshare",
                       text_of_number(smaller_of(tickets, INT32_MAX)));
    import_add_setting(cell->import, "PriorityDecayHalfLife",
                       duration_clock(smaller_of(count_of(scheduler, "halftime"), INT16_MAX) * HOUR));
    import_lose(cell->import, NULL, "shares and tickets: every user has the same share");
}

static void add_project_rules(struct cell *cell, const struct settings *settings)
{
    const struct listed *user = cell_object(cell, OBJECT_USER, cell->user);
    const char *project = user ? settings_get(&user->fields, "default_project")
                               : settings_get(settings, "auto_user_default_project");
    struct buf rule = {0};

    if (project && strings_contain(&cell->projects, project)) {
        line_add(&rule, "Default", text_format("Account=%s", project));
        buf_format(&cell->import->text, "MockRule %s\n", buf_text(&rule));
    }
    if (text_equal_nocase(settings_get(settings, "enforce_project"), "true"))
        buf_add(&cell->import->text,
                "MockRule If=\"account = ''\" Reject=\"job rejected: no project assigned to job\"\n");
}

void cell_add_settings(struct cell *cell)
{
    const struct settings *settings = settings_of(cell, OBJECT_CELL_SETTINGS, "-sconf");
    const struct settings *scheduler = settings_of(cell, OBJECT_SCHEDULER_SETTINGS, "-ssconf");
    int64_t tasks = count_of(settings, "max_aj_tasks");

    if (!cell_lets_in(cell, "the cell", settings_get(settings, "user_lists"),
                      settings_get(settings, "xuser_lists")))
        import_lose(cell->import, NULL, "the cell is closed to %s, and the site is not", cell->user);
    /* Zero sets no limit. */
    if (settings_get(settings, "max_aj_tasks"))
        import_add_setting(cell->import, "MaxArraySize",
                           text_of_number(tasks && tasks < MAX_ARRAY_SIZE ? tasks : MAX_ARRAY_SIZE));
    add_project_rules(cell, settings);
    add_fair_share(cell, scheduler);
    add_shown(cell, settings, cell_defaults);
    add_shown(cell, scheduler, scheduler_defaults);
}
