/* What a user should know of a site file that could be read: what it leaves to be assumed, what has no effect
 * here, and its own mistakes. */
#ifndef SITE_REVIEW_H
#define SITE_REVIEW_H

#include "site/source.h"

/* For a site that has a source. Nothing is said of what a built-in site gives. */
struct findings site_review(const struct site *site);
/* By file and line. What concerns a whole file comes last. */
void findings_sort(struct findings *findings);

/* ---- Its parts ---- */

void review_add(struct findings *findings, enum finding_kind kind, struct place place, const char *subject,
                const char *format, ...) PRINTF_LIKE(5);
void review_unapplied(const struct site *site, const struct written_line *line, struct findings *findings);
void review_neighbours(const struct site *site, struct findings *findings);
void review_line(const struct site *site, const struct written_line *line, struct findings *findings);
void review_whole(const struct site *site, struct findings *findings);

#endif
