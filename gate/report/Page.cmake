# Joins the page's files and Chart.js into one HTML text, which html.cpp includes.

find_file(CLGATE_CHART_JS NAMES chart.umd.min.js chart.umd.js chart.min.js
  PATH_SUFFIXES share/javascript/chart.js DOC "Chart.js 3 or 4, for the report's charts")
set(chart_js "")
if(CLGATE_CHART_JS)
  file(READ "${CLGATE_CHART_JS}" chart_js)
  string(REGEX REPLACE "//# sourceMappingURL=[^\n]*" "" chart_js "${chart_js}")
elseif(PROJECT_IS_TOP_LEVEL)
  message(WARNING "Reports will have no charts: install libjs-chart.js, or set CLGATE_CHART_JS")
endif()

function(clgate_read_page_file name variable)
  set(path "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/page/${name}")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${path}")
  file(READ "${path}" text)
  set(${variable} "${text}" PARENT_SCOPE)
endfunction()

# The modules share one scope, so each comes after those that it imports.
set(script "")
foreach(module dom format data address search table legend charts status header interval_plot verdict
    traces tuning_axes tuning timeline changes history ceiling sweep_cases sweep_chart stars heat_map
    sweep_table sweeps main)
  clgate_read_page_file(${module}.js text)
  string(REGEX REPLACE "(^|\n)import [^;]*;" "" text "${text}")
  string(APPEND script "${text}")
endforeach()
clgate_read_page_file(page.css style)
clgate_read_page_file(page.html page)
file(CONFIGURE OUTPUT embedded/page.html CONTENT "${page}" @ONLY)
clgate_write_string_literal(${CMAKE_CURRENT_BINARY_DIR}/embedded/page.html
  ${CMAKE_CURRENT_BINARY_DIR}/embedded/page.html.inc)
