ht_module(kinematics)
