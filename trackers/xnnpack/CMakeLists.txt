# Neither library has a pkg-config file.
find_library(XNNPACK XNNPACK REQUIRED)
find_library(PTHREADPOOL pthreadpool REQUIRED)
ht_plugin(xnnpack ${XNNPACK} ${PTHREADPOOL})
