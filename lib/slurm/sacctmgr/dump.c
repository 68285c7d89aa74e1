/* sacctmgr dump */
#include <errno.h>
#include <string.h>

#include "base/fail.h"
#include "base/files.h"
#include "slurm/sacctmgr/flat_file.h"
#include "slurm/sacctmgr/manager.h"

static const char preface[] = "# The associations of one cluster, for 'sacctmgr load'.\n"
                              "# A line has a title, a dash, a name, and options with colons between them.\n"
                              "# The cluster comes first. Its limits are those of the account root:\n"
                              "#   Cluster - 'lab':MaxJobs=100\n"
                              "# Accounts and users belong to the account on the last Parent line,\n"
                              "# which must be root, or exist already, or have been named above:\n"
                              "#   Parent - 'root'\n"
                              "#   Account - 'optics':Description='Optics group':GrpTRES=cpu=64\n"
                              "#   Parent - 'optics'\n"
                              "#   User - 'ada':DefaultAccount='optics':MaxWallDurationPerJob=90\n"
                              "# Every option may be left out. Times are in minutes.\n"
                              "# The file names QoS, but does not define them.\n";

struct dump {
    const struct site *site;
    struct map coordinated; /* see coordinated_accounts() */
    struct strings lines;
};

static void add_quoted(struct buf *line, const char *key, const char *value)
{
    if (!text_empty(value))
        buf_format(line, ":%s='%s'", key, value);
}

static void add_user(struct buf *line, const struct dump *dump, const struct association *own)
{
    struct user user = manager_user(dump->site, own->user);
    const struct strings *accounts = map_get(&dump->coordinated, name_hash(own->user));

    buf_format(line, "User - '%s'", own->user);
    add_quoted(line, "Partition", own->partition);
    add_quoted(line, "DefaultAccount", user.default_account);
    if (user.admin_level != ADMIN_NONE)
        add_quoted(line, "AdminLevel", admin_level_name(&user));
    if (accounts)
        add_quoted(line, "Coordinator", strings_join(accounts, ","));
}

static void add_line(struct dump *dump, const struct branch *branch)
{
    const struct association *own = &branch->own;
    unsigned uses = own->user ? FLAT_DUMPED | FLAT_DUMPED_FOR_USERS : FLAT_DUMPED;
    struct buf line = {0};

    if (!branch->parent) {
        buf_format(&line, "Cluster - '%s'", dump->site->cluster_name);
    } else if (own->user) {
        add_user(&line, dump, own);
    } else {
        buf_format(&line, "Account - '%s'", own->account);
        add_quoted(&line, "Description", own->description);
        add_quoted(&line, "Organization", own->organization);
    }
    for (const struct flat_key *row = flat_keys; row->key; row++) {
        const char *value = row->uses & uses ? flat_value(row, own) : NULL;
        if (row->type == FLAT_TEXT || row->type == FLAT_QOS_LIST)
            add_quoted(&line, row->key, value);
        else if (value)
            buf_format(&line, ":%s=%s", text_or(row->dumped, row->key), value);
    }
    list_add(&dump->lines, buf_text(&line));
}

/* Each account, in the tree's order, is followed by its direct members. */
static struct strings dump_lines(const struct site *site, const struct tree *tree)
{
    struct dump dump = {site, coordinated_accounts(site)};

    add_line(&dump, tree->items[0]);
    list_each(account, tree) {
        if ((*account)->descendants)
            list_add(&dump.lines, text_format("Parent - '%s'", (*account)->own.account));
        for (size_t step = 1; step <= (*account)->descendants; step += 1 + account[step]->descendants)
            add_line(&dump, account[step]);
    }
    return dump.lines;
}

bool manager_dump(struct manager *manager, const struct strings *words)
{
    struct file_request request = file_request_read(words, FILE_DUMPED);

    if (!request.cluster)
        return console_fail(" We need a cluster to dump.");
    const struct site *site = manager_site(manager);
    if (!text_equal_nocase(request.cluster, site->cluster_name))
        return console_fail(" Cluster %s doesn't exist.", request.cluster);
    if (!request.file) {
        request.file = text_format("./%s.cfg", request.cluster);
        fprintf(manager->out, " No filename given, using %s.\n", request.file);
    }
    if (!manager_may_use_files(manager, FILE_DUMPED))
        return false;
    if (!text_equal(request.cluster, site->cluster_name))
        return console_fail(" Cluster %s returned nothing.", request.cluster);
    struct tree tree = manager_tree(manager, site, &(struct clauses){0});
    struct strings lines = dump_lines(site, &tree);
    /* The file may be a pipe, and no transaction waits for anything outside. */
    session_end(manager->session);
    if (!file_write(request.file, text_format("%s%s\n", preface, strings_join(&lines, "\n")), 0666)) {
        console_fail("Can't open file %s, %s", request.file, strerror(errno));
        return request.is_valid;
    }
    list_each(line, &lines)
        fprintf(diagnostics(), "%s: %s\n", program_name(), *line);
    return request.is_valid;
}
