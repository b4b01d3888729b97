# Writes what start_agent.cpp includes: the script that starts the agent, and a hash of the files
# that define the messages. A new member of a type that is sent changes one of these files.

set(hashes "")
foreach(name fields.hpp frames.hpp messages.hpp wire.hpp start_agent.sh)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/${name})
  file(SHA256 ${CMAKE_CURRENT_LIST_DIR}/${name} hash)
  string(APPEND hashes ${hash})
endforeach()
string(SHA256 hash ${hashes})
string(SUBSTRING ${hash} 0 12 hash)
file(CONFIGURE OUTPUT embedded/protocol_hash.inc CONTENT "\"${hash}\"\n")
clgate_write_string_literal(${CMAKE_CURRENT_LIST_DIR}/start_agent.sh
  ${CMAKE_CURRENT_BINARY_DIR}/embedded/start_agent.sh.inc)
