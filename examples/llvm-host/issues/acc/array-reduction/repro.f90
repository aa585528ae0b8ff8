program repro
  use openacc
  implicit none
  logical :: on_host
  integer :: bad
  integer :: k, bins(2)

  !$acc parallel num_gangs(1) copyout(on_host)
  on_host = acc_on_device(acc_device_host)
  !$acc end parallel

  bins = 0
  !$acc parallel loop reduction(+: bins)
  do k = 1, 100
    bins = bins + 1
  end do
  bad = count([bins] /= 100)

  print "(a,i0)", "bad= ", bad
  print "(a,l1,2a)", "RESULT ran_on_host=", on_host, " check=", merge("pass", "fail", bad == 0)
end program repro
