# Helpers shared by the module's files.

# Makes `text` literal in a generator expression.
function(_paretest_escape out text)
  string(REPLACE ">" "$<ANGLE-R>" text "${text}")
  string(REGEX REPLACE "\\$<([^A]|$)" "$<1:$><\\1" text "${text}")
  string(REPLACE "," "$<COMMA>" text "${text}")
  set(${out} "${text}" PARENT_SCOPE)
endfunction()
