/* PrivateData: what the controller keeps from a user who is no operator. The accounting database has a
 * setting of its own, so sacct and sacctmgr show all. */
#ifndef SLURM_CLI_PRIVACY_H
#define SLURM_CLI_PRIVACY_H

#include "cluster/session.h"

#define ACCESS_DENIED "Access/permission denied"

bool privacy_hides(const struct session *session, enum private_data what);
/* If it hides that, prints "CALL: Access/permission denied". */
bool privacy_refuses(const struct session *session, enum private_data what, const char *call);

/* A user sees their own, and a coordinator also those of the account. */
bool privacy_shows_job(const struct session *session, const struct job *job);
struct jobs privacy_shown_jobs(const struct session *session, struct jobs jobs);
bool privacy_shows_association(const struct session *session, const struct association *association);
/* Those that the user could use. */
bool privacy_shows_reservation(const struct session *session, const struct reservation *reservation);

#endif
