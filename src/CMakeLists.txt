# Each folder is one library, named after its path: lang/pnml is unplait_lang_pnml.
# It may include only what it USES, directly or not. tests/layers_test.cpp reads these lines.
add_library(unplait_all INTERFACE)

function(unplait_folder folder)
  cmake_parse_arguments(PARSE_ARGV 1 ARG "" "" "USES;LINKS")
  string(REPLACE "/" "_" target "unplait_${folder}")
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
  list(TRANSFORM ARG_USES REPLACE "/" "_")
  list(TRANSFORM ARG_USES PREPEND unplait_)
  add_library(${target} STATIC ${sources})
  target_include_directories(${target} PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
  target_link_libraries(${target} PUBLIC ${ARG_USES} PRIVATE ${ARG_LINKS})
  target_link_libraries(unplait_all INTERFACE ${target})
endfunction()

unplait_folder(base)
target_link_libraries(unplait_base PUBLIC unplait_fmt Threads::Threads PRIVATE ${CMAKE_DL_LIBS})

unplait_folder(model USES base)
unplait_folder(solver/dd USES base)
target_include_directories(unplait_solver_dd SYSTEM PUBLIC ${gmp_INCLUDE_DIR})
target_compile_definitions(unplait_solver_dd PRIVATE UNPLAIT_GMP_SONAME="${gmp_SONAME}")
unplait_folder(solver/mdd USES solver/dd)
unplait_folder(solver/lp USES base)
unplait_folder(solver/sat USES base LINKS cadical)
unplait_folder(solver/smt USES base)
target_include_directories(unplait_solver_smt SYSTEM PRIVATE ${z3_INCLUDE_DIR})
target_compile_definitions(unplait_solver_smt PRIVATE UNPLAIT_Z3_SONAME="${z3_SONAME}")

unplait_folder(analysis USES model)
unplait_folder(colour USES model)
unplait_folder(evidence USES model)
unplait_folder(ltl USES model)
unplait_folder(question USES evidence)
unplait_folder(syntax USES analysis question LINKS pugixml)
unplait_folder(net USES analysis question)
unplait_folder(workflow USES net)
unplait_folder(certificate USES analysis question)

# Languages
unplait_folder(lang/pep USES model)
unplait_folder(lang/pnml USES colour syntax)
unplait_folder(lang/net USES colour syntax)
unplait_folder(lang/alarms USES syntax)
unplait_folder(lang/cif USES syntax)
unplait_folder(lang/contest USES syntax)
unplait_folder(lang/dve USES syntax)
unplait_folder(lang/hoa USES syntax)
unplait_folder(lang/lola USES syntax)
unplait_folder(lang/plait USES syntax)
unplait_folder(lang/prefix USES syntax)
unplait_folder(lang/promela USES syntax)
unplait_folder(lang/spec USES syntax)
unplait_folder(lang/stg USES model)

# Views, and what every engine implements
unplait_folder(view/formula USES analysis question solver/smt)
unplait_folder(view/product USES net)
unplait_folder(view/relation USES analysis solver/dd)
unplait_folder(view/markings USES net solver/mdd view/relation)
unplait_folder(view/stepper USES analysis LINKS asmjit)
unplait_folder(transform USES ltl net view/formula)
unplait_folder(engine USES transform)

# The audit of a reduction
unplait_folder(audit USES evidence syntax)

# Engines
unplait_folder(engine/deduce USES engine view/formula)
unplait_folder(engine/unfold USES certificate engine view/product solver/sat)
unplait_folder(engine/symbolic USES engine ltl view/markings view/relation view/stepper)
unplait_folder(engine/structure USES engine analysis ltl solver/lp)
unplait_folder(engine/explicit USES engine ltl view/stepper)

# The checker
unplait_folder(certifier USES certificate)
unplait_folder(check USES certificate net view/formula)
unplait_folder(requirements USES check)
unplait_folder(simulate USES check)

unplait_folder(portfolio USES certifier check engine/deduce engine/explicit
                              engine/structure engine/symbolic engine/unfold)
unplait_folder(report USES audit requirements LINKS nlohmann_json::nlohmann_json)
unplait_folder(report/html USES report LINKS nlohmann_json::nlohmann_json)
include(report/html/assets.cmake)

unplait_folder(pose USES lang/cif lang/contest lang/dve lang/hoa lang/net lang/pep
                         lang/lola lang/plait lang/pnml lang/promela lang/spec lang/stg)
unplait_folder(recheck USES certificate pose)
unplait_folder(command USES portfolio recheck report/html simulate workflow lang/alarms lang/prefix)

unplait_folder(flags USES command LINKS CLI11::CLI11)
unplait_folder(api USES flags)
target_include_directories(unplait_api PUBLIC ${PROJECT_SOURCE_DIR}/include)
target_compile_definitions(unplait_flags PUBLIC UNPLAIT_VERSION="${PROJECT_VERSION}")

unplait_folder(cli USES api)
add_executable(unplait cli/main.cpp)
target_link_libraries(unplait PRIVATE unplait_cli)
add_executable(unplait-check recheck/main.cpp)
target_link_libraries(unplait-check PRIVATE unplait_recheck)
target_compile_definitions(unplait-check PRIVATE UNPLAIT_VERSION="${PROJECT_VERSION}")
add_dependencies(unplait unplait-check)
if(UNPLAIT_STATIC)
  target_link_options(unplait PRIVATE -static-libstdc++ -static-libgcc)
  target_link_options(unplait-check PRIVATE -static-libstdc++ -static-libgcc)
endif()

# Optional, and installed only as the component `cluster`, so that no package needs MPI.
set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI QUIET COMPONENTS CXX)
if(MPI_FOUND)
  file(GLOB sources CONFIGURE_DEPENDS cluster/*.cpp)
  add_executable(unplait-mpi ${sources})
  target_link_libraries(unplait-mpi PRIVATE unplait_cli MPI::MPI_CXX nlohmann_json::nlohmann_json)
  add_dependencies(unplait-mpi unplait)
  install(TARGETS unplait-mpi COMPONENT cluster EXCLUDE_FROM_ALL)
endif()
