/* What a site file means without saying it. It is written into the site's settings and nodes once, when the
 * file is read, so a cluster keeps it. */
#ifndef SITE_IMPLIED_H
#define SITE_IMPLIED_H

#include "site/source.h"

/* A real slurm.conf has no accounting unless it says so, and limits that a file gives are enforced. */
void imply_settings(struct site *site, struct site_source *source);
/* NodeName lines for a site whose nodes would register themselves; none for any other. */
struct strings implied_nodes(const struct site *site);

bool site_lists_users(const struct site_source *source);
/* Whether the word gives a QoS, an account or a user a limit. */
bool gives_limit(const struct written_line *line, const struct setting *word);
/* The first line that has such a word, or NULL. */
const struct written_line *first_limit_line(const struct site_source *source);

#endif
