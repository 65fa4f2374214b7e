#include "tests/plot/element.h"

#include "tests/support/check.h"

#include <stdbool.h>
#include <string.h>

static element *element_new(const char *tag, element *parent) {
    element *node = g_new(element, 1);
    *node = (element){.tag = g_strdup(tag),
                      .text = g_string_new(NULL),
                      .children = g_ptr_array_new_with_free_func((GDestroyNotify)element_free),
                      .parent = parent};
    return node;
}

void element_free(element *node) {
    g_free(node->tag);
    g_strfreev(node->attribute_names);
    g_strfreev(node->attribute_values);
    g_string_free(node->text, true);
    g_ptr_array_unref(node->children);
    g_free(node);
}

static void on_start(G_GNUC_UNUSED GMarkupParseContext *context, const char *tag,
                     const char **names, const char **values, void *cursor,
                     G_GNUC_UNUSED GError **error) {
    element **current = cursor, *node = element_new(tag, *current);
    node->attribute_names = g_strdupv((char **)names);
    node->attribute_values = g_strdupv((char **)values);
    g_ptr_array_add((*current)->children, node);
    *current = node;
}

static void on_end(G_GNUC_UNUSED GMarkupParseContext *context, G_GNUC_UNUSED const char *tag,
                   void *cursor, G_GNUC_UNUSED GError **error) {
    element **current = cursor;
    *current = (*current)->parent;
}

static void on_text(G_GNUC_UNUSED GMarkupParseContext *context, const char *text, gsize length,
                    void *cursor, G_GNUC_UNUSED GError **error) {
    for (element *node = *(element **)cursor; node; node = node->parent)
        g_string_append_len(node->text, text, (gssize)length);
}

element *element_parse(const char *markup) {
    static const GMarkupParser parser = {on_start, on_end, on_text, NULL, NULL};
    element *root = element_new("", NULL), *current = root;
    g_autoptr(GMarkupParseContext) context = g_markup_parse_context_new(&parser, 0, &current, NULL);
    g_autoptr(GError) error = NULL;
    if (!g_markup_parse_context_parse(context, markup, -1, &error) ||
        !g_markup_parse_context_end_parse(context, &error))
        fail_msg("%s", error->message);
    return root;
}

const char *element_attribute(const element *node, const char *name) {
    for (size_t i = 0; node->attribute_names[i]; i++)
        if (strcmp(node->attribute_names[i], name) == 0)
            return node->attribute_values[i];
    return NULL;
}

double element_number(const element *node, const char *attribute) {
    assert_non_null(element_attribute(node, attribute));
    return g_ascii_strtod(element_attribute(node, attribute), NULL);
}

static bool matches(const element *node, const char *selector) {
    if (*selector != '.' && *selector != '#')
        return strcmp(node->tag, selector) == 0;
    const char *value = element_attribute(node, *selector == '.' ? "class" : "id");
    g_auto(GStrv) words = g_strsplit(value ? value : "", " ", -1);
    return g_strv_contains((const char *const *)words, selector + 1);
}

static GPtrArray *collect(const element *node, const char *selector, GPtrArray *found) {
    for (size_t i = 0; i < node->children->len; i++) {
        if (matches(node->children->pdata[i], selector))
            g_ptr_array_add(found, node->children->pdata[i]);
        collect(node->children->pdata[i], selector, found);
    }
    return found;
}

size_t element_count(const element *node, const char *selector) {
    g_autoptr(GPtrArray) found = collect(node, selector, g_ptr_array_new());
    return found->len;
}

const element *element_at(const element *node, const char *selector, size_t index) {
    g_autoptr(GPtrArray) found = collect(node, selector, g_ptr_array_new());
    if (index >= found->len)
        fail_msg("wanted %s number %zu, but there are %u", selector, index, found->len);
    return found->pdata[index];
}

const char *element_text(const element *node, const char *selector, size_t index) {
    return element_at(node, selector, index)->text->str;
}

static double tick_place(const element *chart, const char *ticks, size_t index) {
    return element_number(element_at(chart, ticks, index), ticks[1] == 'x' ? "x" : "y");
}

static double tick_value(const element *chart, const char *ticks, size_t index) {
    return g_ascii_strtod(element_text(chart, ticks, index), NULL);
}

double chart_scale(const element *chart, const char *ticks) {
    size_t last = element_count(chart, ticks) - 1;
    return (tick_place(chart, ticks, last) - tick_place(chart, ticks, 0)) /
           (tick_value(chart, ticks, last) - tick_value(chart, ticks, 0));
}

double chart_reading(const element *chart, const element *path, size_t index, const char *ticks) {
    g_auto(GStrv) numbers = g_strsplit_set(element_attribute(path, "d") + 1, "M, ", -1);
    assert_true(2 * index + 1 < g_strv_length(numbers));
    double place = g_ascii_strtod(numbers[2 * index + (ticks[1] == 'y')], NULL);
    return tick_value(chart, ticks, 0) +
           (place - tick_place(chart, ticks, 0)) / chart_scale(chart, ticks);
}
