/* Where the runner is. Pipes and process ids mean nothing on another machine, nor in a copy of the folder, so
 * there live jobs would look dead. Whoever starts a runner leaves a note, which tells those cases from a
 * reboot or a new name. */
#ifndef MACHINE_HOST_H
#define MACHINE_HOST_H

#include <stdbool.h>

/* Says that the runner is on this machine, in this folder, with this process's ceilings. */
void host_record(const char *home);
/* Says that it was somewhere else, so that this counts as a copy. */
void host_record_unknown(const char *home);
/* Dies if the runner is another machine's, and is alive or `has_jobs`. */
void host_check(const char *home, bool has_jobs);
/* Forgets the machine, but not the folder. False leaves the cause in errno. */
bool host_forget(const char *home);
/* Whether the note was written in another folder, of which this is a copy. */
bool host_is_copy(const char *home);
/* The runner's: see inheritance.h. */
const char *host_ceilings(const char *home);

#endif
