/* One run of a scheduler command: its entry in the log of calls, and the faults that strike it. */
#ifndef CLUSTER_CALL_H
#define CLUSTER_CALL_H

#include "cluster/session.h"

void call_begin(const struct command *command, const struct strings *words);
/* The command has reached its cluster. A fault may end the process here. */
void call_connect(struct session *session);
/* Before each commit. A fault that picks the submitted job by name may undo the submission here. */
void call_note_submission(struct session *session);
/* After each commit. Such a fault, or a lost reply, may end the process here. */
void call_note_commit(const struct session *session);
/* The command has returned `status`. Gives the status to exit with. */
int call_end(int status);

#endif
