/* QoS, account and user lines from sacctmgr's tables. */
#include "site/items.h"
#include "site/lines.h"
#include "slurm/import/parts.h"

/* Column heads that are no name of a key. */
static const struct setting heads[] = {
    {"Descr", "Description"}, {"Def QOS", "DefaultQOS"}, {"Par Name", "Parent"}};

static struct settings under_key_names(const struct settings *fields)
{
    struct settings renamed = {0};

    list_each(field, fields) {
        const char *name = field->name;
        for (const struct setting *head = heads; head < heads + COUNT_OF(heads); head++)
            if (text_equal_nocase(name, head->name))
                name = head->value;
        list_add(&renamed, (struct setting){name, field->value});
    }
    return renamed;
}

const char *import_qos(struct import *import)
{
    list_each(listed, &import->listings->qos) {
        const char *name = listed_value(&listed->fields, "Name");
        if (!name)
            return text_format("%s: a QoS needs a name", listed->place);
        struct import_line line = {qos_line.keys, item_blank(&qos_line), name, &import->losses};
        struct settings fields = under_key_names(&listed->fields);
        item_set(&qos_line, line.item, "GraceTime", "00:00:00");
        item_set(&qos_line, line.item, "PreemptMode", "cluster");
        import_line_add(&line, "QOS", name);
        import_line_add_all(&line, &fields, "Name");
        import_write(import, &line);
    }
    return NULL;
}

static void open_to_everyone(struct import *import)
{
    struct strings names = {0};

    list_each(qos, &import->listings->qos)
        list_add(&names, listed_value(&qos->fields, "Name"));
    if (names.count) {
        buf_add(&import->text, "Account=root");
        line_add(&import->text, "QOS", strings_join(&names, ","));
        buf_add_char(&import->text, '\n');
    } else {
        buf_add(&import->text, "MockAcceptAny=yes\n");
    }
    buf_add(&import->text, "Account=default\nAccount=*\nUser=* Account=default,* DefaultAccount=default\n");
    losses_add(
        &import->losses, NULL,
        "accounts and their limits: anyone may use any account and QoS, and the default QoS is normal; "
        "import 'sacctmgr -P show assoc user=$USER' too");
}

static struct strings distinct(const struct listing *rows, const char *column, const char *unless_given)
{
    struct strings values = {0};

    list_each(row, rows) {
        const char *value = listed_value(&row->fields, column);
        if (value && !(unless_given && listed_value(&row->fields, unless_given)))
            strings_add_once(&values, value);
    }
    return values;
}

/* The accounting database may serve several clusters. */
static struct listing own_associations(const struct listings *listings)
{
    const char *cluster = listed_value(&listings->config, "ClusterName");
    struct listing rows = {0};

    list_each(row, &listings->associations)
        if (text_equal_nocase(text_or(listed_value(&row->fields, "Cluster"), cluster), cluster) &&
            listed_value(&row->fields, "Account") && !text_equal(listed_value(&row->fields, "User"), "root"))
            list_add(&rows, *row);
    return rows;
}

static void write_association(struct import *import, const struct listed *row, bool is_anyone)
{
    const char *account = listed_value(&row->fields, "Account"), *user = listed_value(&row->fields, "User");
    struct import_line line = {association_line.keys, item_blank(&association_line), account,
                               &import->losses};
    struct settings fields = under_key_names(&row->fields);

    import_line_add(&line, "User", user && is_anyone ? "*" : user);
    import_line_add(&line, "Account", account);
    import_line_add_all(&line, &fields, "Cluster User Account Id");
    import_write(import, &line);
}

const char *import_accounts(struct import *import)
{
    enum { MAX_ROWS = 5000 };
    struct listing rows = own_associations(import->listings);

    if (rows.count == 0) {
        open_to_everyone(import);
        return NULL;
    }
    if (rows.count > MAX_ROWS)
        return text_format("there are over %d associations; list your own, with user=$USER", MAX_ROWS);
    struct strings accounts = distinct(&rows, "Account", NULL),
                   described = distinct(&rows, "Account", "User");
    bool is_one_user = distinct(&rows, "User", NULL).count == 1;
    list_each(account, &accounts) {
        if (strings_contain(&described, *account) || text_equal(*account, "root"))
            continue;
        line_add(&import->text, "Account", *account);
        buf_add_char(&import->text, '\n');
        losses_add(&import->losses, *account, "the limits that a whole account shares are not listed");
    }
    list_each(row, &rows)
        write_association(import, row, is_one_user);
    losses_add(&import->losses, NULL,
               "default accounts are not listed: a user's first is taken, unless you add DefaultAccount");
    return NULL;
}
