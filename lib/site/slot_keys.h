/* The lines of a site file that describe slot scheduling. */
#ifndef SITE_SLOT_KEYS_H
#define SITE_SLOT_KEYS_H

#include "site/keys.h"

/* In the order in which they are printed. Ends with NULL. */
extern const struct line_kind *const slot_lines[];
extern const struct line_kind resource_line, parallel_env_line, queue_line, queue_override_line;

/* In the order of their enums. Each ends with NULL. */
extern const char *const requestable_names[], *const consumable_names[];

/* As in a site file: "$fill_up" or "4"; "{*}" or "alice,!bob", and NULL for a filter that takes everything.
 */
const char *allocation_rule_text(const struct parallel_env *env);
const char *quota_filter_text(const struct quota_filter *filter);
/* As qconf has it: "BATCH INTERACTIVE". */
const char *queue_type_text(const struct partition *queue);

#endif
