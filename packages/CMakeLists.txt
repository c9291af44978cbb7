# Each package declares its own switch. Its target exists if that is on.
foreach(package spatial sparse hashfactory distributed info miniapps)
  add_subdirectory(${package})
endforeach()
