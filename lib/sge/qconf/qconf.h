/* qconf. A printer prints one kind of object and returns an exit status; a lister gives their names. */
#ifndef SGE_QCONF_QCONF_H
#define SGE_QCONF_QCONF_H

#include "sge/cli/words.h"

/* One option, as it is carried out. */
struct config_query {
    FILE *out;
    struct engine *engine;
    const struct site *site;
    const char *option;
    const char *names; /* its value, or NULL if it has none */
};

typedef int config_printer(const struct config_query *query);
typedef struct strings config_lister(const struct config_query *query);

/* qconf.c */
const struct option_row *qconf_options(void);
/* In an open snapshot. Options act in order, up to the first mistake. */
int qconf_print(FILE *out, const struct session *session, const struct sge_words *scan);

/* queue_objects.c */
config_printer show_queues, show_resources, show_parallel_env, show_checkpoint_env, show_quota_sets;
config_lister list_queues, list_parallel_envs, list_checkpoint_envs, list_quota_sets;
/* A queue's attributes, in order; with a host, its instance's. */
struct settings queue_attributes(const struct site *site, const struct partition *queue,
                                 const struct node *host);

/* host_objects.c */
config_printer show_host, show_login_host, show_event_clients, show_host_group;
config_lister list_hosts, list_submit_hosts, list_host_groups;
/* With a NULL host, the global ones. */
struct settings host_attributes(struct engine *engine, const struct node *host);

/* user_objects.c */
config_printer show_project, show_users, show_access_lists;
config_lister list_managers, list_operators, list_projects, list_users, list_access_lists;

/* cell_settings.c */
config_printer show_cell_settings, show_scheduler_settings;
/* What they show unless the site says otherwise. Each ends with a zeroed row. */
extern const struct setting cell_defaults[], scheduler_defaults[];

/* ---- layout.c ---- */

/* Long values fold at commas and spaces, unless SGE_SINGLE_LINE is set. Further lines start at `indent`. */
void config_print_line(FILE *out, const char *start, const char *value, int indent);
/* Values start at column `width`. Those that `changes` (or NULL) names are replaced first. */
void config_print(FILE *out, struct settings attributes, const struct settings *changes, int width);

/* The rows of a table that ends with a zeroed one. */
struct settings config_defaults(const struct setting *table);
/* Replaces the values of attributes that `changes` names. */
void config_override(struct settings *attributes, const struct settings *changes);
/* These give "NONE" for an empty list. */
const char *config_list(const struct strings *items, const char *separator);
const char *config_pairs(const struct settings *pairs);

#endif
