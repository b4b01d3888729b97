add_library(clgate_clc STATIC
  functions.cpp lexer.cpp macros.cpp pointer_uses.cpp reach.cpp syntax.cpp variables.cpp words.cpp)
target_include_directories(clgate_clc PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
target_compile_features(clgate_clc PUBLIC cxx_std_20)
