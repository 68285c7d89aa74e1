/* The memory that a job reserved against what it used, and the mail that some sites send about it. */
#ifndef SGE_UNUSED_MEMORY_H
#define SGE_UNUSED_MEMORY_H

#include "cluster/dialect.h"

/* In bytes: h_vmem for each slot that the job has, or asks for. */
double sge_reserved_memory(const struct site *site, const struct job *job);

/* For a job that has just ended. True if its real processes used less than the site's unused_memory_percent
 * of what it reserved. */
bool sge_unused_memory_mail(const struct site *site, const struct job *job, struct mail *mail);

#endif
