# cmake -DOUTPUT=HEADER -DFILES=FILE;... -P embed.cmake: the files as `page_files`, by their names.
set(entries "")
foreach(path ${FILES})
  cmake_path(GET path FILENAME name)
  file(READ ${path} bytes HEX)
  file(SIZE ${path} size)
  string(REGEX REPLACE "(..)" "\\\\x\\1" escaped "${bytes}")
  string(APPEND entries "{\"/${name}\", {\"${escaped}\", ${size}}},\n")
endforeach()
file(WRITE ${OUTPUT} "#include <string_view>
#include <utility>
constexpr std::pair<std::string_view, std::string_view> page_files[] = {\n${entries}};\n")
