"""RT-1: pictures and an instruction in, discretised actions out."""
