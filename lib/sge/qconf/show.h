/* qconf's show options. Each prints one kind of object and returns an exit status. */
#ifndef SGE_QCONF_SHOW_H
#define SGE_QCONF_SHOW_H

#include "cluster/session.h"

/* `names` is the option's value, or NULL if it has none. */
typedef int config_shower(FILE *out, const struct session *session, const char *names);

/* queue_objects.c */
config_shower show_queues, show_queue_names, show_resources, show_parallel_env, show_parallel_env_names;
config_shower show_quota_sets, show_quota_set_names;
/* A queue's attributes, in order; with a host, its instance's. */
struct settings queue_attributes(const struct site *site, const struct partition *queue,
                                 const struct node *host);

/* host_objects.c */
config_shower show_host, show_host_names, show_login_host, show_submit_hosts, show_event_clients;
config_shower show_host_group, show_host_group_tree, show_host_group_members, show_host_group_names;
/* With a NULL host, the global ones. */
struct settings host_attributes(struct engine *engine, const struct node *host);

/* user_objects.c */
config_shower show_managers, show_operators, show_project, show_project_names, show_users, show_user_names,
    show_access_lists;
config_shower show_access_list_names;

/* cell_settings.c */
config_shower show_cell_settings, show_scheduler_settings;

#endif
