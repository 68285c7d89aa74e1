/* The mail that -m asks for. */
#ifndef SGE_SUBMIT_MAIL_H
#define SGE_SUBMIT_MAIL_H

#include "cluster/dialect.h"

bool sge_compose_mail(const struct site *site, const struct job *job, enum job_event event,
                      struct mail *mail);

#endif
