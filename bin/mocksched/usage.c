#include "report/usage.h"
#include "cluster/session.h"

struct usage_options {
    bool json;
    const char *account, *user;
};

#define AT(member) offsetof(struct usage_options, member)
static const struct option_row usage_options[] = {
    {"account", 'A', "NAME", .set = option_set_text, .offset = AT(account), .help = "only this account"},
    {"user", 'u', "NAME", .set = option_set_text, .offset = AT(user),
     .help = "only this user, and their accounts"},
    {"json", .set = option_set_flag, .offset = AT(json), .help = "print JSON"},
    {0},
};

static int usage_run(const struct strings *words)
{
    struct usage_options options = {0};
    options_read(usage_options, words, &options, NULL);
    struct session *session = session_open(NULL);
    session_read(session);
    struct account_usages accounts = usage_by_account(session->engine, options.user);
    session_end(session);
    for (size_t index = accounts.count; options.account && index-- > 0;)
        if (!text_equal_nocase(accounts.items[index].total.account, options.account))
            list_remove(&accounts, index);
    if (options.json)
        usage_print_json(&accounts);
    else
        usage_print(&accounts);
    return 0;
}

const struct command cmd_mocksched_usage = {
    .name = "usage",
    .synopsis = "[OPTIONS]",
    .summary = "show what accounts and users have used, and what is left",
    .notes = "JOBS are those that are queued, run or have run. Use counts ended jobs, and running ones so "
             "far. CHARGE is in the site's hours. A quota's USED is what "
             "the site counts against it, and PROMISED is what running and queued jobs may still use, where "
             "the site "
             "sets that aside.",
    .options = usage_options,
    .run = usage_run,
};
