#include "slurm/sbcast/broadcast.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

#include "base/fail.h"
#include "base/files.h"

static struct strings site_parameters(const struct site *site)
{
    return strings_split(text_or(settings_get(&site->settings, "BcastParameters"),
                                 settings_get(&site->settings, "SbcastParameters")),
                         ",");
}

bool broadcast_usually_sends_libraries(const struct site *site)
{
    struct strings parameters = site_parameters(site);

    return strings_contain_nocase(&parameters, "send_libs");
}

const char *broadcast_usually_excluded(const struct site *site)
{
    return text_or(settings_get(&site->settings, "BcastExclude"), BROADCAST_EXCLUDED);
}

const char *broadcast_folder(const struct site *site, const char *usual)
{
    struct strings parameters = site_parameters(site);

    list_each(parameter, &parameters)
        if (text_after_nocase(*parameter, "DestDir="))
            return text_after_nocase(*parameter, "DestDir=");
    return usual;
}

static bool send_libraries(const struct broadcast *broadcast, const struct strings *libraries)
{
    const char *folder = text_format("%s" BROADCAST_LIBRARIES, broadcast->destination);

    if (mkdir(folder, S_IRWXU) < 0 && (errno != EEXIST || !broadcast->force))
        return false;
    list_each(library, libraries)
        if (!broadcast_copy(*library, path_join(folder, path_base(*library)), true, broadcast->preserve))
            return false;
    return true;
}

int broadcast_send(struct broadcast *broadcast, const struct strings *nodes)
{
    struct strings libraries = {0};

    if (broadcast->sends_libraries &&
        !broadcast_find_libraries(broadcast->source, broadcast->excluded, &libraries))
        broadcast->sends_libraries = complain("Cannot autodetect libraries for '%s' with ldd command; still "
                                              "sending the file but ignoring send_libs",
                                              broadcast->source);
    if (broadcast_copy(broadcast->source, broadcast->destination, broadcast->force, broadcast->preserve) &&
        (!broadcast->sends_libraries || send_libraries(broadcast, &libraries)))
        return 0;
    int cause = errno;
    list_each(node, nodes)
        complain("REQUEST_FILE_BCAST(%s): %s", *node, strerror(cause));
    return cause;
}
