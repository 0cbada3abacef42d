# Programs that the benchmarks run beside ergoguard.
add_executable(empty_server empty_server.cpp)
target_link_libraries(empty_server PRIVATE http)
