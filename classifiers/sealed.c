/* The checksum is that of the content, not of the bytes, so other line ends or indentation do no
 * harm. It tells accidents only: loading trusts nothing, whatever the checksum says. */
#include "classifiers/sealed.h"

#include <errno.h>
#include <stdio.h>

static int add_to_checksum(const char *text, size_t length, void *checksum) {
    g_checksum_update(checksum, (const guchar *)text, (gssize)length);
    return 0;
}

void ht_saved_model_seal(json_t *document) {
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_MD5);
    json_object_del(document, "checksum");
    json_dump_callback(document, add_to_checksum, checksum, JSON_COMPACT | JSON_SORT_KEYS);
    json_object_set_new(document, "checksum", json_string(g_checksum_get_string(checksum)));
}

GString *ht_sealed_text(json_t *document) {
    ht_saved_model_seal(document);
    char *dumped = json_dumps(document, JSON_INDENT(1));
    GString *text = g_string_append_c(g_string_new(dumped), '\n');
    free(dumped);
    return text;
}

static bool is_intact(json_t *document, ht_error *error) {
    json_auto_t *stated = json_incref(json_object_get(document, "checksum"));
    ht_saved_model_seal(document);
    return json_equal(stated, json_object_get(document, "checksum")) ||
           ht_fail(error, "its content does not match its checksum");
}

/* A "handtrace grasp model" is applied by 'handtrace grasp predict', and so on. */
static bool fail_kind(const char *kind, const ht_sealed_kind *wanted, ht_error *error) {
    if (!g_str_has_prefix(kind, "handtrace ") || !g_str_has_suffix(kind, " model"))
        return ht_fail(error, "is no %s; name a %s", wanted->kind, wanted->source);
    return ht_fail(error, "is no %s, but one for '%.*s predict'; use that command, or name a %s",
                   wanted->kind, (int)(strlen(kind) - strlen(" model")), kind, wanted->source);
}

static bool load_document(const char *path, const ht_sealed_kind *wanted, void *context,
                          ht_error *error) {
    FILE *file = fopen(path, "rb");
    if (!file)
        return ht_fail(error, "cannot be opened (%s); check the name", g_strerror(errno));
    json_error_t cause;
    json_auto_t *document = json_loadf(file, JSON_REJECT_DUPLICATES, &cause);
    fclose(file);
    if (!document)
        return ht_fail(
            error, "is no model, or is damaged: it is not valid JSON at line %d; name a whole %s",
            cause.line, wanted->source);
    const char *kind = NULL;
    json_int_t format = 0;
    if (json_unpack(document, "{ss sI}", "kind", &kind, "format", &format) != 0 || format < 1)
        kind = "";
    if (!g_str_equal(kind, wanted->kind))
        return fail_kind(kind, wanted, error);
    if (format > wanted->format)
        return ht_fail(error,
                       "is a model of format %lld from a newer handtrace, and this one reads up to "
                       "format %d; update handtrace, or train the model again",
                       format, wanted->format);
    ht_error damage;
    return (is_intact(document, &damage) && wanted->load(document, context, &damage)) ||
           ht_fail(error, "is damaged or was edited, so copy it again or train it anew: %s",
                   damage.message);
}

bool ht_sealed_read(const char *path, const ht_sealed_kind *kind, void *context, ht_error *error) {
    if (load_document(path, kind, context, error))
        return true;
    ht_error_prefix(error, "%s", path);
    return false;
}
