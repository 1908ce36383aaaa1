foreach(tool image_query image_walk)
  add_executable(${tool} ${tool}.c)
  target_link_libraries(${tool} PRIVATE bareprof_image)
endforeach()
