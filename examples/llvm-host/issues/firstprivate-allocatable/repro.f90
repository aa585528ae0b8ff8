program repro
  use omp_lib
  implicit none
  logical :: on_host
  integer :: bad
  integer, allocatable :: weights(:)
  integer :: total

  !$omp target map(from: on_host)
  on_host = omp_is_initial_device()
  !$omp end target

  allocate(weights(100), source=2)
  !$omp target firstprivate(weights) map(from: total)
  total = sum(weights)
  !$omp end target
  bad = merge(0, 1, total == 200)

  print "(a,i0)", "bad= ", bad
  print "(a,l1,2a)", "RESULT ran_on_host=", on_host, " check=", merge("pass", "fail", bad == 0)
end program repro
