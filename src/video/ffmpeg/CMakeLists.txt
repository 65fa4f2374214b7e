pkg_check_modules(FFMPEG REQUIRED IMPORTED_TARGET GLOBAL libavformat libavcodec libavutil libjpeg)
ht_plugin(ffmpeg PkgConfig::FFMPEG)
