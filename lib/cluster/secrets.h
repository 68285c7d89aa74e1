/* Takes the values of exported variables out of commands and scripts, and leaves their names.
 *
 * A script may hold any scheduler's options, and a refused call any spelling, so this goes by the look of the
 * text and not by a dialect's parser. In doubt it hides too much. */
#ifndef CLUSTER_SECRETS_H
#define CLUSTER_SECRETS_H

#include "cluster/exported_values.h"

/* Each takes NULL, and adds what it finds to `values`. "ALL,A=1,B" becomes "ALL,A=[hidden]": B may have been
 * meant as a part of A's value. */
const char *secrets_hide_in_list(struct exported_values *values, const char *list);
const char *secrets_hide_in_script(struct exported_values *values, const char *script);
/* Any word may itself be a script, as that of --wrap is. */
struct strings secrets_hide_in_words(struct exported_values *values, const struct strings *words);

#endif
