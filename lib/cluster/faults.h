/* Adding and clearing faults, each in a transaction of its own. False after saying what is wrong. */
#ifndef CLUSTER_FAULTS_H
#define CLUSTER_FAULTS_H

#include "cluster/session.h"

bool fault_add(struct session *session, const struct strings *words);
/* `text` is split into words as a shell would, without any expansion. */
bool fault_add_from_text(struct session *session, const char *text);
/* Those with these ids or kinds; with no words, all. */
bool faults_clear(struct session *session, const struct strings *words);

#endif
