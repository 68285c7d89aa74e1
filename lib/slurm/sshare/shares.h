/* What sshare prints. */
#ifndef SLURM_SSHARE_SHARES_H
#define SLURM_SSHARE_SHARES_H

#include "cluster/session.h"
#include "slurm/sacctmgr/manager.h"

struct sshare {
    struct strings accounts, users, format;
    const char *clusters;
    enum column_style style;
    bool all, only_users, is_long, partitions, no_header, list_fields;
};

void sshare_print_fields(FILE *out);
/* False, with a message, if the format names no column. */
bool sshare_print(FILE *out, const struct session *session, const struct sshare *sshare);

#endif
