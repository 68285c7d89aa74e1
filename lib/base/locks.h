/* Locks on whole files, which a stopped process cannot keep for ever. They are fcntl's, so a forked child
 * does not inherit one, and closing any descriptor of the file drops it. */
#ifndef BASE_LOCKS_H
#define BASE_LOCKS_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

enum { LOCK_HOLDER_UNSEEN = -1 }; /* on another machine, or in another container */

/* Makes the file if need be. -1 leaves the cause in errno. */
int lock_open(const char *path);
bool lock_try(int descriptor);
/* Waits while the holder gets on with its work. NULL, or why the lock cannot be had. */
const char *lock_take(int descriptor);
/* Waits however long the holder idles. False leaves the cause in errno. */
bool lock_queue(int descriptor);
void lock_release(int descriptor);
/* Another process that has a lock on the file, or 0. */
pid_t lock_holder(int descriptor, bool readers_count);

/* Continues the process if it is one of mocksched's and has been stopped. */
void lock_continue_holder(pid_t holder);

/* What one wait has seen of the holders. */
struct lock_wait {
    pid_t holder;
    int64_t work, since;
};

/* To be called again and again during a wait. Continues a stopped holder. NULL, or why to give up. */
const char *lock_attend(struct lock_wait *wait, pid_t holder);

#endif
