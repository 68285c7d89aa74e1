/* Named pipes carry every message between mocksched's processes, and also say who is alive: a pipe with no
 * reader cannot be opened for writing, and its writers' poll() reports when the last reader has gone. */
#ifndef BASE_FIFO_H
#define BASE_FIFO_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Makes the pipe if need be and opens it for reading. -1 leaves the cause in errno. */
int fifo_listen(const char *path);
/* Opens it for writing. -1 if nobody listens. */
int fifo_connect(const char *path);
bool fifo_has_listener(const char *path);
bool fifo_has_unread(int descriptor);
/* All or nothing, up to 512 bytes. Never blocks. */
bool fifo_send(int descriptor, const void *message, size_t length);
/* Connects, sends and closes. False if nobody listens. */
bool fifo_post(const char *path, const void *message, size_t length);
void fifo_drain(int descriptor);
/* Whether a connection's listener has gone by that steady time. */
bool fifo_await_hangup(int descriptor, int64_t deadline);

#endif
