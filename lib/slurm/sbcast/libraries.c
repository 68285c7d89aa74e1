/* The shared libraries that go with a program. */
#include <fcntl.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/fail.h"
#include "base/files.h"
#include "base/list_search.h"
#include "machine/programs.h"
#include "slurm/sbcast/broadcast.h"

enum { LONGEST_LISTING = 1 << 24 };

static bool run_ldd(const char *program, struct buf *listing)
{
    int ends[2], status = 0;

    if (pipe2(ends, O_CLOEXEC) < 0)
        return false;
    struct spawn spawn = {.program = program_find("ldd", NULL),
                          .environment = strings_from(environ),
                          .streams = {STDIN_FILENO, ends[1], ends[1]}};
    list_add(&spawn.argv, "ldd");
    list_add(&spawn.argv, path_join(".", program));
    /* A job's preloaded libraries are not the program's. */
    env_unset(&spawn.environment, "LD_PRELOAD");
    pid_t ldd = os_spawn(&spawn);
    close(ends[1]);
    bool is_whole = file_read_descriptor(ends[0], LONGEST_LISTING, listing);
    close(ends[0]);
    return ldd > 0 && waitpid(ldd, &status, 0) == ldd && status == 0 && is_whole;
}

static struct strings read_folders(const char *list)
{
    struct strings given = strings_split(text_equal_nocase(list, "none") ? NULL : list, ","), folders = {0};

    list_each(folder, &given) {
        if (**folder == '/')
            list_add(&folders, text_ends_with(*folder, "/") ? *folder : text_format("%s/", *folder));
        else
            complain("Ignoring non-absolute excluded path: '%s'", *folder);
    }
    return folders;
}

bool broadcast_find_libraries(const char *program, const char *excluded, struct strings *libraries)
{
    struct buf listing = {0};

    if (!run_ldd(program, &listing))
        return false;
    struct strings lines = strings_split(buf_text(&listing), "\n"), folders = read_folders(excluded);
    /* "\tNAME => PATH (0xADDRESS)", where the loader has no name, and the kernel's library no path. */
    list_each(line, &lines) {
        const char *arrow = strstr(*line, " => "), *address = strstr(*line, " (0x");
        const char *start = arrow ? arrow + strlen(" => ") : *line + strspn(*line, "\t");
        const char *path = address && address > start ? text_slice(start, (size_t)(address - start)) : "";
        if (strchr(path, '/') && !list_any(folder, &folders, text_after(path, *folder)))
            list_add(libraries, path);
    }
    return true;
}
