program repro
  use omp_lib
  implicit none
  logical :: on_host
  integer :: bad
  character(len=4) :: text

  !$omp target map(from: on_host)
  on_host = omp_is_initial_device()
  !$omp end target

  !$omp target map(from: text)
  write (text, "(i4)") 1234
  !$omp end target
  bad = merge(0, 1, text == "1234")

  print "(a,i0)", "bad= ", bad
  print "(a,l1,2a)", "RESULT ran_on_host=", on_host, " check=", merge("pass", "fail", bad == 0)
end program repro
