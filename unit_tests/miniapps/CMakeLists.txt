function(add_miniapp_test app name arguments outcome pattern)
  kohash_add_test(${app}_${name} LABELS miniapps
    COMMAND "${CMAKE_COMMAND}" -DPROGRAM=$<TARGET_FILE:kohash-${app}> "-DARGUMENTS=${arguments}"
            -DOUTCOME=${outcome} "-DPATTERN=${pattern}"
            -P "${CMAKE_CURRENT_SOURCE_DIR}/ExpectOutput.cmake")
endfunction()

add_miniapp_test(amr ordered "-n 48 -L 4 -t 2 -r 2" succeeds "Kohash compact.*Kohash perfect.*All 5 tables agree")
add_miniapp_test(amr shuffled "--size 20 --depth 5 --shuffle --seed 7" succeeds "shuffled.*All 5 tables agree")
add_miniapp_test(amr one_cell "-n 1 -L 0" succeeds "Mesh: 1 cells.*All 5 tables agree")
add_miniapp_test(amr all_refined "-n 5 -L 3 -t 100" succeeds "Mesh: 1600 cells")
add_miniapp_test(amr skips_perfect "-n 16 -L 20 -t 0" succeeds "Skipping Kohash perfect.*All 4 tables agree")
add_miniapp_test(amr remap_skips_perfect "-n 16 -L 9 -t 0 -m 0.008 --remap" succeeds
                 "Remap.*Skipping Kohash perfect.*relative change")
add_miniapp_test(amr remap "-n 24 -L 4 -t 2 -s --remap" succeeds
                 "4 neighbours.*All 5 tables agree.*Remap.*All 5 tables agree.*relative change")
add_miniapp_test(amr cube "-d 3 -n 7 -t 4 --remap" succeeds
                 "3-D.*depth 3.*6 neighbours.*Kohash perfect.*Remap.*tables agree.*relative change")
add_miniapp_test(amr help "--help" succeeds "--size.*--depth.*--threshold.*--shuffle.*--repetitions")
add_miniapp_test(amr kokkos_options "-n 4 --kokkos-help" succeeds "Kokkos.*--kokkos-.*threads")

add_miniapp_test(amr unknown_option "--sise 4" fails "not expected.*--sise")
add_miniapp_test(amr not_a_number "--size many" fails "--size.*many")
add_miniapp_test(amr out_of_range "--depth -1" fails "--depth.*not in range")
add_miniapp_test(amr four_dimensions "-d 4" fails "--dimensions.*not in range")
add_miniapp_test(amr bad_file "-n 2 -L 0 --vtk no/such/directory.vtk" fails "cannot create no/such")
add_miniapp_test(amr option_as_file "-n 2 --vtk --remap" fails "--vtk: expected a value.*--remap")
add_miniapp_test(amr kokkos_option_as_file "--vtk --kokkos-help mesh.vtk" fails "--vtk: expected a value")
add_miniapp_test(amr no_file "-n 2 --vtk" fails "--vtk")
add_miniapp_test(amr kokkos_flag "-n 2 -s --kokkos-disable-warnings" succeeds "tables agree")
add_miniapp_test(amr nan "--threshold nan" fails "--threshold.*nan")
add_miniapp_test(amr overflow "-n 4096 -L 30" fails "overflow 64 bits")
add_miniapp_test(amr too_wide "-n 2 -L 30" fails "finest grid is over")
add_miniapp_test(amr too_many_cells "-n 64 -L 20" fails "more than [0-9]+ cells.*lower --size")
add_miniapp_test(amr too_little_memory "--memory 0.001" fails "more than [0-9]+ cells")

# The expected files are small enough to check by eye.
foreach(case "square;-n 1 -L 1 -t 100 --remap" "cube;-d 3 -n 1 -L 0")
  list(POP_FRONT case name)
  kohash_add_test(amr_vtk_${name} LABELS miniapps
    COMMAND "${CMAKE_COMMAND}" -DPROGRAM=$<TARGET_FILE:kohash-amr>
            "-DARGUMENTS=${case} --vtk ${name}.vtk" -DOUTCOME=succeeds -DPATTERN=Wrote
            -DOUTPUT_FILE=${name}.vtk "-DEXPECTED_FILE=${CMAKE_CURRENT_SOURCE_DIR}/${name}.vtk"
            -P "${CMAKE_CURRENT_SOURCE_DIR}/ExpectOutput.cmake")
endforeach()

set(small "-n 5000 -u 100 -i 30 -k 3")
add_miniapp_test(factors learns "${small} -b 700 -e 40" succeeds
                 " 1 +0\\.[1-9].* 40 +0\\.0[0-2].*Both tables agree")
add_miniapp_test(factors parallel_batches "-n 150000 -u 9000 -i 50 -k 2 -e 2 -b 100000" succeeds
                 "Both tables agree")
add_miniapp_test(factors one_rating "-n 1 -u 1 -i 1 -k 1 -e 1" succeeds "agree on all 2 rows")
add_miniapp_test(factors help "--help" succeeds "--ratings.*--rank.*--epochs.*--rate.*--memory")

add_miniapp_test(factors unknown_option "--rnak 4" fails "not expected.*--rnak")
add_miniapp_test(factors out_of_range "--rank 0" fails "--rank.*not in range")
add_miniapp_test(factors nan "--rate nan" fails "--rate.*nan")
add_miniapp_test(factors diverges "${small} -b 700 --rate 9" fails "diverged.*lower --rate")
add_miniapp_test(factors too_little_memory "-n 2000000000 -m 1" fails "--memory allows")

add_miniapp_test(particles checks_all "-n 3000 -c 3 -s 4 --check 5000" succeeds
                 " 4 +[1-9][0-9]+ +[1-9]\\.[0-9].*3000 particles agree")
add_miniapp_test(particles one_cell_each "-n 50 -c 90 -s 1" succeeds " 1 +50 +0\\.00 ")
add_miniapp_test(particles all_neighbours "-n 40 -c 1 -r 100 -s 2 --vtk particles.vtk" succeeds
                 " 2 +[1-8] +39\\.00 .*Wrote particles.vtk")
add_miniapp_test(particles out_of_range "--cutoff 0" fails "--cutoff.*not in range")
add_miniapp_test(particles bad_file "--vtk no/such/directory.vtk" fails "cannot create no/such")
add_miniapp_test(particles too_little_memory "-n 2000000000 -m 1" fails "--memory allows")

foreach(app amr factors particles poisson)
  if(NOT TARGET kohash-${app})
    continue()
  endif()
  add_miniapp_test(${app} negative_seed "--seed -1" fails "--seed.*-1")
  add_miniapp_test(${app} kokkos_not_a_number "--kokkos-threads=abc" fails "invalid option --kokkos-threads=abc")
  add_miniapp_test(${app} kokkos_no_threads "--kokkos-num-threads=0" fails "invalid option --kokkos-num-threads=0")
  add_miniapp_test(${app} kokkos_unknown_option "--kokkos-thraeds=2" fails "unknown option --kokkos-thraeds=2")
endforeach()
