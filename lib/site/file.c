/* Hands a reader the lines of a site's files, of a built-in site or of a stored one. */
#include "site/file.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "base/fail.h"
#include "base/files.h"
#include "site/companions.h"
#include "site/gres_conf.h"
#include "site/implied.h"
#include "site/lines.h"
#include "site/reader.h"
#include "site/settings.h"

enum { MAX_FILE_SIZE = 16 << 20, MAX_INCLUDE_DEPTH = 16, MAX_FILES = 1000 };

static const char *text_among(const struct builtin_site *sites, const char *name)
{
    while (sites->name && !text_equal_nocase(sites->name, name))
        sites++;
    return sites->text;
}

const char *builtin_site_text(const char *name)
{
    const char *text = text_among(builtin_sites, name);

    return text ? text : text_among(unlisted_sites, name);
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
            error = reader_tolerate(reader, error);
        else
            error = reader_take_line(reader, words);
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

/* ---- Sites ---- */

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

    return cause ? cause : reader_finish(reader, file_name);
}

struct site *site_parse(const char *text, const char *file_name, const char **error)
{
    struct reader reader = start_reader(file_name);

    return conclude(&reader, read_text(&reader, text, file_name), error);
}

static struct site *read_stored(const char *text, struct account_source source, struct findings *mistakes)
{
    const char *error = NULL;
    const char *name = "the cluster's site";
    struct reader reader = start_reader(name);

    reader.site->accounts->source = source;
    reader.mistakes = mistakes;
    struct site *site = conclude(&reader, read_text(&reader, text, name), &error);
    if (!site)
        die("%s", error);
    return site;
}

struct site *site_restore(const char *text, struct account_source source)
{
    return read_stored(text, source, NULL);
}

struct site *site_salvage(const char *text)
{
    return read_stored(text, (struct account_source){0}, &(struct findings){0});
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
    return reader_take_setting(reader, &word);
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
    if (error || (error = reader_finish(reader, source->file)))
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
    reader_tolerate(&reader, cause);
    return cause ? NULL : reader.site;
}

struct site *site_read_text(const char *text, const char *file_name, const char **error)
{
    struct reader reader = start_source(file_name);
    const char *cause = take_text(&reader, text, file_name);

    return conclude(&reader, cause ? cause : finish_source(&reader), error);
}
