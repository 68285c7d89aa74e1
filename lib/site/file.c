/* Reading a site: its lines are taken in one by one, and then made a whole. Functions that return text return
 * what is wrong, or NULL. */
#include "site/file.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "base/fail.h"
#include "base/files.h"
#include "base/hostlist.h"
#include "site/companions.h"
#include "site/gres_conf.h"
#include "site/implied.h"
#include "site/items.h"
#include "site/lines.h"
#include "site/nodes.h"
#include "site/settings.h"

enum { MAX_FILE_SIZE = 16 << 20, MAX_INCLUDE_DEPTH = 16, MAX_FILES = 1000, MAX_MEMBERSHIPS = 1 << 22 };
enum { MAX_ITEMS = 1000, MAX_ACCOUNTING_ITEMS = 5000, MAX_SETTINGS = 5000, MAX_LINE_ENTRIES = 10000 };

/* A line that is looked at again once the whole file is read. */
struct entry {
    struct place place;
    const struct line_kind *kind; /* NULL for NodeName and DownNodes */
    size_t index;
    void *item;            /* at once for one of account_lines; for others, when their lists move no more */
    struct settings words; /* only for DownNodes */
};
struct entries {
    LIST_OF(struct entry);
};

/* The words of DEFAULT lines, for the kind of line that has these keys. */
struct defaults {
    const struct key_row *keys;
    struct settings words;
};

struct reader {
    struct site *site;
    struct place place; /* of the line in hand, and so of a mistake */
    struct entries items, node_lines, down_lines;
    struct node_models models; /* one for each of node_lines */
    struct node_totals totals;
    struct {
        LIST_OF(struct defaults);
    } defaults;
    int include_depth, files_read;
    /* A user's file is tidied, checked and held to the limits on size. A stored site has no source and is
     * not, since commands may have added to it. */
    struct site_source *source;
    bool is_in_builtin;
    struct findings *mistakes; /* if reading goes on past those that it can leave out */
    size_t bytes_read, settings_read, rows_read[ACCOUNT_TABLES];
};

const char *builtin_site_text(const char *name)
{
    for (const struct builtin_site *builtin = builtin_sites; builtin->name; builtin++)
        if (text_equal_nocase(builtin->name, name))
            return builtin->text;
    return NULL;
}

static const char *tolerate(struct reader *reader, const char *error)
{
    if (!error || !reader->mistakes)
        return error;
    list_add(reader->mistakes, (struct finding){FINDING_MISTAKE, reader->place, .message = error});
    return NULL;
}

static void note_line(struct reader *reader, const struct line_kind *kind, const struct setting *words,
                      size_t count)
{
    struct written_line line = {reader->place, kind, .is_builtin = reader->is_in_builtin,
                                .is_override = reader->place.line == 0};

    if (!reader->source)
        return;
    for (const struct setting *word = words; word < words + count; word++) {
        const struct key_row *row = key_find(kind ? kind->keys : setting_keys, word->name);
        list_add(&line.words, (struct setting){row ? row->name : word->name, word->value});
    }
    list_add(reader->source, line);
}

static void note_setting(struct reader *reader, const struct setting *word)
{
    note_line(reader, NULL, word, 1);
    if (reader->source)
        hooks_note_setting(&reader->site->hooks, word->name, word->value,
                           reader->place.line ? path_folder(reader->place.file) : NULL);
}

/* ---- DEFAULT lines ---- */

static struct settings *defaults_for(struct reader *reader, const struct key_row *keys)
{
    list_each(defaults, &reader->defaults)
        if (defaults->keys == keys)
            return &defaults->words;
    list_add(&reader->defaults, (struct defaults){.keys = keys});
    return &reader->defaults.items[reader->defaults.count - 1].words;
}

/* Only in capitals for accounts, QoS and users, where "default" is a common name. */
static bool is_default_line(const struct key_row *keys, const struct settings *words)
{
    bool any_case = keys == node_keys || keys == partition_line.keys;
    const char *name = words->items[0].value;
    return any_case ? text_equal_nocase(name, "DEFAULT") : text_equal(name, "DEFAULT");
}

static void keep_defaults(struct reader *reader, const struct key_row *keys, const struct settings *words)
{
    struct settings *defaults = defaults_for(reader, keys);

    for (size_t index = 1; index < words->count; index++) {
        settings_unset(defaults, words->items[index].name);
        list_add(defaults, words->items[index]);
    }
}

/* Their own line has been blamed for any mistake in them. */
static void set_defaults(struct reader *reader, const struct line_kind *kind, void *item)
{
    const struct settings *defaults = defaults_for(reader, kind->keys);

    list_each(word, defaults)
        item_set(kind, item, word->name, word->value);
}

/* ---- Each kind of line ---- */

static const char *set_all(struct reader *reader, const struct line_kind *kind, void *item,
                           const struct settings *words)
{
    list_each(word, words) {
        const char *error = item_set(kind, item, word->name, word->value);
        /* An item can do without any key but its name. */
        if (error && (key_find(kind->keys, word->name) == kind->keys || tolerate(reader, error)))
            return error;
    }
    return NULL;
}

static const char *take_nodes(struct reader *reader, const struct settings *words)
{
    struct node_draft draft = blank_node;

    set_defaults(reader, &node_line, &draft);
    const char *error = set_all(reader, &node_line, &draft, words);
    if (error)
        return error;
    if (is_default_line(node_keys, words)) {
        keep_defaults(reader, node_keys, words);
        return NULL;
    }
    error = node_draft_finish(&draft);
    list_add(&reader->node_lines, (struct entry){.place = reader->place});
    list_add(&reader->models, draft.node);
    return error ? error : nodes_count(draft.node.name, &reader->totals);
}

/* Where its kind is not among account_lines, ACCOUNT_TABLES. */
static enum account_table table_of(const struct line_kind *kind)
{
    enum account_table table = 0;

    while (table < ACCOUNT_TABLES && account_lines[table] != kind)
        table++;
    return table;
}

static void *add_row(struct reader *reader, const struct line_kind *kind, const void *item)
{
    void *row = site_add_row(reader->site, table_of(kind), item);

    list_add(&reader->items, (struct entry){reader->place, kind, .item = row});
    reader->rows_read[table_of(kind)]++;
    return row;
}

static const char *take_item(struct reader *reader, const struct line_kind *kind,
                             const struct settings *words)
{
    if (!kind->keyword && is_default_line(kind->keys, words)) {
        keep_defaults(reader, kind->keys, words);
        return set_all(reader, kind, item_blank(kind), words);
    }
    if (table_of(kind) < ACCOUNT_TABLES) {
        void *item = item_blank(kind);
        set_defaults(reader, kind, item);
        const char *error = set_all(reader, kind, item, words);
        add_row(reader, kind, item);
        return error;
    }
    list_add(&reader->items, (struct entry){reader->place, kind, items_count(reader->site, kind)});
    void *item = site_add(reader->site, kind);
    set_defaults(reader, kind, item);
    if (kind == &rule_line)
        ((struct rule *)item)->line = reader->place.line;
    return set_all(reader, kind, item, words);
}

/* As with sacctmgr, one line describes a user and that user's association with each account that it lists. */
static const char *take_user(struct reader *reader, const struct settings *words)
{
    struct user named = {settings_get(words, "User")};
    struct user *user = site_change_row(site_exact_user(reader->site, named.name));
    struct strings accounts = strings_split(settings_get(words, "Account"), ",");
    struct settings own = {0}, shared = {0};

    list_each(word, words) {
        struct settings *group = accounts.count == 0 || key_find(user_line.keys, word->name) ? &own : &shared;
        list_add(group, *word);
    }
    user = user ? user : add_row(reader, &user_line, &named);
    const char *error = set_all(reader, &user_line, user, &own);
    user->name = named.name;
    for (size_t index = 0; !error && index < accounts.count; index++) {
        struct association *association = item_blank(&association_line);
        error = set_all(reader, &association_line, association, &shared);
        association->account = accounts.items[index];
        association->user = user->name;
        add_row(reader, &association_line, association);
        if (!user->default_account && !site_is_pattern(association->account))
            user->default_account = association->account;
    }
    return error;
}

static const char *take_settings(struct reader *reader, const struct settings *words)
{
    reader->settings_read += words->count;
    list_each(word, words) {
        /* Later ones name backup controllers. */
        if (text_equal_nocase(word->name, "SlurmctldHost") &&
            settings_get(&reader->site->settings, word->name))
            continue;
        const char *error = site_set_setting(reader->site, word->name, word->value);
        if (!error)
            note_setting(reader, word);
        else if (tolerate(reader, error))
            return error;
    }
    return NULL;
}

static const struct line_kind *kind_starting_with(const struct setting *word)
{
    for (size_t index = 0; line_kind_at(index); index++) {
        const struct line_kind *kind = line_kind_at(index);
        if (!kind->keyword == !!word->value &&
            text_equal_nocase(word->name, text_or(kind->keyword, kind->keys->name)))
            return kind;
    }
    for (enum account_table table = 0; word->value && table < ACCOUNT_TABLES; table++)
        if (text_equal_nocase(word->name, account_lines[table]->keys->name))
            return account_lines[table];
    return NULL;
}

/* In slurm.conf, Key+=Value replaces the value, as Key=Value does. */
static void drop_operators(struct settings *words)
{
    list_each(word, words) {
        size_t length = strlen(word->name);
        if (word->value && length > 1 && strchr("+-", word->name[length - 1]))
            word->name = text_slice(word->name, length - 1);
    }
}

static const char *take_words(struct reader *reader, struct settings words)
{
    const struct line_kind *kind = kind_starting_with(&words.items[0]);

    if (table_of(kind) == ACCOUNT_TABLES)
        drop_operators(&words);
    const char *first = words.items[0].name;
    if (kind && kind->keyword)
        words = (struct settings){words.items + 1, words.count - 1, words.count - 1};
    list_each(word, &words)
        if (!word->value)
            return tolerate(reader, text_format("expected Key=Value, not '%s'", word->name));
    bool is_node_line = text_equal_nocase(first, "NodeName");
    if (kind || is_node_line)
        note_line(reader, kind ? kind : &node_line, words.items, words.count);
    if (kind == &user_line || (kind == &association_line && settings_get(&words, "User")))
        return take_user(reader, &words);
    if (kind)
        return take_item(reader, kind, &words);
    if (is_node_line)
        return take_nodes(reader, &words);
    if (!text_equal_nocase(first, "DownNodes"))
        return text_is_among(first, "FrontendName PowerAction") ? NULL : take_settings(reader, &words);
    struct entry entry = {.place = reader->place};
    list_each(word, &words)
        list_add(&entry.words, *word);
    list_add(&reader->down_lines, entry);
    return NULL;
}

/* ---- Limits ---- */

static const char *check_site_size(const struct reader *reader)
{
    const size_t *rows = reader->rows_read;
    bool has_too_many = reader->down_lines.count > MAX_ITEMS || rows[QOS_ROWS] > MAX_ITEMS;

    for (size_t index = 0; line_kind_at(index); index++)
        has_too_many |= items_count(reader->site, line_kind_at(index)) > MAX_ITEMS;
    if (has_too_many || rows[USER_ROWS] > MAX_ACCOUNTING_ITEMS ||
        rows[ASSOCIATION_ROWS] > MAX_ACCOUNTING_ITEMS)
        return text_format("a site can have at most %d entries of this kind",
                           has_too_many ? MAX_ITEMS : MAX_ACCOUNTING_ITEMS);
    if (reader->settings_read > MAX_SETTINGS)
        return text_format("a site can have at most %d settings", MAX_SETTINGS);
    return NULL;
}

static const char *take_bounded_words(struct reader *reader, struct settings words)
{
    size_t entries = words.count;

    list_each(word, &words)
        for (const char *at = text_or(word->value, ""); *at; at++)
            entries += *at == ',';
    if (entries > MAX_LINE_ENTRIES)
        return text_format("a line can have at most %d keys and list entries", MAX_LINE_ENTRIES);
    const char *error = take_words(reader, words);
    return error ? error : check_site_size(reader);
}

/* ---- Files ---- */

static const char *take_text(struct reader *reader, const char *text, const char *file_name);
static const char *take_file(struct reader *reader, const char *path);

static const char *take_builtin(struct reader *reader, const char *name, const char *file_name)
{
    bool was_in_builtin = reader->is_in_builtin;

    reader->is_in_builtin = true;
    const char *error = take_text(reader, builtin_site_text(name), file_name);
    reader->is_in_builtin = was_in_builtin;
    return error;
}

static const char *take_include(struct reader *reader, const char *name)
{
    const char *builtin = text_after(name, "builtin:");
    const char *marker = strstr(name, "%c");

    if (reader->include_depth >= MAX_INCLUDE_DEPTH || ++reader->files_read > MAX_FILES)
        return text_format("cannot include %s: too many files include one another", name);
    if (builtin && !builtin_site_text(builtin))
        return text_format("there is no built-in site '%s'", builtin);
    if (marker && reader->site->cluster_name)
        name = text_format("%.*s%s%s", (int)(marker - name), name, reader->site->cluster_name, marker + 2);
    reader->include_depth++;
    const char *path = companion_locate(name, path_folder(reader->place.file));
    const char *error = builtin ? take_builtin(reader, builtin, name) : take_file(reader, path);
    reader->include_depth--;
    return error;
}

static const char *take_text(struct reader *reader, const char *text, const char *file_name)
{
    struct scanner scanner = scanner_start(text);
    struct settings words = {0};
    const char *error = NULL;

    for (char *line; !error && (line = scanner_next(&scanner, &reader->place.line));) {
        const char *included = text_after_nocase(line, "Include");
        reader->place.file = file_name;
        if (included && (*included == ' ' || *included == '\t'))
            error = take_include(reader, text_trim(included));
        else if ((error = line_split(line, &words)))
            error = tolerate(reader, error);
        else
            error = reader->source ? take_bounded_words(reader, words) : take_words(reader, words);
    }
    return error;
}

static const char *take_file(struct reader *reader, const char *path)
{
    struct buf content = {0};

    if (!file_read(path, MAX_FILE_SIZE - reader->bytes_read, &content))
        return errno == EFBIG
                   ? text_format("cannot read %s: a site's files can hold at most %d bytes together", path,
                                 MAX_FILE_SIZE)
                   : text_format("cannot read %s: %s", path, strerror(errno));
    reader->bytes_read += content.length;
    if (reader->source)
        strings_add_once(&reader->source->folders, path_folder(path));
    if (strlen(buf_text(&content)) != content.length)
        return text_format("cannot read %s: it holds NUL bytes; save it as UTF-8 text", path);
    return take_text(reader, buf_text(&content), path);
}

/* ---- The whole ---- */

static const char *make_nodes(struct reader *reader)
{
    nodes_make(reader->site, &reader->models, &reader->totals);
    /* A cluster's jobs hold nodes by their places. */
    if (reader->site->accounts->source.read) {
        nodes_index(reader->site);
        return NULL;
    }
    const char *repeated = nodes_sort(reader->site);
    if (!repeated)
        return NULL;
    for (size_t index = 0; index < reader->models.count; index++) {
        struct strings names = {0};
        if (hostlist_expand(reader->models.items[index].name, &names, NULL) &&
            strings_contain(&names, repeated))
            reader->place = reader->node_lines.items[index].place;
    }
    return text_format("node '%s' is defined twice", repeated);
}

static const char *take_down(struct site *site, const struct settings *words)
{
    struct node_draft draft = {.node.down = true};
    struct numbers indexes = {0};
    const char *error = nodes_select(site, words->items[0].value, &indexes);

    for (const struct setting *word = words->items + 1; !error && word < words->items + words->count;
         word++) {
        if (!text_is_among(word->name, "State Reason"))
            return text_format("unknown DownNodes key '%s'", word->name);
        error = item_set(&node_line, &draft, word->name, word->value);
    }
    list_each(index, &indexes) {
        struct node *node = &site->nodes.items[*index];
        node->down = draft.node.down;
        node->drained = draft.node.drained;
        node->failing = draft.node.failing;
        node->future = draft.node.future;
        node->reason = text_or(draft.node.reason, "Set in slurm.conf");
    }
    return error;
}

static const char *check_item(const struct site *site, const struct line_kind *kind, const void *item)
{
    const char *name = kind->unique ? key_get(kind->keys, item) : NULL;

    for (size_t index = 0; name && items_at(site, kind, index) != item; index++)
        if (text_equal(name, key_get(kind->keys, items_at(site, kind, index))))
            return text_format("%s '%s' is defined twice", kind->noun, name);
    return kind->check ? kind->check(site, item) : NULL;
}

static const char *check_site(struct reader *reader, const char *file_name)
{
    list_each(entry, &reader->items) {
        reader->place = entry->place;
        const char *error = tolerate(reader, check_item(reader->site, entry->kind, entry->item));
        if (error)
            return error;
    }
    reader->place = (struct place){file_name, 0};
    return reader->site->nodes.count ? NULL : "the site has no NodeName line";
}

static const char *finish_site(struct reader *reader, const char *file_name)
{
    struct site *site = reader->site;
    const char *error = make_nodes(reader);
    size_t memberships = 0;

    settings_complete(site);
    if (!site->accounts->source.read)
        site_complete_accounts(site);
    for (size_t index = 0; !error && index < reader->down_lines.count; index++) {
        reader->place = reader->down_lines.items[index].place;
        error = tolerate(reader, take_down(site, &reader->down_lines.items[index].words));
    }
    for (size_t index = 0; !error && index < reader->items.count; index++) {
        struct entry *entry = &reader->items.items[index];
        reader->place = entry->place;
        if (!entry->item)
            entry->item = items_at(site, entry->kind, entry->index);
        error = tolerate(reader, item_finish(site, entry->kind, entry->item, reader->source != NULL));
        if (entry->kind->list_offset == partition_line.list_offset)
            memberships += ((const struct partition *)entry->item)->nodes.count;
        else if (entry->kind == &reservation_line)
            memberships += ((const struct reservation *)entry->item)->nodes.count;
        if (!error && reader->source && memberships > MAX_MEMBERSHIPS)
            error = text_format("partitions, queues and reservations can list at most %d nodes together",
                                MAX_MEMBERSHIPS);
    }
    return error || !reader->source ? error : check_site(reader, file_name);
}

static struct reader start_reader(const char *file_name)
{
    struct reader reader = {.site = pool_new(struct site)};
    const char *base = path_base(file_name);
    const char *dot = strrchr(base, '.');

    *reader.site = blank_site;
    reader.site->accounts = pool_new(struct accounts);
    reader.site->accounts->pool = pool_current();
    reader.site->name = dot && dot > base ? text_slice(base, (size_t)(dot - base)) : base;
    return reader;
}

static struct site *conclude(const struct reader *reader, const char *cause, const char **error)
{
    if (!cause) {
        settings_set(&reader->site->settings, "MockName", reader->site->name);
        return reader->site;
    }
    *error = text_format("%s%s", place_prefix(reader->place), cause);
    return NULL;
}

static const char *read_text(struct reader *reader, const char *text, const char *file_name)
{
    const char *cause = take_text(reader, text, file_name);

    return cause ? cause : finish_site(reader, file_name);
}

struct site *site_parse(const char *text, const char *file_name, const char **error)
{
    struct reader reader = start_reader(file_name);

    return conclude(&reader, read_text(&reader, text, file_name), error);
}

struct site *site_restore(const char *text, struct account_source source)
{
    const char *error = NULL;
    const char *name = "the cluster's site";
    struct reader reader = start_reader(name);

    reader.site->accounts->source = source;
    struct site *site = conclude(&reader, read_text(&reader, text, name), &error);
    if (!site)
        die("%s", error);
    return site;
}

struct site *site_salvage(const char *text)
{
    const char *error = NULL;
    const char *name = "the cluster's site";
    struct reader reader = start_reader(name);

    reader.mistakes = &(struct findings){0};
    struct site *site = conclude(&reader, read_text(&reader, text, name), &error);
    if (!site)
        die("%s", error);
    return site;
}

struct site *site_copy(const struct site *site)
{
    struct account_source source = site->accounts->source;

    return site_restore(source.read ? site_print_configuration(site) : site_print(site), source);
}

static const char *take_named_site(struct reader *reader, const char *name)
{
    struct buf names = {0};

    if (builtin_site_text(name))
        return take_builtin(reader, name, name);
    if (strchr(name, '/') || access(name, F_OK) == 0)
        return take_file(reader, name);
    for (const struct builtin_site *builtin = builtin_sites; builtin->name; builtin++) {
        buf_separate(&names, ", ");
        buf_add(&names, builtin->name);
    }
    return text_format("'%s' is neither a file nor a built-in site (%s)", name, buf_text(&names));
}

static const char *take_override(struct reader *reader, const char *override)
{
    const char *equals = strchr(override, '=');

    reader->place = (struct place){text_format("--set %s", override), 0};
    if (!equals)
        return "expected Key=Value";
    struct setting word = {text_trim(text_slice(override, (size_t)(equals - override))),
                           text_trim(equals + 1)};
    const char *error = site_set_setting(reader->site, word.name, word.value);
    if (!error)
        note_setting(reader, &word);
    return tolerate(reader, error);
}

static struct reader start_source(const char *file_name)
{
    struct reader reader = start_reader(file_name);

    reader.site->source = reader.source = pool_new(struct site_source);
    reader.source->file = file_name;
    return reader;
}

static const char *finish_source(struct reader *reader)
{
    struct site_source *source = reader->source;
    const char *error = NULL;

    imply_settings(reader->site, source);
    if (reader->models.count == 0)
        source->supplied_nodes = implied_nodes(reader->site);
    if (source->supplied_nodes.count)
        error = take_text(reader, strings_join(&source->supplied_nodes, "\n"), source->file);
    if (error || (error = finish_site(reader, source->file)))
        return error;
    reader->place = (struct place){0};
    error = gres_conf_read(reader->site, &source->gres_findings);
    return error ? error : companions_read(reader->site);
}

static const char *read_source(struct reader *reader, const char *name_or_path,
                               const struct strings *overrides)
{
    const char *cause = take_named_site(reader, name_or_path);

    for (size_t index = 0; !cause && overrides && index < overrides->count; index++)
        cause = take_override(reader, overrides->items[index]);
    return cause ? cause : finish_source(reader);
}

static struct reader start_named_source(const char *name_or_path)
{
    return start_source(builtin_site_text(name_or_path) ? text_lower(name_or_path) : name_or_path);
}

struct site *site_read(const char *name_or_path, const struct strings *overrides, const char **error)
{
    struct reader reader = start_named_source(name_or_path);

    return conclude(&reader, read_source(&reader, name_or_path, overrides), error);
}

struct site *site_read_past_mistakes(const char *name_or_path, const struct strings *overrides,
                                     struct findings *mistakes)
{
    struct reader reader = start_named_source(name_or_path);

    reader.mistakes = mistakes;
    const char *cause = read_source(&reader, name_or_path, overrides);
    tolerate(&reader, cause);
    return cause ? NULL : reader.site;
}

struct site *site_read_text(const char *text, const char *file_name, const char **error)
{
    struct reader reader = start_source(file_name);
    const char *cause = take_text(&reader, text, file_name);

    return conclude(&reader, cause ? cause : finish_source(&reader), error);
}

const char *site_mistake(const char *text)
{
    const char *error = NULL;

    site_read_text(text, "site", &error);
    return error;
}
