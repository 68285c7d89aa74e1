/* Having programs load preload/names.c. A shell's LD_PRELOAD outlasts its cluster, and ld.so complains in
 * every program that cannot read the file: so that is no part of a cluster. Each Unix user has one copy of
 * each version, which all may read and which is never removed. */
#ifndef MACHINE_PRELOAD_H
#define MACHINE_PRELOAD_H

#include "base/text.h"

/* The variables that these change. */
#define PRELOAD_VARIABLES "LD_PRELOAD ASAN_OPTIONS"

/* Puts the library after any others, writing it first if need be. Warns if no folder will take it. */
void preload_add(struct strings *environment);
/* Takes out what any version has added. */
void preload_remove(struct strings *environment);

/* From the build: see make/preload.mk. */
struct library {
    const unsigned char *bytes;
    size_t size;
};
extern const struct library names_library, empty_library;
extern const char preload_digest[];

#endif
