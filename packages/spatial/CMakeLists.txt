kohash_switch(SPATIAL "Kohash::spatial" DEFAULT ON)
if(Kohash_ENABLE_SPATIAL)
  kohash_add_library(spatial LIBRARIES Kohash::core)
endif()
