/* The function that a program would have called without the preloaded library. */
#ifndef PRELOAD_NEXT_H
#define PRELOAD_NEXT_H

#include <dlfcn.h>

/* Before glibc 2.34 dlsym() is in libdl, and to load that would double this library's cost. libc has its
 * core. */
#pragma weak dlsym
void *old_dlsym(void *handle, const char *name, void *caller) __asm__("_dl_sym") __attribute__((weak));

static inline void *find_next(const char *name)
{
    static char caller;
    return dlsym ? dlsym(RTLD_NEXT, name) : old_dlsym(RTLD_NEXT, name, &caller);
}

#endif
