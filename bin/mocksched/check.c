#include "report/check/check.h"
#include "base/fail.h"
#include "cluster/command.h"

static const struct option_row check_options[] = {
    {.name = "site",
     .value = "NAME|FILE",
     .set = option_set_text,
     .offset = offsetof(struct check_options, site),
     .help = "check against this site, which needs no cluster; with no script, check the site itself"},
    {.name = "set",
     .value = "KEY=VALUE",
     .set = option_add_text,
     .offset = offsetof(struct check_options, settings),
     .help = "override a setting of that site; may be repeated"},
    {.name = "strict",
     .set = option_set_flag,
     .offset = offsetof(struct check_options, strict),
     .help = "fail on warnings too"},
    {.name = "json",
     .set = option_set_flag,
     .offset = offsetof(struct check_options, json),
     .help = "print the results as JSON"},
    {0},
};

static int check_run(const struct strings *words)
{
    struct strings own = {0}, submit_options = {0}, files = {0};
    struct strings *side = &own;
    list_each(word, words) {
        if (side == &own && text_equal(*word, "--"))
            side = &submit_options;
        else
            list_add(side, *word);
    }
    struct check_options options = {0};
    options_read(check_options, &own, &options, &files);
    if (options.settings.count && !options.site)
        die_usage("--set needs --site");
    if (options.site && !files.count && !submit_options.count)
        return check_site(&options);
    return check_files(&options, files, submit_options);
}

const struct command cmd_mocksched_check = {
    .name = "check",
    .synopsis = "[OPTIONS] [SCRIPT...] [-- SUBMIT OPTIONS]",
    .summary = "say what a cluster would make of job scripts, without running or changing anything",
    .notes =
        "It shows the verdict, the request as the site resolves it, the most that it can cost, and mistakes "
        "with their fixes. The scripts may instead come last, after the submit options.\n\n"
        "With --site and no script, it shows the site's own mistakes, and its settings that have no effect "
        "here.\n\n"
        "The exit status is 0 if every script is accepted, 1 if one is refused, could never start or would "
        "fail, or if the site has a mistake (with --strict, also after a warning), and 2 for a mistake in "
        "the arguments.",
    .options = check_options,
    .run = check_run,
};
