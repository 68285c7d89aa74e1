/* Changes who the cluster takes a command for, and nothing that Unix knows of. It never starts the real sudo,
 * whose command would have lost the cluster and so would reach another. */
#include <ctype.h>
#include <errno.h>
#include <pwd.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/fail.h"
#include "base/list_search.h"
#include "base/users.h"
#include "cluster/environment.h"
#include "cluster/folder.h"
#include "cluster/session.h"
#include "machine/preload.h"
#include "machine/programs.h"
#include "site/dialects.h"

#define REAL_SUDO "/usr/bin/sudo"
/* What a stock sudo lets through, then what leads to the cluster. */
#define KEPT_VARIABLES \
    "COLORTERM DISPLAY HOSTNAME LANG LANGUAGE LC_* SHELL TERM TZ HOME PATH MOCKSCHED_* " PRELOAD_VARIABLES
/* Any program fails without the privilege that it needs, but these would blame a lack of sudo. */
#define SYSTEM_COMMANDS \
    "add-apt-repository apk apt apt-get aptitude dnf dpkg pacman rpm service snap systemctl yum zypper"

enum { LONGEST_NOTED_COMMAND = 4096 }; /* a variable cannot be as long as a command line */

extern const struct command cmd_sudo;

struct sudo {
    const char *user;
    bool keeps_all, runs_shell, logs_in, needs_no_command, wants_help, wants_version;
    struct strings kept, assignments, command;
};

static bool keep_variables(const struct option_row *row, const char *value, void *target)
{
    struct sudo *sudo = target;
    sudo->keeps_all |= !value;
    return !value || option_add_list(row, value, target);
}

#define FLAG(member) .set = option_set_flag, .offset = offsetof(struct sudo, member)
#define NEEDLESS .support = OPTION_NO_EFFECT, .help = "about the password, which is never asked for"

static const struct option_row sudo_options[] = {
    {"user", 'u', "USER", .set = option_set_text, .offset = offsetof(struct sudo, user),
     .help = "act as this user of the cluster, and not as its administrator"},
    {.letter = 'E', FLAG(keeps_all), .help = "keep the whole environment"},
    {"preserve-env", .value = "NAME,...", .value_optional = true, .set = keep_variables,
     .offset = offsetof(struct sudo, kept), .help = "keep these variables, or all"},
    {"shell", 's', FLAG(runs_shell), .help = "run your shell, and have it run COMMAND if there is one"},
    {"login", 'i', FLAG(logs_in), .help = "the same in your home folder; no profile is read"},
    {"validate", 'v', FLAG(needs_no_command), .help = "succeed without a command"},
    {"reset-timestamp", 'k', FLAG(needs_no_command), .help = "the same"},
    {"remove-timestamp", 'K', FLAG(needs_no_command), .help = "the same"},
    {"non-interactive", 'n', NEEDLESS},
    {"stdin", 'S', NEEDLESS},
    {"askpass", 'A', NEEDLESS},
    {"prompt", 'p', "TEXT", NEEDLESS},
    {"set-home", 'H', .support = OPTION_NO_EFFECT, .help = "set HOME, which stays yours"},
    {"preserve-groups", 'P', .support = OPTION_NO_EFFECT, .help = "keep your groups, as always"},
    {"background", 'b', .support = OPTION_REFUSED},
    {"chdir", 'D', "FOLDER", .support = OPTION_REFUSED},
    {"edit", 'e', .support = OPTION_REFUSED},
    {"group", 'g', "GROUP", .support = OPTION_REFUSED},
    {"list", 'l', .support = OPTION_REFUSED},
    {"help", 'h', FLAG(wants_help), .help = "show this help"},
    {"version", 'V', FLAG(wants_version), .help = "show mocksched's version"},
    {0},
};

static bool is_assignment(const char *word)
{
    size_t length = strcspn(word, "=/");
    return length > 0 && word[length] == '=';
}

/* Options and assignments come in any order before the command. */
static struct sudo read_arguments(struct strings words)
{
    struct sudo sudo = {0};
    for (;;) {
        sudo.command = (struct strings){0};
        if (!options_parse(sudo_options, &words, OPTIONS_FIRST, &sudo, &sudo.command))
            exit(EXIT_FAILURE);
        if (!sudo.command.count || !is_assignment(sudo.command.items[0]))
            return sudo;
        list_add(&sudo.assignments, sudo.command.items[0]);
        words = (struct strings){sudo.command.items + 1, sudo.command.count - 1};
    }
}

static void refuse_unix_work(const char *name)
{
    if (text_is_among(name, "su runuser"))
        die("%s would leave the mocksched cluster; use `sudo -u USER COMMAND`", name);
    if (geteuid() != 0 && text_is_among(name, SYSTEM_COMMANDS))
        die("%s needs Unix privilege, and this is mocksched's sudo, which gives none; use " REAL_SUDO, name);
}

/* `wanted` is the value of -u, or NULL. Root has no rank unless the site gives it one. */
static const char *choose_user(const struct site *site, const char *wanted)
{
    int64_t id;
    if (wanted && *wanted == '#' && text_to_number(wanted + 1, &id)) {
        const struct passwd *entry = id == (uid_t)id ? getpwuid((uid_t)id) : NULL;
        if (!entry)
            die("no user has the id %s", wanted + 1);
        wanted = text_copy(entry->pw_name);
    }
    if (wanted && !*wanted)
        die("-u needs a user's name");
    if (wanted && !text_equal(wanted, "root"))
        return wanted;
    return site_is_scheduler_user(site, "root") ? "root" : site_dialect(site->dialect)->administrator;
}

static struct strings inherited_variables(const struct sudo *sudo)
{
    struct strings environment = {0}, patterns = strings_split(KEPT_VARIABLES, " ");
    for (char **entry = environ; *entry; entry++) {
        const char *name = text_slice(*entry, strcspn(*entry, "="));
        if (sudo->keeps_all || strings_contain(&sudo->kept, name) ||
            list_any(pattern, &patterns, text_matches(name, *pattern)))
            list_add(&environment, *entry);
    }
    return environment;
}

/* Whatever PATH it is given, the command must find this cluster's commands, and this sudo, first. */
static void put_cluster_first(const char *home, struct strings *environment)
{
    const char *front = text_format("%s/%s:", home, FOLDER_BIN);
    const char *path = text_or(env_get(environment, "PATH"), STANDARD_PATH);
    env_set(environment, "PATH", text_format("%s%s", front, text_or(text_after(path, front), path)));
}

static struct strings make_environment(const struct sudo *sudo, const struct session *session)
{
    const struct site *site = session->engine->site;
    struct strings environment = inherited_variables(sudo);

    /* This also checks the name. */
    setenv(USER_VARIABLE, choose_user(site, sudo->user), true);
    const char *user = session_user();
    environment_add_cluster(session->home, site, user, NULL, &environment);
    env_set(&environment, USER_VARIABLE, user);
    env_set(&environment, "USER", user);
    env_set(&environment, "LOGNAME", user);
    env_set(&environment, "SUDO_USER", session->user);
    env_set_number(&environment, "SUDO_UID", user_id(session->user));
    env_set_number(&environment, "SUDO_GID", user_group_id(session->user));
    env_set(&environment, "SUDO_COMMAND",
            text_format("%.*s", LONGEST_NOTED_COMMAND, strings_join(&sudo->command, " ")));
    list_each(assignment, &sudo->assignments) {
        size_t length = strcspn(*assignment, "=");
        env_set(&environment, text_slice(*assignment, length), *assignment + length + 1);
    }
    put_cluster_first(session->home, &environment);
    return environment;
}

/* The shell expands the words' variables, and takes all else in them as text. */
static struct strings through_shell(const struct strings *command)
{
    struct strings words = {0};
    struct buf line = {0};
    list_each(word, command) {
        buf_separate(&line, " ");
        buf_add(&line, **word ? "" : "''");
        for (const char *letter = *word; *letter; letter++) {
            bool is_plain = isalnum((unsigned char)*letter) || strchr("_-$", *letter);
            buf_format(&line, *letter == '\n' ? "'%c'" : is_plain ? "%c" : "\\%c", *letter);
        }
    }
    list_add(&words, program_shell());
    if (command->count) {
        list_add(&words, "-c");
        list_add(&words, buf_text(&line));
    }
    return words;
}

static _Noreturn void become(const struct strings *command, const struct strings *environment)
{
    const char *program = program_find(command->items[0], env_get(environment, "PATH"));
    if (strchr(program, '/') && path_exists(program)) {
        signal(SIGXFSZ, SIG_DFL);
        execvpe(program, strings_array(command), strings_array(environment));
        fprintf(stderr, "sudo: unable to execute %s: %s\n", program, strerror(errno));
    } else {
        fprintf(stderr, "sudo: %s: command not found\n", program);
    }
    exit(EXIT_FAILURE);
}

static int sudo_run(const struct strings *words)
{
    struct sudo sudo = read_arguments(*words);
    bool uses_shell = sudo.runs_shell || sudo.logs_in;

    if (sudo.wants_help)
        command_print_help(stdout, &cmd_sudo);
    else if (sudo.wants_version)
        puts("sudo of mocksched " MOCKSCHED_VERSION);
    if (sudo.wants_help || sudo.wants_version)
        return 0;
    if (sudo.command.count)
        refuse_unix_work(path_base(sudo.command.items[0]));
    else if (sudo.needs_no_command && !uses_shell)
        return 0;
    else if (!uses_shell)
        die("no command was given; see `sudo --help`");

    struct session *session = session_open(&cmd_sudo);
    struct strings environment = make_environment(&sudo, session);
    session_close(session);
    const char *home = text_or(getenv("HOME"), "/");
    if (sudo.logs_in && chdir(home) < 0)
        die_errno("cannot go to %s", home);
    if (uses_shell)
        sudo.command = through_shell(&sudo.command);
    become(&sudo.command, &environment);
}

const struct command cmd_sudo = {
    .name = "sudo",
    .synopsis = "[OPTIONS] [NAME=VALUE...] COMMAND...",
    .summary = "run a command as the cluster's administrator, or as another of its users",
    .notes =
        "This is mocksched, which gives no Unix privilege: COMMAND runs as you, with your files. Only the "
        "cluster takes it for someone else. To install packages or change the system, use " REAL_SUDO ".",
    .options = sudo_options,
    .run = sudo_run,
};
