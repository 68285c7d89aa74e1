#include "machine/host.h"

#include <stdlib.h>

#include "base/fail.h"
#include "base/files.h"
#include "machine/contact.h"
#include "machine/inheritance.h"

enum { LONGEST_NOTE = 1 << 16 };

/* In a job, libc gives the node's. */
static const char *machine_name(void)
{
    const char *name = os_host_name(), *node = text_or(getenv(HOST_VARIABLE), getenv(NODE_VARIABLE));
    return node && text_after(node, name) ? os_kernel_host_name() : name;
}

void host_record(const char *home)
{
    /* A full disk loses the note, and the runner then counts as this machine's everywhere. */
    file_write(path_join(home, FOLDER_RUNNER_HOST),
               text_format("host=%s\nmachine=%s\nboot=%s\nceilings=%s\ninode=%ju\ntime=%lld\nfolder=%s\n",
                           machine_name(), os_machine_id(), os_boot_id(), inheritance_ceilings(),
                           (uintmax_t)file_inode(home), (long long)os_real_time(), home),
               0600);
}

void host_record_unknown(const char *home)
{
    file_write(path_join(home, FOLDER_RUNNER_HOST), "ceilings=\ninode=\nfolder=\n", 0600);
}

static struct strings read_note(const char *home)
{
    struct buf text = {0};
    file_read(path_join(home, FOLDER_RUNNER_HOST), LONGEST_NOTE, &text);
    return strings_split(buf_text(&text), "\n");
}

static bool differs(const struct strings *note, const char *name, const char *value)
{
    return !text_equal(text_or(env_get(note, name), value), value);
}

/* Locks are shared between machines, on most file systems, and pipes never are. */
static bool is_locked_from_afar(const char *home, const struct strings *note)
{
    bool is_foreign = differs(note, "host", machine_name()) || differs(note, "boot", os_boot_id()) ||
                      differs(note, "machine", os_machine_id());
    return is_foreign && runner_process(home);
}

/* A reboot changes only the boot, and a new name or container only the name. Clones share a machine id; but
 * one machine cannot have been up under two boots at once. */
static bool is_another_machine(const struct strings *note)
{
    int64_t noted_at;
    bool is_renamed = differs(note, "host", machine_name()),
         is_rebooted = differs(note, "boot", os_boot_id());
    if (differs(note, "machine", os_machine_id()))
        return is_renamed || is_rebooted;
    return is_renamed && is_rebooted && text_to_number(text_or(env_get(note, "time"), ""), &noted_at) &&
           os_boot_time() < noted_at;
}

void host_check(const char *home, bool has_jobs)
{
    if (runner_is_alive(home))
        return;
    struct strings note = read_note(home);
    if (is_locked_from_afar(home, &note))
        die("the cluster at %s has live jobs on the machine %s; use it there, or name another folder in %s",
            home, env_get(&note, "host"), HOME_VARIABLE);
    if (has_jobs && is_another_machine(&note))
        die("the cluster at %s has live jobs on the machine %s; use it there, or run `mocksched adopt` if "
            "that machine is gone",
            home, env_get(&note, "host"));
}

bool host_forget(const char *home)
{
    struct strings note = read_note(home);
    env_unset(&note, "host");
    env_unset(&note, "machine");
    env_unset(&note, "boot");
    return file_write(path_join(home, FOLDER_RUNNER_HOST), strings_join(&note, "\n"), 0600);
}

bool host_is_copy(const char *home)
{
    struct strings note = read_note(home);
    return differs(&note, "inode", text_format("%ju", (uintmax_t)file_inode(home))) &&
           differs(&note, "folder", home) && !files_are_same(env_get(&note, "folder"), home);
}

const char *host_ceilings(const char *home)
{
    struct strings note = read_note(home);
    return env_get(&note, "ceilings");
}
