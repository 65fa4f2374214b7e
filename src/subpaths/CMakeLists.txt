ht_module(subpaths)
