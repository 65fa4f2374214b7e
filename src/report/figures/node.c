#include "report/figures/node.h"

#include "plot/markup.h"

#include <string.h>

/* XML forbids most control characters, which a user's names may hold. */
static char *without_controls(char *text) {
    for (char *letter = text; *letter; letter++)
        if (g_ascii_iscntrl(*letter))
            *letter = ' ';
    return text;
}

static ht_node *add_child(ht_node *parent, const char *tag) {
    ht_node *node = g_new(ht_node, 1);
    *node = (ht_node){g_strdup(tag), .parent = parent};
    *(parent->last ? &parent->last->next : &parent->first) = node;
    return parent->last = node;
}

static void enter(G_GNUC_UNUSED GMarkupParseContext *context, const char *tag, const char **names,
                  const char **values, void *open, G_GNUC_UNUSED GError **error) {
    ht_node *node = *(ht_node **)open = add_child(*(ht_node **)open, tag);
    node->names = g_strdupv((char **)names);
    node->values = g_strdupv((char **)values);
    for (char **value = node->values; *value; value++)
        without_controls(*value);
}

static void leave(G_GNUC_UNUSED GMarkupParseContext *context, G_GNUC_UNUSED const char *tag,
                  void *open, G_GNUC_UNUSED GError **error) {
    *(ht_node **)open = (*(ht_node **)open)->parent;
}

static void take_text(G_GNUC_UNUSED GMarkupParseContext *context, const char *text, gsize length,
                      void *open, G_GNUC_UNUSED GError **error) {
    if (length)
        add_child(*(ht_node **)open, "")->text = without_controls(g_strndup(text, length));
}

ht_node *ht_node_parse(const char *markup, ht_error *error) {
    static const GMarkupParser parser = {enter, leave, .text = take_text};
    g_autoptr(ht_node) root = g_new0(ht_node, 1);
    ht_node *open = root;
    root->tag = g_strdup("");
    g_autoptr(GMarkupParseContext) context = g_markup_parse_context_new(&parser, 0, &open, NULL);
    g_autoptr(GError) problem = NULL;
    if (g_markup_parse_context_parse(context, markup, -1, &problem) &&
        g_markup_parse_context_end_parse(context, &problem))
        return g_steal_pointer(&root);
    ht_error_set(error, HT_ERROR_INPUT, "the report's markup is broken (%s)", problem->message);
    return NULL;
}

void ht_node_free(ht_node *node) {
    for (ht_node *next; node; node = next) {
        /* The children take their parent's place in the queue. */
        if (node->last)
            node->last->next = node->next;
        next = node->first ? node->first : node->next;
        g_free(node->tag);
        g_free(node->text);
        g_strfreev(node->names);
        g_strfreev(node->values);
        g_free(node);
    }
}

const char *ht_node_attribute(const ht_node *node, const char *name) {
    for (size_t i = 0; node->names && node->names[i]; i++)
        if (strcmp(node->names[i], name) == 0)
            return node->values[i];
    return NULL;
}

bool ht_node_is(const ht_node *node, const char *selector) {
    if (*selector != '.')
        return strcmp(node->tag, selector) == 0;
    const char *classes = ht_node_attribute(node, "class");
    g_auto(GStrv) words = classes ? g_strsplit(classes, " ", -1) : NULL;
    return words && g_strv_contains((const char *const *)words, selector + 1);
}

const ht_node *ht_node_next(const ht_node *root, const ht_node *after, const char *selector) {
    for (const ht_node *node = after;;) {
        bool descends = node->first != NULL;
        while (!descends && node != root && !node->next)
            node = node->parent;
        if (!descends && node == root)
            return NULL;
        node = descends ? node->first : node->next;
        if (!selector || ht_node_is(node, selector))
            return node;
    }
}

const ht_node *ht_node_ancestor(const ht_node *node, const char *selector) {
    do
        node = node->parent;
    while (node && !ht_node_is(node, selector));
    return node;
}

char *ht_node_text(const ht_node *node) {
    GString *text = g_string_new(NULL);
    for (const ht_node *run = node; run && (run = ht_node_next(node, run, ""));)
        g_string_append(text, run->text);
    return g_strstrip(g_string_free(text, false));
}

static void write_attributes(GString *out, const ht_node *node) {
    for (size_t i = 0; node->names[i]; i++)
        ht_markup(out, " %s=\"%s\"", node->names[i], node->values[i]);
}

void ht_node_write_children(GString *out, const ht_node *node) {
    for (const ht_node *at = node->first; at;) {
        if (at->text) {
            ht_markup(out, "%s", at->text);
        } else {
            ht_markup(out, "<%s", at->tag);
            write_attributes(out, at);
            g_string_append(out, at->first ? ">" : "/>");
        }
        if (at->first) {
            at = at->first;
            continue;
        }
        for (; !at->next && at->parent != node; at = at->parent)
            ht_markup(out, "</%s>", at->parent->tag);
        at = at->next;
    }
}
