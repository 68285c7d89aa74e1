/* The file is a line with the options, and then the bytes of the snapshot if there was one. */
#include "cluster/origin.h"

#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/fail.h"
#include "base/list_search.h"
#include "base/record.h"
#include "site/file.h"
#include "store/sites.h"

static const struct member members[] = {
    TEXT_MEMBER(struct cluster_options, site),
    TEXT_MEMBER(struct cluster_options, from),
    TEXT_MEMBER(struct cluster_options, speed),
    TEXT_MEMBER(struct cluster_options, start),
    TEXT_MEMBER(struct cluster_options, timing),
    NUMBER_MEMBER(struct cluster_options, execute),
    NUMBER_MEMBER(struct cluster_options, simulate),
    TEXTS_MEMBER(struct cluster_options, settings),
    {0},
};

static const char *key_of(const char *setting)
{
    return text_trim(text_slice(setting, strcspn(setting, "=")));
}

/* A prolog or an epilog was looked for from the current folder, which may be another next time. */
static const char *anchored(const struct site *site, const char *setting)
{
    const char *key = key_of(setting), *value = text_trim(text_or(strchr(setting, '='), "=") + 1);
    const struct hook *hook = list_find(
        each, &site->hooks, text_equal_nocase(hook_key(each->kind), key) && text_equal(each->written, value));
    return hook ? text_format("%s=%s", key, hook->path) : setting;
}

bool origin_record(const char *home, const struct cluster_plan *plan)
{
    struct cluster_options kept = *plan->options;
    kept.settings = (struct strings){0};
    list_each(setting, &plan->options->settings)
        list_add(&kept.settings, anchored(plan->site, *setting));
    if (kept.site && !builtin_site_text(kept.site) && *kept.site != '/')
        kept.site = path_join(path_current(), kept.site);
    const char *line = text_format(ORIGIN_HEADING "%s\n", record_pack(members, &kept));
    int file = open(path_join(home, FOLDER_ORIGIN), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    return file >= 0 && file_close_after(file, file_write_descriptor(file, line, strlen(line)) &&
                                                   file_write_descriptor(file, buf_text(&kept.snapshot),
                                                                         kept.snapshot.length) &&
                                                   (plan->durability == SURVIVES_KILLS || fsync(file) == 0));
}

static bool recall(const char *home, struct cluster_options *options)
{
    static const struct member record = {.kind = MEMBER_RECORD, .members = members};
    struct buf content = {0};
    const char *packed = file_read(path_join(home, FOLDER_ORIGIN), SIZE_MAX, &content)
                             ? text_after(buf_text(&content), ORIGIN_HEADING)
                             : NULL;
    const char *end = packed ? strchr(packed, '\n') : NULL;
    if (!end || !member_try_unpack(&record, options, text_slice(packed, (size_t)(end - packed))))
        return false;
    buf_drop(&content, (size_t)(end + 1 - content.bytes));
    options->snapshot = content;
    return true;
}

const char *origin_snapshot(const char *home)
{
    struct cluster_options options = {0};
    return recall(home, &options) ? options.from : NULL;
}

/* For a cluster that an earlier release made, or a command that found none. */
static struct cluster_options guess(const struct folder *folder)
{
    const char *home = folder->home, *name = store_peek_site_name(home), *error = NULL;
    const struct cluster *cluster = name ? store_peek_cluster(home) : NULL;
    if (!cluster) {
        fprintf(
            stderr,
            "mocksched: warning: the cluster in %s is too damaged to tell its site, so the new one has the "
            "site default\n",
            home);
        return (struct cluster_options){0};
    }
    const struct site *site = builtin_site_text(name) ? site_read(name, NULL, &error) : NULL;
    if (!site)
        die_usage("the cluster in %s has the site %s, but no record of its file; name a site with --site",
                  home, name);
    /* A file may have a built-in site's name, and those sites change between releases, so comparing the two
     * would prove nothing. */
    if (!folder->has_tag || folder->is_chosen)
        fprintf(
            stderr,
            "mocksched: warning: the cluster in %s has no record of how it was made, so the new one has the "
            "built-in site %s; if you gave a site file, --set or --start, give them again\n",
            home, name);
    return (struct cluster_options){
        .site = name,
        .simulate = cluster->simulate,
        .execute = !cluster->simulate && site->simulate,
        .speed = cluster->clock.speed == 1 ? NULL : text_format("%.10g", cluster->clock.speed),
    };
}

/* Each process has its own file of such a name. */
static bool names_descriptor(const char *file)
{
    return text_after(file, "/dev/std") ||
           (text_is_digits(path_base(file)) && text_equal(path_base(path_folder(file)), "fd"));
}

static void require_site_file(const char *home, const char *file)
{
    const char *stays = text_format("the cluster in %s stays, unless you name a site with --site", home);
    struct stat status;
    if (names_descriptor(file) || (stat(file, &status) == 0 && !S_ISREG(status.st_mode)))
        die("%s: its site came from %s, which is not a regular file", stays, file);
    if (access(file, R_OK) < 0)
        die_errno("%s: cannot read its site file %s", stays, file);
}

static void add_option(struct buf *line, const char *name, const char *value)
{
    static const char plain[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_=:,./+-";
    if (value)
        buf_format(line, " --%s %s", name, value[strspn(value, plain)] ? text_shell_quote(value) : value);
}

/* Those that `later` does not give anew, each after a blank. The site and the snapshot are not among them. */
static const char *options_missing_from(const struct cluster_options *options,
                                        const struct cluster_options *later)
{
    struct buf line = {0};
    if (!later->execute && !later->simulate)
        buf_add(&line, options->execute ? " --execute" : options->simulate ? " --simulate" : "");
    add_option(&line, "speed", later->speed ? NULL : options->speed);
    add_option(&line, "start", later->start ? NULL : options->start);
    add_option(&line, "timing", later->timing ? NULL : options->timing);
    list_each(setting, &options->settings)
        if (!list_any(anew, &later->settings, text_equal_nocase(key_of(*anew), key_of(*setting))))
            add_option(&line, "set", *setting);
    return buf_text(&line);
}

static const char *all_options(const struct cluster_options *options)
{
    return options_missing_from(options, &(struct cluster_options){0});
}

struct inheritance origin_inherit(const struct folder *folder, struct cluster_options *options)
{
    struct cluster_options earlier = {0};
    if (folder->state == FOLDER_NOT_OURS)
        return (struct inheritance){0};
    folder_check_owner(folder->home);
    if (!recall(folder->home, &earlier))
        earlier = folder->state == FOLDER_READY ? guess(folder) : (struct cluster_options){0};
    if (earlier.site && *earlier.site == '/')
        require_site_file(folder->home, earlier.site);
    if (!*all_options(options)) {
        *options = earlier;
        return (struct inheritance){.kept = all_options(&earlier)};
    }
    options->site = earlier.site;
    options->from = earlier.from;
    options->snapshot = earlier.snapshot;
    return (struct inheritance){.dropped = options_missing_from(&earlier, options),
                                .has_lost_simulation = earlier.simulate && !options->execute};
}

struct strings origin_remarks(const struct inheritance *inheritance, const struct cluster_plan *plan)
{
    struct strings remarks = {0};
    if (!text_empty(inheritance->kept))
        list_add(&remarks, text_format("It has the options of the cluster before it:%s", inheritance->kept));
    if (!text_empty(inheritance->dropped))
        list_add(&remarks, text_format("It has only the options that you gave now. These were dropped:%s",
                                       inheritance->dropped));
    if (inheritance->has_lost_simulation && !plan->simulate)
        list_add(&remarks, "Scripts now really run. To go on simulating, give --simulate too.");
    return remarks;
}
