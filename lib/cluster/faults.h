/* Adding and clearing faults, each in a transaction of its own. They die of a mistake. */
#ifndef CLUSTER_FAULTS_H
#define CLUSTER_FAULTS_H

#include "cluster/session.h"

void fault_add(struct session *session, const struct strings *words);
/* It is split into words as a shell would, without any expansion. */
void fault_add_from_text(struct session *session, const char *whole);
/* Those with these ids or kinds; with no words, all. */
void faults_clear(struct session *session, const struct strings *words);

#endif
