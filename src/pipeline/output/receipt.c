/* A receipt is a GVariant in the store: key, notes, answer, kind and text of the failure, and the
 * name and digest of each file, run.json first. */
#include "pipeline/output/receipt.h"

#include "core/file.h"
#include "core/parallel.h"
#include "pipeline/output/store.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

#define RECEIPT_TYPE "(saayayiayaayas)"

static const char RECEIPT_NAME[] = "receipt-1";

enum {
    NAMES_MEMBER = 5,
    DIGESTS_MEMBER,
};

typedef struct {
    const char *folder;
    const char *const *names;
    ht_digest *digests;
} digesting;

static void digest_one(void *context, size_t index, G_GNUC_UNUSED int worker) {
    const digesting *job = context;
    g_autofree char *path = g_build_filename(job->folder, job->names[index], NULL);
    job->digests[index] = ht_digest_of_file(path);
}

static ht_digest *digest_files(const char *folder, const char *const *names, size_t count,
                               int threads) {
    digesting job = {folder, names, g_new0(ht_digest, count)};
    ht_parallel_for(count, threads, digest_one, &job);
    return job.digests;
}

static GVariant *load(const char *folder) {
    g_autofree char *private_folder = g_build_filename(folder, HT_PRIVATE_FOLDER, NULL);
    g_autoptr(GBytes) bytes = ht_store_get(private_folder, RECEIPT_NAME);
    return bytes ? g_variant_ref_sink(
                       g_variant_new_from_bytes(G_VARIANT_TYPE(RECEIPT_TYPE), bytes, false))
                 : NULL;
}

json_t *ht_receipt_files(const char *folder) {
    g_autoptr(GVariant) receipt = load(folder);
    g_autoptr(GVariant) list = receipt ? g_variant_get_child_value(receipt, NAMES_MEMBER) : NULL;
    g_autofree const char **names = list ? g_variant_get_bytestring_array(list, NULL) : NULL;
    json_t *files = json_array();
    for (const char **name = names; name && *name; name++)
        if (!g_str_equal(*name, HT_RECORD_NAME))
            json_array_append_new(files, json_string(*name));
    return files;
}

/* The names of the files that are gone or not as they were written. */
static GPtrArray *list_changed(const ht_output *output, GVariant *receipt, int threads) {
    g_autoptr(GVariant) name_list = g_variant_get_child_value(receipt, NAMES_MEMBER);
    g_autoptr(GVariant) digest_list = g_variant_get_child_value(receipt, DIGESTS_MEMBER);
    size_t count = 0, digest_count = 0;
    g_autofree const char **names = g_variant_get_bytestring_array(name_list, &count);
    g_autofree const char **written = g_variant_get_strv(digest_list, &digest_count);
    g_autofree ht_digest *found = digest_files(output->folder, names, count, threads);
    GPtrArray *changed = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < count; i++)
        if (i >= digest_count || !g_str_equal(found[i].text, written[i]))
            g_ptr_array_add(changed, g_strdup(names[i]));
    return changed;
}

bool ht_receipt_recall(const ht_output *output, int threads, ht_run_summary *summary) {
    g_autoptr(GVariant) receipt = *summary->key.text ? load(output->folder) : NULL;
    if (!receipt)
        return false;
    const char *key = NULL, *answer = NULL, *failure = NULL;
    g_autofree const char **told = NULL;
    int kind = 0;
    g_variant_get(receipt, "(&s^a&ay^&ayi^&ayaayas)", &key, &told, &answer, &kind, &failure, NULL,
                  NULL);
    g_autoptr(GPtrArray) changed =
        g_str_equal(key, summary->key.text) ? list_changed(output, receipt, threads) : NULL;
    if (!changed || changed->len > 0)
        return false;
    for (const char **note = told; *note; note++)
        g_ptr_array_add(summary->told, g_strdup(*note));
    summary->answer = g_strdup(answer);
    ht_error_set(&summary->failure, (ht_error_kind)kind, "%s", failure);
    return true;
}

static bool copy(const char *from, const char *to) {
    g_autofree char *content = NULL;
    size_t bytes = 0;
    return g_file_get_contents(from, &content, &bytes, NULL) &&
           g_file_set_contents(to, content, (gssize)bytes, NULL);
}

static bool set_aside(const ht_output *output, const char *name, const ht_progress *progress,
                      ht_error *error) {
    g_autofree char *from = g_build_filename(output->folder, name, NULL), *place = NULL;
    for (int copy = 1; !place || ht_output_holds(output->folder, place); copy++) {
        g_free(place);
        place = g_strdup_printf("edited/%d/%s", copy, name);
    }
    g_autofree char *to = g_build_filename(output->folder, place, NULL);
    if (!ht_file_prepare(to, error))
        return false;
    /* The record stays until it is replaced, since it tells which files are ours. */
    if (g_str_equal(name, HT_RECORD_NAME) ? !copy(from, to) : rename(from, to) != 0)
        return ht_fail(error, "%s: has been edited, and cannot be moved aside (%s); move it away",
                       from, g_strerror(errno));
    ht_progress_note(progress, "%s has been edited, and is written anew; your version is now %s",
                     from, to);
    return true;
}

bool ht_receipt_retire(const ht_output *output, int threads, const ht_progress *progress,
                       ht_error *error) {
    g_autoptr(GVariant) receipt = load(output->folder);
    g_autoptr(GPtrArray) changed = receipt ? list_changed(output, receipt, threads) : NULL;
    for (guint i = 0; changed && i < changed->len; i++) {
        const char *name = changed->pdata[i];
        bool is_replaced =
            g_hash_table_contains(output->earlier, name) || g_str_equal(name, HT_RECORD_NAME);
        if (is_replaced && ht_output_holds(output->folder, name) &&
            !set_aside(output, name, progress, error))
            return false;
    }
    g_autofree char *path = g_build_filename(output->private_folder, RECEIPT_NAME, NULL);
    unlink(path);
    return true;
}

void ht_receipt_write(const ht_output *output, const GPtrArray *names, int threads,
                      const ht_run_summary *summary) {
    g_autoptr(GPtrArray) written = g_ptr_array_new(), texts = g_ptr_array_new();
    g_ptr_array_add(written, (char *)HT_RECORD_NAME);
    for (guint i = 0; i < names->len; i++)
        if (ht_output_holds(output->folder, names->pdata[i]))
            g_ptr_array_add(written, names->pdata[i]);
    const char *const *list = (const char *const *)written->pdata;
    g_autofree ht_digest *digests = digest_files(output->folder, list, written->len, threads);
    for (guint i = 0; i < written->len; i++)
        g_ptr_array_add(texts, digests[i].text);
    g_autoptr(GVariant) receipt = g_variant_ref_sink(
        g_variant_new("(s@aay^ayi^ay@aay@as)", summary->key.text,
                      g_variant_new_bytestring_array((const char *const *)summary->told->pdata,
                                                     summary->told->len),
                      summary->answer, (int)summary->failure.kind, summary->failure.message,
                      g_variant_new_bytestring_array(list, written->len),
                      g_variant_new_strv((const char *const *)texts->pdata, texts->len)));
    /* By way of the draft, so that a kill leaves nothing that the next run does not clear away. */
    g_autofree char *from = g_build_filename(output->draft, RECEIPT_NAME, NULL);
    g_autofree char *to = g_build_filename(output->private_folder, RECEIPT_NAME, NULL);
    ht_error only_time_is_lost;
    if (ht_store_put(output->draft, RECEIPT_NAME, g_variant_get_data(receipt),
                     g_variant_get_size(receipt), &only_time_is_lost))
        (void)rename(from, to);
}
