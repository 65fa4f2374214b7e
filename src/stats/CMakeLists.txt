ht_module(stats)
