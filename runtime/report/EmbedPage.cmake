# Compiles the report's HTML, CSS and JavaScript into paretest_report, through page_files.h.

# Sets `variable` to the named files of page/, joined in order.
function(_paretest_read_page variable)
  set(text "")
  foreach(name IN LISTS ARGN)
    set(file "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/page/${name}")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${file}")
    file(READ "${file}" content)
    string(APPEND text "${content}")
  endforeach()
  set(${variable} "${text}" PARENT_SCOPE)
endfunction()

_paretest_read_page(page_html page.html)
_paretest_read_page(page_style page.css)
_paretest_read_page(page_script
  basics.js table.js chart.js headline.js budget.js faults.js backtest.js tests.js main.js)
configure_file("${CMAKE_CURRENT_LIST_DIR}/page_files.h.in" generated/page_files.h @ONLY)
target_include_directories(paretest_report PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/generated")
