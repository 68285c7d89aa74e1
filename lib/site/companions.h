/* The files that Slurm looks for beside slurm.conf. A cluster keeps their text with its site. */
#ifndef SITE_COMPANIONS_H
#define SITE_COMPANIONS_H

#include "site/keys.h"

extern const struct line_kind companion_line;

/* NULL if the site has none of that name, or does not ask for it. */
const struct companion *site_companion(const struct site *site, const char *name);
/* Adds those that the site asks for and that lie in `folder`. Returns what is wrong, or NULL. */
const char *companions_read(struct site *site, const char *folder);
/* Where a file that the site names is: at its own path, or else below `folder`, since a site file is often
 * a copy that was taken away with its neighbours. */
const char *companion_locate(const char *path, const char *folder);

#endif
