#include "predict/menu/lexicon.h"

#include "classifiers/model_kernels.h"
#include "core/random.h"
#include "predict/menu/vector_files.h"
#include "predict/menu/wordnet.h"

enum {
    NAMED_UNKNOWNS = 8
};

static const char *const KIND_NAMES[] = {"WordNet", "word vectors", "sentence vectors"};
static const char SENTENCE_SEPARATOR[] = ", ";
/* Encoders on a graphics card do not repeat their last digits. */
static const double signature_tolerance = 2e-3;

static void add_distinct(GPtrArray *texts, GHashTable *seen, char *text) {
    if (g_hash_table_contains(seen, text)) {
        g_free(text);
        return;
    }
    g_hash_table_add(seen, text);
    g_ptr_array_add(texts, text);
}

GPtrArray *ht_menu_texts(const GPtrArray *menus, bool with_sentences) {
    GPtrArray *texts = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < menus->len; i++) {
        const GPtrArray *items = ((const ht_menu *)menus->pdata[i])->items;
        for (guint j = 0; j < items->len; j++) {
            const ht_menu_item *item = items->pdata[j];
            add_distinct(texts, seen, g_strdup(item->name));
            for (int shown = 0; with_sentences && item->children->len == 0 && shown < 2; shown++) {
                g_autoptr(GPtrArray) way = ht_menu_way(item, shown);
                add_distinct(texts, seen, ht_menu_join(way, SENTENCE_SEPARATOR));
            }
        }
    }
    return texts;
}

static void normalise(double *vector, size_t count) {
    double length = sqrt(ht_best_model_kernels()->dot(vector, vector, count));
    for (size_t i = 0; length > 0 && i < count; i++)
        vector[i] /= length;
}

static bool add_unit(const double *vector, size_t count, double *sum) {
    double length = vector ? sqrt(ht_best_model_kernels()->dot(vector, vector, count)) : 0;
    for (size_t i = 0; length > 0 && i < count; i++)
        sum[i] += vector[i] / length;
    return length > 0;
}

/* The words of a text, and after them the whole as one word, as in "dune_cycling". */
static GPtrArray *words_of(const char *text) {
    g_autofree char *key = ht_menu_key(text);
    GPtrArray *words = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GString) whole = g_string_new(NULL);
    for (const char *start = key, *end = key; *start; end = g_utf8_next_char(end)) {
        gunichar letter = g_utf8_get_char(end);
        if (g_unichar_isalnum(letter) || g_unichar_ismark(letter) ||
            (letter == '\'' && end > start))
            continue;
        if (end > start) {
            g_ptr_array_add(words, g_strndup(start, (size_t)(end - start)));
            if (whole->len)
                g_string_append_c(whole, start[-1] == '-' ? '-' : '_');
            g_string_append_len(whole, start, end - start);
        }
        start = *end ? g_utf8_next_char(end) : end;
    }
    g_ptr_array_add(words, g_strdup(whole->str));
    return words;
}

static void want(ht_wanted_vectors *wanted, const char *text, bool as_words) {
    g_autoptr(GPtrArray) words = as_words ? words_of(text) : NULL;
    for (guint i = 0; words && i < words->len; i++)
        g_hash_table_insert(wanted->vectors, g_strdup(words->pdata[i]), NULL);
    if (!words)
        g_hash_table_insert(wanted->vectors, ht_menu_key(text), NULL);
}

static bool look_up_in_wordnet(const char *folder, ht_wanted_vectors *wanted, ht_error *error) {
    g_autoptr(ht_wordnet) wordnet = ht_wordnet_open(folder, error);
    if (!wordnet)
        return false;
    wanted->dimensions = HT_WORDNET_DIMENSIONS;
    GHashTableIter next;
    g_hash_table_iter_init(&next, wanted->vectors);
    for (void *word; g_hash_table_iter_next(&next, &word, NULL);) {
        g_autofree double *vector = g_new0(double, HT_WORDNET_DIMENSIONS);
        if (ht_wordnet_add(wordnet, word, vector))
            g_hash_table_iter_replace(&next, g_steal_pointer(&vector));
    }
    return true;
}

/* NULL for a sentence that the table lacks. The caller frees it. */
static double *vector_of(const ht_lexicon *lexicon, GHashTable *found, const char *text) {
    size_t count = lexicon->dimensions;
    g_autofree double *vector = g_new0(double, count);
    if (lexicon->kind == HT_FROM_SENTENCES) {
        g_autofree char *key = ht_menu_key(text);
        return add_unit(g_hash_table_lookup(found, key), count, vector) ? g_steal_pointer(&vector)
                                                                        : NULL;
    }
    g_autoptr(GPtrArray) words = words_of(text);
    if (!add_unit(g_hash_table_lookup(found, words->pdata[words->len - 1]), count, vector))
        for (guint i = 0; i + 1 < words->len; i++)
            add_unit(g_hash_table_lookup(found, words->pdata[i]), count, vector);
    normalise(vector, count);
    return g_steal_pointer(&vector);
}

static void count_words(ht_lexicon *lexicon, GHashTable *found) {
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < lexicon->texts->len; i++) {
        g_autoptr(GPtrArray) words = words_of(lexicon->texts->pdata[i]);
        bool is_phrase = g_hash_table_lookup(found, words->pdata[words->len - 1]) != NULL;
        for (guint j = 0; j + 1 < words->len; j++)
            if (g_hash_table_add(seen, g_strdup(words->pdata[j])) && !is_phrase &&
                !g_hash_table_lookup(found, words->pdata[j]))
                g_ptr_array_add(lexicon->unknown_words, g_strdup(words->pdata[j]));
    }
    lexicon->word_count = g_hash_table_size(seen);
}

static double sign_vector(const double *vector, size_t count) {
    ht_random random = ht_random_stream(0, 0);
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += vector[i] * ht_random_uniform(&random, -1, 1);
    return sum;
}

json_t *ht_lexicon_signature(const ht_lexicon *lexicon) {
    json_t *texts = json_object();
    for (guint i = 0; i < lexicon->texts->len; i++) {
        const double *vector = g_hash_table_lookup(lexicon->vectors, lexicon->texts->pdata[i]);
        json_object_set_new(texts, lexicon->texts->pdata[i],
                            json_real(sign_vector(vector, lexicon->dimensions)));
    }
    return json_pack("{ss sI so}", "source", KIND_NAMES[lexicon->kind], "dimensions",
                     (json_int_t)lexicon->dimensions, "texts", texts);
}

static bool check_signature(const ht_lexicon *lexicon, GHashTable *found, const json_t *signature,
                            ht_error *error) {
    json_int_t dimensions = json_integer_value(json_object_get(signature, "dimensions"));
    if (dimensions != (json_int_t)lexicon->dimensions)
        return ht_fail(error,
                       "%s: has vectors of %zu numbers, and the model was trained with %lld; give "
                       "the same vectors, or train it again",
                       lexicon->path, lexicon->dimensions, dimensions);
    const char *text = NULL;
    json_t *texts = json_object_get(signature, "texts"), *value = NULL;
    json_object_foreach(texts, text, value) {
        g_autofree double *vector = vector_of(lexicon, found, text);
        if (!vector || !(fabs(sign_vector(vector, lexicon->dimensions) - json_number_value(value)) <
                         signature_tolerance))
            return ht_fail(error,
                           "%s: has %s vector for '%.80s' than the model was trained with; give "
                           "the same vectors, with any new ones added, or train it again",
                           lexicon->path, vector ? "another" : "no", text);
    }
    return true;
}

static bool check_kind(ht_lexicon_kind kind, const json_t *signature, ht_error *error) {
    const char *trained = json_string_value(json_object_get(signature, "source"));
    return !signature || g_strcmp0(trained, KIND_NAMES[kind]) == 0 ||
           ht_fail(error, "the model was trained with %s, not %s; %s", trained ? trained : "others",
                   KIND_NAMES[kind],
                   g_strcmp0(trained, KIND_NAMES[HT_FROM_WORDNET]) == 0
                       ? "leave out --vectors"
                       : "give --vectors the file that it was trained with");
}

static bool fill(ht_lexicon *lexicon, const json_t *signature, ht_error *error) {
    g_autoptr(GHashTable) found = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    ht_wanted_vectors wanted = {0, found};
    bool as_words = lexicon->kind != HT_FROM_SENTENCES;
    for (guint i = 0; i < lexicon->texts->len; i++)
        want(&wanted, lexicon->texts->pdata[i], as_words);
    const char *text = NULL;
    json_t *trained = json_object_get(signature, "texts"), *value = NULL;
    json_object_foreach(trained, text, value) want(&wanted, text, as_words);
    bool (*const readers[])(const char *, ht_wanted_vectors *, ht_error *) = {
        look_up_in_wordnet, ht_word_vectors_read, ht_sentence_vectors_read};
    if (!readers[lexicon->kind](lexicon->path, &wanted, error))
        return false;
    lexicon->dimensions = wanted.dimensions;
    if (signature && !check_signature(lexicon, found, signature, error))
        return false;
    for (guint i = 0; i < lexicon->texts->len; i++) {
        double *vector = vector_of(lexicon, found, lexicon->texts->pdata[i]);
        if (!vector)
            return ht_fail(error,
                           "%s: has no vector for '%.200s'; add one for each text that 'handtrace "
                           "menu sentences' lists",
                           lexicon->path, (const char *)lexicon->texts->pdata[i]);
        g_hash_table_insert(lexicon->vectors, lexicon->texts->pdata[i], vector);
    }
    if (as_words)
        count_words(lexicon, found);
    return true;
}

ht_lexicon *ht_lexicon_load(const ht_meaning_source *source, const GPtrArray *menus,
                            const json_t *signature, ht_error *error) {
    ht_lexicon_kind kind = !source->vectors                           ? HT_FROM_WORDNET
                           : ht_names_sentence_table(source->vectors) ? HT_FROM_SENTENCES
                                                                      : HT_FROM_WORDS;
    g_autoptr(ht_lexicon) lexicon = g_new(ht_lexicon, 1);
    *lexicon = (ht_lexicon){kind, source->vectors ? source->vectors : source->wordnet,
                            .vectors = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free),
                            .texts = ht_menu_texts(menus, kind == HT_FROM_SENTENCES),
                            .unknown_words = g_ptr_array_new_with_free_func(g_free)};
    return check_kind(kind, signature, error) && fill(lexicon, signature, error)
               ? g_steal_pointer(&lexicon)
               : NULL;
}

void ht_lexicon_free(ht_lexicon *lexicon) {
    if (!lexicon)
        return;
    g_hash_table_unref(lexicon->vectors);
    g_ptr_array_unref(lexicon->texts);
    g_ptr_array_unref(lexicon->unknown_words);
    g_free(lexicon);
}

double ht_lexicon_likeness(const ht_lexicon *lexicon, const ht_menu_item *first,
                           const ht_menu_item *second) {
    return ht_best_model_kernels()->dot(g_hash_table_lookup(lexicon->vectors, first->name),
                                        g_hash_table_lookup(lexicon->vectors, second->name),
                                        lexicon->dimensions);
}

void ht_lexicon_sentence(const ht_lexicon *lexicon, const GPtrArray *items, double *vector) {
    if (lexicon->kind == HT_FROM_SENTENCES) {
        g_autofree char *text = ht_menu_join(items, SENTENCE_SEPARATOR);
        add_unit(g_hash_table_lookup(lexicon->vectors, text), lexicon->dimensions, vector);
        return;
    }
    for (guint i = 0; i < items->len; i++) {
        const ht_menu_item *item = items->pdata[i];
        const double *unit = g_hash_table_lookup(lexicon->vectors, item->name);
        for (size_t j = 0; j < lexicon->dimensions; j++)
            vector[j] += unit[j];
    }
    normalise(vector, lexicon->dimensions);
}

char *ht_lexicon_account(const ht_lexicon *lexicon) {
    if (lexicon->kind == HT_FROM_SENTENCES)
        return g_strdup_printf("Meaning comes from sentence vectors for all %u texts.",
                               lexicon->texts->len);
    const GPtrArray *unknown = lexicon->unknown_words;
    GString *text = g_string_new(NULL);
    g_string_printf(text, "Meaning comes from %s, with %zu of the menus' %zu words known (%d%%)",
                    KIND_NAMES[lexicon->kind], lexicon->word_count - unknown->len,
                    lexicon->word_count, (int)(100 * ht_lexicon_known_share(lexicon)));
    for (guint i = 0; i < MIN(unknown->len, NAMED_UNKNOWNS); i++)
        g_string_append_printf(text, "%s%s",
                               i ? ", " : "; unknown: ", (const char *)unknown->pdata[i]);
    return g_string_free(g_string_append(text, unknown->len > NAMED_UNKNOWNS ? " and more." : "."),
                         false);
}
