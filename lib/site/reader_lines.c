/* Takes each kind of line into the site. */
#include <string.h>

#include "base/files.h"
#include "site/items.h"
#include "site/reader.h"
#include "site/settings.h"

enum { MAX_ITEMS = 1000, MAX_SETTINGS = 5000, MAX_LINE_ENTRIES = 10000 };

const char *reader_tolerate(struct reader *reader, const char *error)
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
        if (error && (key_find(kind->keys, word->name) == kind->keys || reader_tolerate(reader, error)))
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

const char *reader_take_setting(struct reader *reader, const struct setting *word)
{
    const char *error = site_set_setting(reader->site, word->name, word->value);

    if (error)
        return reader_tolerate(reader, error);
    note_line(reader, NULL, word, 1);
    if (reader->source)
        hooks_note_setting(&reader->site->hooks, word->name, word->value,
                           reader->place.line ? path_folder(reader->place.file) : NULL);
    return NULL;
}

static const char *take_settings(struct reader *reader, const struct settings *words)
{
    reader->settings_read += words->count;
    list_each(word, words) {
        /* Later ones name backup controllers. */
        if (text_equal_nocase(word->name, "SlurmctldHost") &&
            settings_get(&reader->site->settings, word->name))
            continue;
        const char *error = reader_take_setting(reader, word);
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
            return reader_tolerate(reader, text_format("expected Key=Value, not '%s'", word->name));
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

const char *reader_take_line(struct reader *reader, struct settings words)
{
    size_t entries = words.count;

    if (!reader->source)
        return take_words(reader, words);
    list_each(word, &words)
        for (const char *at = text_or(word->value, ""); *at; at++)
            entries += *at == ',';
    if (entries > MAX_LINE_ENTRIES)
        return text_format("a line can have at most %d keys and list entries", MAX_LINE_ENTRIES);
    const char *error = take_words(reader, words);
    return error ? error : check_site_size(reader);
}
