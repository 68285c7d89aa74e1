/* The files that Slurm looks for beside slurm.conf. A cluster keeps their text with its site. */
#ifndef SITE_COMPANIONS_H
#define SITE_COMPANIONS_H

#include "site/keys.h"

extern const struct line_kind companion_line;

/* NULL if the site has none of that name, or does not ask for it. */
const struct companion *site_companion(const struct site *site, const char *name);
/* The scripts that its plugins lack, each under the key that asks for it. */
struct settings companions_missing(const struct site *site);

/* The rest are for a site that has a source. This adds the scripts that it asks for, with the Lua modules
 * beside them that they require, and returns what is wrong, or NULL. */
const char *companions_read(struct site *site);
/* Beside the site file, or beside one that it includes. NULL if there is no such file. */
const char *companion_path(const struct site *site, const char *name);
/* NULL after an error. */
const char *companion_text(const char *path, const char **error);
/* Where a file that the site names is: at its own path, or else below `folder`, since a site file is often
 * a copy that was taken away with its neighbours. */
const char *companion_locate(const char *path, const char *folder);

#endif
