/* OpenCV follows boxes of whole pixels. It starts from the one nearest to the target, and the point
 * keeps its first offset from that box's centre. It gives no confidence, only found or lost. */
#include "core/plugin.h"
#include "trackers/opencv/plugin.h"
#include "trackers/tracker.h"

typedef struct {
    const ht_opencv_plugin *plugin;
    ht_opencv_tracker *tracker;
    const ht_clip_info *clip;
    double offset_x, offset_y;
} peer;

static void *start(ht_opencv_method method, const ht_tracker_start *given, ht_error *error) {
    const ht_opencv_plugin *plugin =
        ht_plugin_load("opencv", "an OpenCV tracker", "libopencv-contrib-dev", error);
    if (!plugin)
        return NULL;
    ht_target target = given->target;
    ht_rect box = {.width = (int)lround(target.width), .height = (int)lround(target.height)};
    box.x = (int)floor(target.x - box.width / 2.0 + 0.5);
    box.y = (int)floor(target.y - box.height / 2.0 + 0.5);
    ht_opencv_tracker *tracker = plugin->start(method, given->clip, given->frame, box, error);
    if (!tracker)
        return NULL;
    peer *self = g_new(peer, 1);
    *self = (peer){plugin, tracker, given->clip, target.x - (box.x + box.width / 2.0),
                   target.y - (box.y + box.height / 2.0)};
    return self;
}

static void *start_kcf(const ht_tracker_start *given, ht_error *error) {
    return start(HT_OPENCV_KCF, given, error);
}

static void *start_csrt(const ht_tracker_start *given, ht_error *error) {
    return start(HT_OPENCV_CSRT, given, error);
}

static ht_sighting step(void *tracker, const ht_frame *frame) {
    peer *self = tracker;
    ht_rect box;
    if (!self->plugin->step(self->tracker, frame, &box))
        return HT_LOST;
    double x = box.x + box.width / 2.0 + self->offset_x;
    double y = box.y + box.height / 2.0 + self->offset_y;
    return ht_clip_contains(self->clip, x, y) ? (ht_sighting){x, y, 1} : HT_LOST;
}

static void finish(void *tracker) {
    peer *self = tracker;
    self->plugin->free(self->tracker);
    g_free(self);
}

const ht_tracker_type ht_tracker_opencv_kcf = {
    {"opencv-kcf", "OpenCV's KCF, to compare with"}, start_kcf, step, .free = finish};
const ht_tracker_type ht_tracker_opencv_csrt = {
    {"opencv-csrt", "OpenCV's CSRT, to compare with"}, start_csrt, step, .free = finish};
