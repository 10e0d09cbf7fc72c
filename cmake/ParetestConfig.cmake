# Read by find_package(Paretest). It only lets include(Paretest) find the module.

list(FIND CMAKE_MODULE_PATH "${CMAKE_CURRENT_LIST_DIR}" _paretest_position)
if(_paretest_position EQUAL -1)
  list(APPEND CMAKE_MODULE_PATH "${CMAKE_CURRENT_LIST_DIR}")
endif()
unset(_paretest_position)
