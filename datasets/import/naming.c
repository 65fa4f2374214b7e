/* A joint's name is the point's in lower case, with _ for all but letters and digits. The owner in
 * Anna:INDEX differs from file to file, so it stays only where two points would else be one. */
#include "datasets/import/naming.h"

#include <string.h>

enum {
    LISTED_NAMES = 24
};

typedef struct {
    char *from, *to;
    bool selects; /* from --points */
} rule;

static char *joint_name(const char *name) {
    g_autofree char *key = ht_column_key(name);
    GString *joint = g_string_new(NULL);
    bool is_parted = false;
    for (const char *at = key; *at; at = g_utf8_next_char(at)) {
        gunichar letter = g_utf8_get_char(at);
        bool is_kept = g_unichar_isalnum(letter) || g_unichar_ismark(letter);
        if (is_kept && is_parted && joint->len > 0)
            g_string_append_c(joint, '_');
        if (is_kept)
            g_string_append_unichar(joint, letter);
        is_parted = !is_kept;
    }
    return g_string_free(joint, FALSE);
}

static void clear_rule(void *entry) {
    g_free(((rule *)entry)->from);
    g_free(((rule *)entry)->to);
}

static bool add_rules(GArray *rules, const char *list, bool selects, ht_error *error) {
    g_auto(GStrv) entries = g_strsplit(list ? list : "", ",", -1);
    for (char **entry = entries; *entry; entry++) {
        g_auto(GStrv) sides = g_strsplit(*entry, "=", -1);
        guint count = g_strv_length(sides);
        rule next = {joint_name(count ? sides[0] : ""), joint_name(count ? sides[count - 1] : ""),
                     selects};
        g_array_append_val(rules, next);
        if (!*next.from || !*next.to || count > 2 || (count == 1 && !selects))
            return ht_fail_usage(error, "%s takes %sNAME=JOINT with commas between, not '%s'",
                                 selects ? "points" : "rename", selects ? "NAME or " : "", *entry);
    }
    return true;
}

GArray *ht_naming_rules(const ht_import_settings *settings, ht_error *error) {
    g_autoptr(GArray) rules = g_array_new(FALSE, FALSE, sizeof(rule));
    g_array_set_clear_func(rules, clear_rule);
    if (settings->points && settings->rename)
        ht_error_set(error, HT_ERROR_USAGE, "give points or rename; points can rename too");
    else if (add_rules(rules, settings->points, true, error) &&
             add_rules(rules, settings->rename, false, error))
        return g_steal_pointer(&rules);
    return NULL;
}

char *ht_naming_list(const GPtrArray *names) {
    GString *list = g_string_new(NULL);
    for (guint i = 0; i < MIN(names->len, LISTED_NAMES); i++)
        g_string_append_printf(list, "%s%s", i ? ", " : "", (const char *)names->pdata[i]);
    if (names->len > LISTED_NAMES)
        g_string_append_printf(list, " and %u more", names->len - LISTED_NAMES);
    return g_string_free(list, FALSE);
}

static char *bare_name(const ht_source *source, guint index) {
    const char *name = ht_source_point_at(source, index)->name, *colon = strrchr(name, ':');
    char *joint = joint_name(colon ? colon + 1 : name);
    if (*joint)
        return joint;
    g_free(joint);
    return source->points->len == 1 ? g_strdup("point") : g_strdup_printf("point%u", index + 1);
}

static guint count_up(GHashTable *counts, const char *name) {
    guint count = GPOINTER_TO_UINT(g_hash_table_lookup(counts, name)) + 1;
    g_hash_table_insert(counts, g_strdup(name), GUINT_TO_POINTER(count));
    return count;
}

/* A different name for each point. */
static GPtrArray *own_names(const ht_source *source, GPtrArray *notes) {
    g_autoptr(GHashTable) bare = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) taken = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < source->points->len; i++) {
        g_ptr_array_add(names, bare_name(source, i));
        count_up(bare, names->pdata[i]);
    }
    for (guint i = 0; i < names->len; i++) {
        const char *written = ht_source_point_at(source, i)->name;
        g_autofree char *own = names->pdata[i], *whole = joint_name(written);
        bool is_shared = GPOINTER_TO_UINT(g_hash_table_lookup(bare, own)) > 1;
        const char *stem = is_shared && *whole ? whole : own;
        char *name = g_strdup(stem);
        for (guint count = count_up(taken, name); count > 1;
             count = count_up(taken, name) > 1 ? count_up(taken, stem) : 1) {
            g_free(name);
            name = g_strdup_printf("%s_%u", stem, count);
        }
        if (!g_str_equal(name, stem))
            g_ptr_array_add(notes, g_strdup_printf("'%s' has the name of an earlier point, and "
                                                   "becomes %s",
                                                   written, name));
        names->pdata[i] = name;
    }
    return names;
}

static guint find_point(const ht_source *source, GPtrArray *names, const char *wanted) {
    guint index = 0;
    if (g_ptr_array_find_with_equal_func(names, wanted, g_str_equal, &index))
        return index;
    for (index = 0; index < names->len; index++) {
        g_autofree char *whole = joint_name(ht_source_point_at(source, index)->name);
        if (g_str_equal(whole, wanted))
            break;
    }
    return index;
}

static guint count_named(const GPtrArray *joints, const char *name) {
    guint count = 0;
    for (guint i = 0; i < joints->len; i++)
        count += g_strcmp0(joints->pdata[i], name) == 0;
    return count;
}

/* Several rules may lead to one joint, for files that name it differently. */
static bool check_rules(const GArray *rules, const GPtrArray *names, const GPtrArray *joints,
                        ht_error *error) {
    for (guint i = 0; i < rules->len; i++) {
        const rule *entry = &g_array_index(rules, rule, i);
        guint count = count_named(joints, entry->to);
        if (count > 1)
            return ht_fail(error, "%u of its points would be called %s; give each its own name",
                           count, entry->to);
        if (count == 1)
            continue;
        g_autoptr(GPtrArray) alike = g_ptr_array_new();
        for (guint j = 0; j < names->len; j++)
            if (strstr(names->pdata[j], entry->from))
                g_ptr_array_add(alike, names->pdata[j]);
        g_autofree char *list = ht_naming_list(alike->len ? alike : names);
        return ht_fail(error, "has no point '%s' to become %s; name one of %s", entry->from,
                       entry->to, list);
    }
    return true;
}

GPtrArray *ht_naming_apply(const GArray *rules, ht_source *source, GPtrArray *notes,
                           ht_error *error) {
    g_autoptr(GPtrArray) names = own_names(source, notes);
    g_autoptr(GPtrArray) joints = g_ptr_array_new_with_free_func(g_free);
    bool selects = rules->len > 0 && g_array_index(rules, rule, 0).selects;
    guint unlabelled = 0;
    for (guint i = 0; i < names->len; i++)
        unlabelled += ht_source_point_at(source, i)->is_unlabelled;
    for (guint i = 0; i < names->len; i++) {
        bool is_stray = ht_source_point_at(source, i)->is_unlabelled && unlabelled < names->len;
        g_ptr_array_add(joints, selects || is_stray ? NULL : g_strdup(names->pdata[i]));
    }
    if (!selects && unlabelled > 0 && unlabelled < names->len)
        g_ptr_array_add(notes, g_strdup_printf("unlabelled markers left out: %u", unlabelled));
    for (guint i = 0; i < rules->len; i++) {
        const rule *entry = &g_array_index(rules, rule, i);
        guint index = find_point(source, names, entry->from);
        if (index < names->len) {
            g_free(joints->pdata[index]);
            joints->pdata[index] = g_strdup(entry->to);
        }
    }
    for (guint i = 0; i < names->len; i++)
        ht_source_point_at(source, i)->is_wanted = joints->pdata[i];
    return check_rules(rules, names, joints, error) ? g_steal_pointer(&joints) : NULL;
}
