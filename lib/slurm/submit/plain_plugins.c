#include "slurm/submit/plain_plugins.h"

#include "base/list_search.h"

static bool require_time_limit(const struct site *site, struct request *request, struct refusal *why)
{
    (void)site;
    if (!request->time_limit)
        return refusal_set(why, REFUSAL_WORDED, "Time limit specification required, but not provided");
    return request->time_limit != UNLIMITED || refusal_set(why, REFUSAL_TIME_LIMIT, NULL);
}

static bool offer_all_partitions(const struct site *site, struct request *request, struct refusal *why)
{
    (void)why;
    if (request->partitions.count)
        return true;
    list_each(partition, &site->partitions)
        if (partition->state == PARTITION_UP || partition->state == PARTITION_DOWN)
            list_add(&request->partitions, partition->name);
    return true;
}

static const struct plugin {
    const char *name;
    bool (*admit)(const struct site *site, struct request *request, struct refusal *why);
} plugins[] = {
    {"all_partitions", offer_all_partitions},
    {"require_timelimit", require_time_limit},
};

static struct strings plugin_names(const struct site *site)
{
    struct strings names = strings_split(settings_get(&site->settings, "JobSubmitPlugins"), ", ");

    list_each(name, &names)
        *name = text_or(text_after_nocase(*name, "job_submit/"), *name);
    return names;
}

bool plain_plugins_admit(const struct site *site, enum plugin_turn turn, struct request *request,
                         struct refusal *why)
{
    struct strings names = plugin_names(site);
    enum plugin_turn reached = BEFORE_LUA;

    list_each(name, &names) {
        const struct plugin *plugin = table_find(each, plugins, text_equal_nocase(each->name, *name));
        if (text_equal_nocase(*name, "lua"))
            reached = AFTER_LUA;
        else if (plugin && reached == turn && !plugin->admit(site, request, why))
            return false;
    }
    return true;
}

bool plain_plugins_admit_change(const struct site *site, const struct request *before,
                                const struct request *after, struct refusal *why)
{
    struct strings names = plugin_names(site);

    return after->time_limit != UNLIMITED || before->time_limit == UNLIMITED ||
           !strings_contain_nocase(&names, "require_timelimit") || refusal_set(why, REFUSAL_TIME_LIMIT, NULL);
}
