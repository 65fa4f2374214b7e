// A board is searched for in a reduced picture, which is several times quicker, and its corners are
// then placed in the full one.
extern "C" {
#include "geometry/calib3d/plugin.h"
}

#include <algorithm>
#include <opencv2/aruco/charuco.hpp>
#include <opencv2/calib3d.hpp>
#include <opencv2/imgproc.hpp>

namespace {

using Points = std::vector<cv::Point2f>;

// The least that the longer side is reduced to. Markers need more pixels than squares do.
constexpr int CHESSBOARD_SIDE = 320, CHARUCO_SIDE = 480;

// Callers run one picture to a thread.
const bool single_threaded = (cv::setNumThreads(0), true);

cv::Mat reduced(const cv::Mat &picture, int factor) {
    if (factor == 1)
        return picture;
    cv::Mat small;
    cv::Size size(picture.cols / factor, picture.rows / factor);
    cv::resize(picture(cv::Rect({0, 0}, size * factor)), small, size, 0, 0, cv::INTER_AREA);
    return small;
}

void enlarge(Points &points, int factor) {
    const cv::Point2f half(0.5F, 0.5F);
    for (cv::Point2f &point : points)
        point = (point + half) * factor - half;
}

// `share` of the way to the nearest other corner is free of other edges.
void refine(const cv::Mat &picture, Points &corners, double share, int factor) {
    double spacing = INFINITY;
    for (size_t i = 0; i < corners.size(); i++)
        for (size_t j = 0; j < i; j++)
            spacing = std::min(spacing, cv::norm(corners[i] - corners[j]));
    int reach = static_cast<int>(std::clamp(share * spacing, 2.0, std::max(11.0, 3.0 * factor)));
    cv::cornerSubPix(picture, corners, {reach, reach}, {-1, -1},
                     {cv::TermCriteria::COUNT | cv::TermCriteria::EPS, 30, 0.002});
}

// The inner corners of a chessboard. Cell (0, 0) lies between the first four.
struct Grid {
    const cv::Mat &picture;
    Points &corners;
    cv::Size size;

    cv::Point2f &at(int x, int y) const {
        return corners[y * size.width + x];
    }

    // Beyond the grid, the nearest cell is continued. NaN outside the picture.
    double brightness(int x, int y) const {
        int left = std::clamp(x, 0, size.width - 2), top = std::clamp(y, 0, size.height - 2);
        double across = x - left + 0.5, down = y - top + 0.5;
        cv::Point centre =
            (at(left, top) * (1 - across) + at(left + 1, top) * across) * (1 - down) +
            (at(left, top + 1) * (1 - across) + at(left + 1, top + 1) * across) * down;
        return cv::Rect({0, 0}, picture.size()).contains(centre) ? picture.at<uint8_t>(centre)
                                                                 : NAN;
    }

    // By how much odd cells are brighter than the even ones next to them, along a row or column.
    double alternation(cv::Point cell, cv::Point step) const {
        int pairs = (step.x ? size.width : size.height) - 2;
        double sum = 0;
        for (int i = 0; i < pairs; i++, cell += step)
            sum += ((cell.x + cell.y) % 2 ? -1 : 1) *
                   (brightness(cell.x + step.x, cell.y + step.y) - brightness(cell.x, cell.y));
        return sum / pairs;
    }

    bool goes_on() const {
        const cv::Point along(1, 0), down(0, 1);
        double inside = alternation({0, 0}, along);
        for (double outside : {alternation({0, -2}, along), alternation({0, size.height}, along),
                               alternation({-2, 0}, down), alternation({size.width, 0}, down)})
            if (outside / inside > 0.6)
                return true;
        return false;
    }

    // Seen from the front, and with a black first square where a half turn can bring that about.
    void orient() const {
        if ((at(1, 0) - at(0, 0)).cross(at(0, 1) - at(0, 0)) < 0)
            for (int y = 0; y < size.height; y++)
                std::reverse(&at(0, y), &at(0, y) + size.width);
        if (alternation({0, 0}, {1, 0}) < 0)
            std::reverse(corners.begin(), corners.end());
    }
};

int find_chessboard(const ht_board &board, const cv::Mat &picture, int factor, Points &corners,
                    std::vector<int> &ids) {
    cv::Size size(board.columns - 1, board.rows - 1);
    const cv::Mat small = reduced(picture, factor);
    // One threshold finds a well-lit board in less time than the check that there may be one.
    if (!(factor > 1 && cv::findChessboardCorners(small, size, corners, 0)) &&
        !cv::findChessboardCorners(small, size, corners,
                                   cv::CALIB_CB_ADAPTIVE_THRESH | cv::CALIB_CB_NORMALIZE_IMAGE |
                                       cv::CALIB_CB_FAST_CHECK))
        return 0;
    enlarge(corners, factor);
    Grid grid{picture, corners, size};
    if (grid.goes_on())
        return HT_BOARD_MISCOUNTED;
    grid.orient();
    refine(picture, corners, 0.35, factor);
    ids.resize(corners.size());
    for (size_t i = 0; i < ids.size(); i++)
        ids[i] = static_cast<int>(i);
    return size.area();
}

// With a wrong count of columns, the markers' numbers put them in the wrong places.
bool markers_fit(const cv::aruco::CharucoBoard &layout, const std::vector<Points> &markers,
                 const std::vector<int> &ids) {
    Points flat, seen, back;
    for (size_t i = 0; i < ids.size(); i++)
        for (size_t k = 0; k < 4 && static_cast<size_t>(ids[i]) < layout.objPoints.size(); k++) {
            flat.emplace_back(layout.objPoints[ids[i]][k].x, layout.objPoints[ids[i]][k].y);
            seen.push_back(markers[i][k]);
        }
    cv::Mat mapping = flat.empty() ? cv::Mat() : cv::findHomography(seen, flat);
    if (mapping.empty())
        return false;
    cv::perspectiveTransform(seen, back, mapping);
    return cv::norm(back, flat) < 0.3 * std::sqrt(flat.size());
}

int find_charuco(const ht_board &board, const cv::Mat &picture, int factor, Points &corners,
                 std::vector<int> &ids) {
    auto dictionary = cv::aruco::getPredefinedDictionary(board.dictionary);
    float share = static_cast<float>(board.marker / board.square);
    auto layout = cv::aruco::CharucoBoard::create(board.columns, board.rows, 1, share, dictionary);
    std::vector<Points> markers;
    std::vector<int> marker_ids;
    cv::Mat small = reduced(picture, factor);
    auto settings = cv::aruco::DetectorParameters::create();
    if (factor > 1)
        settings->adaptiveThreshWinSizeMin = settings->adaptiveThreshWinSizeMax = 13;
    cv::aruco::detectMarkers(small, dictionary, markers, marker_ids, settings);
    // The smaller markers may be lost to the reduction.
    if (markers.size() < std::max<size_t>(4, factor > 1 ? layout->ids.size() * 3 / 4 : 0))
        return 0;
    if (!markers_fit(*layout, markers, marker_ids))
        return HT_BOARD_MISCOUNTED;
    if (cv::aruco::interpolateCornersCharuco(markers, marker_ids, small, layout, corners, ids) <
            8 ||
        cv::aruco::testCharucoCornersCollinear(layout, ids))
        return 0;
    enlarge(corners, factor);
    refine(picture, corners, (1 - share) / 2, factor);
    return static_cast<int>(corners.size());
}

int find_board(const ht_board *board, const ht_grey *grey, ht_mark *marks) noexcept {
    try {
        const cv::Mat picture(grey->height, grey->width, CV_8U, grey->pixels);
        Points corners;
        std::vector<int> ids;
        int count = 0, factor = 1;
        int least_side = board->marker > 0 ? CHARUCO_SIDE : CHESSBOARD_SIDE;
        while (std::max(grey->width, grey->height) / (2 * factor) >= least_side)
            factor *= 2;
        for (; factor >= 1 && count == 0; factor /= 2)
            count = (board->marker > 0 ? find_charuco : find_chessboard)(*board, picture, factor,
                                                                         corners, ids);
        for (int i = 0; i < count; i++) {
            std::div_t place = std::div(ids[i], board->columns - 1);
            marks[i] = {{board->square * (place.rem + 1), board->square * (place.quot + 1), 0},
                        {corners[i].x, corners[i].y}};
        }
        return count;
    } catch (...) {
        return 0;
    }
}

int draw_marker(int dictionary, int id, uint8_t *cells) noexcept {
    try {
        auto markers = cv::aruco::getPredefinedDictionary(dictionary);
        if (id >= markers->bytesList.rows)
            return 0;
        int side = markers->markerSize + 2;
        cv::Mat drawn(side, side, CV_8U, cells);
        markers->drawMarker(id, side, drawn);
        return side;
    } catch (...) {
        return 0;
    }
}

bool find_pose(const ht_mark *marks, int count, double turn[3], double shift[3]) noexcept {
    try {
        std::vector<cv::Point3d> world;
        std::vector<cv::Point2d> rays;
        bool is_board = true;
        for (const ht_mark *mark = marks; mark < marks + count; mark++) {
            world.emplace_back(mark->world[0], mark->world[1], mark->world[2]);
            rays.emplace_back(mark->pixel[0], mark->pixel[1]);
            is_board = is_board && mark->world[2] == 0;
        }
        cv::Mat rvec(3, 1, CV_64F, turn), tvec(3, 1, CV_64F, shift);
        return cv::solvePnP(world, rays, cv::Matx33d::eye(), cv::noArray(), rvec, tvec, false,
                            is_board ? cv::SOLVEPNP_ITERATIVE : cv::SOLVEPNP_SQPNP) &&
               cv::checkRange(rvec) && cv::checkRange(tvec);
    } catch (...) {
        return false;
    }
}

} // namespace

extern "C" const ht_calib3d_plugin ht_plugin = {find_board, draw_marker, find_pose};
