ht_module(import PkgConfig::ZLIB)
