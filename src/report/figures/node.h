/* A page of ours, which is also well-formed XML, as a tree. */
#ifndef HT_REPORT_FIGURES_NODE_H
#define HT_REPORT_FIGURES_NODE_H

#include "core/error.h"

typedef struct ht_node ht_node;
struct ht_node {
    char *tag;  /* empty for a run of text */
    char *text; /* of such a run */
    GStrv names, values;
    ht_node *parent, *first, *last, *next;
};

ht_node *ht_node_parse(const char *markup, ht_error *error);
void ht_node_free(ht_node *node);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ht_node, ht_node_free)

/* NULL if absent. */
const char *ht_node_attribute(const ht_node *node, const char *name);

/* A selector is a tag or a ".class". In a search, NULL matches any node. */
bool ht_node_is(const ht_node *node, const char *selector);

/* The next match below `root`, in the order of the text, or NULL. Start with `after` at `root`. */
const ht_node *ht_node_next(const ht_node *root, const ht_node *after, const char *selector);

static inline const ht_node *ht_node_find(const ht_node *root, const char *selector) {
    return ht_node_next(root, root, selector);
}

const ht_node *ht_node_ancestor(const ht_node *node, const char *selector);

/* All the text below it; empty for NULL. The caller frees it. */
char *ht_node_text(const ht_node *node);

/* Appends their markup. */
void ht_node_write_children(GString *out, const ht_node *node);

#endif
