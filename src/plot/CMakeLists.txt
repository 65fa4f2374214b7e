ht_module(plot)
