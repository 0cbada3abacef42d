find_package(GTest REQUIRED)

# One program for each folder that is named after one of src.
file(GLOB folders CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *)
foreach(folder ${folders})
  if(NOT IS_DIRECTORY ${PROJECT_SOURCE_DIR}/src/${folder})
    continue()
  endif()
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  add_executable(${folder}_test ${sources})
  target_include_directories(${folder}_test PRIVATE .)
  target_compile_definitions(${folder}_test PRIVATE ERGOGUARD_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  target_compile_options(${folder}_test PRIVATE -O0)  # Optimising the tests costs more time than it saves.
  target_link_libraries(${folder}_test PRIVATE ${folder} config GTest::gmock_main nlohmann_json::nlohmann_json)
  add_test(NAME ${folder} COMMAND ${folder}_test --gtest_brief=1)
endforeach()

# One libFuzzer program for each file. Only scripts/fuzz builds them.
file(GLOB fuzzers CONFIGURE_DEPENDS fuzz/*.cpp)
foreach(source ${fuzzers})
  cmake_path(GET source STEM name)
  add_executable(${name} EXCLUDE_FROM_ALL ${source})
  target_link_libraries(${name} PRIVATE webhook)
  target_link_options(${name} PRIVATE -fsanitize=fuzzer)
endforeach()
