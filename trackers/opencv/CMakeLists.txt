# OpenCV is large and only a peer, so the rest builds without it. Its libraries are named one by
# one, since its pkg-config file lists them all.
find_library(OPENCV_TRACKING opencv_tracking)
find_path(OPENCV_HEADERS opencv2/tracking.hpp PATH_SUFFIXES opencv4)
if(NOT OPENCV_TRACKING OR NOT OPENCV_HEADERS)
    message(STATUS "Without libopencv-contrib-dev, opencv-kcf and opencv-csrt are not built")
    return()
endif()
find_library(OPENCV_CORE opencv_core REQUIRED)

ht_plugin(opencv ${OPENCV_TRACKING} ${OPENCV_CORE})
target_include_directories(ht_opencv SYSTEM PRIVATE ${OPENCV_HEADERS})
