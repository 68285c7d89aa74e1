#include "site/node_contacts.h"

#include "base/hostlist.h"
#include "base/list_search.h"

enum { USUAL_PORT = 6818 };

/* NULL where the list is missing, malformed or too short. */
static const char *entry_for(struct contact_book *book, const char *list, const struct node *node)
{
    if (!list)
        return NULL;
    struct strings *entries = map_get(&book->lists, (intptr_t)list);
    if (!entries) {
        entries = pool_new(struct strings);
        if (!hostlist_expand(list, entries, NULL))
            entries->count = 0;
        map_set(&book->lists, (intptr_t)list, entries);
    }
    size_t place = entries->count == 1 ? 0 : node->place;
    return place < entries->count ? entries->items[place] : NULL;
}

struct node_contact node_contact(struct contact_book *book, const struct node *node)
{
    const struct contact_lists *lists = &node->hardware->contacts;
    struct node_contact contact = {text_or(entry_for(book, lists->host_names, node), node->name)};
    const char *port = entry_for(book, lists->ports, node);

    contact.address = text_or(entry_for(book, lists->addresses, node), contact.host_name);
    port = port ? port : settings_get(&book->site->settings, "SlurmdPort");
    if (!port || !text_to_number(port, &contact.port))
        contact.port = USUAL_PORT;
    return contact;
}

struct numbers nodes_on_host(const struct site *site, const char *host_name)
{
    struct contact_book book = {site};
    struct numbers found = {0};

    list_each(node, &site->nodes)
        if (text_equal(text_or(entry_for(&book, node->hardware->contacts.host_names, node), node->name),
                       host_name))
            list_add(&found, node - site->nodes.items);
    return found;
}

static const char *fold_entries(const struct strings *entries)
{
    bool differ = list_any(entry, entries, !text_equal(*entry, entries->items[0]));
    return differ || !entries->count ? hostlist_fold(entries) : entries->items[0];
}

struct contact_lists contact_lists_of(struct contact_book *book, const struct node *nodes, size_t count)
{
    const struct contact_lists *lists = &nodes->hardware->contacts;
    struct strings host_names = {0}, addresses = {0}, ports = {0};

    if (!lists->host_names && !lists->addresses && !lists->ports)
        return *lists;
    for (const struct node *node = nodes; node < nodes + count; node++) {
        struct node_contact contact = node_contact(book, node);
        list_add(&host_names, contact.host_name);
        list_add(&addresses, contact.address);
        list_add(&ports, text_of_number(contact.port));
    }
    return (struct contact_lists){lists->host_names ? fold_entries(&host_names) : NULL,
                                  lists->addresses ? fold_entries(&addresses) : NULL,
                                  lists->ports ? fold_entries(&ports) : NULL};
}

int64_t node_or_host_index(const struct site *site, const char *name)
{
    int64_t index = site_node_index(site, name);

    if (index >= 0)
        return index;
    struct numbers hosted = nodes_on_host(site, name);
    return hosted.items ? hosted.items[0] : -1;
}
