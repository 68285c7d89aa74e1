/* The values that were given with --export or -v, gathered so that they can be found wherever a job has
 * passed them on. All are added first, and then texts are masked. */
#ifndef CLUSTER_EXPORTED_VALUES_H
#define CLUSTER_EXPORTED_VALUES_H

#include "base/text.h"

#define HIDDEN_VALUE "[hidden]"

/* It lives in the current pool, whichever is current later. */
struct exported_values *exported_values_create(void);
/* One that is too short to be told from ordinary text is ignored. */
void exported_values_add(struct exported_values *values, const char *value);
/* A variable that was exported by name alone, and the environments in which its value may be. */
void exported_values_add_name(struct exported_values *values, const char *name);
void exported_values_look_in(struct exported_values *values, const struct strings *environment);
/* Ends the adding. False if there is nothing to mask. */
bool exported_values_finish(struct exported_values *values);

/* Each value becomes "{hiddenN}", with a number of its own so that names which differed still do. The text
 * may be NULL. */
void exported_values_mask(const struct exported_values *values, const char **text);
/* Also finds a value that a shell has split at its blanks. */
void exported_values_mask_words(const struct exported_values *values, struct strings *words);

#endif
