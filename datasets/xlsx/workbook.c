/* The layout is that of ECMA-376: parts name each other through files of relationships. */
#include "datasets/xlsx/workbook.h"

#include <string.h>
#include <sys/stat.h>

enum {
    MAX_SHEETS = 1000,
    MAX_LIST_ENTRIES = 1 << 20,
};

/* A real sheet shrinks to between a fifth and a thirtieth. */
static const double MAX_EXPANSION = 200, ALWAYS_ALLOWED_BYTES = 2e7, MAX_UNPACKED_BYTES = 2e9;

typedef struct {
    char *folder;
    GHashTable *sheet_parts; /* by id */
    char *workbook_part, *strings_part, *styles_part;
} relationships;

typedef struct {
    ht_workbook *workbook;
    relationships links;
    double file_bytes, unpacked_bytes;
    GHashTable *custom_formats; /* by id */
    const char *list;           /* in the styles: the one that is open, of those that matter */
    guint string_start;
    bool in_reading_aid;
} loading;

/* Counts a part toward the limit before any of it is unpacked. */
static bool admit(loading *load, const char *name, ht_error *error) {
    zip_stat_t entry;
    if (zip_stat(load->workbook->archive, name, ZIP_FL_NOCASE, &entry) == 0)
        load->unpacked_bytes += (double)entry.size;
    double limit =
        CLAMP(MAX_EXPANSION * load->file_bytes, ALWAYS_ALLOWED_BYTES, MAX_UNPACKED_BYTES);
    return load->unpacked_bytes <= limit ||
           ht_fail(error,
                   "unpacks to more than the limit of 2 GB, or of %g times its size; save the "
                   "sheet as CSV UTF-8",
                   MAX_EXPANSION);
}

static bool read_part(loading *load, const char *name, ht_part_handlers handlers, ht_error *error) {
    return admit(load, name, error) &&
           ht_part_read(load->workbook->archive, name, handlers, load, error);
}

static bool has_room(ht_part *part, guint entries) {
    if (entries >= MAX_LIST_ENTRIES)
        ht_part_fail_damaged(part, "it lists over a million parts or styles");
    return entries < MAX_LIST_ENTRIES;
}

static void start_relationship(ht_part *part, void *context, G_GNUC_UNUSED const char *name,
                               const char **attributes) {
    relationships *links = &((loading *)context)->links;
    const char *type = ht_attribute(attributes, "Type");
    g_autofree char *absolute =
        g_canonicalize_filename(ht_attribute(attributes, "Target"), links->folder);
    char **slot = g_str_has_suffix(type, "/officeDocument")  ? &links->workbook_part
                  : g_str_has_suffix(type, "/sharedStrings") ? &links->strings_part
                  : g_str_has_suffix(type, "/styles")        ? &links->styles_part
                                                             : NULL;
    if (slot && !*slot)
        *slot = g_strdup(absolute + 1);
    if (g_str_has_suffix(type, "/worksheet") &&
        has_room(part, g_hash_table_size(links->sheet_parts)))
        g_hash_table_insert(links->sheet_parts, g_strdup(ht_attribute(attributes, "Id")),
                            g_strdup(absolute + 1));
}

/* Those of the archive as a whole belong to the part with an empty name. */
static bool read_relationships(loading *load, const char *owner, ht_error *error) {
    const char *slash = strrchr(owner, '/'), *base = slash ? slash + 1 : owner;
    g_free(load->links.folder);
    load->links.folder = g_strdup_printf("/%.*s", (int)(base - owner), owner);
    g_autofree char *name = g_strdup_printf("%s_rels/%s.rels", load->links.folder + 1, base);
    return read_part(load, name, (ht_part_handlers){.start = start_relationship}, error);
}

static void start_in_workbook(ht_part *part, void *context, const char *name,
                              const char **attributes) {
    loading *load = context;
    ht_workbook *workbook = load->workbook;
    if (g_str_equal(name, "workbookPr"))
        workbook->counts_from_1904 |= ht_attribute_is_true(attributes, "date1904");
    if (g_str_equal(name, "calcPr"))
        workbook->awaits_calculation = ht_attribute_is_true(attributes, "fullCalcOnLoad");
    const char *state = ht_attribute(attributes, "state");
    if (!g_str_equal(name, "sheet") || (*state && !g_str_equal(state, "visible")))
        return;
    const char *sheet_part =
        g_hash_table_lookup(load->links.sheet_parts, ht_attribute(attributes, "id"));
    if (!sheet_part) /* a chart */
        return;
    g_ptr_array_add(workbook->sheet_names, g_strdup(ht_attribute(attributes, "name")));
    g_ptr_array_add(workbook->sheet_parts, g_strdup(sheet_part));
    if (workbook->sheet_parts->len > MAX_SHEETS)
        ht_part_fail(part, "has more than the limit of %d sheets; save the one as CSV UTF-8",
                     MAX_SHEETS);
}

static void start_in_styles(ht_part *part, void *context, const char *name,
                            const char **attributes) {
    loading *load = context;
    int id = ht_parse_index(ht_attribute(attributes, "numFmtId"));
    if (g_str_equal(name, "numFmts") || g_str_equal(name, "cellXfs")) {
        load->list = *name == 'n' ? "numFmts" : "cellXfs";
    } else if (*load->list == 'n' && has_room(part, g_hash_table_size(load->custom_formats))) {
        ht_number_format format = ht_number_format_parse(ht_attribute(attributes, "formatCode"));
        g_hash_table_insert(load->custom_formats, GINT_TO_POINTER(id),
                            g_memdup2(&format, sizeof format));
    } else if (*load->list == 'c' && g_str_equal(name, "xf") &&
               has_room(part, load->workbook->formats->len)) {
        const ht_number_format *custom =
            id < 0 ? NULL : g_hash_table_lookup(load->custom_formats, GINT_TO_POINTER(id));
        ht_number_format format = custom ? *custom : ht_number_format_builtin(id);
        g_array_append_val(load->workbook->formats, format);
    }
}

static void end_in_styles(G_GNUC_UNUSED ht_part *part, void *context, const char *name,
                          G_GNUC_UNUSED GString *text) {
    loading *load = context;
    if (g_str_equal(name, load->list))
        load->list = "";
}

static void start_in_strings(G_GNUC_UNUSED ht_part *part, void *context, const char *name,
                             G_GNUC_UNUSED const char **attributes) {
    ((loading *)context)->in_reading_aid |= g_str_equal(name, "rPh");
}

/* Text in several fonts comes in runs. Japanese text may carry its pronunciation, in rPh. */
static void end_in_strings(G_GNUC_UNUSED ht_part *part, void *context, const char *name,
                           GString *text) {
    loading *load = context;
    ht_workbook *workbook = load->workbook;
    if (g_str_equal(name, "t") && !load->in_reading_aid) {
        ht_append_string(workbook->strings, text->str);
    } else if (g_str_equal(name, "rPh")) {
        load->in_reading_aid = false;
    } else if (g_str_equal(name, "si")) {
        g_array_append_val(workbook->string_starts, load->string_start);
        load->string_start = (guint)g_string_append_c(workbook->strings, '\0')->len;
    }
}

static bool load_parts(loading *load, ht_error *error) {
    const relationships *links = &load->links;
    const GPtrArray *sheet_parts = load->workbook->sheet_parts;
    if (!read_relationships(load, "", error))
        return false;
    if (!links->workbook_part)
        return ht_fail_damaged_workbook("it names no main part", error);
    if (!read_relationships(load, links->workbook_part, error) ||
        !read_part(load, links->workbook_part, (ht_part_handlers){.start = start_in_workbook},
                   error))
        return false;
    if (sheet_parts->len == 0)
        return ht_fail_damaged_workbook("it shows no sheet of cells", error);
    for (guint i = 0; i < sheet_parts->len; i++)
        if (!admit(load, sheet_parts->pdata[i], error))
            return false;
    const ht_part_handlers styles = {start_in_styles, end_in_styles};
    const ht_part_handlers strings = {start_in_strings, end_in_strings};
    return (!links->styles_part || read_part(load, links->styles_part, styles, error)) &&
           (!links->strings_part || read_part(load, links->strings_part, strings, error));
}

static void loading_clear(loading *load) {
    g_free(load->links.folder);
    g_free(load->links.workbook_part);
    g_free(load->links.strings_part);
    g_free(load->links.styles_part);
    g_hash_table_unref(load->links.sheet_parts);
    g_hash_table_unref(load->custom_formats);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(loading, loading_clear)

ht_workbook *ht_workbook_open(const char *path, ht_error *error) {
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode)) {
        ht_error_set(error, HT_ERROR_INPUT, "is a workbook, which must be a plain file; save it");
        return NULL;
    }
    zip_t *archive = zip_open(path, ZIP_RDONLY, NULL);
    if (!archive) {
        ht_fail_damaged_workbook("it is no complete zip archive", error);
        return NULL;
    }
    ht_workbook *workbook = g_new(ht_workbook, 1);
    *workbook = (ht_workbook){archive,
                              g_ptr_array_new_with_free_func(g_free),
                              g_ptr_array_new_with_free_func(g_free),
                              g_string_new(NULL),
                              g_array_new(FALSE, FALSE, sizeof(guint)),
                              .formats = g_array_new(FALSE, FALSE, sizeof(ht_number_format))};
    g_auto(loading) load = {
        workbook,
        .links.sheet_parts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
        .file_bytes = (double)status.st_size,
        .custom_formats = g_hash_table_new_full(NULL, NULL, NULL, g_free),
        .list = "",
    };
    if (load_parts(&load, error))
        return workbook;
    ht_workbook_free(workbook);
    return NULL;
}

void ht_workbook_free(ht_workbook *workbook) {
    zip_discard(workbook->archive);
    g_ptr_array_unref(workbook->sheet_names);
    g_ptr_array_unref(workbook->sheet_parts);
    g_string_free(workbook->strings, TRUE);
    g_array_unref(workbook->string_starts);
    g_array_unref(workbook->formats);
    g_free(workbook);
}

const char *ht_workbook_sheet_name(const ht_workbook *workbook, size_t index) {
    return index < workbook->sheet_names->len ? workbook->sheet_names->pdata[index] : NULL;
}
