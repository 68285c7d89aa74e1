#include "cluster/host_names.h"

#include <stdlib.h>

#include "base/files.h"
#include "base/hostlist.h"
#include "preload/protocol.h"

bool host_names_record(const char *home, const struct site *site)
{
    const char *path = path_join(home, FOLDER_HOST_NAMES);
    struct strings names = {0};
    list_each(node, &site->nodes)
        list_add(&names, node->name);
    list_add(&names, site->login_host);
    return path_exists(path) ||
           file_write(path, text_format(HOST_NAMES_HEADING "%s\n", hostlist_fold(&names)), 0600);
}

const char *host_names_current(const struct site *site)
{
    const char *node = getenv(NODE_VARIABLE);
    return node && site_node_index(site, node) >= 0 ? node : site->login_host;
}
