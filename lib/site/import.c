#include "site/import.h"

#include <string.h>

#include "base/hostlist.h"
#include "base/list_search.h"
#include "site/file.h"
#include "site/items.h"
#include "site/lines.h"
#include "site/review.h"

enum { MAX_LOSSES = 200, MAX_SUBJECTS_LENGTH = 200, MAX_NODES_ON_A_LINE = 2000 };

void import_add_file(struct import *import, const char *name, const char *text)
{
    /* Editors and web pages leave byte-order marks, other line ends and no-break spaces. */
    text = text_without_mark(text);
    text = text_replace(text_replace(text_replace(text, "\r\n", "\n"), "\r", "\n"), "\xC2\xA0", " ");
    list_add(&import->files, (struct import_file){name, text});
}

/* ---- Losses ---- */

void import_lose(struct import *import, const char *subject, const char *format, ...)
{
    va_list args;

    va_start(args, format);
    const char *text = text_vformat(format, args);
    va_end(args);
    struct loss *loss = list_find(each, &import->losses, text_equal(each->text, text));
    if (!loss && import->losses.count > MAX_LOSSES)
        return;
    if (!loss && import->losses.count == MAX_LOSSES) {
        list_add(&import->losses, (struct loss){.text = "and more"});
        return;
    }
    if (!loss) {
        list_add(&import->losses, (struct loss){.text = text});
        loss = &import->losses.items[import->losses.count - 1];
    }
    if (subject)
        list_add(&loss->subjects, subject);
}

void import_lose_strays(struct import *import, const char *first, size_t count)
{
    if (count)
        import_lose(import, NULL, "lines of no listing, from %s (%zu in that file)", first, count);
}

static const char *loss_text(struct loss *loss)
{
    if (!loss->subjects.count)
        return loss->text;
    strings_sort_unique(&loss->subjects);
    hostlist_sort(&loss->subjects);
    const char *names = hostlist_fold(&loss->subjects);
    if (strlen(names) > MAX_SUBJECTS_LENGTH)
        names = text_format("%s and %zu more", loss->subjects.items[0], loss->subjects.count - 1);
    return text_format("%s (%s)", loss->text, names);
}

/* ---- Lines ---- */

static void drop_idle_title(struct import *import)
{
    const char *text = buf_text(&import->text);
    const char *last = memrchr(text, '\n', import->text.length - (import->text.length > 0));

    if (last && last[1] == '#') {
        import->text.length = (size_t)(last - text);
        import->text.bytes[import->text.length] = '\0';
    }
}

void import_title(struct import *import, const char *title)
{
    drop_idle_title(import);
    buf_format(&import->text, "\n# %s\n", title);
}

void import_add_setting(struct import *import, const char *key, const char *value)
{
    struct buf line = {0};

    line_add(&line, key, value);
    buf_format(&import->text, "%s\n", buf_text(&line));
}

struct import_line import_line_start(struct import *import, const struct line_kind *kind, const char *subject)
{
    return (struct import_line){import, kind->keys, item_blank(kind), subject};
}

/* Of a list, the entries that the key takes. NULL if there are none. */
static const char *usable_part(const struct import_line *line, const struct key_row *row, const char *value)
{
    struct strings pieces = strings_split(value, ","), usable = {0}, lost = {0};

    if (!key_set(row, value, line->item))
        return value;
    list_each(piece, &pieces) {
        struct strings *group = key_set(row, *piece, line->item) ? &lost : &usable;
        list_add(group, *piece);
    }
    const char *rest = usable.count ? strings_join(&usable, ",") : NULL;
    bool is_refused = rest && key_set(row, rest, line->item);
    if (is_refused)
        list_add(&lost, rest);
    list_each(entry, &lost)
        import_lose(line->import, line->subject, "%s=%s: not understood, so left out", row->name, *entry);
    return is_refused ? NULL : rest;
}

void import_line_add(struct import_line *line, const char *key, const char *value)
{
    const struct key_row *row = key_find(line->keys, key);

    if (text_empty(value))
        return;
    if (!row) {
        import_lose(line->import, line->subject, "%s=%s: not known, so left out", key, value);
        return;
    }
    bool is_printable = !row->type || row->type->print || row->type->base;
    const char *before = text_or(key_get(row, line->item), "");
    value = usable_part(line, row, value);
    if (value && !(is_printable && text_equal(before, text_or(key_get(row, line->item), ""))))
        line_add(&line->text, row->name, value);
}

void import_line_end(const struct import_line *line)
{
    if (line->text.length)
        buf_format(&line->import->text, "%s\n", buf_text(&line->text));
}

/* ---- Nodes ---- */

static int compare_nodes(const void *left, const void *right)
{
    const struct described_node *one = left, *other = right;
    int order = strcmp(one->hardware, other->hardware);
    return order ? order : hostlist_compare(one->name, other->name);
}

static const char *nodes_line(const struct described_nodes *alike)
{
    struct strings names = {0}, host_names = {0}, addresses = {0};
    struct buf line = {0};

    list_each(node, alike) {
        list_add(&names, node->name);
        list_add(&host_names, text_or(node->host_name, node->name));
        list_add(&addresses, text_or(node->address, text_or(node->host_name, node->name)));
    }
    line_add(&line, "NodeName", hostlist_fold(&names));
    if (list_any(node, alike, node->host_name))
        line_add(&line, "NodeHostname", hostlist_fold(&host_names));
    if (list_any(node, alike, node->address))
        line_add(&line, "NodeAddr", hostlist_fold(&addresses));
    return text_format("%s %s\n", buf_text(&line), alike->items[0].hardware);
}

void import_add_nodes(struct import *import, struct described_nodes *nodes)
{
    struct strings lines = {0};

    list_sort(nodes, compare_nodes);
    for (size_t first = 0, next = 0; first < nodes->count; first = next) {
        while (next < nodes->count && next - first < MAX_NODES_ON_A_LINE &&
               text_equal(nodes->items[first].hardware, nodes->items[next].hardware))
            next++;
        list_add(&lines, nodes_line(&(struct described_nodes){nodes->items + first, next - first}));
    }
    strings_sort(&lines);
    buf_add(&import->text, strings_join(&lines, ""));
}

/* ---- The whole file ---- */

/* The name on the line that it is about, or NULL. */
static const char *finding_subject(const struct site *site, const struct finding *finding)
{
    const struct written_line *line =
        list_find(each, site->source, each->kind && each->place.line == finding->place.line);

    return line ? text_or(settings_get(&line->words, "Account"), line->words.items[0].value) : NULL;
}

const char *import_finish(struct import *import, struct strings *losses, const char **error)
{
    const char *mistake = NULL;

    drop_idle_title(import);
    const char *body =
        text_format("MockSimulate=yes\nMockCommands=module\nMockDefaultFolder=SCRATCH=scratch/%%u\n%s",
                    buf_text(&import->text));
    const struct site *site = site_read_text(body, "site", &mistake);
    if (!site) {
        *error =
            text_format("these listings make no valid site: %s", text_or(strchr(mistake, ' '), mistake) + 1);
        return NULL;
    }
    struct findings findings = site_review(site);
    list_each(finding, &findings)
        if (finding->kind != FINDING_ASSUMPTION)
            import_lose(import, finding_subject(site, finding), "%s", finding->message);
    *losses = (struct strings){0};
    list_each(loss, &import->losses)
        list_add(losses, loss_text(loss));
    return text_format("# Imported from %s. Not carried over:\n# - %s\n%s", import->scheduler,
                       strings_join(losses, "\n# - "), body);
}
