program probe
  use openacc
  implicit none
  integer :: on_host(1)
  on_host = 1
  !$acc parallel num_gangs(1) copy(on_host)
  if (acc_on_device(acc_device_not_host)) on_host(1) = 0
  !$acc end parallel
  if (on_host(1) == 0) then
    print "(a)", "the probe passed"
  else
    print "(a)", "the probe ran on the host"
  end if
end program
