ht_module(core)
