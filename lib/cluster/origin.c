/* The file is a line with the options, and then the bytes of the snapshot if there was one. */
#include "cluster/origin.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "base/fail.h"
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

bool origin_record(const char *home, const struct cluster_options *options, enum durability durability)
{
    struct cluster_options kept = *options;
    if (kept.site && !builtin_site_text(kept.site) && *kept.site != '/')
        kept.site = path_join(path_current(), kept.site);
    const char *line = text_format(ORIGIN_HEADING "%s\n", record_pack(members, &kept));
    int file = open(path_join(home, FOLDER_ORIGIN), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    return file >= 0 && file_close_after(file, file_write_descriptor(file, line, strlen(line)) &&
                                                   file_write_descriptor(file, buf_text(&kept.snapshot),
                                                                         kept.snapshot.length) &&
                                                   (durability == SURVIVES_KILLS || fsync(file) == 0));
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
static struct cluster_options guess(const char *home)
{
    const char *name = store_peek_site_name(home);
    if (!name)
        fprintf(
            stderr,
            "mocksched: warning: the cluster in %s is too damaged to tell its site, so the new one has the "
            "site default\n",
            home);
    else if (!builtin_site_text(name))
        die_usage("the cluster in %s has the site %s, but no record of its file; name a site with --site",
                  home, name);
    return (struct cluster_options){.site = name};
}

static void add_option(struct buf *line, const char *name, const char *value)
{
    static const char plain[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_=:,./+-";
    if (value)
        buf_format(line, " --%s %s", name, value[strspn(value, plain)] ? text_shell_quote(value) : value);
}

/* All but the site and the snapshot, each after a blank. */
static const char *other_options(const struct cluster_options *options)
{
    struct buf line = {0};
    buf_add(&line, options->execute ? " --execute" : options->simulate ? " --simulate" : "");
    add_option(&line, "speed", options->speed);
    add_option(&line, "start", options->start);
    add_option(&line, "timing", options->timing);
    list_each(setting, &options->settings)
        add_option(&line, "set", *setting);
    return buf_text(&line);
}

const char *origin_inherit(const struct folder *folder, struct cluster_options *options)
{
    struct cluster_options earlier = {0};
    if (folder->state == FOLDER_NOT_OURS)
        return NULL;
    folder_check_owner(folder->home);
    if (!recall(folder->home, &earlier))
        earlier = folder->state == FOLDER_READY ? guess(folder->home) : (struct cluster_options){0};
    if (earlier.site && *earlier.site == '/' && access(earlier.site, R_OK) < 0)
        die_errno("the cluster in %s stays, unless you name a site with --site: cannot read its site file %s",
                  folder->home, earlier.site);
    const char *others = other_options(&earlier), *given = other_options(options);
    if (!*given) {
        *options = earlier;
        return *others ? text_format("It has the options of the cluster before it:%s", others) : NULL;
    }
    options->site = earlier.site;
    options->from = earlier.from;
    options->snapshot = earlier.snapshot;
    if (!*others || text_equal(others, given))
        return NULL;
    return text_format("It has the options that you gave, in place of those of the cluster before it:%s",
                       others);
}
