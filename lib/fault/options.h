/* A fault as it is typed: KIND OPTIONS. These say on stderr what is wrong, and then return false. */
#ifndef FAULT_OPTIONS_H
#define FAULT_OPTIONS_H

#include "cluster/session.h"
#include "store/faults.h"

extern const struct option_row fault_option_rows[];

/* In a transaction of its own. */
bool fault_add(struct session *session, const struct strings *words, struct fault *added);
/* `text` is split into words as a shell would, without any expansion. */
bool fault_add_from_text(struct session *session, const char *text);

#endif
