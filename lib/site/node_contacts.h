/* NodeHostname, NodeAddr and Port. A line keeps them as host lists, which few commands need to expand. */
#ifndef SITE_NODE_CONTACTS_H
#define SITE_NODE_CONTACTS_H

#include "base/map.h"
#include "site/site.h"

struct node_contact {
    const char *host_name; /* the node's name, unless it is given */
    const char *address;   /* the host name, likewise */
    int64_t port;
};

/* Keeps the lists that were expanded, in the current pool. Start it as {site}. */
struct contact_book {
    const struct site *site;
    struct map lists;
};

struct node_contact node_contact(struct contact_book *book, const struct node *node);
/* The indexes of the nodes that are on this host. */
struct numbers nodes_on_host(const struct site *site, const char *host_name);
/* Lists for a line of these nodes alone, which share their hardware. */
struct contact_lists contact_lists_of(struct contact_book *book, const struct node *nodes, size_t count);
/* For the few commands that also take the name of a node's host. -1 if there is neither. */
int64_t node_or_host_index(const struct site *site, const char *name);

#endif
