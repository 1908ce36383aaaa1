# cmake -DPAGE=x.html -DOUTPUT=x_html.c -P embed.cmake
# Turns a page, with the style sheets and the modules that it names, into one C string.
cmake_path(GET PAGE PARENT_PATH folder)
cmake_path(GET OUTPUT STEM symbol)
file(READ ${PAGE} page)

while(page MATCHES "<link rel=\"stylesheet\" href=\"([a-z]+\\.css)\" />")
  file(READ ${folder}/${CMAKE_MATCH_1} style)
  string(REPLACE "${CMAKE_MATCH_0}" "<style>\n${style}</style>" page "${page}")
endwhile()

# A page opened from a file may not import, so its modules are joined, in the order of their tags.
set(tag "<script type=\"module\" src=\"([a-z]+\\.js)\"></script>")
set(script "")
while(page MATCHES " *${tag}\n")
  file(READ ${folder}/${CMAKE_MATCH_1} module)
  string(REPLACE "${CMAKE_MATCH_0}" "" page "${page}")
  string(REGEX REPLACE "\nimport [^;]*;" "" module "${module}")
  string(APPEND script "${module}\n")
endwhile()
if(NOT script STREQUAL "")
  string(REPLACE "</body>" "<script type=\"module\">\n${script}</script>\n</body>" page "${page}")
endif()

string(HEX "${page}" bytes)
string(REGEX REPLACE "(................................)" "\\1\n" bytes "${bytes}")
string(REGEX REPLACE "([0-9a-f][0-9a-f])" "0x\\1," bytes "${bytes}")
file(WRITE ${OUTPUT} "const unsigned char ${symbol}[] = {\n${bytes}0};\n")
