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

/* The body of the shell function `module`, with its braces, or NULL if the site has no such command. `bin`
 * is the folder of the cluster's commands. */
const char *site_module_function(const struct site *site, const char *bin);

/* A plain sh imports no function. For a #!/bin/sh script that mentions `module`, this changes how it is
 * started, so that it has the function. `argv` holds the script's path and its arguments. */
void site_adapt_launch(const struct site *site, const char *bin, const char *script, const char **program,
                       struct strings *argv);

#endif
