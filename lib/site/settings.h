/* Cluster-wide settings. */
#ifndef SITE_SETTINGS_H
#define SITE_SETTINGS_H

#include "site/keys.h"

#define NO_ACCOUNTING "accounting_storage/none"
#define NO_GATHERING "jobacct_gather/none"

/* Its item is the site. */
extern const struct key_row setting_keys[];
/* In the order of enum private_data's bits, then NULL. */
extern const char *const private_data_names[];
/* Each use adds a NAME=VALUE to a struct settings. */
extern const struct key_type key_variable, key_folder;
/* Of NAME in NAME=VALUE; 0 if that is not a variable's name. */
size_t variable_name_length(const char *assignment);
/* A site before any line. */
extern const struct site blank_site;

/* Returns what is wrong, or NULL. Only this makes a change to a setting last. */
const char *site_set_setting(struct site *site, const char *key, const char *value);
/* Gives the settings that were not written their defaults, where those depend on others. */
void settings_complete(struct site *site);

#endif
