#include "trackers/hand_models.h"

#include "core/plugin.h"

#include <zlib.h>

/* A damaged weight leaves a model that runs and is wrong, so the whole file is checked. CRC-32 is
 * enough for accidents, and far quicker than the SHA-256 that is checked when fetching. */
static const struct {
    const char *name;
    uint32_t crc;
} files[] = {
    [HT_PALM_MODEL] = {"palm_detection_full.tflite", 0x2a6b0808},
    [HT_LANDMARK_MODEL] = {"hand_landmark_full.tflite", 0x858ca4ac},
};

static ht_network *load(const ht_xnnpack_plugin *xnnpack, const char *path, uint32_t crc,
                        int threads, ht_error *error) {
    g_autoptr(GMappedFile) file =
        g_file_test(path, G_FILE_TEST_IS_REGULAR) ? g_mapped_file_new(path, FALSE, NULL) : NULL;
    if (!file) {
        ht_error_set(error, HT_ERROR_INPUT, "this hand model is missing or cannot be read");
        return NULL;
    }
    const uint8_t *bytes = (const uint8_t *)g_mapped_file_get_contents(file);
    size_t size = g_mapped_file_get_length(file);
    g_autoptr(ht_network) network = xnnpack->new_network(bytes, size, threads, error);
    if (network && crc32_z(0, bytes, size) != crc) {
        ht_error_set(error, HT_ERROR_INPUT, "the file is damaged, or is another model");
        return NULL;
    }
    return g_steal_pointer(&network);
}

ht_network *ht_hand_model_load(ht_hand_model model, const char *folder, int threads,
                               ht_error *error) {
    const ht_xnnpack_plugin *xnnpack = ht_plugin_load("xnnpack", "finding hands", "XNNPACK", error);
    if (!xnnpack)
        return NULL;
    g_autofree char *home = xnnpack->home_folder();
    g_autofree char *path = folder ? g_build_filename(folder, files[model].name, NULL)
                                   : g_build_filename(home, "models", files[model].name, NULL);
    ht_error cause;
    ht_network *network = load(xnnpack, path, files[model].crc, threads, &cause);
    if (!network)
        ht_error_set(error, HT_ERROR_INPUT,
                     "%s: %s; './dev build' in handtrace's source folder fetches the hand models "
                     "into models/, and --hand-models DIR names another folder that holds them",
                     path, cause.message);
    return network;
}
