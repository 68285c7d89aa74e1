#include "cluster/options.h"

#include <stdlib.h>
#include <time.h>

#include "base/fail.h"
#include "site/file.h"

#define MAX_SPEED 1e6

static bool parse_speed(const char *text, double *speed)
{
    char *end;
    *speed = strtod(text, &end);
    return end != text && *end == '\0' && *speed >= 0 && *speed <= MAX_SPEED;
}

/* Local time, unless it ends in Z. */
static bool parse_start(const char *text, int64_t *start)
{
    static const char *const forms[] = {"%Y-%m-%dT%H:%M:%S", "%Y-%m-%d %H:%M:%S", "%Y-%m-%dT%H:%M",
                                        "%Y-%m-%d %H:%M", "%Y-%m-%d"};
    for (size_t index = 0; index < COUNT_OF(forms); index++) {
        struct tm parts = {.tm_isdst = -1};
        const char *rest = strptime(text, forms[index], &parts);
        if (!rest || (*rest && !text_equal(rest, "Z")))
            continue;
        int day = parts.tm_mday;
        *start = *rest ? timegm(&parts) : mktime(&parts);
        return *start > 0 && parts.tm_mday == day;
    }
    return false;
}

struct cluster_plan cluster_options_plan(const struct cluster_options *options)
{
    if (options->execute && options->simulate)
        die_usage("give either --execute or --simulate, not both");
    const char *error = NULL;
    const struct site *site = site_read(text_or(options->site, "default"), &options->settings, &error);
    if (!site)
        die_usage("%s", error);
    list_each(name, &site->commands) {
        if (!command_named(site_commands, *name))
            die_usage("MockCommands: there is no command '%s'", *name);
    }
    struct cluster_plan plan = {
        .site = site, .simulate = options->simulate || (site->simulate && !options->execute), .speed = 1};
    if (options->speed && !parse_speed(options->speed, &plan.speed))
        die_usage("--speed takes a number from 0 to %.0f, not '%s'", MAX_SPEED, options->speed);
    if (plan.speed > 1 && !plan.simulate)
        die_usage("a --speed above 1 needs --simulate: real processes cannot be hurried");
    if (options->start && !parse_start(options->start, &plan.start))
        die_usage("--start takes a time after 1970-01-01T00:00:00, in that form, not '%s'", options->start);
    return plan;
}

void cluster_options_announce(const struct cluster_options *options, const struct cluster_plan *plan)
{
    if (plan->simulate && !options->simulate)
        fprintf(stderr,
                "mocksched: the site %s simulates its jobs: no script runs unless you give --execute\n",
                plan->site->name);
}
