# Generator expressions at configure time.
#
# CMake evaluates them only after the module has run, yet link items and flags are full of them.
# The common ones are evaluated here. For the rest, the caller chooses the safe side.

# Makes `text` literal where generator expressions are evaluated.
function(_paretest_escape out text)
  string(REPLACE "$<" "$<1:$><" text "${text}")
  set(${out} "${text}" PARENT_SCOPE)
endfunction()

# Sets `out` to a generator expression that is true in the configurations ARGN.
function(_paretest_config_condition out)
  list(TRANSFORM ARGN REPLACE "^-$" "")
  list(JOIN ARGN "," names)
  set(${out} "$<CONFIG:${names}>" PARENT_SCOPE)
endfunction()

# Evaluates `text` for `config` ("?" if unknown), innermost expression first. Under a condition
# that cannot be decided, POSSIBLE keeps the text and CERTAIN drops it. An expression for a target's
# file or objects gives that target's name, and any other unknown value is "@?".
function(_paretest_evaluate out mode config text)
  string(REGEX REPLACE "\\$<(LINK_ONLY|BUILD_INTERFACE):([^<>]*)>" "\\2" text "${text}")
  while(text MATCHES "\\$<([^<>:]*):?([^<>]*)>")
    set(expression "${CMAKE_MATCH_0}")
    _paretest_evaluate_one(value "${CMAKE_MATCH_1}" "${CMAKE_MATCH_2}")
    string(REPLACE "${expression}" "${value}" text "${text}")
  endwhile()
  set(${out} "${text}" PARENT_SCOPE)
endfunction()

# This and _paretest_decide read `mode` and `config` from _paretest_evaluate's scope.
function(_paretest_evaluate_one out name argument)
  set(transparent "1|BUILD_(LOCAL_)?INTERFACE|(LINK|COMPILE)_ONLY|HOST_LINK"
                  "|TARGET_(NAME|NAME_IF_EXISTS|FILE|LINKER_FILE|OBJECTS)")
  string(CONCAT transparent ${transparent})
  if(name MATCHES "^(${transparent})$" OR (name STREQUAL "@?" AND mode STREQUAL "POSSIBLE"))
    set(value "${argument}")
  elseif(name MATCHES "^(0|INSTALL_INTERFACE|@\\?)$")
    set(value "")
  elseif(name MATCHES "^LINK_(LIBRARY|GROUP)$" AND argument MATCHES "^[^,]*,(.*)$")
    string(REPLACE "," ";" value "${CMAKE_MATCH_1}")
  elseif(name STREQUAL "IF" AND argument MATCHES "^([^,]*),([^,]*),(.*)$")
    if(CMAKE_MATCH_1 STREQUAL "1")
      set(value "${CMAKE_MATCH_2}")
    elseif(CMAKE_MATCH_1 STREQUAL "0")
      set(value "${CMAKE_MATCH_3}")
    elseif(mode STREQUAL "POSSIBLE")
      set(value "${CMAKE_MATCH_2};${CMAKE_MATCH_3}")
    else()
      set(value "")
    endif()
  else()
    _paretest_decide(value "${name}" "${argument}")
  endif()
  set(${out} "${value}" PARENT_SCOPE)
endfunction()

# Sets `out` to the value of a condition: 1, 0 or "@?".
function(_paretest_decide out name argument)
  string(TOUPPER "${argument}" argument)
  string(REPLACE "," ";" items "${argument}")
  set(actual "")
  if(name STREQUAL "CONFIG" AND NOT config STREQUAL "?")
    string(TOUPPER "${config}" actual)
  elseif(name MATCHES "^(C|CXX)_COMPILER_ID$")
    string(TOUPPER "${CMAKE_${name}}" actual)
  elseif(name STREQUAL "PLATFORM_ID")
    string(TOUPPER "${CMAKE_SYSTEM_NAME}" actual)
  elseif(name MATCHES "^(COMPILE|LINK)_LANGUAGE$")
    set(actual CXX)
  endif()

  set(value 0)
  if(name STREQUAL "AND" AND "0" IN_LIST items)
    set(value 0)
  elseif(name STREQUAL "OR" AND "1" IN_LIST items)
    set(value 1)
  elseif(argument MATCHES "@\\?")
    set(value "@?")
  elseif(name STREQUAL "AND" OR (name STREQUAL "NOT" AND argument STREQUAL "0"))
    set(value 1)
  elseif(name STREQUAL "BOOL" AND NOT argument MATCHES "^(0|FALSE|OFF|NO?|IGNORE|(.*-)?NOTFOUND)?$")
    set(value 1)
  elseif(name MATCHES "^(OR|NOT|BOOL)$")
    set(value 0)
  elseif(actual STREQUAL "" OR argument STREQUAL "")
    set(value "@?")
  elseif(actual IN_LIST items)
    set(value 1)
  endif()
  set(${out} "${value}" PARENT_SCOPE)
endfunction()
