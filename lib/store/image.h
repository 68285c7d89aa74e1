/* A snapshot's bytes: one line with the format, the length and a checksum, and then an SQLite file with the
 * store's tables and the calls. */
#ifndef STORE_IMAGE_H
#define STORE_IMAGE_H

#include "store/store.h"

#define IMAGE_HEADING "mocksched snapshot, "

/* `calls` are the log's entries, which only travel here. */
struct buf image_pack(struct store *store, const struct strings *calls);
/* A scratch store with the image's rows, and nothing of its schema. Dies, naming `file`, if the bytes are
 * anything but a whole snapshot that this program can read. */
struct store *image_unpack(const struct buf *bytes, const char *file, struct strings *calls);
_Noreturn void image_fail(const char *file, const char *damage);

#endif
