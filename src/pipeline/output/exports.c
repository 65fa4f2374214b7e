#include "pipeline/output/exports.h"

#include "core/file.h"
#include "core/plugin.h"
#include "datasets/binder.h"
#include "report/figures/figures.h"
#include "report/figures/rsvg/plugin.h"

#include <glib/gstdio.h>
#include <string.h>

enum {
    SVG,
    PDF,
    PNG,
    FORMAT_COUNT
};

static const char *const FORMAT_NAMES[FORMAT_COUNT] = {"svg", "pdf", "png"};
static const char WORKBOOK_NAME[] = "results.xlsx";
/* Of CSV files; a workbook of more would take over half a second. */
static const gint64 MOST_BYTES_UNASKED = 4000000;

static bool parse_formats(const char *text, void *field, ht_error *error) {
    g_autofree char *unknown =
        ht_option_parse_set(strcmp(text, "none") ? text : "", FORMAT_NAMES, FORMAT_COUNT, field);
    return !unknown ||
           ht_fail_usage(error, "figures takes none, or some of svg,pdf,png, not '%s'", unknown);
}

static char *format_formats(const void *field) {
    return ht_option_format_set(*(const unsigned *)field, FORMAT_NAMES, FORMAT_COUNT);
}

static const ht_choice *workbook_choice(size_t index) {
    static const ht_choice choices[] = {
        {"auto", "unless the tables are over 4 MB"},
        {"always", "however long it takes"},
        {"never", "only the CSV files"},
    };
    return index < G_N_ELEMENTS(choices) ? &choices[index] : NULL;
}

const ht_option ht_export_options[] = {
    {"figures", "LIST", "also write each figure of the report to figures/, as some of svg,pdf,png",
     HT_OPTION_CUSTOM, offsetof(ht_export_settings, figure_formats), .parse = parse_formats,
     .format = format_formats},
    {"workbook", "WHEN", "write all tables to results.xlsx too", HT_OPTION_TEXT,
     offsetof(ht_export_settings, workbook), .choice = workbook_choice},
    {0},
};

/* A file that waits to be claimed. */
typedef struct {
    const char *name; /* lives as long as the process */
    GString *content;
} export;

static void clear_export(void *element) {
    g_string_free(((export *)element)->content, true);
}

/* Takes over `content`. */
static void add(const ht_exports *exports, GArray *files, const char *name, GString *content) {
    export file = {g_intern_string(name), content};
    if (ht_output_is_taken(exports->output, name)) {
        exports->output->is_incomplete = true;
        ht_progress_note(exports->progress,
                         "%s is not written: %s holds a file of that name that is not on record as "
                         "handtrace's result; move it away to get one",
                         name, exports->output->folder);
        clear_export(&file);
        return;
    }
    g_array_append_val(files, file);
    g_ptr_array_add(exports->file_names, (char *)file.name);
}

static bool add_workbook(const ht_exports *exports, GArray *files, ht_error *error) {
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    gint64 bytes = 0;
    for (guint i = 0; i < exports->file_names->len; i++) {
        const char *name = exports->file_names->pdata[i];
        if (!g_str_has_suffix(name, ".csv") || strchr(name, '/') ||
            strcmp(name, HT_SAMPLES_NAME) == 0 || g_strcmp0(name, exports->long_table) == 0)
            continue;
        g_autofree char *path = g_build_filename(exports->output->draft, name, NULL);
        GStatBuf status;
        if (g_stat(path, &status) == 0) {
            bytes += status.st_size;
            g_ptr_array_add(paths, g_steal_pointer(&path));
        }
    }
    bool is_asked_for = strcmp(exports->settings->workbook, "always") == 0;
    GString *book = NULL;
    if (is_asked_for || bytes <= MOST_BYTES_UNASKED)
        book =
            ht_bind_tables((const char *const *)paths->pdata, paths->len, exports->progress, error);
    else
        ht_error_set(error, HT_ERROR_INPUT,
                     "the tables are large; give --workbook always to wait for it");
    if (book) {
        add(exports, files, WORKBOOK_NAME, book);
        return true;
    }
    exports->output->is_incomplete |= bytes <= MOST_BYTES_UNASKED;
    ht_error_prefix(error, "%s is not written", WORKBOOK_NAME);
    if (!is_asked_for)
        ht_progress_note(exports->progress, "%s", error->message);
    return !is_asked_for;
}

static void add_figure(const ht_exports *exports, GArray *files, const ht_figure *figure,
                       int format, const ht_rsvg_plugin *plugin) {
    g_autofree char *name =
        g_strconcat(HT_FIGURES_FOLDER, figure->name, ".", FORMAT_NAMES[format], NULL);
    ht_error error;
    GString *content = format == SVG   ? g_string_new(figure->svg->str)
                       : format == PDF ? plugin->pdf(figure->svg, &error)
                                       : plugin->png(figure->svg, &error);
    if (content)
        add(exports, files, name, content);
    else
        ht_progress_note(exports->progress, "%s cannot be drawn (%s); take it as SVG", name,
                         error.message);
}

static bool add_figures(const ht_exports *exports, GArray *files, const char *page,
                        ht_error *error) {
    unsigned formats = exports->settings->figure_formats;
    const ht_rsvg_plugin *plugin = NULL;
    if (formats != 1U << SVG) {
        plugin = ht_plugin_load("rsvg", "writing PDF or PNG", "librsvg2-dev", error);
        if (!plugin)
            return false;
    }
    g_autoptr(GArray) figures = ht_figures_of(page, exports->simulated, error);
    if (!figures)
        return false;
    GString *captions = g_string_new(NULL);
    for (guint i = 0; i < figures->len; i++) {
        const ht_figure *figure = &g_array_index(figures, ht_figure, i);
        g_string_append_printf(captions, "%s%s\n%s\n", i ? "\n" : "", figure->name,
                               figure->caption);
        for (int format = 0; format < (plugin ? FORMAT_COUNT : PDF); format++)
            if (formats >> format & 1)
                add_figure(exports, files, figure, format, plugin);
    }
    add(exports, files, HT_FIGURES_FOLDER "captions.txt", captions);
    return true;
}

bool ht_exports_write(const ht_exports *exports, const GString *page, const char *methods,
                      ht_error *error) {
    g_autofree char *report = g_build_filename(exports->output->draft, HT_REPORT_NAME, NULL);
    if (!ht_file_write(report, page, error))
        return false;
    g_autoptr(GArray) files = g_array_new(false, false, sizeof(export));
    g_array_set_clear_func(files, clear_export);
    add(exports, files, "methods.txt",
        g_string_append(g_string_new(methods), g_str_has_suffix(methods, "\n") ? "" : "\n"));
    if ((strcmp(exports->settings->workbook, "never") != 0 &&
         !add_workbook(exports, files, error)) ||
        (exports->settings->figure_formats && !add_figures(exports, files, page->str, error)))
        return false;
    for (guint i = 0; i < files->len; i++) {
        const export *file = &g_array_index(files, export, i);
        g_autofree char *path = g_build_filename(exports->output->draft, file->name, NULL);
        if (!ht_file_write(path, file->content, error))
            return false;
    }
    return true;
}
