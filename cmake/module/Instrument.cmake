# Sends the project's C and C++ code through the assembler pass.
#
# The compiler looks for `as` first in the folder that -B names. That folder's name holds a hash of
# the pass, since ccache and the build tools see the flag but not what it leads to.

function(_paretest_instrument)
  _paretest_instrumented_configs(configs)
  if(configs STREQUAL "")
    _paretest_remove_stale("pass-*")
    return()
  endif()
  _paretest_make_pass_folder(pass_folder)
  _paretest_config_condition(when ${configs})
  set(clang "$<OR:$<COMPILE_LANG_AND_ID:C,Clang>,$<COMPILE_LANG_AND_ID:CXX,Clang>>")
  set(pass_options "$<$<AND:${when},$<COMPILE_LANGUAGE:C,CXX>>:-B${pass_folder}>"
                   "$<$<AND:${when},${clang}>:-fno-integrated-as>"
                   # Options for clang's own assembler are now unused, which -Werror would reject.
                   "$<$<AND:${when},${clang}>:-Qunused-arguments>")
  get_property(uses_lto GLOBAL PROPERTY _paretest_uses_lto)

  foreach(target IN LISTS paretest_targets)
    _paretest_is_instrumentable(instrumentable ${target})
    if(instrumentable)
      _paretest_add_line_information(${target})
      set_property(TARGET ${target} APPEND PROPERTY COMPILE_OPTIONS ${pass_options})
      get_property(googletest GLOBAL PROPERTY _paretest_googletest_sources_${target})
      _paretest_skip_sources(${target} ${googletest})
    endif()
    # With link-time optimisation g++ assembles when it links, whichever target the code is from.
    if(uses_lto AND instrumentable)
      set_property(TARGET ${target} APPEND PROPERTY LINK_OPTIONS "$<${when}:-B${pass_folder}>")
    elseif(uses_lto)
      set_property(TARGET ${target} APPEND PROPERTY COMPILE_OPTIONS
                   "$<$<AND:${when},$<COMPILE_LANGUAGE:C,CXX>>:-fno-lto>")
    endif()
  endforeach()

  _paretest_warn_on_install(${configs})
endfunction()

# Makes an installation of the configurations ARGN say that it is instrumented.
function(_paretest_warn_on_install)
  if(CMAKE_SKIP_INSTALL_RULES)
    return()
  endif()
  string(CONCAT code
    "message(WARNING \"Paretest: this build is instrumented, so the installed code carries "
    "coverage counters. For a release, configure with -DPARETEST_INSTRUMENT=OFF.\")")
  if(paretest_config STREQUAL "?")
    string(TOUPPER "${ARGN}" names)
    list(JOIN names "|" names)
    string(CONCAT code
      "string(TOUPPER \"\${CMAKE_INSTALL_CONFIG_NAME}\" _paretest_config)\n"
      "if(_paretest_config MATCHES \"^(${names})$\")\n  ${code}\nendif()")
  endif()
  install(CODE "${code}" ALL_COMPONENTS)
endfunction()

# Makes the pass leave alone the sources ARGN of an instrumented target.
function(_paretest_skip_sources target)
  if(ARGC EQUAL 1)
    return()
  endif()
  # A source's properties hold for the whole directory, where other targets may lack the pass.
  set_property(TARGET ${target} PROPERTY _paretest_has_pass 1)
  _paretest_instrumented_configs(configs)
  if(NOT configs STREQUAL "")
    _paretest_config_condition(when ${configs})
    set(when "$<AND:${when},$<BOOL:$<TARGET_PROPERTY:_paretest_has_pass>>>")
    set_property(SOURCE ${ARGN} TARGET_DIRECTORY ${target} APPEND PROPERTY COMPILE_OPTIONS
                 "$<${when}:-Wa,--paretest-skip>" "$<${when}:-fno-lto>")
  endif()
endfunction()

function(_paretest_make_pass_folder out)
  _paretest_require_file(pass libexec/paretest/paretest-as)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${pass}")
  file(SHA1 "${pass}" hash)
  string(SUBSTRING "${hash}" 0 12 hash)
  _paretest_remove_stale("pass-*" "pass-${hash}")

  _paretest_ask_for_assembler(assembler)
  if(NOT IS_ABSOLUTE "${assembler}")
    find_program(_paretest_assembler "${assembler}" NO_CACHE REQUIRED NO_CMAKE_FIND_ROOT_PATH
                 NO_DEFAULT_PATH PATHS ENV PATH)
    set(assembler "${_paretest_assembler}")
  endif()
  set(folder "${paretest_folder}/pass-${hash}")
  file(WRITE "${folder}/pass.conf.new" "${assembler}\n${CMAKE_SOURCE_DIR}\n${CMAKE_BINARY_DIR}\n")
  file(RENAME "${folder}/pass.conf.new" "${folder}/pass.conf")
  file(COPY_FILE "${pass}" "${folder}/as" ONLY_IF_DIFFERENT)

  _paretest_ask_for_assembler(chosen "-B${folder}")
  if(NOT chosen STREQUAL "${folder}/as")
    message(WARNING "Paretest: ${CMAKE_CXX_COMPILER} keeps to the assembler ${chosen}, so no "
                    "coverage is recorded. Use another compiler, or -DPARETEST_INSTRUMENT=OFF.")
  endif()
  set(${out} "${folder}" PARENT_SCOPE)
endfunction()

# Sets `out` to the assembler that the C++ compiler would run, given the project's flags and ARGN.
function(_paretest_ask_for_assembler out)
  separate_arguments(flags UNIX_COMMAND "${CMAKE_CXX_COMPILER_ARG1} ${CMAKE_CXX_FLAGS}")
  if(CMAKE_CXX_COMPILER_TARGET AND CMAKE_CXX_COMPILE_OPTIONS_TARGET)
    list(APPEND flags "${CMAKE_CXX_COMPILE_OPTIONS_TARGET}${CMAKE_CXX_COMPILER_TARGET}")
  endif()
  execute_process(COMMAND "${CMAKE_CXX_COMPILER}" ${flags} ${ARGN} -print-prog-name=as
                  OUTPUT_VARIABLE assembler OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
  if(assembler STREQUAL "")
    set(assembler as)
  endif()
  set(${out} "${assembler}" PARENT_SCOPE)
endfunction()

# Adds -g1 in the caller's `configs` where the project asks for no debug information. It goes before
# the target's options, so that a -g among those, or from a linked library, still wins.
function(_paretest_add_line_information target)
  get_property(directory TARGET ${target} PROPERTY SOURCE_DIR)
  get_property(known GLOBAL PROPERTY "_paretest_line_options_${directory}" SET)
  if(NOT known)
    _paretest_choose_line_options("${directory}")
  endif()
  get_property(added GLOBAL PROPERTY "_paretest_line_options_${directory}")
  get_property(flags TARGET ${target} PROPERTY COMPILE_FLAGS)
  get_property(options TARGET ${target} PROPERTY COMPILE_OPTIONS)
  _paretest_has_debug_flag(has_debug_flag "${flags}")
  if("-g0" IN_LIST options)
    set_property(TARGET ${target} APPEND PROPERTY COMPILE_OPTIONS
                 "$<$<AND:${when},$<COMPILE_LANGUAGE:C,CXX>>:SHELL:-g1 >")
  elseif(added AND NOT has_debug_flag)
    set_property(TARGET ${target} PROPERTY COMPILE_OPTIONS "${added}" "${options}")
  endif()
endfunction()

function(_paretest_choose_line_options directory)
  set(options "")
  foreach(config IN LISTS configs)
    foreach(language IN ITEMS C CXX)
      _paretest_directory_flags(flags "${directory}" CMAKE_${language}_FLAGS "${config}")
      _paretest_has_debug_flag(has_debug_flag "${flags}")
      if(NOT has_debug_flag)
        _paretest_config_condition(when "${config}")
        list(APPEND options "$<$<AND:${when},$<COMPILE_LANGUAGE:${language}>>:-g1>")
      endif()
    endforeach()
  endforeach()
  set_property(GLOBAL PROPERTY "_paretest_line_options_${directory}" "${options}")
endfunction()

function(_paretest_has_debug_flag out flags)
  string(REGEX REPLACE ".* -g0 " " " flags " ${flags} ")
  if(flags MATCHES " -g(gdb|dwarf(-[2-5])?|line-tables-only)?[1-3]? ")
    set(${out} TRUE PARENT_SCOPE)
  else()
    set(${out} FALSE PARENT_SCOPE)
  endif()
endfunction()
