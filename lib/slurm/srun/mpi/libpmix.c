/* Where libpmix is. */
#include <fcntl.h>
#include <glob.h>
#include <limits.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/files.h"
#include "machine/programs.h"
#include "slurm/srun/mpi/pmix.h"

#define LIBRARY "libpmix.so.2"
#define SYSTEM_FOLDERS \
    "/usr/local/lib /usr/local/lib64 /usr/lib/*-linux-* /usr/lib/*-linux-*/pmix2/lib /usr/lib64 /usr/lib"

static bool read_at(int file, void *target, size_t size, uint64_t offset)
{
    return offset < INT64_MAX && pread(file, target, size, (off_t)offset) == (ssize_t)size;
}

/* The folders that an executable names for its own libraries, as mpicc has it do; or NULL. */
static const char *run_path_of(int file)
{
    ElfW(Ehdr) header;
    ElfW(Shdr) section = {0}, names;
    ElfW(Dyn) entry;
    char path[PATH_MAX] = "";
    if (!read_at(file, &header, sizeof header, 0) || memcmp(header.e_ident, ELFMAG, SELFMAG) != 0)
        return NULL;
    for (size_t index = 0; section.sh_type != SHT_DYNAMIC; index++)
        if (index == header.e_shnum ||
            !read_at(file, &section, sizeof section, header.e_shoff + index * sizeof section))
            return NULL;
    if (!read_at(file, &names, sizeof names, header.e_shoff + section.sh_link * sizeof names))
        return NULL;
    for (uint64_t at = section.sh_offset; read_at(file, &entry, sizeof entry, at) && entry.d_tag != DT_NULL;
         at += sizeof entry)
        if ((entry.d_tag == DT_RUNPATH || entry.d_tag == DT_RPATH) &&
            pread(file, path, sizeof path - 1, (off_t)(names.sh_offset + entry.d_un.d_val)) > 0)
            return text_copy(path);
    return NULL;
}

static void add_from(struct strings *found, const char *folders, const char *suffix)
{
    struct strings each = strings_split(folders, ":");
    list_each(folder, &each) {
        const char *path = text_format("%s%s/" LIBRARY, *folder, suffix);
        if (access(path, R_OK) == 0)
            strings_add_once(found, path);
    }
}

static void add_from_program(struct strings *found, const char *program)
{
    char path[PATH_MAX];
    if (!realpath(program_find(program, getenv("PATH")), path) || path_type(path) != S_IFREG)
        return;
    int file = open(path, O_RDONLY | O_CLOEXEC);
    add_from(found, text_replace(text_or(run_path_of(file), ""), "$ORIGIN", path_folder(path)), "");
    add_from(found, path_folder(path), "/../lib");
    close(file);
}

struct strings libpmix_installed(const char *program)
{
    struct strings found = {0}, patterns = strings_split(SYSTEM_FOLDERS, " ");
    if (program)
        add_from_program(&found, program);
    add_from(&found, getenv("LD_LIBRARY_PATH"), "");
    add_from(&found, getenv("CONDA_PREFIX"), "/lib");
    add_from(&found, getenv("PATH"), "/../lib");
    list_each(pattern, &patterns) {
        glob_t folders;
        if (glob(*pattern, GLOB_ONLYDIR, NULL, &folders) != 0)
            continue;
        for (size_t index = 0; index < folders.gl_pathc; index++)
            add_from(&found, folders.gl_pathv[index], "");
        globfree(&folders);
    }
    return found;
}
