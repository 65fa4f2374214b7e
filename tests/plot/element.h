/* Parses a page or a chart, so that tests can check what a reader would see. Our markup is also
 * well-formed XML, and parsing fails the test where it is not. */
#ifndef HT_TESTS_ELEMENT_H
#define HT_TESTS_ELEMENT_H

#include <glib.h>

typedef struct element element;
struct element {
    char *tag;
    GStrv attribute_names, attribute_values;
    GString *text; /* with that of its descendants */
    GPtrArray *children;
    element *parent;
};

element *element_parse(const char *markup);
void element_free(element *node);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(element, element_free)

/* NULL if absent. */
const char *element_attribute(const element *node, const char *name);
double element_number(const element *node, const char *attribute);

/* A selector is "tag", ".class" or "#id". Descendants are counted in the order of the text, and
 * asking for one that is not there fails the test. */
size_t element_count(const element *node, const char *selector);
const element *element_at(const element *node, const char *selector, size_t index);
const char *element_text(const element *node, const char *selector, size_t index);

/* Point `index` of a chart's <path>, read off the axis with ticks of that class, as a reader would.
 */
double chart_reading(const element *chart, const element *path, size_t index, const char *ticks);

/* How far the drawing moves for one unit along that axis. */
double chart_scale(const element *chart, const char *ticks);

#endif
