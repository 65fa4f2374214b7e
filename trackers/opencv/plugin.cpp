/* OpenCV's trackers with their default settings, shown whole 8-bit BGR pictures as its own video
 * reader would give them. No exception leaves this file. */
#include <glib.h>
#include <memory>
#include <opencv2/tracking.hpp>

extern "C" {
#include "trackers/opencv/plugin.h"

/* Null unless the BLAS under OpenCV is OpenBLAS, which has threads of its own. */
__attribute__((weak)) void openblas_set_num_threads(int threads);
}

struct ht_opencv_tracker {
    cv::Ptr<cv::Tracker> tracker;
    ht_opencv_method method;
    cv::Size first_size;
    int planes;
    cv::Mat picture, merged, converted;
};

namespace {

/* Strips of this height stay in the processor's cache while they are converted. */
constexpr int STRIP_ROWS = 16;

void convert_strip(ht_opencv_tracker &self, const ht_image &strip, cv::Mat target) {
    auto plane = [&](int index) {
        return cv::Mat(strip.height, strip.width, CV_32F, strip.plane[index],
                       strip.stride * sizeof(float));
    };
    if (strip.planes == 1) {
        plane(0).convertTo(self.converted, CV_8U);
        const cv::Mat greys[] = {self.converted, self.converted, self.converted};
        cv::merge(greys, 3, target);
        return;
    }
    const cv::Matx33f bt601_to_bgr(1, 1.772F, 0, 1, -0.344136F, -0.714136F, 1, 0, 1.402F);
    const cv::Mat planes[] = {plane(0), plane(1), plane(2)};
    cv::merge(planes, 3, self.merged);
    cv::transform(self.merged, self.converted, bt601_to_bgr);
    self.converted.convertTo(target, CV_8U);
}

const cv::Mat &read_picture(ht_opencv_tracker &self, const ht_frame *frame) {
    g_auto(ht_image) strip = {};
    for (int top = 0; top < self.picture.rows; top += STRIP_ROWS) {
        int rows = std::min(STRIP_ROWS, self.picture.rows - top);
        frame->read_region(frame, {0, top, self.picture.cols, rows}, self.planes, &strip);
        convert_strip(self, strip, self.picture.rowRange(top, top + rows));
    }
    return self.picture;
}

ht_opencv_tracker *start(ht_opencv_method method, const ht_clip_info *clip, const ht_frame *frame,
                         ht_rect box, ht_error *error) noexcept {
    try {
        cv::setNumThreads(0);
        if (openblas_set_num_threads)
            openblas_set_num_threads(1);
        auto self = std::make_unique<ht_opencv_tracker>();
        if (method == HT_OPENCV_KCF)
            self->tracker = cv::TrackerKCF::create();
        else
            self->tracker = cv::TrackerCSRT::create();
        self->method = method;
        self->first_size = {box.width, box.height};
        self->planes = clip->colour ? 3 : 1;
        self->picture.create(clip->height, clip->width, CV_8UC3);
        self->tracker->init(read_picture(*self, frame), {box.x, box.y, box.width, box.height});
        return self.release();
    } catch (const std::exception &cause) {
        g_autofree char *reason = g_strchomp(g_strdup(cause.what()));
        ht_error_set(error, HT_ERROR_INPUT,
                     "OpenCV cannot start from the box %d,%d,%d,%d; give a larger one that lies "
                     "inside the picture, or choose another --tracker (%s)",
                     box.x, box.y, box.width, box.height, reason);
        return nullptr;
    }
}

/* KCF's box keeps its size but is reported cropped to the picture, which would move its centre. */
cv::Rect uncropped(cv::Rect box, cv::Size size, cv::Size picture) {
    auto restore = [](int &first, int &length, int whole_length, int limit) {
        if (first > 0 && first + length < limit)
            return;
        if (first == 0)
            first = length - whole_length;
        length = whole_length;
    };
    restore(box.x, box.width, size.width, picture.width);
    restore(box.y, box.height, size.height, picture.height);
    return box;
}

bool step(ht_opencv_tracker *self, const ht_frame *frame, ht_rect *box) noexcept {
    try {
        cv::Rect found;
        if (!self->tracker->update(read_picture(*self, frame), found) || found.empty())
            return false;
        if (self->method == HT_OPENCV_KCF)
            found = uncropped(found, self->first_size, self->picture.size());
        *box = {found.x, found.y, found.width, found.height};
        return true;
    } catch (const std::exception &) {
        return false;
    }
}

void finish(ht_opencv_tracker *self) noexcept {
    delete self;
}

} // namespace

extern "C" const ht_opencv_plugin ht_plugin = {start, step, finish};
