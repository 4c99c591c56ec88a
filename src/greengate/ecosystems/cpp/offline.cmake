# The build folder lasts, and an option would keep its first value after a change to its default.
get_cmake_property(entries CACHE_VARIABLES)
foreach(entry IN LISTS entries)
  get_property(type CACHE "${entry}" PROPERTY TYPE)
  if(type MATCHES "^(BOOL|STRING)$" AND NOT entry MATCHES "^CMAKE_")
    unset("${entry}" CACHE)
  endif()
endforeach()

# Nothing is downloaded: FetchContent is given the sources that the user's own build has fetched.
set(FETCHCONTENT_FULLY_DISCONNECTED ON CACHE BOOL "" FORCE)
set(VCPKG_MANIFEST_INSTALL OFF CACHE BOOL "" FORCE)
file(TO_CMAKE_PATH "$ENV{GREENGATE_FETCHED}" fetched)
foreach(folder IN LISTS fetched)
  string(REGEX REPLACE "^.*/(.+)-src(-[0-9a-f]+)?$" "\\1" name "${folder}")
  string(TOUPPER "${name}" name)
  set(FETCHCONTENT_SOURCE_DIR_${name} "${folder}" CACHE PATH "" FORCE)
endforeach()
