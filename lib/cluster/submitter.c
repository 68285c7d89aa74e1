/* What a job takes from the process that submits it. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>

#include "base/fail.h"
#include "base/users.h"
#include "cluster/folder.h"
#include "cluster/session.h"
#include "machine/inheritance.h"

#define SIMULATE_VARIABLE "MOCKSCHED_SIMULATE"

enum { MAX_USER_NAME = 255 };

const char *session_user(void)
{
    const char *user = getenv(USER_VARIABLE);
    if (!user || !*user)
        return user_login_name();
    for (const char *letter = user; *letter; letter++) {
        if (iscntrl((unsigned char)*letter) || strchr(" ,:/|", *letter) || letter - user >= MAX_USER_NAME)
            die("%s=%s is not a user's name", USER_VARIABLE, text_shell_quote(user));
    }
    return user;
}

static bool parse_simulation(const char *text, struct simulation *simulation)
{
    struct strings parts = strings_fields(text, ',');
    int64_t exit_code = 0;
    if (parts.count > 2 || !duration_parse(parts.items[0], &simulation->duration))
        return false;
    if (parts.count == 2) {
        const char *number = text_after(parts.items[1], "exit=");
        if (!number || !text_to_number(number, &exit_code) || exit_code < 0 || exit_code > UINT8_MAX)
            return false;
    }
    simulation->enabled = true;
    simulation->exit_code = (int)exit_code;
    return true;
}

void session_stamp_request(struct request *request, const char *command_name, const struct strings *words)
{
    const char *simulation = getenv(SIMULATE_VARIABLE);
    if (!text_empty(simulation) && !parse_simulation(simulation, &request->simulation))
        die("%s=%s is not DURATION[,exit=N], as in 90s or 2h,exit=1", SIMULATE_VARIABLE,
            text_shell_quote(simulation));
    request->user = session_user();
    request->submit_dir = path_current();
    mode_t mask = umask(0);
    umask(mask);
    request->umask = (int)mask;
    request->temporary_dir = text_after(text_or(getenv("TMPDIR"), ""), "/") ? getenv("TMPDIR") : NULL;
    request->process_limit = inheritance_soft_limit(RLIMIT_NPROC);
    request->submit_argv = (struct strings){0};
    list_add(&request->submit_argv, command_name);
    list_each(word, words)
        list_add(&request->submit_argv, *word);
}
