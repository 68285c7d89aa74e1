/* A node's Gres, and what gres.conf adds to it, as values of a site file. */
#ifndef SITE_GRES_KEYS_H
#define SITE_GRES_KEYS_H

#include "site/keys.h"

extern const struct key_type key_gres;        /* struct gres_list */
extern const struct key_type key_gres_setups; /* struct gres_setups */

/* An enum gres_trait by its word in gres.conf, or 0. */
unsigned gres_flag_named(const char *word);

#endif
