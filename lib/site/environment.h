/* What a site adds to the environment of its jobs and of its users' shells. */
#ifndef SITE_ENVIRONMENT_H
#define SITE_ENVIRONMENT_H

#include "site/site.h"

/* Inside the cluster's folder. */
#define SITE_STORAGE_FOLDER "storage"

/* Sets the site's variables in `environment`, and makes the folders that they name. `spool` is a job's own
 * folder, or NULL outside a job. */
void site_export(const struct site *site, const char *home, const char *user, const char *spool,
                 struct strings *environment);

/* Makes the folder and names it in that variable, unless the user has given the variable a value. */
void site_offer_folder(struct strings *environment, const char *name, const char *path);
/* The values that this process's user has given to the site's MockDefaultFolder variables. */
struct strings site_chosen_folders(const struct site *site);

#endif
