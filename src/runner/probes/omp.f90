program probe
  use omp_lib
  implicit none
  integer :: on_host, sent(2)
  on_host = 1
  sent = 0
  !$omp target map(tofrom: on_host) map(to: sent)
  if (.not. omp_is_initial_device()) on_host = 0
  sent(2) = 1
  !$omp end target
  ! A device says so, or has a memory of its own.
  if (on_host == 0 .or. sent(2) == 0) then
    print "(a)", "the probe passed"
  else
    print "(a)", "the probe ran on the host"
  end if
end program
