/* Stands in for libFuzzer in the ordinary build: runs each file that is named, then a fixed series
 * of mutations of them. */
#include "core/random.h"
#include "tests/fuzz/fuzz.h"

#include <glib.h>
#include <stdio.h>

enum {
    MUTATIONS = 400,
    MAX_CHANGES = 4,
    MAX_SPAN_BYTES = 16,
};

/* Half of the changes fall near the start, where most formats have their header. */
static guint pick_place(ht_random *random, guint length) {
    return ht_random_below(random, ht_random_below(random, 2) ? MIN(length, 256) : length);
}

static void change(GString *input, ht_random *random) {
    static const char telling_bytes[] = "\0\1\x7f\x80\xff\n\",;.-09<>";
    guint at = pick_place(random, input->len), span = 1 + ht_random_below(random, MAX_SPAN_BYTES);
    span = MIN(span, input->len - at);
    switch (ht_random_below(random, 8)) {
    case 0:
        g_string_truncate(input, at);
        break;
    case 1:
        g_string_erase(input, at, span);
        break;
    case 2:
        g_string_insert_len(input, pick_place(random, input->len), input->str + at, span);
        break;
    case 3:
    case 4:
        input->str[at] ^= (char)(1 << ht_random_below(random, 8));
        break;
    default:
        input->str[at] = telling_bytes[ht_random_below(random, sizeof telling_bytes - 1)];
    }
}

static void replay(const char *path, uint64_t mutation) {
    g_autofree char *bytes = NULL;
    size_t count = 0;
    g_assert_true(g_file_get_contents(path, &bytes, &count, NULL));
    g_autoptr(GString) input = g_string_new_len(bytes, (gssize)count);
    ht_random random = ht_random_stream(1, mutation);
    guint changes = mutation ? 1 + ht_random_below(&random, MAX_CHANGES) : 0;
    for (; changes > 0 && input->len > 0; changes--)
        change(input, &random);
    LLVMFuzzerTestOneInput((const uint8_t *)input->str, input->len);
}

int main(int argc, char **argv) {
    int seeds = argc - 1;
    if (seeds < 1) {
        fprintf(stderr, "usage: %s SEED...\n", argv[0]);
        return 2;
    }
    for (int i = 0; i < seeds + MUTATIONS; i++)
        replay(argv[1 + i % seeds], i < seeds ? 0 : (uint64_t)i);
    return 0;
}
