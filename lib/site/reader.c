#include "site/reader.h"

#include <errno.h>
#include <string.h>

#include "base/files.h"
#include "site/account_rows.h"
#include "site/file.h"
#include "site/items.h"
#include "site/lines.h"
#include "site/nodes.h"
#include "site/settings.h"

enum { MAX_FILE_SIZE = 16 << 20, MAX_INCLUDE_DEPTH = 16, MAX_FILES = 1000 };
enum { MAX_ITEMS = 1000, MAX_ACCOUNTING_ITEMS = 5000, MAX_SETTINGS = 5000, MAX_LINE_ENTRIES = 10000 };

const char *builtin_site_text(const char *name)
{
    for (const struct builtin_site *builtin = builtin_sites; builtin->name; builtin++)
        if (text_equal_nocase(builtin->name, name))
            return builtin->text;
    return NULL;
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

static struct settings with_defaults(struct reader *reader, const struct key_row *keys,
                                     const struct settings *words)
{
    const struct settings *defaults = defaults_for(reader, keys);
    struct settings all = {0};

    if (defaults->count == 0)
        return *words;
    list_each(word, defaults)
        list_add(&all, *word);
    list_each(word, words)
        list_add(&all, *word);
    return all;
}

/* ---- Each kind of line ---- */

static void note_down_nodes(struct reader *reader, const struct settings *words)
{
    struct entry entry = {.place = reader->place};

    list_each(word, words)
        list_add(&entry.words, *word);
    list_add(&reader->down_lines, entry);
}

static const char *take_nodes(struct reader *reader, const struct settings *words)
{
    struct settings all = with_defaults(reader, node_keys, words);
    struct node_draft draft = blank_node;
    const char *error = NULL;

    for (size_t index = 0; !error && index < all.count; index++)
        error = node_draft_set(&draft, all.items[index].name, all.items[index].value);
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

static const char *set_all(const struct line_kind *kind, void *item, const struct settings *words)
{
    const char *error = NULL;

    for (size_t index = 0; !error && index < words->count; index++)
        error = item_set(kind, item, words->items[index].name, words->items[index].value);
    return error;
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

    list_add(&reader->items, (struct entry){reader->place, kind, .row = row});
    reader->rows_read[table_of(kind)]++;
    return row;
}

static const char *take_item(struct reader *reader, const struct line_kind *kind,
                             const struct settings *words)
{
    if (!kind->keyword && is_default_line(kind->keys, words)) {
        keep_defaults(reader, kind->keys, words);
        return set_all(kind, item_blank(kind), words);
    }
    struct settings all = with_defaults(reader, kind->keys, words);
    if (table_of(kind) < ACCOUNT_TABLES) {
        void *item = item_blank(kind);
        const char *error = set_all(kind, item, &all);
        add_row(reader, kind, item);
        return error;
    }
    list_add(&reader->items, (struct entry){reader->place, kind, items_count(reader->site, kind)});
    void *item = site_add(reader->site, kind);
    if (kind == &rule_line)
        ((struct rule *)item)->line = reader->place.line;
    return set_all(kind, item, &all);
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
    const char *error = set_all(&user_line, user, &own);
    user->name = named.name;
    for (size_t index = 0; !error && index < accounts.count; index++) {
        struct association *association = item_blank(&association_line);
        error = set_all(&association_line, association, &shared);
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
        if (error)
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

static const char *take_words(struct reader *reader, struct settings words)
{
    const char *first = words.items[0].name;
    const struct line_kind *kind = kind_starting_with(&words.items[0]);

    if (kind && kind->keyword)
        words = (struct settings){words.items + 1, words.count - 1, words.count - 1};
    list_each(word, &words)
        if (!word->value)
            return text_format("expected Key=Value, not '%s'", word->name);
    if (kind == &user_line || (kind == &association_line && settings_get(&words, "User")))
        return take_user(reader, &words);
    if (kind)
        return take_item(reader, kind, &words);
    if (text_equal_nocase(first, "NodeName"))
        return take_nodes(reader, &words);
    if (text_equal_nocase(first, "DownNodes"))
        note_down_nodes(reader, &words);
    else if (!text_equal_nocase(first, "FrontendName"))
        return take_settings(reader, &words);
    return NULL;
}

/* ---- Limits ---- */

static const char *check_line_size(const struct settings *words)
{
    size_t entries = words->count;
    list_each(word, words)
        for (const char *at = text_or(word->value, ""); *at; at++)
            entries += *at == ',';
    return entries > MAX_LINE_ENTRIES
               ? text_format("a line can have at most %d keys and list entries", MAX_LINE_ENTRIES)
               : NULL;
}

static const char *check_site_size(const struct reader *reader)
{
    size_t most = reader->down_lines.count;

    for (size_t index = 0; line_kind_at(index); index++)
        if (items_count(reader->site, line_kind_at(index)) > most)
            most = items_count(reader->site, line_kind_at(index));
    if (most > MAX_ITEMS || reader->rows_read[QOS_ROWS] > MAX_ITEMS)
        return text_format("a site can have at most %d entries of this kind", MAX_ITEMS);
    if (reader->rows_read[USER_ROWS] > MAX_ACCOUNTING_ITEMS ||
        reader->rows_read[ASSOCIATION_ROWS] > MAX_ACCOUNTING_ITEMS)
        return text_format("a site can have at most %d entries of this kind", MAX_ACCOUNTING_ITEMS);
    return reader->settings_read > MAX_SETTINGS
               ? text_format("a site can have at most %d settings", MAX_SETTINGS)
               : NULL;
}

static const char *take_line(struct reader *reader, struct settings words)
{
    if (!reader->is_bounded)
        return take_words(reader, words);
    const char *error = check_line_size(&words);
    error = error ? error : take_words(reader, words);
    return error ? error : check_site_size(reader);
}

/* ---- Files ---- */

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
    const char *path =
        strchr(reader->place.file, '/') ? path_join(path_folder(reader->place.file), name) : name;
    const char *error =
        builtin ? reader_take_text(reader, builtin_site_text(builtin), name) : reader_take_file(reader, path);
    reader->include_depth--;
    return error;
}

const char *reader_take_text(struct reader *reader, const char *text, const char *file_name)
{
    struct scanner scanner = scanner_start(text);
    struct settings words = {0};
    const char *error = NULL;

    for (char *line; !error && (line = scanner_next(&scanner, &reader->place.line));) {
        const char *included = text_after_nocase(line, "Include");
        reader->place.file = file_name;
        if (included && (*included == ' ' || *included == '\t'))
            error = take_include(reader, text_trim(included));
        else if (!(error = line_split(line, &words)))
            error = take_line(reader, words);
    }
    return error;
}

const char *reader_take_file(struct reader *reader, const char *path)
{
    struct buf content = {0};

    if (!file_read(path, MAX_FILE_SIZE - reader->bytes_read, &content))
        return errno == EFBIG
                   ? text_format("cannot read %s: a site's files can hold at most %d bytes together", path,
                                 MAX_FILE_SIZE)
                   : text_format("cannot read %s: %s", path, strerror(errno));
    reader->bytes_read += content.length;
    if (strlen(buf_text(&content)) != content.length)
        return text_format("cannot read %s: it holds NUL bytes; save it as UTF-8 text", path);
    return reader_take_text(reader, buf_text(&content), path);
}
