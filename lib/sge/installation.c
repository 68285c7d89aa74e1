/* $SGE_ROOT: what launchers and scripts look for under it. */
#include <sys/stat.h>

#include "cluster/folder.h"
#include "sge/dialect.h"

struct installation sge_describe_installation(const char *home)
{
    struct installation installation = {SGE_ROOT_FOLDER};
    list_add(&installation.variables, (struct setting){"SGE_ROOT", path_join(home, SGE_ROOT_FOLDER)});
    list_add(&installation.variables, (struct setting){"SGE_CELL", SGE_CELL});
    list_add(&installation.variables, (struct setting){"SGE_ARCH", SGE_ARCH});

    struct buf for_sh = {0}, for_csh = {0};
    list_each(variable, &installation.variables) {
        buf_format(&for_sh, "export %s=%s\n", variable->name, text_shell_quote(variable->value));
        buf_format(&for_csh, "setenv %s %s\n", variable->name, text_shell_quote(variable->value));
    }
    const char *cluster = text_shell_quote(home);
    buf_format(&for_sh, "export " HOME_VARIABLE "=%s\nexport PATH=%s/" FOLDER_BIN ":\"$PATH\"\n", cluster,
               cluster);
    buf_format(&for_csh, "setenv " HOME_VARIABLE " %s\nsetenv PATH %s/" FOLDER_BIN ":\"$PATH\"\n", cluster,
               cluster);

    const struct installed_file files[] = {
        {SGE_BINARY_FOLDER, "../../" FOLDER_BIN, S_IFLNK},
        {"util/arch", "#!/bin/sh\necho " SGE_ARCH "\n", 0700},
        {SGE_CELL "/common/settings.csh", buf_text(&for_csh), 0600},
        {SGE_CELL "/common/settings.sh", buf_text(&for_sh), 0600},
    };
    for (size_t index = 0; index < COUNT_OF(files); index++)
        list_add(&installation.files, files[index]);
    return installation;
}
