#include "machine/preload.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "base/files.h"
#include "preload/protocol.h"

#define LIBRARY_NAME "mocksched-names.so"
#define SEPARATORS ": " /* of both variables; neither has a way to quote them */

/* Cleaners of temporary folders spare a file that is sticky or cannot be written. */
enum { FOLDER_MODE = 0755, LIBRARY_MODE = S_ISVTX | 0555 };

/* ld.so puts the program's kind of processor for $PLATFORM, and so a 32-bit one finds a file that it can
 * load. A shell that reads the path as code puts nothing there. */
static const struct copy {
    const char *platform;
    const struct library *library;
} copies[] = {
    {"", &names_library},
#ifdef __x86_64__
#define PLATFORM "$PLATFORM/"
    {"x86_64", &names_library}, {"haswell", &names_library}, {"xeon_phi", &names_library},
    {"i686", &empty_library},   {"i586", &empty_library},
#else
#define PLATFORM ""
#endif
};

/* Whoever else could write there could run code in every job. */
static bool make_own_folder(const char *path)
{
    struct stat status;
    if (mkdir(path, FOLDER_MODE) == 0)
        chmod(path, FOLDER_MODE);
    return lstat(path, &status) == 0 && S_ISDIR(status.st_mode) && status.st_uid == geteuid() &&
           !(status.st_mode & (S_IWGRP | S_IWOTH));
}

/* In one step, since programs may be loading it. */
static bool put_copy(const char *folder, const struct library *library)
{
    const char *path = path_join(folder, LIBRARY_NAME);
    struct stat status;
    if (stat(path, &status) == 0 && (size_t)status.st_size == library->size)
        return true;
    char *draft = text_format("%s.XXXXXX", path);
    int file = make_own_folder(folder) ? mkostemp(draft, O_CLOEXEC) : -1;
    if (file < 0)
        return false;
    bool is_put = file_write_descriptor(file, library->bytes, library->size) &&
                  fchmod(file, LIBRARY_MODE) == 0 && fsync(file) == 0 && rename(draft, path) == 0;
    close(file);
    if (!is_put)
        unlink(draft);
    return is_put;
}

/* Whether ld.so can load a file from below it, and no other user can move that away. */
static bool is_fit(const char *parent)
{
    struct statvfs volume;
    struct stat status;
    return parent && *parent == '/' && !strpbrk(parent, SEPARATORS "$") && statvfs(parent, &volume) == 0 &&
           !(volume.f_flag & ST_NOEXEC) && stat(parent, &status) == 0 &&
           (status.st_mode & S_ISVTX || !(status.st_mode & (S_IWGRP | S_IWOTH)));
}

/* What LD_PRELOAD is to name, or NULL if that folder will not do. */
static const char *install_under(const char *parent)
{
    if (!is_fit(parent))
        return NULL;
    const char *own = text_format("%s/.mocksched-%ju", parent, (uintmax_t)geteuid());
    const char *version = path_join(own, preload_digest);
    if (!make_own_folder(own))
        return NULL;
    for (const struct copy *copy = copies; copy < copies + COUNT_OF(copies); copy++) {
        if (!put_copy(path_join(version, copy->platform), copy->library))
            return NULL;
    }
    return path_join(version, PLATFORM LIBRARY_NAME);
}

static void append(struct strings *environment, const char *name, const char *word)
{
    const char *others = env_get(environment, name);
    env_set(environment, name, others ? text_format("%s:%s", others, word) : word);
}

static const char *install(void)
{
    static bool has_warned;
    const char *const parents[] = {"/var/tmp", "/tmp", "/dev/shm", getenv("HOME"), getenv("TMPDIR")};
    for (size_t index = 0; index < COUNT_OF(parents); index++) {
        const char *library = install_under(parents[index]);
        if (library)
            return library;
    }
    if (!has_warned)
        fputs("mocksched: warning: nodes will not have their names: none of /var/tmp, /tmp, /dev/shm, $HOME "
              "and "
              "$TMPDIR can hold a library to load; MockNodeNames=no does without\n",
              stderr);
    has_warned = true;
    return NULL;
}

void preload_add(struct strings *environment)
{
    const char *library = install();
    preload_remove(environment);
    if (!library)
        return;
    append(environment, "LD_PRELOAD", library);
    /* The library says so too, but a program's own defaults would replace that. */
    append(environment, "ASAN_OPTIONS", ASAN_ANY_ORDER);
}

/* Takes out each word that ends so, and leaves the rest as it was written. */
static void take_out(struct strings *environment, const char *name, const char *ending)
{
    const char *value = env_get(environment, name);
    if (!value || !strstr(value, ending))
        return;
    struct buf kept = {0};
    bool keeps_any = false;
    for (const char *word = value;; word++) {
        size_t length = strcspn(word, SEPARATORS);
        if (!text_ends_with(text_slice(word, length), ending)) {
            buf_add_bytes(&kept, word - keeps_any, length + keeps_any);
            keeps_any = true;
        }
        word += length;
        if (!*word)
            break;
    }
    if (keeps_any)
        env_set(environment, name, buf_text(&kept));
    else
        env_unset(environment, name);
}

void preload_remove(struct strings *environment)
{
    take_out(environment, "LD_PRELOAD", "/" LIBRARY_NAME);
    take_out(environment, "ASAN_OPTIONS", ASAN_ANY_ORDER);
}
