#include "cluster/host_names.h"

#include <stdlib.h>

#include "base/fail.h"
#include "base/files.h"
#include "base/hostlist.h"
#include "preload/protocol.h"
#include "site/node_contacts.h"

/* With the names of their hosts, where those differ. */
static const char *nodes_from(const struct site *site, size_t first)
{
    struct strings names = {0};
    struct contact_book contacts = {site};
    for (size_t index = first; index < site->nodes.count; index++)
        list_add(&names, site->nodes.items[index].name);
    for (size_t index = first; index < site->nodes.count; index++)
        if (site->nodes.items[index].hardware->contacts.host_names)
            list_add(&names, node_contact(&contacts, &site->nodes.items[index]).host_name);
    return hostlist_fold(&names);
}

bool host_names_record(const char *home, const struct site *site, enum durability durability)
{
    const char *path = path_join(home, FOLDER_HOST_NAMES);
    const char *text = text_format(HOST_NAMES_HEADING "%s\n%s\n", site->login_host, nodes_from(site, 0));
    return path_exists(path) ||
           (file_write(path, text, 0600) && (durability == SURVIVES_KILLS || file_sync(path)));
}

void host_names_extend(const char *home, const struct site *site, size_t known_nodes)
{
    if (site->nodes.count <= known_nodes)
        return;
    const char *path = path_join(home, FOLDER_HOST_NAMES);
    if (!host_names_record(home, site, SURVIVES_KILLS) ||
        !file_append(path, text_format("%s\n", nodes_from(site, known_nodes)), 0600))
        die_errno("cannot write %s", path);
}

const char *host_names_current(const struct site *site)
{
    const char *node = getenv(NODE_VARIABLE);
    return node && site_node_index(site, node) >= 0 ? node : site->login_host;
}

const char *host_names_of_node(const struct site *site, const char *node)
{
    int64_t index = site_node_index(site, node);
    return index < 0 ? node : node_contact(&(struct contact_book){site}, &site->nodes.items[index]).host_name;
}
